//! `align --sample`: paths drawn from the posterior.

use insta::assert_snapshot;

use crate::support::{
    Folder, Random, assert_says, column, hemoglobin, placements, records, residues, reverse_complement,
};

/// A folder with a gene, and reads that lack a base of a run, are reversed and are off-target.
fn with_reads() -> Folder {
    let (folder, mut random) = (Folder::new(), Random::new(1));
    let (left, right) = (random.dna(30), random.dna(30));
    let gene = format!("{left}AAAAAA{right}");
    let reads = [
        ("short a description", format!("{left}AAAAA{right}")),
        ("stranger", random.dna(20)),
        ("reversed", reverse_complement(&gene[10..50])),
    ];
    folder.write_fasta("reads.fa", &reads);
    folder.write_fasta("gene.fa", &[("gene", gene)]);
    folder
}

#[test]
fn a_gap_wanders_along_a_run() {
    let printed = with_reads().run("align gene.fa reads.fa --sample 4 -f a3m");
    assert_snapshot!(printed.out);
    assert_says(&printed.err, &["2 aligned (1 reversed), 1 unmapped"]);
}

#[test]
fn the_table_has_every_path_and_the_summary_counts_sequences() {
    let folder = with_reads();
    let printed = folder.run("align gene.fa reads.fa --sample 2 --min-bits 1000 --scores scores.tsv -f a3m");
    assert_says(&printed.err, &["2 aligned", "dropped 3 "]);
    let names = column(&folder.read("scores.tsv"), "sequence");
    assert_eq!(names, ["short/1", "short/2", "stranger", "reversed/1", "reversed/2"]);
}

#[test]
fn paths_depend_on_the_seed_and_not_on_the_place_in_the_file() {
    let folder = Folder::new();
    let mut sequences = records(&folder.out("emit globins.afa -n 8"));
    folder.write_fasta("forward.fa", &sequences);
    sequences.reverse();
    folder.write_fasta("backward.fa", &sequences);
    let sorted = |options: &str| {
        let mut rows = records(&folder.out(&format!("align globins.afa {options} --sample 5 -f a3m")));
        rows.sort();
        rows
    };
    assert_eq!(sorted("forward.fa"), sorted("backward.fa"));
    assert_ne!(sorted("forward.fa"), sorted("forward.fa --seed 1"));
}

#[test]
fn both_copies_of_a_doubled_domain_are_used() {
    let (folder, spacer) = (Folder::new(), Random::new(1).protein(60));
    let sequence = spacer.clone() + &(hemoglobin() + &spacer).repeat(2);
    folder.write_fasta("double.fa", &[("double", &sequence)]);
    for options in ["", "--full", "--mode local"] {
        let rows =
            records(&folder.out(&format!("align globins.afa double.fa --sample 200 -f a3m {options}")));
        assert!(rows.len() == 200 && rows.iter().all(|row| residues(&row.1) == sequence));
        let uses = |middle: usize| rows.iter().filter(|row| placements(&row.1)[middle].is_some()).count();
        let (first, second) = (uses(60 + 73), uses(266 + 73));
        assert!(first + second == 200 && first.min(second) > 60, "{options}: {first} and {second}");
    }
}

#[test]
fn options_that_make_no_sense_are_refused() {
    for options in ["--sample 0", "--sample 100001", "--sample 2 --decode viterbi", "--seed 1"] {
        Folder::new().pipe(2, &format!("align globins.afa hemoglobins.fa {options}"), "");
    }
}
