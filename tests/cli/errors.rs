//! Exit 2 for bad usage, and exit 1 with the file, the place and the cause for bad input.

use crate::support::{Folder, assert_says};

#[test]
fn bad_usage_exits_with_2() {
    let folder = Folder::new();
    let options =
        ["--mode sideways", "--format bam", "-t 0", "--genetic-code 7", "--min-bits NaN", "--phred 1"];
    let lines = options.map(|option| format!("align globins.afa hemoglobins.fa {option}"));
    for line in lines.iter().map(String::as_str).chain(["", "fold", "build", "align globins.afa"]) {
        let printed = folder.pipe(2, line, "");
        assert!(printed.out.is_empty() && !printed.err.is_empty(), "{line}");
    }
}

#[test]
fn bad_usage_is_told_what_to_type() {
    let folder = Folder::new();
    for (option, advice) in
        [("--cut_ga", "'--cutoff ga'"), ("--cpu 2", "'--threads'"), ("-t 0", "above zero")]
    {
        assert_says(
            &folder.pipe(2, &format!("search {option} globins.afa hemoglobins.fa"), "").err,
            &[advice],
        );
    }
}

#[test]
fn help_and_version_succeed() {
    let folder = Folder::new();
    assert_says(&folder.out("--version"), &[env!("CARGO_PKG_VERSION")]);
    for command in ["build", "align", "score", "show", "view"] {
        assert_says(&folder.out(&format!("{command} --help")), &["Usage:", "--threads"]);
    }
}

#[test]
fn a_missing_file_is_named_before_any_work() {
    let printed = Folder::new().pipe(1, "align globins.afa hemoglobins.fa absent.fa -f a3m", "");
    assert_says(&printed.err, &["absent.fa"]);
    assert_eq!(printed.out, "");
}

#[test]
fn a_bad_letter_is_placed_however_late_it_comes() {
    let folder = Folder::new();
    folder.write("late.fa", folder.read("hemoglobins.fa").repeat(30) + ">last\nVHLT?PEEK\n");
    for command in ["align", "score"] {
        assert_says(&folder.error(&format!("{command} globins.afa late.fa")), &["late.fa", "602", "?"]);
    }
}

#[test]
fn swapped_arguments_are_refused() {
    assert_says(&Folder::new().error("align hemoglobins.fa globins.afa"), &["hemoglobins.fa", "aligned"]);
}

#[test]
fn standard_input_is_read_once() {
    assert_says(&Folder::new().error("align - -"), &["standard input"]);
}

#[test]
fn sam_needs_nucleotides() {
    assert_says(&Folder::new().error("align globins.afa hemoglobins.fa -f sam"), &["SAM", "protein"]);
}
