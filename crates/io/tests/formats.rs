//! The formats that are only read, from the files of `fixtures/formats`.

mod common;

use common::{alignment, fixture, memory, message, profile_text, profiles, sequences, texts};
use malleus_core::{Alphabet, Profile};
use malleus_io::{Kind, ProfileFormat, SequenceReader, read_alignments};

const ALIGNMENTS: [&str; 5] = ["interleaved.phy", "sequential.phy", "toy.psi", "toy.slx", "toy.msf"];
const ENTRIES: [&str; 3] = ["toy.gb", "toy.embl", "toy.uniprot"];
const PROFILES: [&str; 3] = ["toy.h3m", "toy-3b.h3m", "toy.hmm2"];

fn bytes(name: &str) -> Vec<u8> {
    std::fs::read(fixture("formats").join(name)).unwrap()
}

fn edited(name: &str, from: &str, to: &str) -> String {
    let text = String::from_utf8(bytes(name)).unwrap();
    assert!(text.contains(from), "{name} lacks {from}");
    text.replacen(from, to, 1)
}

fn rows(content: impl AsRef<[u8]>) -> Vec<String> {
    let found = alignment(memory(content)).unwrap();
    found.rows.iter().zip(texts(&found)).map(|(row, text)| format!("{} {text}", row.name)).collect()
}

fn profile(name: &str) -> Profile {
    profiles(memory(bytes(name))).unwrap().remove(0)
}

/// Whether the reader for a file's kind takes `content`. What it gives must be sound, and an error must name the file.
fn is_read(name: &str, content: &[u8]) -> bool {
    let sound = if ALIGNMENTS.contains(&name) {
        alignment(memory(content)).map(|found| found.rows.iter().all(|row| row.text.len() == found.width()))
    } else if ENTRIES.contains(&name) {
        sequences(memory(content)).map(|batch| {
            batch.iter().flat_map(|record| record.residues).all(|&letter| batch.alphabet().accepts(letter))
        })
    } else {
        profiles(memory(content)).map(|found| found.iter().all(|one| one.consensus().len() == one.len()))
    };
    let explained = |message: String| message.contains("memory") && !message.contains(char::is_control);
    let is_read = sound.is_ok();
    assert!(sound.unwrap_or_else(|error| explained(error.to_string())), "{}", content.escape_ascii());
    is_read
}

#[test]
fn alignments_read_as_their_stockholm() {
    for name in ALIGNMENTS {
        assert_eq!(rows(bytes(name)), rows(bytes("toy.sto")), "{name}");
        assert_eq!(sequences(memory(bytes(name))).unwrap().len(), 3, "{name}");
    }
}

#[test]
fn phylip_has_many_forms() {
    assert_eq!(rows("2 4\nH. sapiensACGT\nseq 2     A?.A\n"), ["H._sapiens ACGT", "seq_2 A-GA"]);
    assert_eq!(rows("2 4\nlonger_than_ten\nACGT\n\nb\nAC\nGA\n"), ["longer_than_ten ACGT", "b ACGA"]);
    assert_eq!(read_alignments(memory(bytes("interleaved.phy").repeat(3)).unwrap()).unwrap().len(), 3);

    let either = |option: &str| format!("2 5{option}\nA CC\nD EE\nF GG\nH II\n");
    assert!(message(alignment(memory(either("")))).contains("add I or S"));
    assert_eq!(rows(either(" I")), ["A CCFGG", "D EEHII"]);
    assert_eq!(rows(either(" S")), ["A CCDEE", "F GGHII"]);
}

#[test]
fn selex_keeps_its_annotation_and_may_do_without() {
    let found = alignment(memory("#=ID x\n#=GA 5 4\n#=RF xx x\n#=CS <  >\na    ACgT\nb     C T\n")).unwrap();
    assert_eq!(found.marked.unwrap(), [true, true, false, true]);
    assert_eq!(found.structure.unwrap(), b"<..>");
    assert_eq!((&*found.label.name, found.label.cutoffs.gathering.unwrap().domain), ("x", 4.0));
    assert_eq!(rows("a MKVLAEHWDRTP\nb   VLAE WDR\n"), ["a MKVLAEHWDRTP", "b --VLAE-WDR--"]);
}

#[test]
fn long_rows_without_a_signature_are_recognised() {
    let row = "ACGT".repeat(5000);
    assert_eq!(rows(format!("a {row}\nlonger {row}\n")), [format!("a {row}"), format!("longer {row}")]);
}

#[test]
fn other_text_is_no_alignment() {
    for text in [
        "<html>\n<body>\n",
        "Not Found\nThe requested page was not found\n",
        "INTERNAL SERVER ERROR\nPLEASE CONTACT YOUR ADMINISTRATOR\n",
        "gene  species\nBRCA1 human\nTP53  mouse\n",
        "one Washington\ntwo California\n",
        "a\tMKVLAEHWDRTPGYSNQCFILEKA\nb\tMKVLAEHWDRTPGYSNQCFILEKA\n",
        "name,length\na,12\n",
        "hello world\n",
    ] {
        assert_eq!(memory(text).unwrap().kind(), Kind::Unknown, "{text}");
    }
}

#[test]
fn entries_give_name_description_and_residues_in_chunks_of_any_size() {
    let release = [&b"GBSYN.SEQ   Genetic Sequence Data Bank\n   2 loci\n\n"[..], &bytes("toy.gb")].concat();
    for content in [bytes("toy.gb"), bytes("toy.embl"), release] {
        for size in [1, 200, usize::MAX] {
            let mut reader = SequenceReader::new(memory(content.repeat(2)).unwrap(), None, None).unwrap();
            assert_eq!(reader.alphabet(), Some(Alphabet::Dna));
            let mut found = Vec::new();
            while let Some(chunk) = reader.next_chunk(size).unwrap() {
                let batch = chunk.parse().unwrap();
                found.extend(
                    batch
                        .iter()
                        .map(|r| format!("{}|{}|{}", r.name, r.description, r.residues.escape_ascii())),
                );
            }
            assert_eq!(
                found,
                ["one|A made-up gene, in two lines.|atgaaagtgctggaatttcagtgg", "two||acgtna"].repeat(2)
            );
        }
    }
    let protein = sequences(memory(bytes("toy.uniprot"))).unwrap();
    assert_eq!((protein.get(0).name, protein.get(0).residues), ("TOY_SYNTH", &b"MKVLAEHWDRTP"[..]));
}

#[test]
fn binary_profiles_read_as_their_text() {
    let text = |profile| profile_text(&[profile], ProfileFormat::Hmm);
    assert_eq!(text(profile("toy.h3m")), text(profile("toy.hmm")));
    assert_eq!(text(profile("toy-3b.h3m")), text(Profile { max_length: None, ..profile("toy.hmm") }));
    assert_eq!(profiles(memory([bytes("toy.h3m"), bytes("toy-3b.h3m")].concat())).unwrap().len(), 2);
}

#[test]
fn hmmer2_profiles_keep_their_probabilities_and_have_no_statistics() {
    let (old, new) = (profile("toy.hmm2"), profile("toy.hmm"));
    assert_eq!((&old.label, old.calibration, old.len()), (&new.label, None, new.len()));
    assert_eq!(old.provenance.columns, new.provenance.columns);
    assert_eq!(old.provenance.structure, new.provenance.structure);
    let numbers = |profile: &Profile| {
        let inner = profile.transitions[1..profile.len()].iter().flat_map(|t| [t.mm, t.mi, t.md, t.ii, t.dd]);
        inner.chain(profile.matches.iter().copied()).collect::<Vec<_>>()
    };
    assert!(numbers(&old).iter().zip(numbers(&new)).all(|(old, new)| (old - new).abs() < 1e-3));
    assert_eq!(profiles(memory([bytes("toy.hmm2"), bytes("toy.hmm")].concat().repeat(2))).unwrap().len(), 4);
}

#[test]
fn faults_are_named_with_their_place() {
    let in_alignment = |name, from, to| message(alignment(memory(edited(name, from, to))));
    let in_entry = |name, from, to| message(sequences(memory(edited(name, from, to))));
    let in_binary = |at: usize, number: u32| {
        let mut content = bytes("toy.h3m");
        content[at..at + 4].copy_from_slice(&number.to_le_bytes());
        message(profiles(memory(content)))
    };
    let name_length = 16 + 4 * (6 * 4 + 7 * 4 + 7 * 7);
    let sparse = format!("#=RF x\na {}\n{}", "A".repeat(1 << 16), "b\n".repeat(1 << 10));
    for (found, expected) in [
        (in_alignment("interleaved.phy", "3 24", "4000000000 24"), "line 1: the PHYLIP header promises"),
        (in_alignment("interleaved.phy", "3 24", "3 4000000000"), "4000000000 columns, not 24"),
        (in_alignment("sequential.phy", "MKIL", "MK#L"), "line 4: row 'row_two': the character '#'"),
        (in_alignment("toy.msf", "Len: 24", "Len: 4000000000"), "line 5: row 'first_row1': Len is"),
        (in_alignment("toy.psi", "LDKA", "LD"), "line 6: the rows differ in length"),
        (message(alignment(memory(sparse))), "padding"),
        (in_entry("toy.gb", "24 bp", "4000000000 bp"), "line 1: record 'one': the length is given"),
        (in_entry("toy.gb", "ORIGIN", "CONTIG"), "line 10: record 'one': the entry has no residues"),
        (in_entry("toy.embl", "//\n", ""), "line 10: record 'one': the entry is truncated"),
        (in_entry("toy.embl", "ID   two", "XX   two"), "line 11: expected ID"),
        (message(profiles(memory(edited("toy.hmm2", "LENG  6", "LENG  2000000")))), "ends after node 6"),
        (in_binary(8, 2_000_000), "profile 1, from byte 0: the file is truncated"),
        (in_binary(8, u32::MAX), "from 1 to 2000000 columns"),
        (in_binary(name_length, u32::MAX), "needs 4294967295 bytes"),
    ] {
        assert!(found.contains(expected), "{found}");
    }
}

#[test]
fn truncation_is_refused_where_the_format_can_tell() {
    for name in [&ALIGNMENTS[..], &ENTRIES, &PROFILES].concat() {
        let content = bytes(name);
        // SELEX and PSI-BLAST state no size and have no closing line.
        let can_tell = !["toy.slx", "toy.psi"].contains(&name);
        for cut in (1..content.len()).map(|length| &content[..length]) {
            let text = cut.trim_ascii_end();
            let is_whole =
                text == content.trim_ascii_end() || (ENTRIES.contains(&name) && text.ends_with(b"//"));
            assert!(!is_read(name, cut) || is_whole || !can_tell, "{name} cut at {}", cut.len());
        }
    }
}

#[test]
fn mutation_gives_a_sound_result_or_an_error() {
    const BYTES: &[u8] = b"\n\n  \t#=/*-.?09Aax\0\x1b\x7f\xc2\xff";
    let mut state = 1u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    };
    for name in [&ALIGNMENTS[..], &ENTRIES, &PROFILES].concat() {
        let original = bytes(name);
        for _ in 0..500 {
            let mut content = original.clone();
            for _ in 0..=below(3) {
                let start = below(content.len());
                let end = (start + [0, 1, 1, 1, 12][below(5)]).min(content.len());
                content.splice(start..end, [BYTES[below(BYTES.len())]]);
            }
            is_read(name, &content);
        }
    }
}
