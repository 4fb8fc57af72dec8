//! A profile's scores for matches without gaps, in the thirds of a bit that HMMER's thresholds assume.

use std::f32::consts::LOG2_E;

use super::{flank_bits, move_bits};
use crate::Alphabet;
use crate::dp::MatchScores;
use crate::lanes::WIDTH;

/// One profile's match scores in thirds of a bit.
#[derive(Clone, Copy)]
pub struct Ungapped<'a> {
    /// A row of columns for each residue code.
    pub thirds: &'a [i8],
    /// The number of columns.
    pub columns: usize,
}

impl Ungapped<'_> {
    /// The table for [`thirds`](Self::thirds), from a profile's match emissions.
    pub fn tabulate(alphabet: Alphabet, matches: &[f32]) -> Vec<i8> {
        let (columns, mut thirds) = (matches.len() / alphabet.size(), Vec::new());
        thirds.reserve_exact(alphabet.codes() * columns + WIDTH);
        for row in MatchScores::new(alphabet, matches).rows() {
            let end = thirds.len() + columns;
            row.iter()
                .for_each(|nats| thirds.extend(nats.0.map(|nats| super::to_byte(3.0 * (nats * LOG2_E)))));
            thirds.truncate(end);
        }
        thirds
    }

    /// What going on to a further match adds to a target's bits.
    pub(super) fn again_bits(columns: usize, length: usize) -> f64 {
        Self::entry_bits(columns) + in_thirds(move_bits(length)) - 1.0
    }

    /// What entering a profile of this many columns adds to a match's bits.
    pub fn entry_bits(columns: usize) -> f64 {
        in_thirds((2.0 / (columns as f64 * (columns as f64 + 1.0))).log2())
    }

    /// What the flanks of a target of this length add to a match's bits.
    pub fn flank_bits(length: usize) -> f64 {
        flank_bits(length, in_thirds(move_bits(length)))
    }
}

/// HMMER's thresholds were fitted with these terms rounded, so the same targets pass only if ours are.
fn in_thirds(bits: f64) -> f64 {
    (3.0 * bits).round() / 3.0
}
