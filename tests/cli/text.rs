//! No name or description breaks a file, or commands a terminal or a spreadsheet.

use crate::support::{Folder, Random, column, records, sam_records};

#[rustfmt::skip]
pub fn awkward_names() -> [&'static [u8]; 19] {
    [
        b"#=GC", b"//", b"\"open", b"<b>;x=1,%", b"=1+1", b"+x", b"-x", b"@x", b"*", b">x", b"track", b"MUSCLE",
        b"red\x1b[31m\x07", b"nul\0\x0c\x7f", b"invalid\xff\x9b", "β日本".as_bytes(), "c1\u{9b}\u{85}".as_bytes(),
        "bidi\u{202e}\u{2066}\u{2028}".as_bytes(), "\u{feff}#".as_bytes(),
    ]
}

/// A folder with `gene.fa`, and two copies in `named.fa`, of which the first has `name` all over its header.
pub fn with_name(name: &[u8]) -> Folder {
    let (folder, gene) = (Folder::new(), Random::new(1).dna(70));
    let rest = format!("\n{gene}\n>plain\n{gene}\n");
    folder.write("named.fa", [b">", name, b" ", name, b"\t", name, rest.as_bytes()].concat());
    folder.write_fasta("gene.fa", &[("gene", gene)]);
    folder
}

#[track_caller]
fn assert_harmless(text: &str) {
    let commands = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    assert!(!text.replace(['\t', '\n'], "").contains(commands), "{text:?}");
}

/// The output of a command, all of whose text is checked.
#[track_caller]
fn checked(folder: &Folder, line: &str) -> String {
    let printed = folder.run(line);
    assert_harmless(&(printed.err + &printed.out));
    printed.out
}

#[test]
fn alignments_and_profiles_are_read_back() {
    for name in awkward_names() {
        let folder = with_name(name);
        for format in ["stack", "stockholm", "fasta", "a3m", "clustal"] {
            folder.write("out", checked(&folder, &format!("align gene.fa named.fa -f {format}")));
            let rows = folder.out("view out -f a3m");
            assert_eq!(rows.lines().count(), 4, "{rows}");
            assert_eq!(rows.lines().nth(1), Some(&*records(&folder.read("gene.fa"))[0].1));
        }
        for file in ["out.hmm", "out.json"] {
            folder.run(&format!("search named.fa gene.fa --save-profile {file}"));
            assert_harmless(&folder.read(file));
            assert_eq!(column(&checked(&folder, &format!("show {file}")), "length"), ["70"; 2]);
            for command in ["emit", "show -f consensus"] {
                assert_eq!(checked(&folder, &format!("{command} {file}")).lines().count(), 4);
            }
        }
        let exact: serde_json::Value = serde_json::from_str(&folder.read("out.json")).unwrap();
        assert_eq!(exact["profiles"][0]["label"]["name"], *String::from_utf8_lossy(name));
    }
}

#[test]
fn tables_keep_their_rows_and_fields() {
    for name in awkward_names() {
        let folder = with_name(name);
        let search = |options| checked(&folder, &format!("search named.fa named.fa {options}"));
        let scores = checked(&folder, "align gene.fa named.fa -o /dev/null --scores -");
        for (tsv, rows) in [(search(""), 4), (checked(&folder, "score gene.fa named.fa"), 2), (scores, 2)] {
            assert_eq!(tsv.lines().count(), rows + 1, "{tsv}");
            let width = |line: &str| line.split('\t').count();
            assert!(tsv.lines().all(|line| width(line) == width(tsv.lines().next().unwrap())), "{tsv}");
            for field in tsv.split(['\t', '\n']).filter(|field| field.len() > 1) {
                assert!(!field.trim_start_matches('"').starts_with(['=', '+', '-', '@']), "{field}");
                assert!(field.matches('"').count() % 2 == 0, "{field}");
            }
        }
        let objects = search("-f jsonl");
        assert_eq!(objects.lines().flat_map(serde_json::from_str::<serde_json::Value>).count(), 4);

        // The rows that are neither headers nor comments, by their number of fields.
        let widths = |text: String| {
            let rows = text.lines().filter(|line| !line.starts_with('#'));
            rows.map(|row| row.split('\t').count()).collect::<Vec<_>>()
        };
        assert_eq!(widths(search("-f gff")), [9; 4]);
        assert_eq!(widths(search("-f bed")), [6; 4]);
        assert!(!search("-f bed").starts_with("track"));
        let sam = checked(&folder, "align gene.fa named.fa -f sam");
        assert_eq!(sam_records(&sam).iter().map(Vec::len).collect::<Vec<_>>(), [15, 14]);
        assert_eq!(search("-f fasta").lines().count(), 8);
        search("-f pairs");
        for option in ["-o /dev/null --tblout -", "-o /dev/null --domtblout -"] {
            assert_eq!(search(option).lines().filter(|line| !line.starts_with('#')).count(), 4);
        }
    }
}

#[test]
fn messages_quote_names_harmlessly() {
    let (folder, name) = (Folder::new(), "a\x1b]0;b\x07\u{9b}\u{202e}");
    folder.write("bad.fa", format!(">{name}\nVHLT?PEEK\n"));
    for (code, line) in [
        (1, "score globins.afa bad.fa".to_owned()),
        (1, format!("build {name}")),
        (1, format!("build globins.afa -o {name}/out")),
        (1, format!("show globins.afa --name {name}")),
        (2, format!("view globins.afa {name}")),
        (2, format!("view globins.afa --format {name}")),
    ] {
        assert_harmless(&folder.pipe(code, &line, "").err);
    }
}
