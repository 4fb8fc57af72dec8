//! A profile's scores for matches without gaps, in the thirds of a bit that HMMER's thresholds assume.

use std::f32::consts::LOG2_E;

use fearless_simd::{Level, dispatch, i16x32, prelude::*};

use super::{flank_bits, move_bits};
use crate::Alphabet;
use crate::dp::MatchScores;
use crate::lanes::WIDTH;

const SERIES_LANES: usize = 32;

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

    /// The bits of [`series`](Self::series), or infinity where HMMER's bytes overflow and so pass any filter.
    pub(super) fn series_bits(self, codes: &[u8], length: usize) -> f64 {
        const HEADROOM: f64 = 65.0 / 3.0;
        let bits = f64::from(self.series(codes, length)) / 3.0;
        let best_cell = f64::from(self.thirds.iter().copied().max().unwrap_or(0)) / 3.0;
        let overflows = bits + Self::again_bits(self.columns, length) + 1.0 + best_cell > HEADROOM - 0.1;
        if overflows { f64::INFINITY } else { bits }
    }

    /// The thirds of the best series of matches in a target that counts as `length` residues long, where each
    /// after the first pays for its entry. That takes far longer than the best match alone.
    pub(super) fn series(self, codes: &[u8], length: usize) -> u16 {
        let toll = (-3.0 * Self::again_bits(self.columns, length)).round() as i16;
        // Whole vectors, of cells that lie by diagonal so that a row is updated in place.
        let width = self.columns.next_multiple_of(SERIES_LANES);
        let mut scores = vec![i16::from(i8::MIN); self.thirds.len() / self.columns * width];
        for (wide, row) in scores.chunks_mut(width).zip(self.thirds.chunks(self.columns)) {
            wide.iter_mut().zip(row).for_each(|(wide, &score)| *wide = score.into());
        }
        let (mut diagonals, mut best) = (vec![0; codes.len() + width], 0);
        dispatch!(Level::new(), simd => {
            for (first, &code) in (0..codes.len()).rev().zip(codes) {
                let restart = i16x32::splat(simd, (best - toll).max(0));
                let mut peak = i16x32::splat(simd, best);
                let scores = scores[usize::from(code) * width..][..width].chunks_exact(SERIES_LANES);
                for (cells, scores) in diagonals[first..].chunks_exact_mut(SERIES_LANES).zip(scores) {
                    let next =
                        i16x32::from_slice(simd, cells).max(restart).saturating_add(i16x32::from_slice(simd, scores));
                    next.store_slice(cells);
                    peak = peak.max(next);
                }
                // Seldom true, which lets the next row start without waiting.
                if peak.simd_gt(best).any_true() {
                    best = peak.reduce_max();
                }
            }
        });
        best as u16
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
