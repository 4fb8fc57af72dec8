//! The best series of ungapped matches in a target, where each after the first pays for its entry.
//!
//! That is HMMER's first score. It takes far longer than the best match alone, so few targets get it.

use fearless_simd::{Level, dispatch, i16x32, prelude::*};

use super::Ungapped;

const LANES: usize = 32;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Words([i16; LANES]);

/// One profile's match scores, in thirds of a bit.
pub(super) struct Series {
    /// A row of vectors for each residue code.
    scores: Vec<Words>,
    columns: usize,
    best_cell: i8,
}

impl Series {
    pub fn new(Ungapped { thirds, columns }: Ungapped) -> Self {
        let widened =
            |some: &[i8]| Words(std::array::from_fn(|lane| (*some.get(lane).unwrap_or(&i8::MIN)).into()));
        let scores = thirds.chunks(columns).flat_map(|row| row.chunks(LANES).map(widened)).collect();
        Self { scores, columns, best_cell: thirds.iter().copied().max().unwrap_or(0) }
    }

    /// The bits of [`thirds`](Self::thirds), or infinity where HMMER's bytes overflow and so pass any filter.
    pub fn bits(&self, codes: &[u8], length: usize) -> f64 {
        const HEADROOM: f64 = 65.0 / 3.0;
        let (bits, best_cell) =
            (f64::from(self.thirds(codes, length)) / 3.0, f64::from(self.best_cell) / 3.0);
        let overflows = bits + Ungapped::again_bits(self.columns, length) + 1.0 + best_cell > HEADROOM - 0.1;
        if overflows { f64::INFINITY } else { bits }
    }

    /// The score of a target that counts as `length` residues long.
    pub fn thirds(&self, codes: &[u8], length: usize) -> u16 {
        let toll = (-3.0 * Ungapped::again_bits(self.columns, length)).round() as i16;
        let vectors = self.columns.div_ceil(LANES);
        let mut row = vec![Words([0; LANES]); vectors];
        dispatch!(Level::new(), simd => {
            let mut best = 0;
            let (mut restart, mut peak) = (i16x32::splat(simd, 0), i16x32::splat(simd, 0));
            for &code in codes {
                let mut left = restart;
                for (cells, scores) in row.iter_mut().zip(&self.scores[usize::from(code) * vectors..]) {
                    let above = i16x32::load_array_ref(simd, &cells.0);
                    let diagonal = std::mem::replace(&mut left, above).slide::<31>(above);
                    let next = diagonal.max(restart).saturating_add(i16x32::load_array_ref(simd, &scores.0));
                    next.store_array(&mut cells.0);
                    peak = peak.max(next);
                }
                // Seldom true, which lets the next row start without waiting.
                if peak.simd_gt(best).any_true() {
                    best = peak.reduce_max();
                    restart = i16x32::splat(simd, (best - toll).max(0));
                }
            }
            best as u16
        })
    }
}
