//! The options that shape an alignment: `--trim`, `--match-only` and `--add-to`.

use crate::support::{Folder, assert_says, hemoglobin, numbers, records, residues};

/// A folder with a hemoglobin that has flanks and an insert, all of them runs of proline.
fn with_padded() -> Folder {
    let (folder, protein, run) = (Folder::new(), hemoglobin(), "P".repeat(12));
    folder
        .write_fasta("padded.fa", &[("padded", [&run, &protein[..50], &run, &protein[50..], &run].concat())]);
    folder
}

#[test]
fn trim_drops_flanks_and_keeps_inserts() {
    let folder = with_padded();
    let row =
        |option| records(&folder.out(&format!("align globins.afa padded.fa -f a3m {option}"))).remove(0).1;
    let (whole, trimmed) = (row(""), row("--trim"));
    assert_eq!(trimmed, whole.trim_matches(char::is_lowercase));
    assert!(trimmed.len() + 20 < whole.len() && trimmed.contains("pppppppp"));
}

#[test]
fn match_only_leaves_one_character_a_column() {
    let folder = with_padded();
    let row =
        |option| records(&folder.out(&format!("align globins.afa padded.fa -f fasta {option}"))).remove(0).1;
    assert_eq!(row("--match-only"), row("").replace(char::is_lowercase, ""));
    assert_eq!(row("--match-only").len() as f64, numbers(&folder.out("show globins.afa"), "length")[0]);
}

#[test]
fn add_to_puts_the_source_alignment_first_and_unchanged() {
    let folder = Folder::new();
    folder.run("build globins.afa -o globins.hmm");
    let joined = records(&folder.out("align globins.hmm hemoglobins.fa --add-to globins.afa -f a3m"));
    let (old, new) = joined.split_at(39);
    assert_eq!(old, records(&folder.out("view globins.afa -f a3m")));
    assert_eq!(new, records(&folder.out("align globins.hmm hemoglobins.fa -f a3m")));
    let source = records(&folder.read("globins.afa"));
    assert!(old.iter().zip(&source).all(|(old, source)| residues(&old.1) == residues(&source.1)));
}

#[test]
fn add_to_extends_an_earlier_result() {
    let folder = with_padded();
    folder.run("align globins.afa hemoglobins.fa -o earlier.sto");
    assert_eq!(
        folder.out("align globins.afa padded.fa --add-to earlier.sto -f a2m"),
        folder.out("align globins.afa hemoglobins.fa padded.fa -f a2m")
    );
}

#[test]
fn add_to_refuses_another_family() {
    let folder = Folder::new();
    let other = folder.copy("inputs/clean/protein.sto");
    let message = folder.error(&format!("align globins.afa hemoglobins.fa --add-to {other}"));
    assert_says(&message, &[&other, "not built from"]);
}
