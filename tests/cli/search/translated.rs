//! Protein queries on DNA.

use super::{SEGMENT, assert_places, plant};
use crate::support::{Folder, Random, coding, column, hemoglobin, numbers, records, reverse_complement};

#[test]
fn genes_are_found_in_all_six_frames_and_across_segment_edges() {
    let (folder, gene) = (Folder::new(), coding(&hemoglobin()[1..]));
    let mut genome = Random::new(1).dna(3 * SEGMENT + 3000);
    // The genome and the gene are whole codons long, so a start's remainder decides the frame.
    let starts = [SEGMENT - 199, 3001, 6002, 2 * SEGMENT - 200, 9002, 3 * SEGMENT + 100];
    let labels = ["+ 1 0", "+ 2 0", "+ 3 0", "- -1 0", "- -2 0", "- -3 0"];
    let place =
        |(label, start): (&'static str, usize)| (label, plant(&mut genome, start, &gene, &label[..1]));
    let places: Vec<_> = labels.into_iter().zip(starts).map(place).collect();
    folder.write_fasta("genome.fa", &[("chromosome", genome)]);
    assert_places(
        &folder.out("search globins.afa genome.fa -E 1e-5"),
        "strand frame frameshifts",
        &places,
        0,
    );
    let proteins = records(&folder.out("search globins.afa genome.fa -E 1e-5 -f fasta"));
    assert!(proteins.iter().all(|protein| protein.1 == hemoglobin()[1..]), "{proteins:?}");
}

#[test]
fn pieces_are_joined_across_frameshifts_and_stop_codons() {
    let (folder, mut random, gene) = (Folder::new(), Random::new(1), coding(&hemoglobin()[1..]));
    for (broken, frameshifts) in [
        (format!("{}A{}", &gene[..210], &gene[210..]), 1),
        (format!("{}{}", &gene[..210], &gene[211..]), 1),
        (format!("{}TAA{}", &gene[..210], &gene[213..]), 0),
        (format!("{}C{}{}", &gene[..150], &gene[150..300], &gene[302..]), 2),
        (format!("{}TAG{}C{}", &gene[..150], &gene[153..300], &gene[300..]), 1),
    ] {
        let read = random.dna(100) + &broken + &random.dna(100);
        folder.write_fasta("reads.fa", &[("minus", reverse_complement(&read)), ("plus", read)]);
        let labels = ["plus +", "minus -"].map(|read| format!("{read} {frameshifts} 1.000"));
        let places = labels.each_ref().map(|label| (&**label, 100..100 + broken.len()));
        assert_places(
            &folder.out("search globins.afa reads.fa"),
            "target strand frameshifts coverage",
            &places,
            0,
        );
    }
}

#[test]
fn pieces_out_of_order_or_on_two_strands_stay_apart() {
    let (folder, gene) = (Folder::new(), coding(&hemoglobin()));
    let (first, second) = gene.split_at(210);
    let reads = [
        ("swapped", format!("{second}A{first}")),
        ("inverted", first.to_owned() + &reverse_complement(second)),
    ];
    folder.write_fasta("reads.fa", &reads);
    assert_eq!(column(&folder.out("search globins.afa reads.fa"), "frameshifts"), ["0"; 4]);
}

#[test]
fn the_genetic_code_decides_what_stops() {
    let folder = Folder::new();
    folder.write_fasta(
        "gene.fa",
        &[("gene", coding(&hemoglobin()[..36]) + "TGA" + &coding(&hemoglobin()[37..]))],
    );
    let search = |options| folder.out(&format!("search globins.afa gene.fa {options}"));
    assert!(search("-f fasta").contains("VYP*TQR"));
    assert!(search("-f fasta --genetic-code 4").contains("VYPWTQR"));
    assert!(numbers(&search("--genetic-code 4"), "bits") > numbers(&search(""), "bits"));
}
