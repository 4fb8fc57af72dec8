//! Files as other programs and their users save them, beyond the cases of `fixtures/inputs`.

use crate::support::{Folder, assert_says, fixture_text, records};

const MARK: &str = "\u{feff}";

fn clean(extension: &str) -> String {
    fixture_text(&format!("inputs/clean/protein.{extension}"))
}

/// What `line` prints when `file` holds `text`.
fn on(line: &str, text: impl AsRef<[u8]>) -> String {
    let folder = Folder::new();
    folder.write("file", text);
    folder.out(line)
}

#[test]
fn what_editors_and_copying_add_is_no_residue() {
    let (fasta, line) = (clean("fa"), "score globins.afa file");
    let each = |layout: &dyn Fn(&str, &str) -> String| {
        records(&fasta).iter().map(|(name, text)| layout(name, text)).collect::<String>()
    };
    for variant in [
        fasta.clone() + "\x1a",
        fasta.replace('\n', "\t\t\r\n"),
        each(&|name, text| format!(">{name}\n{}\u{ad}\u{2060}{}\n", &text[..9], &text[9..])),
        each(&|name, text| format!("{MARK}>{name}\n{text}\n")),
        each(&|name, text| format!(">{name}\n{text}\n--\n")),
    ] {
        assert_eq!(on(line, &variant), on(line, &fasta), "{variant}");
    }
}

#[test]
fn joined_files_may_each_have_a_byte_order_mark() {
    for text in [clean("sto"), clean("hmm")] {
        assert_eq!(on("show file", format!("{MARK}{text}").repeat(2)), on("show file", text.repeat(2)));
    }
}

#[test]
fn a3m_of_hh_suite_and_colabfold_is_read() {
    let a3m = on("view file -f a3m", clean("sto"));
    let columns = records(&a3m)[0].1.replace(char::is_lowercase, "").len();
    let (states, confidence) = ("C".repeat(columns), "9".repeat(columns));
    for variant in [
        format!("#family\n>ss_pred PSIPRED\n{states}\n>ss_conf PSIPRED\n{confidence}\n{a3m}"),
        format!("#{columns}\t1\n{a3m}\0"),
        a3m.replace("\n>", "\n\0>"),
    ] {
        assert_eq!(on("build file", &variant), on("build file", &a3m), "{variant}");
    }
}

#[test]
fn what_cannot_be_read_is_called_by_its_name() {
    let folder = Folder::new();
    for (text, cause) in [
        (">P1;HBB\nhemoglobin beta\nVHLTPEEK*\n", "PIR"),
        ("\">a, b\"\nVHLTPEEK\n", "spreadsheet"),
        ("#NEXUS\nbegin data;\n", "NEXUS"),
        ("HHsearch 1.5\nNAME  a\n", "HH-suite"),
        ("INFERNAL1/a [1.1.4 | Dec 2020]\n", "covariance"),
        ("version https://git-lfs.github.com/spec/v1\n", "LFS"),
        (">a\nVHLT\0\0\0\0\n>b\nVHLTPEEK\n", "\\0"),
    ] {
        folder.write("file", text);
        for line in ["score globins.afa file", "build file", "search file hemoglobins.fa"] {
            assert_says(&folder.error(line), &["file", cause]);
        }
    }
    folder.write("file", ">a\tVHLTPEEK\n>b\tVHLTPEEK\n");
    assert_says(&folder.run("score globins.afa file").err, &["warning", "line below"]);
}

#[test]
fn a_name_with_a_semicolon_is_not_taken_for_pir() {
    assert_says(
        &on("score globins.afa file", ">P1;size=12\nVHLTPEEK\nSAVT*\n"),
        &["P1;size=12\tglobins\t12"],
    );
}
