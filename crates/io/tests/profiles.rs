//! Reading and writing profiles.

mod common;

use common::{fixture, memory, message, profile_text, profiles, short_profile};
use malleus_core::{Cutoff, Profile};
use malleus_io::{ProfileFormat, write_profiles};

fn clean_text(name: &str) -> String {
    std::fs::read_to_string(fixture("inputs").join(name)).unwrap()
}

fn annotated() -> Profile {
    let mut profile = short_profile("dna", 2);
    profile.label.accession = Some("DF1.2".into());
    profile.label.description = Some("a toy family".into());
    profile.label.cutoffs.gathering = Some(Cutoff { target: 25.0, domain: 25.0 });
    profile.label.cutoffs.noise = Some(Cutoff { target: 20.5, domain: 10.25 });
    profile.provenance.reference = Some("xg".into());
    profile.provenance.structure = Some("<>".into());
    profile
}

#[test]
fn hmmers_file_is_written_again_as_it_was() {
    for name in ["clean/protein.hmm", "clean/dna.hmm"] {
        let original = clean_text(name);
        let ours = profile_text(&profiles(memory(&original)).unwrap(), ProfileFormat::Hmm);
        let expected: Vec<_> = original.lines().skip(1).filter(|line| !line.starts_with("CKSUM")).collect();
        assert_eq!(ours.lines().skip(1).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn both_formats_keep_all_annotation() {
    for format in [ProfileFormat::Hmm, ProfileFormat::Json] {
        let twice = [annotated(), annotated()];
        assert_eq!(profiles(memory(profile_text(&twice, format))).unwrap(), twice);
    }
    let hmm = profile_text(&[annotated()], ProfileFormat::Hmm);
    insta::assert_snapshot!("hmm", hmm.replace(env!("CARGO_PKG_VERSION"), "VERSION"));
}

#[test]
fn json_of_version_1_stays_readable_and_is_what_is_written() {
    let text = include_str!("version-1.json");
    let found = profiles(memory(text)).unwrap();
    assert!(found[0].has_nine_transitions());
    assert_eq!(profile_text(&found, ProfileFormat::Json), text);
}

#[test]
fn nine_transitions_need_json() {
    let (nine, mut out) = (profiles(memory(include_str!("version-1.json"))).unwrap().remove(0), Vec::new());
    assert!(message(write_profiles(&mut out, &[annotated(), nine], ProfileFormat::Hmm)).contains("JSON"));
    assert!(out.is_empty());
}

#[test]
fn broken_json_is_explained() {
    let text = include_str!("version-1.json");
    let broken = [
        (text.replace(r#""malleus_profiles":1"#, r#""malleus_profiles":2"#), "version 2"),
        (text.replace("[0.7,0.1,", "[0.7,"), "'matches' has length 3"),
        (text.replace("[0.7,0.1,", "[0.9,-0.1,"), "negative"),
        (text.replace("[0.7,", "[0.2,"), "node 1: the match emissions sum to 0.500"),
        (text[..200].to_owned(), "truncated"),
    ];
    for (text, cause) in broken {
        let message = message(profiles(memory(text)));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_large_file_may_mix_versions_and_alphabets() {
    let three = ["profiles/format-3b.hmm", "clean/dna.hmm", "clean/protein.hmm"].map(clean_text).concat();
    let expected = profiles(memory(&three)).unwrap();
    let found = profiles(memory(three.repeat(30))).unwrap();
    assert!(found.len() == 90 && found.chunks(3).all(|found| found == expected));
}

#[test]
fn a_header_that_lies_about_the_length_is_refused() {
    for (length, cause) in
        [("2000000", "ends after node 36"), ("2000001", "columns"), ("0", "columns"), ("-1", "number")]
    {
        let message = message(profiles(memory(
            clean_text("clean/protein.hmm").replace("LENG  36", &format!("LENG  {length}")),
        )));
        assert!(message.contains("LENG") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_profile_cut_after_any_line_is_truncated() {
    let text = profile_text(&[annotated()], ProfileFormat::Hmm);
    for (end, _) in text.trim_end().match_indices('\n') {
        let message = message(profiles(memory(&text[..end])));
        assert!(message.contains("truncated"), "{message}");
    }
}
