//! The model that segments a track, and the segments as BED.

mod json;

use std::io::Write;
use std::ops::Range;

use malleus_core::Alphabet;
use malleus_markov::{Chain, Hmm, Student};

pub use json::{read_segment_model, write_segment_model};

use crate::{Result, text};

/// A general HMM with named states.
#[derive(Clone, Debug)]
pub struct SegmentModel {
    /// One for each state.
    pub names: Vec<String>,
    /// The HMM, and what it observes.
    pub observer: Observer,
}

/// An HMM over one kind of track.
#[derive(Clone, Debug)]
pub enum Observer {
    /// Each residue of a sequence, given those before it.
    Residues {
        /// Its canonical letters are the chains' symbols.
        alphabet: Alphabet,
        /// All its chains have the same order.
        hmm: Hmm<Chain>,
    },
    /// The mean of a bedGraph track in each bin.
    Levels {
        /// The positions in a bin, at least one.
        bin: u64,
        /// The HMM.
        hmm: Hmm<Student>,
    },
}

/// A stretch of a sequence that is in one state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment<'a> {
    /// The sequence's name.
    pub sequence: &'a str,
    /// The positions, from 0.
    pub span: Range<u64>,
    /// The index of the state.
    pub state: usize,
}

impl SegmentModel {
    /// Writes one line of BED.
    pub fn write_bed(&self, out: &mut dyn Write, Segment { sequence, span, state }: &Segment) -> Result<()> {
        let (sequence, name) = (text::bed_sequence(sequence), text::word(&self.names[*state]));
        Ok(writeln!(out, "{sequence}\t{}\t{}\t{name}", span.start, span.end)?)
    }
}
