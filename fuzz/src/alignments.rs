//! An alignment is rectangular, and is read back from every format that we write it in.

use std::sync::LazyLock;

use malleus_core::estimate::Substitutions;
use malleus_core::{Alignment, Alphabet, Row};
use malleus_io::{AlignmentFormat, Result, read_alignments, write_alignment};

use crate::open;

static SUBSTITUTIONS: LazyLock<Substitutions> = LazyLock::new(|| Substitutions::nucleotide(Alphabet::Dna));

pub fn alignments(bytes: &[u8]) -> Result<()> {
    for alignment in read_alignments(open(bytes)?)? {
        expect_sound(&alignment);
        // The input's length picks one format, which is five times quicker than trying all.
        use AlignmentFormat::*;
        expect_read_back(&alignment, [Stack, Stockholm, Fasta, A3m, Clustal][bytes.len() % 5]);
    }
    Ok(())
}

fn expect_sound(alignment: &Alignment) {
    let width = alignment.width();
    assert!(width > 0);
    for Row { text, .. } in &alignment.rows {
        assert_eq!(text.len(), width);
        assert!(text.iter().all(|&cell| cell.is_ascii_alphabetic() || cell == b'*' || cell == Row::GAP));
    }
    assert!(alignment.marked.iter().all(|marked| marked.len() == width));
    for track in alignment.reference.iter().chain(&alignment.structure) {
        assert!(track.len() == width && track.iter().all(u8::is_ascii_graphic));
    }
}

fn expect_read_back(alignment: &Alignment, format: AlignmentFormat) {
    let marked = alignment.marked.clone().filter(|marked| marked.contains(&true));
    let marked = marked.unwrap_or_else(|| vec![true; alignment.width()]);
    if !can_hold(format, alignment, &marked) {
        return;
    }
    let consensus: Vec<u8> = marked.iter().filter(|&&is_match| is_match).map(|_| b'A').collect();
    let (profile, mut text) = (SUBSTITUTIONS.profile(alignment.label.clone(), &consensus), Vec::new());
    write_alignment(&mut text, alignment, &marked, &profile, format, Default::default()).unwrap();

    let shown = String::from_utf8_lossy(&text);
    let found = open(&text).and_then(read_alignments).unwrap_or_else(|error| panic!("{error}\n{shown}"));
    assert_eq!(residues(&found[0]), residues(alignment), "{shown}");
}

/// Whether a format's own rules leave room for an alignment.
fn can_hold(format: AlignmentFormat, alignment: &Alignment, marked: &[bool]) -> bool {
    let cells = || alignment.rows.iter().flat_map(|row| row.text.iter().zip(marked));
    // HH-suite keeps annotation in records such as `ss_pred` and `sa_dssp`.
    let is_annotation = |row: &Row| ["ss_", "sa_", "aa_"].iter().any(|start| row.name.starts_with(start));
    let is_plain_fasta = !alignment.rows.iter().any(is_annotation);
    match format {
        AlignmentFormat::Fasta => is_plain_fasta,
        // Only a capital tells A3M from unaligned FASTA, and a `*` has no case to show its kind of column.
        AlignmentFormat::A3m => {
            is_plain_fasta
                && cells().any(|(cell, &is_match)| is_match && cell.is_ascii_alphabetic())
                && ![true, false].iter().all(|kind| cells().any(|cell| cell == (&b'*', kind)))
        }
        _ => true,
    }
}

fn residues(alignment: &Alignment) -> Vec<String> {
    let letters = |row: &Row| String::from_utf8_lossy(&row.text).replace('-', "").to_uppercase();
    alignment.rows.iter().map(letters).collect()
}
