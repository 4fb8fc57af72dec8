//! Seeded round trips, and readers on damaged files.

mod common;

use common::{alignment, alignment_text, fixture, memory, profile_text, profiles, sequences, short_profile};
use malleus_core::{Aligned, Alphabet, Op, Path};
use malleus_io::{
    AlignmentFormat, AlignmentStyle, Batch, Phred, ProfileFormat, Record, SequenceReader, aligned_rows,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const COLUMNS: usize = 40;

/// A row with any name, and a path with a match at both ends of its aligned part.
fn row() -> impl Strategy<Value = Aligned> {
    let node = (0..3usize, any::<bool>(), any::<bool>());
    let shape = (0..9usize, 0..10usize, vec(node, 0..25), 0..9usize);
    ("[a#/>β\t\x1b]{0,3}", shape, "[ACGT]{99}").prop_map(
        |(name, (before, skipped, nodes, after), letters)| {
            let mut path = Path::from_iter([(Op::Flank, before), (Op::Skip, skipped), (Op::Match, 1)]);
            for &(inserted, has_insert, matched) in &nodes {
                path.push(Op::Insert, inserted * usize::from(has_insert));
                path.push(if matched { Op::Match } else { Op::Delete }, 1);
            }
            path.push(Op::Match, 1);
            path.push(Op::Skip, COLUMNS - skipped - nodes.len() - 2);
            path.push(Op::Flank, after);
            let length =
                path.runs().iter().filter(|run| run.op.takes_residue()).map(|run| run.len as usize).sum();
            Aligned { name, residues: letters.bytes().take(length).collect(), path, ..Aligned::default() }
        },
    )
}

fn wrapped(text: &str, width: usize, line_end: &str) -> String {
    text.as_bytes().chunks(width).map(|line| String::from_utf8_lossy(line) + line_end).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn alignments_are_read_back(rows in vec(row(), 1..6)) {
        use AlignmentFormat::*;
        let profile = short_profile("dna", COLUMNS);
        let placed = |rows: &[Aligned]| -> Vec<_> {
            rows.iter().map(|row| (row.residues.to_ascii_uppercase(), row.path.clone())).collect()
        };
        for format in [Stack, Stockholm, Fasta, A3m, Clustal] {
            for wrap in [None, Some(50)] {
                let text = alignment_text(&profile, &rows, format, AlignmentStyle { wrap, ..Default::default() });
                let found = alignment(memory(&text)).unwrap();
                let found = aligned_rows(&found, found.marked.as_ref().unwrap());
                prop_assert_eq!(placed(&found), placed(&rows), "{}", text);
            }
        }
    }

    #[test]
    fn sequences_are_read_back_in_chunks_of_any_size(
        reads in vec(("[!-~]{1,8}", "([a-z>@é]{1,5})?", "[ACGTacgtN]{0,90}", "[@+!I>#;]{90}"), 1..12),
        (width, chunk_bytes) in (1..120usize, 0..400usize),
        line_end in select(&["\n", "\r\n", "\r"][..]),
        fastq: bool,
    ) {
        let (mut text, mut expected) = (String::new(), Batch::new(Alphabet::Dna));
        for (name, description, bases, qualities) in &reads {
            let qualities = fastq.then(|| &qualities[..bases.len()]);
            text += &format!("{}{name} {description}{line_end}", if fastq { '@' } else { '>' });
            text += &wrapped(bases, width, line_end);
            text.extend(qualities.map(|qualities| format!("+{line_end}{}", wrapped(qualities, width, line_end))));
            expected.push(Record { name, description, residues: bases.as_bytes(), qualities: qualities.map(str::as_bytes) });
        }
        let mut reader = SequenceReader::new(memory(text).unwrap(), Some(Alphabet::Dna), Some(Phred::P33)).unwrap();
        let mut found = Batch::new(Alphabet::Dna);
        while let Some(chunk) = reader.next_chunk(chunk_bytes).unwrap() {
            chunk.parse().unwrap().iter().for_each(|record| found.push(record));
        }
        prop_assert_eq!(found, expected);
    }

    #[test]
    fn profiles_are_read_back(costs in vec(0.0..40.0f32, 12), name in "\\PC{0,4}", description in "(?s).{0,6}") {
        let mut profile = short_profile("dna", 3);
        (profile.label.name, profile.label.description) = (name, Some(description));
        for (emissions, costs) in profile.matches.chunks_mut(4).zip(costs.chunks(4)) {
            let total: f32 = costs.iter().map(|cost| (-cost).exp()).sum();
            emissions.iter_mut().zip(costs).for_each(|(emission, cost)| *emission = (-cost).exp() / total);
        }
        let through = |format| profiles(memory(profile_text(&[profile.clone()], format))).unwrap().remove(0);
        prop_assert_eq!(&through(ProfileFormat::Json), &profile);
        for (found, expected) in through(ProfileFormat::Hmm).matches.iter().zip(&profile.matches) {
            prop_assert!((found / expected - 1.0).abs() < 2e-5, "{} for {}", found, expected);
        }
    }

    #[test]
    fn damage_gives_a_sound_result_or_an_error_that_names_the_file(
        file in select(&[
            "classic-stack.txt", "inputs/clean/dna.hmm", "inputs/clean/protein.fa", "inputs/sequences/reads.fastq",
            "inputs/alignments/annotated.sto", "inputs/alignments/clustal.aln", "inputs/alignments/dotless.a3m",
        ][..]),
        edits in vec((any::<Index>(), 0..20usize, select(&b"\n\r >@+#/*-.:x9a\xc2\0\x1b"[..])), 1..4),
    ) {
        let mut bytes = std::fs::read(fixture(file)).unwrap();
        for (place, length, byte) in edits {
            let start = place.index(bytes.len());
            bytes.splice(start..(start + length).min(bytes.len()), [byte]);
        }
        let sound = [
            sequences(memory(&bytes)).map(|batch| {
                batch.iter().flat_map(|record| record.residues).all(|&letter| batch.alphabet().accepts(letter))
            }),
            alignment(memory(&bytes)).map(|found| found.rows.iter().all(|row| row.text.len() == found.width())),
            profiles(memory(&bytes)).map(|found| found.iter().all(|one| one.consensus().len() == one.len())),
        ];
        for result in sound {
            let explained = |message: String| message.starts_with("memory") && !message.contains(char::is_control);
            prop_assert!(result.unwrap_or_else(|error| explained(error.to_string())));
        }
    }
}
