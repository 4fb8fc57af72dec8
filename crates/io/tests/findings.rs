//! What fuzzing has found, each cut down to its cause.

mod common;

use common::{alignment, fixture, memory, message, profiles, sequences, texts};
use malleus_io::{AlignmentFormat, Library, write_alignment};

#[test]
fn a3m_may_have_a_stop_in_a_match_column() {
    let matched = alignment(memory(">a\nMK*W\n>b\nMKltVW\n")).unwrap();
    assert_eq!(texts(&matched), ["MK--*W", "MKLTVW"]);
    assert_eq!(matched.marked.unwrap(), [true, true, false, false, true, true]);

    let inserted = alignment(memory(">a\nMK*W\n>b\nMKltW\n")).unwrap();
    assert_eq!(texts(&inserted), ["MK*-W", "MKLTW"]);
    assert!(alignment(memory(">a\nmkw*\n>b\nmkltw*\n")).unwrap_err().is_unaligned());
}

#[test]
fn a_slope_that_would_be_written_as_zero_is_refused() {
    let mut bytes = std::fs::read(fixture("formats/toy.h3m")).unwrap();
    let slope = profiles(memory(&bytes)).unwrap()[0].calibration.unwrap().ungapped.slope.to_le_bytes();
    let at = bytes.windows(4).position(|number| number == slope).unwrap();
    bytes[at..at + 4].copy_from_slice(&1e-9f32.to_le_bytes());
    assert!(message(profiles(memory(bytes))).contains("a slope of at least 0.001"));
}

#[test]
fn json_annotation_must_be_usable() {
    for (sound, unsound, cause) in [
        (r#""target":2.0"#, r#""target":1e39"#, "not finite"),
        (r#""effective_sequences":null"#, r#""effective_sequences":-1e39"#, "not finite"),
        (r#""max_length":null"#, r#""max_length":0"#, "'max_length' is 0"),
    ] {
        let message = message(profiles(memory(include_str!("version-1.json").replace(sound, unsound))));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn an_entry_without_a_name_ends_the_one_before() {
    let cut = "LOCUS       one\nLOCUS       \nORIGIN\n        1 acgt\n//\n";
    assert!(message(sequences(memory(cut))).contains("truncated"));
}

#[test]
fn a_byte_order_mark_is_not_written_as_a_name() {
    assert_eq!(malleus_io::text::word("\u{feff}"), "_");
}

#[test]
fn a_name_of_conservation_marks_keeps_its_row_in_clustal() {
    let given = alignment(memory("# STOCKHOLM 1.0\n:.: *\nb M\n//\n")).unwrap();
    let profile = profiles(memory(include_str!("version-1.json"))).unwrap().remove(0);
    let mut text = Vec::new();
    write_alignment(&mut text, &given, &[true], &profile, AlignmentFormat::Clustal, Default::default())
        .unwrap();
    assert_eq!(texts(&alignment(memory(text)).unwrap()), ["*", "M"]);
}

#[test]
fn a_first_name_outside_ascii_is_no_magic_number() {
    assert_eq!(texts(&alignment(memory(">\u{6cf3}\nMK\n>b\nMR\n")).unwrap()), ["MK", "MR"]);
}

#[test]
fn the_filter_files_of_a_pressed_library_are_named() {
    for magic in [b"\xf3\xe6\xe6\xb3", b"\xf3\xf0\xe6\xb3"] {
        assert!(message(profiles(memory(magic))).contains("a binary HMMER file"));
    }
}

#[test]
fn an_index_with_a_sound_checksum_may_still_hold_no_probabilities() {
    let mut profile = profiles(memory(include_str!("version-1.json"))).unwrap().remove(0);
    profile.complete_statistics();
    profile.transitions[0].ii = -1.0;
    let mut index = Vec::new();
    Library::new(vec![profile]).write(&mut index).unwrap();
    let library = Library::open(malleus_io::Input::from_bytes("forged", index).unwrap()).unwrap();
    assert!(message(library.profile(0)).contains("negative probability"));
}
