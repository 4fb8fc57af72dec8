//! `-o` writes a whole file or none, and pipes behave.

use std::io::Read;
use std::process::{Command, Stdio};

use crate::support::{Folder, assert_says};

fn file_count(folder: &Folder) -> usize {
    folder.path(".").read_dir().unwrap().count()
}

#[test]
fn a_late_failure_leaves_no_file_and_keeps_an_earlier_one() {
    let folder = Folder::new();
    folder.write("late.fa", folder.read("hemoglobins.fa").repeat(30) + ">last\nVHLT?PEEK\n");
    folder.write("earlier.a3m", "precious");
    let before = file_count(&folder);
    folder.error("align globins.afa late.fa -o new.a3m --scores new.tsv");
    folder.error("align globins.afa late.fa -o earlier.a3m");
    assert_eq!(file_count(&folder), before);
    assert_eq!(folder.read("earlier.a3m"), "precious");
}

#[test]
fn success_replaces_an_earlier_file() {
    let folder = Folder::new();
    folder.write("out.tsv", "earlier");
    assert_eq!(folder.out("show globins.afa -o out.tsv"), "");
    assert_eq!(folder.read("out.tsv"), folder.out("show globins.afa"));
}

#[test]
fn no_output_may_be_an_input() {
    let folder = Folder::new();
    let inputs = || ["globins.afa", "hemoglobins.fa"].map(|name| folder.read(name));
    let before = inputs();
    std::fs::hard_link(folder.path("hemoglobins.fa"), folder.path("alias.fa")).unwrap();
    for line in [
        "build globins.afa -o globins.afa",
        "show globins.afa -o ./globins.afa",
        "view globins.afa -o globins.afa",
        "score globins.afa hemoglobins.fa -o hemoglobins.fa",
        "align globins.afa hemoglobins.fa -o alias.fa",
        "align globins.afa hemoglobins.fa --scores hemoglobins.fa",
    ] {
        assert_says(&folder.error(line), &["input"]);
    }
    assert_eq!(inputs(), before);
}

#[test]
fn two_outputs_may_not_share_a_file() {
    let folder = Folder::new();
    folder.write("both", "earlier");
    assert_says(&folder.error("align globins.afa hemoglobins.fa -o both --scores both"), &["two outputs"]);
    assert_says(&folder.error("align globins.afa hemoglobins.fa -o new --scores ./new"), &["two outputs"]);
}

#[test]
fn an_output_that_cannot_be_made_is_named() {
    assert_says(&Folder::new().error("build globins.afa -o absent/out.hmm"), &["absent/out.hmm"]);
}

#[test]
fn either_input_may_be_a_pipe() {
    let folder = Folder::new();
    let expected = folder.out("align globins.afa hemoglobins.fa");
    assert_eq!(folder.pipe(0, "align globins.afa -", &folder.read("hemoglobins.fa")).out, expected);
    assert_eq!(folder.pipe(0, "align - hemoglobins.fa", &folder.out("build globins.afa")).out, expected);
}

#[test]
fn a_reader_that_leaves_early_is_no_failure() {
    let folder = Folder::new();
    folder.write("many.fa", folder.read("hemoglobins.fa").repeat(300));
    let mut child = Command::new(env!("CARGO_BIN_EXE_malleus"))
        .current_dir(folder.path("."))
        .args(["align", "globins.afa", "many.fa", "-f", "pairs", "-q"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}
