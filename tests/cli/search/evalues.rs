//! On random targets, each query has about x hits at E ≤ x, or fewer.

use crate::support::{Folder, Random, table};

const QUERIES: usize = 8;

/// The bound is one and a half times the expected count, and three standard deviations more.
#[track_caller]
fn assert_calibrated(folder: &Folder, files: &str) {
    // The filters alone would stop nearly every chance hit in so few targets.
    for filters in ["", "--max"] {
        let rows = table(&folder.out(&format!("search {files} -E 10 {filters}")));
        assert!(filters.is_empty() || !rows.is_empty(), "{files}: chance should give some hits");
        let firsts = rows.iter().filter(|row| row["domain"] == "1");
        for most in [0.01, 0.1, 1.0, 10.0] {
            let count = firsts.clone().filter(|row| row["evalue"].parse::<f64>().unwrap() <= most).count();
            let expected = most * QUERIES as f64;
            let bound = 1.5 * expected + 3.0 * expected.sqrt();
            assert!(count as f64 <= bound, "{files} {filters}: {count} hits at E <= {most}");
        }
    }
}

/// A protein of about the composition that the null model assumes.
fn protein(random: &mut Random, length: usize) -> String {
    let per_mille = [79, 15, 54, 67, 40, 70, 23, 59, 59, 96, 24, 41, 48, 40, 54, 68, 54, 67, 11, 30];
    let weights = per_mille.map(f64::from);
    (0..length).map(|_| char::from(b"ACDEFGHIKLMNPQRSTVWY"[random.pick(&weights)])).collect()
}

/// A folder with `queries.fa`, some sequences, and `queries.sto`, an alignment of each with itself.
fn with_queries(mut sequence: impl FnMut(usize) -> String) -> Folder {
    let folder = Folder::new();
    let queries: Vec<_> =
        (0..QUERIES).map(|number| (format!("query{number}"), sequence(60 + 20 * number))).collect();
    let alignment =
        |(name, row): &(String, String)| format!("# STOCKHOLM 1.0\n#=GF ID {name}\na {row}\nb {row}\n//\n");
    folder.write("queries.sto", queries.iter().map(alignment).collect::<String>());
    folder.write_fasta("queries.fa", &queries);
    folder
}

#[test]
fn proteins() {
    let mut random = Random::new(1);
    let folder = with_queries(|length| protein(&mut random, length));
    let targets: Vec<_> =
        (0..300).map(|number| ("random", protein(&mut random, 50 + number % 400))).collect();
    folder.write_fasta("targets.fa", &targets);
    assert_calibrated(&folder, "queries.sto targets.fa");
    assert_calibrated(&folder, "queries.fa targets.fa");
}

#[test]
fn dna() {
    let mut random = Random::new(2);
    let folder = with_queries(|length| random.dna(length));
    folder.write_fasta("genome.fa", &[("random", random.dna(40_000))]);
    assert_calibrated(&folder, "queries.sto genome.fa");
    assert_calibrated(&folder, "queries.fa genome.fa");
}

#[test]
fn translated_dna() {
    let mut random = Random::new(3);
    let folder = with_queries(|length| protein(&mut random, length));
    folder.write_fasta("genome.fa", &[("random", random.dna(40_000))]);
    assert_calibrated(&folder, "queries.sto genome.fa");
    assert_calibrated(&folder, "queries.fa genome.fa");
}
