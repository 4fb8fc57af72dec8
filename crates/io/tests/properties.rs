//! Seeded round trips, and readers on damaged files.

mod common;

use std::io::Write;

use common::{alignment, alignment_text, fixture, memory, profile_text, profiles, sequences, short_profile};
use malleus_core::{Aligned, Alphabet, Cutoff, Op, Path, Profile, Transitions};
use malleus_io::{
    AlignmentFormat, AlignmentStyle, Batch, Cell, Input, Library, Output, Phred, ProfileFormat, Record,
    SequenceReader, Table, TableFormat, aligned_rows,
};
use noodles_sam::alignment::record::cigar::op::Kind;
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

/// Probabilities from 1 down to about 1e-17.
fn distribution(size: usize) -> impl Strategy<Value = Vec<f32>> {
    vec(0.0..40.0f32, size).prop_map(|costs| {
        let total: f32 = costs.iter().map(|cost| (-cost).exp()).sum();
        costs.iter().map(|cost| (-cost).exp() / total).collect()
    })
}

/// A calibrated profile of three columns, with any probabilities and annotation.
fn profile() -> impl Strategy<Value = Profile> {
    select(&[("dna", 4), ("protein", 20)][..]).prop_flat_map(|(family, size)| {
        let numbers =
            (vec(distribution(size), 7), vec((distribution(3), distribution(2), distribution(2)), 2));
        let texts = ("\\PC{0,4}", "(?s).{0,6}", proptest::option::of("[!-~]{3}"));
        (numbers, texts, -400..400i16).prop_map(move |((emissions, ways), texts, quarters)| {
            let mut profile = short_profile(family, 3);
            (profile.matches, profile.inserts) = (emissions[..3].concat(), emissions[3..].concat());
            for (t, (m, i, d)) in profile.transitions[1..].iter_mut().zip(ways) {
                *t = Transitions {
                    mm: m[0],
                    mi: m[1],
                    md: m[2],
                    im: i[0],
                    ii: i[1],
                    dm: d[0],
                    dd: d[1],
                    ..*t
                };
            }
            (profile.label.name, profile.label.description) = (texts.0, Some(texts.1));
            profile.provenance.structure = texts.2;
            profile.label.cutoffs.gathering = Some(Cutoff { target: f32::from(quarters) / 4.0, domain: 2.0 });
            profile
        })
    })
}

fn probabilities(profile: &Profile) -> impl Iterator<Item = f32> {
    let emissions = profile.matches.iter().chain(&profile.inserts).copied();
    emissions.chain(profile.transitions.iter().flat_map(Transitions::in_order))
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
        for format in [Stack, Stockholm, Fasta, A2m, A3m, Clustal] {
            for wrap in [None, Some(50)] {
                let text = alignment_text(&profile, &rows, format, AlignmentStyle { wrap, ..Default::default() });
                let found = alignment(memory(&text)).unwrap();
                let found = aligned_rows(&found, found.marked.as_ref().unwrap());
                prop_assert_eq!(placed(&found), placed(&rows), "{}", text);
            }
        }
    }

    #[test]
    fn names_and_descriptions_are_read_back(
        mut rows in vec(row(), 3),
        headings in vec(("[!$-.0-~β][!-~β]{0,9}", "([!-~é]{1,5}( [!-~é]{1,5})?)?"), 3),
    ) {
        use AlignmentFormat::*;
        for (number, (row, (name, description))) in rows.iter_mut().zip(headings).enumerate() {
            (row.name, row.description) = (format!("{name}{number}"), description);
        }
        let profile = short_profile("dna", COLUMNS);
        for (format, describes) in [(Stack, false), (Clustal, false), (Stockholm, true), (Fasta, true), (A3m, true)] {
            let text = alignment_text(&profile, &rows, format, AlignmentStyle::default());
            let found = alignment(memory(&text)).unwrap().rows;
            let found: Vec<_> = found.iter().map(|row| (row.name.clone(), &*row.description)).collect();
            let name = |row: &Aligned| if format == Clustal { row.name.replace('β', "_") } else { row.name.clone() };
            let expected: Vec<_> = rows.iter().map(|row| (name(row), if describes { &*row.description } else { "" })).collect();
            prop_assert_eq!(found, expected, "{}", text);
        }
    }

    #[test]
    fn sam_is_read_back_by_noodles(rows in vec(row(), 1..6)) {
        let text = alignment_text(&short_profile("dna", COLUMNS), &rows, AlignmentFormat::Sam, AlignmentStyle::default());
        let mut reader = noodles_sam::io::Reader::new(text.as_bytes());
        let header = reader.read_header().unwrap();
        let records: Vec<_> = reader.record_bufs(&header).map(Result::unwrap).collect();
        prop_assert_eq!(records.len(), rows.len());
        for (record, row) in records.iter().zip(&rows) {
            let mut runs: Vec<_> = record.cigar().as_ref().iter().map(|step| match step.kind() {
                Kind::Match => (Op::Match, step.len()),
                Kind::Insertion => (Op::Insert, step.len()),
                Kind::Deletion => (Op::Delete, step.len()),
                _ => (Op::Flank, step.len()),
            }).collect();
            let is_match = |run: &(Op, usize)| run.0 == Op::Match;
            let [start, end] = [record.alignment_start(), record.alignment_end()].map(|at| at.unwrap().get());
            runs.insert(runs.iter().position(is_match).unwrap(), (Op::Skip, start - 1));
            runs.insert(runs.iter().rposition(is_match).unwrap() + 1, (Op::Skip, COLUMNS - end));
            prop_assert_eq!((record.sequence().as_ref(), &Path::from_iter(runs)), (&row.residues[..], &row.path));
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
    fn profiles_are_read_back(profile in profile()) {
        let through = |format| profiles(memory(profile_text(std::slice::from_ref(&profile), format))).unwrap().remove(0);
        prop_assert_eq!(&through(ProfileFormat::Json), &profile);
        let rounded = through(ProfileFormat::Hmm);
        for (found, expected) in probabilities(&rounded).zip(probabilities(&profile)) {
            prop_assert!((found - expected).abs() <= 2e-5 * expected, "{} for {}", found, expected);
        }
        let annotation = |one: &Profile| (one.len(), one.label.cutoffs, one.calibration, one.provenance.clone());
        prop_assert_eq!(annotation(&rounded), annotation(&profile));
    }

    #[test]
    fn an_index_is_read_back(given in vec(profile(), 1..4)) {
        let (library, mut bytes) = (Library::new(given.clone()), Vec::new());
        library.write(&mut bytes).unwrap();
        let found = Library::open(memory(&bytes).unwrap()).unwrap();
        prop_assert_eq!(found.summaries(), library.summaries());
        prop_assert!((0..given.len()).all(|at| found.ungapped(at).thirds == library.ungapped(at).thirds));
        prop_assert_eq!(profiles(memory(bytes)).unwrap(), given);
    }

    #[test]
    fn tables_are_read_back(name in "[a-zβ'#][ -!#-~β]{0,9}", count: i32, bits in -1e4..1e4f64, power in -300..9) {
        let evalue = bits.abs() * 10f64.powi(power);
        let written = |format| {
            let (table, mut out) = (Table::new(format, &["name", "count", "bits", "evalue"]), Vec::new());
            table.row(&mut out, &[Cell::Text(&name), Cell::Int(count.into()), Cell::Fixed(bits, 2), Cell::Exponent(evalue)]);
            String::from_utf8(out).unwrap()
        };
        let (tsv, json) = (written(TableFormat::Tsv), written(TableFormat::Jsonl));
        let fields: Vec<_> = tsv.trim_end().split('\t').collect();
        let json: serde_json::Value = serde_json::from_str(&json).unwrap();
        prop_assert_eq!([fields[0], json["name"].as_str().unwrap()], [&name; 2]);
        for (at, column, expected, error) in
            [(1, "count", count.into(), 0.0), (2, "bits", bits, 0.00501), (3, "evalue", evalue, 0.00501 * evalue)]
        {
            for found in [fields[at].parse().unwrap(), json[column].as_f64().unwrap()] {
                prop_assert!((found - expected).abs() <= error, "{} for {}", found, expected);
            }
        }
    }

    #[test]
    fn compressed_files_are_read_back(text in ">[ACGT\n]{0,999}", suffix in select(&["gz", "zst", "bz2", "xz"][..])) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out").with_extension(suffix);
        let mut output = Output::create(Some(&path), &[]).unwrap();
        output.write_all(text.as_bytes()).unwrap();
        output.finish().unwrap();
        prop_assert_eq!(Input::open(path).unwrap().into_bytes().unwrap(), text.as_bytes());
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
