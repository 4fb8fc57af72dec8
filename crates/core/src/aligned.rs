//! A sequence placed on a profile: what `align` returns and the writers print.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Path;

/// One of the two strands of a nucleotide sequence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Strand {
    /// The strand given in the file.
    #[default]
    Plus,
    /// Its reverse complement.
    Minus,
}

/// How a sequence was read to meet a profile. The default is a protein, as given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Reading {
    /// The strand, for nucleotides.
    pub strand: Option<Strand>,
    /// For a translation, the bases before the first codon on that strand: 0, 1 or 2.
    pub frame: Option<u8>,
}

impl Reading {
    /// Whether the reverse complement was read.
    pub fn is_reversed(self) -> bool {
        self.strand == Some(Strand::Minus)
    }

    /// `+`, `-`, or `.` for a protein.
    pub fn strand_symbol(self) -> char {
        match self.strand {
            Some(Strand::Plus) => '+',
            Some(Strand::Minus) => '-',
            None => '.',
        }
    }

    /// The same strand, as bases.
    pub fn untranslated(self) -> Self {
        Self { frame: None, ..self }
    }

    /// Where these residues of the reading lie in the sequence as it was given, which has `length`.
    pub fn in_source(self, residues: Range<usize>, length: usize) -> Range<usize> {
        let on_strand = |residue: usize| self.frame.map_or(residue, |frame| usize::from(frame) + 3 * residue);
        let (start, end) = (on_strand(residues.start), on_strand(residues.end));
        if self.is_reversed() { length - end..length - start } else { start..end }
    }

    /// The frame as BLAST numbers it: 1 to 3, or -1 to -3 on the minus strand.
    pub fn signed_frame(self) -> Option<i8> {
        self.frame.map(|frame| (frame as i8 + 1) * if self.is_reversed() { -1 } else { 1 })
    }
}

/// A sequence with its path over a profile.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Aligned {
    /// The sequence's name.
    pub name: String,
    /// What follows the name; may be empty.
    pub description: String,
    /// The length of the sequence as it was given, in bases if it was translated.
    pub length: usize,
    /// The letters that the path runs over: as typed, or reverse-complemented or translated as
    /// `reading` says.
    pub residues: Vec<u8>,
    /// Phred+33 base qualities, in the order of `residues`.
    pub qualities: Option<Vec<u8>>,
    /// Where each residue lies.
    pub path: Path,
    /// For each residue, the posterior probability of its place in tenths, rounded: 0 to 10.
    pub confidence: Option<Vec<u8>>,
    /// The strand and frame.
    pub reading: Reading,
    /// The log-odds score of the alignment's model, or `None` for a row that was given already aligned.
    pub bits: Option<f32>,
}
