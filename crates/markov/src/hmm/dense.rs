//! The recursions over whole matrices, in vectors.
//!
//! Forward multiplies plain probabilities, and rescales a row only when it nears the end of their range.
//! Factors below [`TINY`] count as zero, so no product is denormal. What that drops is harmless as long as
//! each state's prediction stays far above it. Otherwise Forward gives up, and logarithms take over.
#![expect(clippy::needless_range_loop, reason = "nested iterators are not reliably inlined into vector code")]

use fearless_simd::{Level, dispatch, f64x2, f64x4, f64x8, prelude::*};

use super::transitions::Edge;
use crate::probability::NEVER;

pub(super) const TINY: f64 = 1e-120;
/// The least prediction that needs no rescaling.
const LOW: f64 = 1e-50;
/// The least sum from which nothing that matters can have been dropped.
pub(super) const SAFE: f64 = LOW * LOW;
/// The floats in the widest vector.
const LANES: usize = 8;

/// Square matrices, each cut into strips of columns that are one vector wide.
#[derive(Clone, Debug)]
pub(super) struct Dense {
    pub width: usize,
    forward: Vec<f64>,
    backward: Vec<f64>,
    logs: Vec<f64>,
}

/// Calls a kernel with the best instructions, the narrowest vector that will do, and a blank row. Up to
/// [`LANES`] states, the row is an array, and so lives in a register.
macro_rules! call {
    ($kernel:ident($dense:expr, $($argument:expr),*)) => {
        dispatch!(Level::new(), simd => match $dense.width {
            2 => $kernel::<_, f64x2<_>>(simd, [0.0; 2], $dense, $($argument),*),
            4 => $kernel::<_, f64x4<_>>(simd, [0.0; 4], $dense, $($argument),*),
            8 => $kernel::<_, f64x8<_>>(simd, [0.0; 8], $dense, $($argument),*),
            width => $kernel::<_, f64x8<_>>(simd, vec![0.0; width], $dense, $($argument),*),
        })
    };
}

impl Dense {
    /// The matrices, if they have at most eight cells for each edge, which vectors make up for.
    pub fn new(states: usize, edges: &[Edge]) -> Option<Self> {
        if states > LANES * edges.len() / states {
            return None;
        }
        let width = states.next_multiple_of(states.next_power_of_two().clamp(2, LANES));
        let filled = |value| vec![value; width * width];
        let (mut forward, mut backward, mut logs) = (filled(0.0), filled(0.0), filled(NEVER));
        for edge in edges {
            forward[cell(width, edge.from, edge.to)] = flushed(edge.probability);
            backward[cell(width, edge.to, edge.from)] = flushed(edge.probability);
            logs[cell(width, edge.from, edge.to)] = edge.log;
        }
        // Padding emits nothing. It is predicted like state 0, so that it never looks like a lost state.
        for (from, padding) in (0..states).flat_map(|from| (states..width).map(move |to| (from, to))) {
            forward[cell(width, from, padding)] = forward[cell(width, from, 0)];
        }
        Some(Self { width, forward, backward, logs })
    }

    /// Turns rows of densities into Forward's rows, going on from `last`, which becomes the last of them.
    /// Returns the logarithm of what they were divided by, or nothing if a state was lost.
    pub fn forward(&self, last: &mut [f64], rows: &mut [f64]) -> Option<f64> {
        call!(forward(self, last, rows))
    }

    /// Turns Forward's rows into posteriors, which the last row must already be. Returns how often each of
    /// `edges` is expected to be taken.
    pub fn backward(&self, rows: &mut [f64], edges: &[Edge]) -> Vec<f64> {
        let mut pairs = vec![0.0; self.width * self.width];
        call!(backward(self, rows, &mut pairs));
        edges
            .iter()
            .map(|edge| pairs[cell(self.width, edge.from, edge.to)] * flushed(edge.probability))
            .collect()
    }

    /// Moves `scores` past rows of log densities, and notes each state's best predecessor.
    pub fn viterbi(&self, scores: &mut [f64], rows: &[f64], pointers: &mut [u32]) {
        call!(viterbi(self, scores, rows, pointers));
    }
}

fn cell(width: usize, row: usize, column: usize) -> usize {
    let lanes = width.min(LANES);
    (column / lanes * width + row) * lanes + column % lanes
}

#[inline(always)]
pub(super) fn flushed(value: f64) -> f64 {
    if value < TINY { 0.0 } else { value }
}

trait Row: AsRef<[f64]> + AsMut<[f64]> + Clone {}
impl<T: AsRef<[f64]> + AsMut<[f64]> + Clone> Row for T {}

/// A vector of floats, and its place in a slice of such vectors.
trait Vector<S: Simd>: SimdFloat<S, Element = f64> {
    #[inline(always)]
    fn get(simd: S, cells: &[f64], index: usize) -> Self {
        Self::from_slice(simd, &cells[index * Self::LEN..][..Self::LEN])
    }

    #[inline(always)]
    fn put(self, cells: &mut [f64], index: usize) {
        self.store_slice(&mut cells[index * Self::LEN..][..Self::LEN]);
    }

    #[inline(always)]
    fn flushed(self, simd: S) -> Self {
        self.simd_lt(TINY).select(Self::splat(simd, 0.0), self)
    }

    /// One strip of `row × matrix`.
    #[inline(always)]
    fn product(simd: S, row: &[f64], matrix: &[f64], strip: usize) -> Self {
        let cells = &matrix[strip * row.len() * Self::LEN..][..row.len() * Self::LEN];
        let mut sum = Self::get(simd, cells, 0) * Self::splat(simd, row[0]);
        for from in 1..row.len() {
            sum = Self::get(simd, cells, from).mul_add(row[from], sum);
        }
        sum
    }
}
impl<S: Simd, V: SimdFloat<S, Element = f64>> Vector<S> for V {}

#[inline(always)]
fn forward<S: Simd, V: Vector<S>>(
    simd: S,
    blank: impl Row,
    dense: &Dense,
    last: &mut [f64],
    rows: &mut [f64],
) -> Option<f64> {
    let (mut alpha, mut predicted, mut log_scale) = (blank.clone(), blank, 0.0);
    let (alpha, predicted) = (alpha.as_mut(), predicted.as_mut());
    let (width, strips) = (alpha.len(), alpha.len() / V::LEN);
    alpha.copy_from_slice(last);
    for row in rows.chunks_exact_mut(width) {
        let mut is_low = false;
        for strip in 0..strips {
            let sum = V::product(simd, alpha, &dense.forward, strip);
            is_low |= sum.simd_lt(LOW).any_true();
            sum.put(predicted, strip);
        }
        if is_low {
            last.copy_from_slice(predicted);
            log_scale += rescale(last)?;
            predicted.copy_from_slice(last);
        }
        for strip in 0..strips {
            (V::get(simd, predicted, strip) * V::get(simd, row, strip)).put(alpha, strip);
        }
        row.copy_from_slice(alpha);
    }
    last.copy_from_slice(alpha);
    Some(log_scale)
}

/// Divides predictions by their greatest and returns its logarithm, unless one has fallen too far behind.
#[cold]
fn rescale(predicted: &mut [f64]) -> Option<f64> {
    let top = predicted.iter().copied().fold(0.0, f64::max);
    let is_safe = predicted.iter().all(|&p| p >= SAFE.max(LOW * top));
    predicted.iter_mut().for_each(|p| *p /= top);
    is_safe.then(|| top.ln())
}

/// Backward in Forward's scale. There, a state's density times its Backward value is its posterior over its
/// prediction, so neither the densities nor the scales need to be kept.
#[inline(always)]
fn backward<S: Simd, V: Vector<S>>(
    simd: S,
    blank: impl Row,
    dense: &Dense,
    rows: &mut [f64],
    pairs: &mut [f64],
) {
    let (mut posterior, mut ratios) = (blank.clone(), blank);
    let (posterior, ratios) = (posterior.as_mut(), ratios.as_mut());
    let (width, strips) = (posterior.len(), posterior.len() / V::LEN);
    let (rows, last) = rows.split_at_mut(rows.len() - width);
    posterior.copy_from_slice(last);
    for step in (0..rows.len() / width).rev() {
        let alpha = &mut rows[step * width..][..width];
        for strip in 0..strips {
            let ratio =
                V::get(simd, posterior, strip) * V::product(simd, alpha, &dense.forward, strip).recip();
            let sums = &mut pairs[strip * width * V::LEN..][..width * V::LEN];
            for from in 0..width {
                ratio.mul_add(alpha[from], V::get(simd, sums, from)).put(sums, from);
            }
            ratio.put(ratios, strip);
        }
        for strip in 0..strips {
            let beta = V::product(simd, ratios, &dense.backward, strip).flushed(simd);
            (V::get(simd, alpha, strip) * beta).flushed(simd).put(posterior, strip);
        }
        alpha.copy_from_slice(posterior);
    }
}

#[inline(always)]
fn viterbi<S: Simd, V: Vector<S>>(
    simd: S,
    blank: impl Row,
    dense: &Dense,
    last: &mut [f64],
    rows: &[f64],
    pointers: &mut [u32],
) {
    let (mut scores, mut next) = (blank.clone(), blank);
    let (scores, next) = (scores.as_mut(), next.as_mut());
    let (width, strips) = (scores.len(), scores.len() / V::LEN);
    scores.copy_from_slice(last);
    for step in 0..rows.len() / width {
        for strip in 0..strips {
            let logs = &dense.logs[strip * width * V::LEN..][..width * V::LEN];
            // The states' numbers travel as the bits of floats, to share the floats' masks.
            let (mut best, mut sources) = (V::get(simd, logs, 0) + scores[0], V::splat(simd, 0.0));
            for from in 1..width {
                let rival = V::get(simd, logs, from) + scores[from];
                sources = rival.simd_gt(best).select(V::splat(simd, f64::from_bits(from as u64)), sources);
                best = best.max(rival);
            }
            (best + V::get(simd, rows, step * strips + strip)).put(next, strip);
            let pointers = &mut pointers[step * width + strip * V::LEN..][..V::LEN];
            for lane in 0..V::LEN {
                pointers[lane] = sources[lane].to_bits() as u32;
            }
        }
        scores.copy_from_slice(next);
    }
    last.copy_from_slice(scores);
}
