//! What each alignment format looks like.

mod common;

use common::{alignment_text, message, short_profile};
use insta::assert_snapshot;
use malleus_core::Op::{Delete, Flank, Insert, Match, Skip};
use malleus_core::{Aligned, Op, Profile, Reading, Strand};
use malleus_io::{AlignmentFormat as Format, AlignmentStyle as Style, AlignmentWriter, Numbering, Pairs};
use noodles_sam::alignment::RecordBuf;

/// Its consensus is `CGGAACCTGGGG`.
fn profile() -> Profile {
    let mut profile = short_profile("dna", 12);
    profile.provenance.structure = Some("<<<<____>>>>".into());
    profile
}

fn read(name: &str, residues: &str, path: &[(Op, usize)]) -> Aligned {
    Aligned {
        name: name.into(),
        description: String::new(),
        length: residues.len(),
        residues: residues.into(),
        qualities: Some((b'A'..).take(residues.len()).collect()),
        path: path.iter().copied().collect(),
        confidence: Some((0..residues.len()).map(|at| (6 + at).min(10) as u8).collect()),
        reading: Reading { strand: Some(Strand::Plus), frame: None },
        bits: Some(residues.len() as f32 * 0.77),
    }
}

fn reads() -> Vec<Aligned> {
    let reversed = Reading { strand: Some(Strand::Minus), frame: None };
    vec![
        Aligned { description: "a perfect read".into(), ..read("whole", "CGGAACCTGGGG", &[(Match, 12)]) },
        read("edited", "cggTTccAgggg", &[(Match, 3), (Insert, 2), (Delete, 2), (Match, 7)]),
        Aligned {
            reading: reversed,
            ..read("part", "TTAACCUGA", &[(Flank, 2), (Skip, 3), (Match, 6), (Skip, 3), (Flank, 1)])
        },
        read("whole", "TACGGAACCTGGGGC", &[(Flank, 1), (Insert, 1), (Match, 12), (Insert, 1)]),
        Aligned { description: "\x1b[31m\tβ".into(), ..read("#=@ odd", "ATA", &[(Flank, 3), (Skip, 12)]) },
        read("empty", "", &[(Skip, 12)]),
    ]
}

fn written(format: Format, style: Style) -> String {
    alignment_text(&profile(), &reads(), format, style)
}

#[test]
fn every_format() {
    let formats =
        [Format::Stack, Format::Pairs, Format::Stockholm, Format::Fasta, Format::A3m, Format::Clustal];
    for format in formats {
        assert_snapshot!(format!("{format:?}").to_lowercase(), written(format, Style::default()));
    }
    assert_eq!(written(Format::A2m, Style::default()), written(Format::Fasta, Style::default()));
    assert_snapshot!(
        "sam",
        written(Format::Sam, Style::default()).replace(env!("CARGO_PKG_VERSION"), "VERSION")
    );
}

#[test]
fn styles() {
    let plain = Style::default();
    assert_snapshot!("trimmed", written(Format::Stack, Style { trim: true, names: false, ..plain }));
    assert_snapshot!("match_only", written(Format::Fasta, Style { match_only: true, ..plain }));
    assert_snapshot!("wrapped", written(Format::Stack, Style { wrap: Some(22), ..plain }));
    assert_snapshot!(
        "coloured",
        written(Format::Stack, Style { colour: true, ..plain }).replace('\x1b', "␛")
    );
}

#[test]
fn a_block_can_count_codons_on_the_minus_strand() {
    let protein = short_profile("protein", 14);
    let domain = read(
        "contig",
        "MKLVRLMEWWSCG",
        &[(Flank, 1), (Match, 7), (Insert, 2), (Delete, 2), (Match, 3), (Skip, 2)],
    );
    let mut out = Vec::new();
    let pairs = Pairs::new(&protein, Style { wrap: Some(30), ..Style::default() });
    pairs.push_block(&mut out, &domain, Numbering { first: 900, step: -3 });
    assert_snapshot!(String::from_utf8(out).unwrap());
}

#[test]
fn sam_is_valid_and_its_cigars_cover_the_reads() {
    for trim in [false, true] {
        let text = written(Format::Sam, Style { trim, ..Style::default() });
        let mut reader = noodles_sam::io::Reader::new(text.as_bytes());
        let header = reader.read_header().unwrap();
        let records: Vec<RecordBuf> = reader.record_bufs(&header).collect::<Result<_, _>>().unwrap();
        let ends: Vec<_> = records.iter().map(|record| record.alignment_end().map(usize::from)).collect();
        assert_eq!(ends, [Some(12), Some(12), Some(9), Some(12), None, None]);

        // noodles checks names, lengths and tags when it writes.
        let mut writer = noodles_sam::io::Writer::new(Vec::new());
        writer.write_header(&header).unwrap();
        for record in &records {
            noodles_sam::alignment::io::Write::write_alignment_record(&mut writer, &header, record).unwrap();
        }
    }
}

#[test]
fn impossible_requests_are_refused() {
    let protein = short_profile("protein", 5);
    assert!(message(AlignmentWriter::new(&protein, Format::Sam, Style::default())).contains("protein"));
    let match_only = Style { match_only: true, ..Style::default() };
    assert!(message(AlignmentWriter::new(&profile(), Format::Sam, match_only)).contains("--match-only"));
}

#[test]
fn a_files_name_picks_the_format() {
    let formats =
        ["a.SAM.gz", "a.b.sto", "a.a3m.zst", "a.gz", "sam"].map(|name| Format::from_extension(name.as_ref()));
    assert_eq!(formats, [Some(Format::Sam), Some(Format::Stockholm), Some(Format::A3m), None, None]);
}
