//! A header that lies about a size is refused, with no attempt to make room for what it claims.

use std::process::Command;

use crate::support::{Folder, assert_says, fixture_text};

/// What `show` says of a file, in 2 GB of address space.
#[track_caller]
fn refusal(content: impl AsRef<[u8]>) -> String {
    let folder = Folder::new();
    folder.write("liar", content);
    let output = Command::new("sh")
        .args([
            "-c",
            r#"ulimit -v 2000000 && exec "$0" show --threads 2 "$1""#,
            env!("CARGO_BIN_EXE_malleus"),
        ])
        .arg(folder.path("liar"))
        .output()
        .unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{message}");
    message
}

fn with_bytes(mut content: Vec<u8>, at: usize, bytes: &[u8]) -> Vec<u8> {
    content[at..][..bytes.len()].copy_from_slice(bytes);
    content
}

#[test]
fn in_text() {
    for (file, truth, lie, cause) in [
        ("interleaved.phy", "3 24", "4000000000 24", "promises 4000000000 rows"),
        ("sequential.phy", "3 24", "3 4000000000", "promises 4000000000 columns"),
        ("sequential.phy", "3 24", "3 99999999999999999999", "not a whole number in range"),
        ("toy.msf", "Len: 24", "Len: 4000000000", "Len is 4000000000"),
        ("toy.hmm", "LENG  6", "LENG  99999", "ends after node 6"),
        ("toy.hmm", "LENG  6", "LENG  4000000000", "not 4000000000"),
        ("toy.hmm2", "LENG  6", "LENG  99999", "ends after node 6"),
    ] {
        let text = fixture_text(&format!("formats/{file}")).replacen(truth, lie, 1);
        assert_says(&refusal(text), &["liar, line", cause]);
    }
}

#[test]
fn in_a_binary_profile() {
    let folder = Folder::new();
    let sound = std::fs::read(folder.path(&folder.copy("formats/toy.h3m"))).unwrap();
    let (columns, name_length) = (8, 16 + 4 * (6 * 4 + 7 * 4 + 7 * 7));
    for (at, lie, cause) in [
        (columns, 99_999, "truncated"),
        (columns, u32::MAX, "not 4294967295"),
        (name_length, u32::MAX, "needs 4294967295 bytes"),
    ] {
        assert_says(&refusal(with_bytes(sound.clone(), at, &lie.to_le_bytes())), &["liar", cause]);
    }
}

#[test]
fn in_an_index() {
    let folder = Folder::new();
    folder.run("index globins.afa -o sound");
    let sound = std::fs::read(folder.path("sound")).unwrap();
    let (catalogue_start, file_length) = (16, 24);
    for (at, cause) in [(catalogue_start, "header is damaged"), (file_length, "should have")] {
        assert_says(&refusal(with_bytes(sound.clone(), at, &u64::MAX.to_le_bytes())), &["liar", cause]);
    }

    // The catalogue claims 2^35 profiles, under a checksum that agrees.
    let start = u64::from_le_bytes(sound[catalogue_start..file_length].try_into().unwrap());
    let lie = with_bytes(sound, start as usize, &[0x80, 0x80, 0x80, 0x80, 0x80, 1]);
    let mut checksum = flate2::Crc::new();
    checksum.update(&lie[32..]);
    assert_says(
        &refusal(with_bytes(lie, 12, &checksum.sum().to_le_bytes())),
        &["liar", "catalogue is damaged"],
    );
}
