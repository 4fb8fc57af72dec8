//! Libraries, as text and as an index.

use crate::support::{Folder, assert_says, column, fixture_text};

/// A folder with `library.hmm`, which mixes versions and repeats a name, its index, and targets.
fn with_library() -> Folder {
    let folder = Folder::new();
    let small = ["inputs/clean/protein.hmm", "inputs/profiles/format-3b.hmm"].map(fixture_text).concat();
    folder.write("library.hmm", small + &folder.out("build globins.afa"));
    folder.write("proteins.fa", folder.read("hemoglobins.fa") + &fixture_text("inputs/clean/protein.fa"));
    folder.run("index library.hmm -o library.idx");
    folder
}

#[test]
fn an_index_stands_in_for_its_profiles() {
    let folder = with_library();
    let mut names = column(&folder.out("search library.hmm proteins.fa --max-hits 1"), "profile");
    names.dedup();
    assert_eq!(names.len(), 2);
    folder.run("index library.hmm -o library.idx.gz");
    for line in
        ["search @ proteins.fa", "search @ proteins.fa -f pairs", "score @ proteins.fa", "show @ -f hmm"]
    {
        let expected = folder.out(&line.replace('@', "library.hmm"));
        for index in ["library.idx", "library.idx.gz"] {
            assert_eq!(folder.out(&line.replace('@', index)), expected, "{line} with {index}");
        }
    }
}

#[test]
fn a_truncated_or_damaged_index_is_refused() {
    let folder = with_library();
    let sound = std::fs::read(folder.path("library.idx")).unwrap();
    let refusal = |bytes: &[u8]| {
        folder.write("bad.idx", bytes);
        folder.error("search bad.idx proteins.fa")
    };
    for length in [8, 31, 32, sound.len() / 2, sound.len() - 1] {
        assert_says(&refusal(&sound[..length]), &["bad.idx", "truncated", "malleus index"]);
    }
    // The version, the other fields of the header, and the three parts of the body.
    for place in [8, 12, 16, 24, 40, sound.len() / 2, sound.len() - 1] {
        let mut bytes = sound.clone();
        bytes[place] ^= 0x40;
        assert_says(&refusal(&bytes), &["bad.idx", if place == 8 { "version" } else { "damaged" }]);
    }
}
