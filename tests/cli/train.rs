//! Learning a profile from unaligned sequences.

use crate::support::{
    Folder, Random, assert_says, column, hemoglobin, numbers, placements, records, reverse_complement,
};

fn mean_bits(folder: &Folder, profile: &str, sequences: &str) -> f64 {
    let bits = numbers(&folder.out(&format!("score {profile} {sequences}")), "bits");
    bits.iter().sum::<f64>() / bits.len() as f64
}

#[test]
fn emitted_sequences_give_their_source_back() {
    let folder = Folder::new();
    folder.run("build globins.afa -o source.hmm");
    folder.run("emit source.hmm -n 2000 --seed 1 -o seen.fa");
    folder.run("emit source.hmm -n 500 --seed 2 -o fresh.fa");
    folder.run("train seen.fa -o learned.hmm");
    let [source, learned] =
        ["source.hmm", "learned.hmm"].map(|profile| mean_bits(&folder, profile, "fresh.fa"));
    assert!((learned / source - 1.0).abs() < 0.05, "{learned} bits against {source}");
}

#[test]
fn fragments_flanks_and_strands_fall_into_the_same_columns() {
    let (folder, mut random) = (Folder::new(), Random::new(1));
    let gene = random.dna(150);
    let mut member = |number: usize| match number % 4 {
        0 => random.read(&gene, 70, 0.1),
        1 => random.dna(number) + &random.mutate(&gene, 0.1),
        2 => reverse_complement(&random.mutate(&gene, 0.1)),
        _ => random.mutate(&gene, 0.1),
    };
    let mut family: Vec<_> = (0..40).map(|number| (format!("m{number}"), member(number))).collect();
    family.extend(
        [("plus", gene.clone()), ("minus", reverse_complement(&gene))]
            .map(|(name, bases)| (name.into(), bases)),
    );
    folder.write_fasta("family.fa", &family);
    for method in ["baum-welch", "viterbi"] {
        folder.run(&format!("train family.fa --method {method} -o family.hmm --alignment family.a3m"));
        let rows = records(&folder.read("family.a3m"));
        assert_eq!(rows[40].1, rows[41].1);
        assert!(placements(&rows[40].1).iter().flatten().count() >= 148, "{method}: {}", rows[40].1);
        assert!(
            numbers(&folder.out("score family.hmm family.fa"), "bits").iter().all(|&bits| bits > 25.0),
            "{method}"
        );
    }
}

#[test]
fn any_number_of_threads_learns_the_same() {
    let folder = Folder::new();
    let [one, five] = [1, 5]
        .map(|threads| folder.run(&format!("train globins.afa --transitions nine -f json -t {threads}")));
    assert!(one == five);
    assert_says(&one.err, &["round 1"]);
}

#[test]
fn refining_keeps_the_columns_and_fits_the_new_sequences_better() {
    let folder = Folder::new();
    folder.write_fasta("one.fa", &[("beta", hemoglobin())]);
    folder.run("train one.fa -o one.hmm");
    folder.run("train globins.afa --from one.hmm -o refined.hmm");
    for profile in ["one.hmm", "refined.hmm"] {
        assert_eq!(
            column(&folder.out(&format!("show {profile}")), "length"),
            [hemoglobin().len().to_string()]
        );
    }
    assert!(
        mean_bits(&folder, "refined.hmm", "globins.afa")
            > mean_bits(&folder, "one.hmm", "globins.afa") + 20.0
    );
}

#[test]
fn nothing_to_learn_from_is_an_error_and_build_points_here() {
    let folder = Folder::new();
    folder.write("empty.fa", "");
    assert_says(&folder.error("train empty.fa"), &["empty.fa", "no sequences"]);
    assert_says(&folder.error("build hemoglobins.fa"), &["malleus train"]);
}
