//! `emit`: sequences drawn from a profile, and their true alignment.

use insta::assert_snapshot;

use crate::support::{Folder, assert_says, numbers, placements, records, residues};

const TOY: &str = "# STOCKHOLM 1.0\n#=GF ID toy\na ACGTAC--GTTGCA\nb ACGTACAAGTTGCA\nc AC--AC--GTTGCA\n//\n";

fn with_toy() -> Folder {
    let folder = Folder::new();
    folder.write("toy.sto", TOY);
    folder
}

#[test]
fn sequences_and_their_alignment() {
    let folder = with_toy();
    assert_snapshot!("plain", folder.out("emit toy.sto -n 6"));
    assert_snapshot!("stack", folder.out("emit toy.sto -n 6 -f stack"));
}

#[test]
fn every_format_holds_the_same_sequences() {
    let folder = with_toy();
    let plain = records(&folder.out("emit toy.sto -n 200 --transitions nine"));
    for extension in ["sto", "afa", "a2m", "a3m", "aln", "stack"] {
        folder.run(&format!("emit toy.sto -n 200 --transitions nine -o out.{extension}"));
        let rows = records(&folder.out(&format!("view out.{extension} -f a3m")));
        assert!(rows.into_iter().map(|(name, row)| (name, residues(&row))).eq(plain.clone()), "{extension}");
    }
    for format in ["sam", "pairs"] {
        assert_says(
            &folder.out(&format!("emit toy.sto -n 200 --transitions nine -f {format}")),
            &["toy-200"],
        );
    }
}

#[test]
fn fasta_is_aligned_only_if_that_is_asked_for() {
    let folder = Folder::new();
    let [plain, aligned] =
        ["", "-f fasta"].map(|format| folder.out(&format!("emit globins.afa -n 9 {format}")));
    assert_ne!(plain, aligned);
    for (file, format, expected) in
        [("x.fa", "", &plain), ("x.afa", "", &aligned), ("y.fa", "-f fasta", &aligned)]
    {
        folder.run(&format!("emit globins.afa -n 9 -o {file} {format}"));
        assert_eq!(&folder.read(file), expected, "{file}");
    }
}

#[test]
fn the_seed_decides_and_a_longer_run_only_adds() {
    let folder = Folder::new();
    let few = folder.out("emit globins.afa -n 300");
    assert!(folder.out("emit globins.afa -n 700 --seed 42").starts_with(&few));
    let (few, others) = (records(&few), records(&folder.out("emit globins.afa -n 300 --seed 43")));
    assert!(
        few.iter().map(|record| record.0.clone()).eq((1..=300).map(|number| format!("globins-{number}")))
    );
    assert!(few.iter().all(|one| others.iter().all(|other| one.1 != other.1)));
    assert_eq!(folder.out("emit globins.afa -n 0"), "");
}

#[test]
fn each_profile_emits_but_an_alignment_needs_one() {
    let folder = Folder::new();
    folder.write("two.sto", TOY.to_owned() + &TOY.replace("toy", "other"));
    let each = ["toy", "other"].map(|name| folder.out(&format!("emit two.sto -n 3 --name {name}")));
    assert_eq!(folder.out("emit two.sto -n 3"), each.concat());
    assert_says(&folder.error("emit two.sto -f a3m"), &["2 profiles", "--name"]);
}

#[test]
fn align_recovers_the_true_alignment() {
    let folder = Folder::new();
    folder.run("emit globins.afa -n 30 -o drawn.fa");
    assert!(numbers(&folder.out("score globins.afa drawn.fa"), "bits").iter().sum::<f64>() > 30.0 * 30.0);
    let [truth, found] = ["emit globins.afa -n 30", "align globins.afa drawn.fa -m global"].map(|line| {
        let rows = records(&folder.out(&format!("{line} -f a3m")));
        rows.iter().flat_map(|row| placements(&row.1)).collect::<Vec<_>>()
    });
    let right = truth.iter().zip(&found).filter(|(truth, found)| truth == found).count();
    assert!(right * 10 > truth.len() * 8, "{right} of {}", truth.len());
}
