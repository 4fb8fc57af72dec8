//! Where nucleotide targets are cut.
//!
//! A protein is searched whole. A nucleotide sequence is cut into overlapping segments at fixed positions,
//! so that results do not depend on the size of a block, and each is read on its strands or in its frames.

use std::ops::Range;

use malleus_core::Alphabet;
use malleus_io::{Batch, Summary};

use super::{SearchOptions, Space};
use crate::ReadingOptions;

/// The bases of a segment, unless the profiles are so long that the overlap would be a large share.
const SEGMENT: usize = 1 << 18;
/// Runs of `N` that fill an aligned stretch of this many bases are not searched.
const UNKNOWN_RUN: usize = 256;

/// How nucleotide targets are cut and read.
#[derive(Clone, Copy)]
pub(super) struct Cutting {
    /// The bases that neighbouring segments share: every hit lies whole in one.
    overlap: usize,
    pub step: usize,
    pub translates: bool,
    keeps_whole: bool,
    pub reading: ReadingOptions,
}

impl Cutting {
    pub fn new(profiles: &[Summary], options: &SearchOptions) -> Self {
        let longest = |profile: &Summary| options.window_of(profile).unwrap_or(6 * profile.columns + 600);
        let overlap = profiles.iter().map(longest).max().unwrap_or(0);
        let translates = profiles.iter().any(|profile| !profile.alphabet.is_nucleotide());
        let (keeps_whole, reading) = (options.keeps_whole && !translates, options.reading);
        Self { overlap, step: SEGMENT.max(8 * overlap), translates, keeps_whole, reading }
    }

    pub fn cuts(self, targets: Alphabet) -> bool {
        targets.is_nucleotide() && !self.keeps_whole
    }

    /// What one sequence adds to the size of the search.
    pub fn space_of(self, alphabet: Alphabet, length: usize) -> Space {
        let (residues, strands) = (length as u64, self.reading.strand_count());
        match self.cuts(alphabet) {
            true => Space { targets: 1, whole: 0, residues, bases: strands * residues },
            false => Space { targets: 1, whole: 1, residues, bases: 0 },
        }
    }

    pub fn segments_of(self, record: usize, length: usize) -> impl Iterator<Item = Segment> {
        let starts = (0..length.saturating_sub(self.overlap).max(1)).step_by(self.step);
        starts
            .map(move |start| Segment { record, bases: start..length.min(start + self.step + self.overlap) })
    }

    pub fn segments(self, batch: &Batch) -> impl Iterator<Item = Segment> {
        batch
            .iter()
            .enumerate()
            .flat_map(move |(record, sequence)| self.segments_of(record, sequence.residues.len()))
    }
}

#[derive(Clone)]
pub(super) struct Segment {
    pub record: usize,
    pub bases: Range<usize>,
}

/// What is left of `bases` without the long runs of `N`.
pub(super) fn known_stretches(letters: &[u8], bases: Range<usize>) -> Vec<Range<usize>> {
    let mut stretches: Vec<Range<usize>> = Vec::new();
    for start in bases.clone().step_by(UNKNOWN_RUN) {
        let end = bases.end.min(start + UNKNOWN_RUN);
        match stretches.last_mut() {
            _ if letters[start..end].iter().all(|letter| letter.eq_ignore_ascii_case(&b'N')) => {}
            Some(last) if last.end == start => last.end = end,
            _ => stretches.push(start..end),
        }
    }
    stretches
}
