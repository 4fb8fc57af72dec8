//! What `malleus merge` refuses.

use super::shards::{shards, with_proteins};
use crate::support::{Folder, assert_says, hemoglobin};

/// The message of a merge that must fail, and must leave an earlier result whole.
#[track_caller]
fn refusal(folder: &Folder, names: &str) -> String {
    ["hits.tsv", "hits.tbl"].iter().for_each(|name| folder.write(name, "earlier"));
    let message = folder.error(&format!("merge {names} -o hits.tsv --tblout hits.tbl"));
    assert_eq!(folder.read("hits.tsv") + &folder.read("hits.tbl"), "earlierearlier");
    message
}

/// Makes the checksum fit a changed body.
fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let mut checksum = flate2::Crc::new();
    checksum.update(&bytes[32..]);
    bytes[12..16].copy_from_slice(&checksum.sum().to_le_bytes());
    bytes
}

#[test]
fn missing_and_repeated_shards_are_named() {
    let folder = Folder::new();
    shards(&folder, "globins.afa hemoglobins.fa", 3);
    assert_says(&refusal(&folder, "3.shard 1.shard"), &["3.shard", "shard 2/3 is missing"]);
    assert_says(&refusal(&folder, "2.shard"), &["shards 1/3, 3/3 are missing"]);
    assert_says(&refusal(&folder, "1.shard 2.shard 4.shard"), &["cannot read 4.shard"]);
    std::fs::copy(folder.path("2.shard"), folder.path("copy.shard")).unwrap();
    for names in ["1.shard 2.shard copy.shard", "2.shard 1.shard 3.shard copy.shard"] {
        assert_says(&refusal(&folder, names), &["copy.shard: shard 2/3 is repeated", "in 2.shard"]);
    }
    folder.run("search globins.afa hemoglobins.fa --shard 2/4000000000 -o lone.shard");
    assert_says(&refusal(&folder, "lone.shard"), &["shards 1/4000000000, 3/", "3999999989 more"]);
}

#[test]
fn shards_of_different_runs_are_told_apart_by_content() {
    let folder = with_proteins();
    folder.run("search library.hmm proteins.fa --shard 1/2 -o 1.shard");
    let differs = |options: &str, cause: &str| {
        folder.run(&format!("search library.hmm proteins.fa {options} -o 2.shard"));
        let expected = format!("2.shard: it is from a different run than 1.shard: they differ in {cause}");
        assert_says(&refusal(&folder, "1.shard 2.shard"), &[&expected]);
    };
    differs("--shard 2/3", "the number of shards");
    let options = "-E 1,--domain-evalue 1,--include-evalue 0.01,-Z 5,--max,--best,--max-hits 9,--seed 1,\
                   --strand plus,--genetic-code 4,--format gff,--cutoff ga -E 0.01";
    for option in options.split(',') {
        differs(&format!("--shard 2/2 {option}"), option.split(' ').next().unwrap());
    }
    folder.run("search library.hmm proteins.fa --shard 2/2 -o 2.gff");
    assert_says(&refusal(&folder, "1.shard 2.gff"), &["2.gff", "the format that their names ask for"]);

    // The same names and sizes, with one letter changed.
    let edits = [
        ("proteins.fa", "VHLTPEEK", "VHLTPEEA"),
        ("proteins.fa", "weak", "meek"),
        ("library.hmm", "40.0 25", "41.0 25"),
    ];
    for (file, old, new) in edits {
        let text = folder.read(file);
        folder.write(file, text.replacen(old, new, 1));
        differs("--shard 2/2", if file == "proteins.fa" { "the targets" } else { "the queries" });
        folder.write(file, text);
    }
    folder.run("search beta.fa proteins.fa --shard 1/2 -o 1.shard");
    folder.run("search beta.fa proteins.fa --shard 2/2 -o 2.shard --matrix blosum45");
    assert_says(&refusal(&folder, "1.shard 2.shard"), &["the queries"]);
}

#[test]
fn a_truncated_damaged_or_foreign_file_is_refused() {
    let folder = Folder::new();
    shards(&folder, "globins.afa hemoglobins.fa", 2);
    let sound = std::fs::read(folder.path("2.shard")).unwrap();
    let assert_refused = |bytes: &[u8], cause: &str| {
        folder.write("bad.shard", bytes);
        assert_says(&refusal(&folder, "1.shard bad.shard"), &["bad.shard", cause]);
    };
    for length in [8, 31, 32, sound.len() / 2, sound.len() - 1] {
        assert_refused(&sound[..length], "truncated");
    }
    for place in [8, 12, 16, 23, 24, 40, sound.len() / 2, sound.len() - 1] {
        let mut bytes = sound.clone();
        bytes[place] ^= 0x40;
        assert_refused(&bytes, if place == 8 { "format version" } else { "damaged" });
    }
    assert_refused(&sound.repeat(2), "damaged");
    assert_refused(b"", "an empty file");
    assert_refused(&sound[..5], "expected a shard");
    assert_refused(folder.out("search globins.afa hemoglobins.fa").as_bytes(), "expected a shard");

    // The body starts with the length and the text of the program's version.
    let mut later = sound.clone();
    later[33] = b'9';
    assert_refused(&resealed(later), "from Malleus version 9.");
    assert_says(&folder.error("search 1.shard hemoglobins.fa"), &["1.shard", "malleus merge"]);
    assert_says(&folder.error("merge 1.shard 2.shard -o 2.shard"), &["also an input"]);
}

#[test]
fn nonsense_under_a_sound_checksum_causes_no_panic() {
    let folder = Folder::new();
    folder.write_fasta("piece.fa", &[("piece", &hemoglobin()[30..45])]);
    folder.run("search piece.fa piece.fa --shard 1/1 -o 1.shard");
    let sound = std::fs::read(folder.path("1.shard")).unwrap();
    // The run and the query's summary come first and the hit last, with only probabilities between.
    let mut refused = 0;
    for place in (32..260).chain(sound.len() - 150..sound.len()) {
        let mut bytes = sound.clone();
        bytes[place] ^= [0x01, 0x40, 0x80][place % 3];
        folder.write("bad.shard", resealed(bytes));
        let mut merge = assert_cmd::cargo::cargo_bin_cmd!("malleus");
        let words =
            "merge bad.shard -t 1 --best -f pairs --alignment /dev/stderr --domtblout /dev/null".split(' ');
        let code = merge.current_dir(folder.path(".")).args(words).output().unwrap().status.code();
        assert!(matches!(code, Some(0 | 1)), "byte {place} of {}", sound.len());
        refused += usize::from(code == Some(1));
    }
    assert!(refused > 50, "{refused}");
}
