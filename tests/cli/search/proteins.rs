//! Protein targets: thresholds, cutoffs, kinds of query, and ways of giving the input.

use std::io::Write;

use super::{assert_places, fields};
use crate::support::{Folder, Random, assert_says, column, hemoglobin, numbers, table};

#[test]
fn thresholds_keep_the_best_rows() {
    let folder = Folder::new();
    let search = |options: &str| table(&folder.out(&format!("search globins.afa hemoglobins.fa {options}")));
    let all = search("");
    assert_eq!(all.len(), 10);
    assert_eq!(search("-T 200"), all[..6]);
    assert_eq!(search("-E 1e-61"), all[..6]);
    assert_eq!(search("--max-hits 3"), all[..3]);
    assert_eq!(search("--max"), all);
    // A reported target keeps its best domain.
    assert_eq!(search("--domain-evalue 1e-200"), all);
    folder.pipe(2, "search globins.afa hemoglobins.fa -E 1 -T 1", "");
}

#[test]
fn evalues_grow_with_the_size_of_the_search() {
    let folder = Folder::new();
    let evalue =
        |more| numbers(&folder.out(&format!("search globins.afa hemoglobins.fa {more}")), "evalue")[0];
    for (more, factor) in [("-Z 10", 1.0), ("-Z 1000", 100.0), ("hemoglobins.fa", 2.0)] {
        assert!((evalue(more) / evalue("") / factor - 1.0).abs() < 0.01, "{more}");
    }
}

#[test]
fn a_row_passes_both_of_a_profiles_cutoffs() {
    let (folder, globin) = (Folder::new(), hemoglobin());
    let cutoffs = "GA    100 100;\nTC    400 10;\nNC    10 10;\nSTATS";
    folder.write("curated.hmm", folder.out("build globins.afa").replacen("STATS", cutoffs, 1));
    let longer = format!("{globin}{}{}", Random::new(1).protein(50), &globin[20..60]);
    folder.write_fasta("proteins.fa", &[("longer", &*longer), ("fragment", &globin[20..60])]);
    let search =
        |kind| column(&folder.out(&format!("search curated.hmm proteins.fa --cutoff {kind}")), "target");
    assert_eq!(search("ga"), ["longer"]);
    assert_eq!(search("nc"), ["longer", "longer", "fragment"]);
    assert!(search("tc").is_empty());

    folder.write("both.hmm", folder.read("curated.hmm") + &folder.out("build globins.afa --name plain"));
    let refused = folder.pipe(1, "search both.hmm proteins.fa --cutoff tc", "");
    assert_says(&refused.err, &["plain", "no TC cutoff", "-E or -T"]);
    assert_eq!(refused.out, "");
    let fallen_back = folder.out("search both.hmm proteins.fa --cutoff tc -T 100");
    assert_eq!(fields(&fallen_back, "profile target"), ["plain longer"; 2]);
}

#[test]
fn a_very_long_protein_with_many_domains() {
    let (folder, mut random, globin) = (Folder::new(), Random::new(1), hemoglobin());
    let protein: String = (0..100).map(|_| random.protein(1500 - globin.len()) + &globin).collect();
    folder.write_fasta("long.fa", &[("long", protein)]);
    let places: Vec<_> = (1..=100).map(|copy| ("100", 1500 * copy - globin.len()..1500 * copy)).collect();
    assert_places(&folder.out("search globins.afa long.fa"), "domains", &places, 3);
}

#[test]
fn fasta_is_an_alignment_only_if_it_has_a_gap() {
    let (folder, globin) = (Folder::new(), hemoglobin());
    folder.write_fasta("pair.fa", &[("a", &globin), ("b", &globin)]);
    let queries =
        |line| column(&folder.out(&format!("search {line} hemoglobins.fa --max-hits 1")), "profile");
    assert_eq!(queries("pair.fa"), ["a", "b"]);
    assert_eq!(queries("pair.fa --query-is alignment"), ["pair"]);
    assert_eq!(queries("globins.afa"), ["globins"]);
    assert_eq!(queries("globins.afa --query-is sequences").len(), 39);
}

#[test]
fn a_closer_matrix_gives_an_identical_sequence_more_bits() {
    let folder = Folder::new();
    folder.write_fasta("query.fa", &[("query", hemoglobin())]);
    let bits =
        |matrix| numbers(&folder.out(&format!("search query.fa query.fa --matrix {matrix}")), "bits")[0];
    assert!(["blosum30", "blosum45", "blosum62"].map(bits).is_sorted_by(|a, b| a < b));
    assert!(["pam250", "pam200", "pam120", "pam40"].map(bits).is_sorted_by(|a, b| a < b));
}

#[test]
fn targets_may_be_compressed_piped_or_empty() {
    let folder = Folder::new();
    let (proteins, plain) = (folder.read("hemoglobins.fa"), folder.out("search globins.afa hemoglobins.fa"));
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(proteins.as_bytes()).unwrap();
    folder.write("proteins.gz", gzip.finish().unwrap());
    assert_eq!(folder.out("search globins.afa proteins.gz"), plain);
    assert_eq!(folder.pipe(0, "search globins.afa -", &proteins).out, plain);

    folder.write("empty.fa", "");
    let printed = folder.run("search globins.afa empty.fa");
    assert!(table(&printed.out).is_empty());
    assert_says(&printed.err, &["empty.fa", "no sequences"]);
    assert_says(&folder.error("search empty.fa hemoglobins.fa"), &["empty.fa", "empty file"]);
}
