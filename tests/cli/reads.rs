//! Reads on a nucleotide profile: strands, strangers, the summary, and SAM.

use crate::support::{
    Folder, Random, assert_says, column, numbers, records, reverse_complement, sam_records,
};

/// A folder with a gene, one read of it on each strand and a stranger; and that read.
fn with_reads() -> (Folder, String) {
    let (folder, mut random) = (Folder::new(), Random::new(1));
    let gene = random.dna(400);
    let read = gene[100..200].to_owned();
    folder.write_fasta("gene.fa", &[("gene", gene)]);
    let reads = [("plus", read.clone()), ("minus", reverse_complement(&read)), ("off", random.dna(100))];
    folder.write_fasta("reads.fa", &reads);
    (folder, read)
}

#[test]
fn a_reverse_read_is_turned_round_and_marked() {
    let (folder, read) = with_reads();
    let rows = records(&folder.out("align gene.fa reads.fa -f a3m"));
    let expected = format!("{}{read}{}", "-".repeat(100), "-".repeat(200));
    assert_eq!([&rows[0].1, &rows[1].1], [&expected; 2]);
    assert_says(&rows[1].0, &["strand=-"]);
}

#[test]
fn a_stranger_keeps_its_row_but_no_match_column() {
    let (folder, _) = with_reads();
    let printed = folder.run("align gene.fa reads.fa -f a3m");
    let stranger = &records(&printed.out)[2].1;
    assert_eq!(stranger.matches(char::is_lowercase).count(), 100);
    assert!(!stranger.contains(char::is_uppercase));
    assert_eq!(printed.err, "malleus: 2 aligned (1 reversed), 1 unmapped\n");
    assert_says(&folder.run("align gene.fa reads.fa --force").err, &["3 aligned", "0 unmapped"]);
    assert_eq!(folder.run("align gene.fa reads.fa -q").err, "");
}

#[test]
fn the_strand_can_be_restricted() {
    let (folder, _) = with_reads();
    for (strand, expected) in [("both", "+-."), ("plus", "+.."), ("minus", ".-.")] {
        folder.run(&format!("align gene.fa reads.fa --strand {strand} --scores scores.tsv"));
        assert_eq!(column(&folder.read("scores.tsv"), "strand").concat(), expected);
    }
}

#[test]
fn score_takes_the_better_strand() {
    let (folder, _) = with_reads();
    let both = folder.out("score gene.fa reads.fa");
    let bits = numbers(&both, "bits");
    assert_eq!(column(&both, "strand")[..2], ["+", "-"]);
    assert!(bits[0] == bits[1] && bits[0] > 50.0 && bits[2] < 10.0, "{bits:?}");
    assert!(numbers(&folder.out("score gene.fa reads.fa --strand plus"), "bits")[1] < 10.0);
}

#[test]
fn positions_are_on_the_strand_of_the_file() {
    let (folder, _) = with_reads();
    let gene = records(&folder.read("gene.fa")).remove(0).1;
    folder.write_fasta("tailed.fa", &[("tailed", reverse_complement(&gene) + &"A".repeat(40))]);
    folder.run("align gene.fa tailed.fa --scores scores.tsv");
    let span = ["start", "end", "profile_start", "profile_end"]
        .map(|name| numbers(&folder.read("scores.tsv"), name)[0]);
    assert_eq!(span, [1.0, 400.0, 1.0, 400.0]);
}

#[test]
fn min_bits_drops_reads_and_counts_them() {
    let (folder, _) = with_reads();
    let printed = folder.run("align gene.fa reads.fa -f a3m --min-bits 30 --scores scores.tsv");
    assert_eq!(records(&printed.out).len(), 2);
    assert_says(&printed.err, &["1 ", "dropped 1 below 30 bits"]);
    assert_eq!(column(&folder.read("scores.tsv"), "status"), ["aligned", "aligned", "dropped"]);
}

#[test]
fn t_stays_t_on_an_rna_profile() {
    let (folder, read) = with_reads();
    folder.write("rna.fa", folder.read("gene.fa").replace('T', "U"));
    assert_eq!(column(&folder.out("show rna.fa"), "alphabet"), ["RNA"]);
    assert_eq!(folder.out("align rna.fa reads.fa -f a3m").matches(&read).count(), 2);
}

#[test]
fn sam_has_flags_positions_and_unmapped_records() {
    let (folder, read) = with_reads();
    let sam = folder.out("align gene.fa reads.fa -f sam");
    assert_says(&sam, &["@SQ\tSN:gene\tLN:400"]);
    let records = sam_records(&sam);
    assert_eq!(records[0][..6], ["plus", "0", "gene", "101", "255", "100M"]);
    assert_eq!(records[1][..6], ["minus", "16", "gene", "101", "255", "100M"]);
    assert_eq!(records[2][..4], ["off", "4", "*", "0"]);
    assert!(records[1][9] == read && records[1].contains(&"NM:i:0"));
}

#[test]
fn phred_64_is_recognised_and_can_be_overridden() {
    let (folder, read) = with_reads();
    folder.write("old.fq", format!("@old\n{read}\n+\n{}\n", "hB".repeat(50)));
    for (option, expected) in [("", "I#"), ("--phred 64", "I#"), ("--phred 33", "hB")] {
        let sam = folder.out(&format!("align gene.fa old.fq -f sam {option}"));
        assert_eq!(sam_records(&sam)[0][10], expected.repeat(50), "{option}");
    }
}
