//! The recursions over whole matrices, in vectors.
//!
//! Forward multiplies plain probabilities, and rescales a row only when it nears the end of their range.
//! Factors below [`TINY`] count as zero, so no product is denormal. What that drops is harmless as long as
//! each state's prediction stays far above it. Otherwise Forward gives up, and logarithms take over.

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

/// `out = row × matrix`
#[inline(always)]
fn multiply<S: Simd, V: SimdFloat<S, Element = f64>>(simd: S, row: &[f64], matrix: &[f64], out: &mut [f64]) {
    let width = row.len();
    for (strip, out) in matrix[..width * width].chunks_exact(width * V::LEN).zip(out.chunks_exact_mut(V::LEN))
    {
        let mut sum = V::from_slice(simd, &strip[..V::LEN]) * V::splat(simd, row[0]);
        for (cells, &factor) in strip.chunks_exact(V::LEN).zip(row).skip(1) {
            sum = V::from_slice(simd, cells).mul_add(V::splat(simd, factor), sum);
        }
        sum.store_slice(out);
    }
}

#[inline(always)]
fn forward<S: Simd, V: SimdFloat<S, Element = f64>>(
    simd: S,
    blank: impl Row,
    dense: &Dense,
    last: &mut [f64],
    rows: &mut [f64],
) -> Option<f64> {
    let (mut alpha, mut predicted, mut log_scale) = (blank.clone(), blank, 0.0);
    let (alpha, predicted) = (alpha.as_mut(), predicted.as_mut());
    alpha.copy_from_slice(last);
    for row in rows.chunks_exact_mut(alpha.len()) {
        multiply::<S, V>(simd, alpha, &dense.forward, predicted);
        if predicted.iter().fold(false, |any, &p| any | (p < LOW)) {
            let top = predicted.iter().fold(0.0, |top, &p| p.max(top));
            if predicted.iter().any(|&p| p < SAFE.max(LOW * top)) {
                return None;
            }
            predicted.iter_mut().for_each(|p| *p /= top);
            log_scale += top.ln();
        }
        for at in (0..alpha.len()).step_by(V::LEN).map(|first| first..first + V::LEN) {
            let product = V::from_slice(simd, &predicted[at.clone()]) * V::from_slice(simd, &row[at.clone()]);
            product.store_slice(&mut alpha[at]);
        }
        row.copy_from_slice(alpha);
    }
    last.copy_from_slice(alpha);
    Some(log_scale)
}

/// Backward in Forward's scale. There, a state's density times its Backward value is its posterior over its
/// prediction, so neither the densities nor the scales need to be kept.
#[inline(always)]
fn backward<S: Simd, V: SimdFloat<S, Element = f64>>(
    simd: S,
    blank: impl Row,
    dense: &Dense,
    rows: &mut [f64],
    pairs: &mut [f64],
) {
    let (mut posterior, mut ratio, mut beta) = (blank.clone(), blank.clone(), blank);
    let (posterior, ratio, beta) = (posterior.as_mut(), ratio.as_mut(), beta.as_mut());
    let width = posterior.len();
    let (rows, last) = rows.split_at_mut(rows.len() - width);
    posterior.copy_from_slice(last);
    for alpha in rows.rchunks_exact_mut(width) {
        multiply::<S, V>(simd, alpha, &dense.forward, ratio);
        ratio.iter_mut().zip(&*posterior).for_each(|(ratio, &p)| *ratio = p * ratio.recip());
        let strips = pairs[..width * width].chunks_exact_mut(width * V::LEN);
        for (strip, ratios) in strips.zip(ratio.chunks_exact(V::LEN)) {
            let ratios = V::from_slice(simd, ratios);
            for (sums, &factor) in strip.chunks_exact_mut(V::LEN).zip(&*alpha) {
                ratios.mul_add(V::splat(simd, factor), V::from_slice(simd, sums)).store_slice(sums);
            }
        }
        multiply::<S, V>(simd, ratio, &dense.backward, beta);
        for ((posterior, &alpha), &beta) in posterior.iter_mut().zip(&*alpha).zip(&*beta) {
            *posterior = flushed(alpha * flushed(beta));
        }
        alpha.copy_from_slice(posterior);
    }
}

#[inline(always)]
fn viterbi<S: Simd, V: SimdFloat<S, Element = f64>>(
    simd: S,
    blank: impl Row,
    dense: &Dense,
    last: &mut [f64],
    rows: &[f64],
    pointers: &mut [u32],
) {
    let (mut scores, mut next) = (blank.clone(), blank);
    let (scores, next) = (scores.as_mut(), next.as_mut());
    let width = scores.len();
    let logs = &dense.logs[..width * width];
    scores.copy_from_slice(last);
    for (row, pointers) in rows.chunks_exact(width).zip(pointers.chunks_exact_mut(width)) {
        for (strip, first) in logs.chunks_exact(width * V::LEN).zip((0..width).step_by(V::LEN)) {
            let mut best = V::from_slice(simd, &strip[..V::LEN]) + V::splat(simd, scores[0]);
            // The states' numbers travel as the bits of floats, to share the floats' masks.
            let mut sources = V::splat(simd, 0.0);
            for (from, (cells, &score)) in strip.chunks_exact(V::LEN).zip(&*scores).enumerate().skip(1) {
                let rival = V::from_slice(simd, cells) + V::splat(simd, score);
                sources = rival.simd_gt(best).select(V::splat(simd, f64::from_bits(from as u64)), sources);
                best = best.max(rival);
            }
            (best + V::from_slice(simd, &row[first..][..V::LEN])).store_slice(&mut next[first..][..V::LEN]);
            for (pointer, source) in pointers[first..][..V::LEN].iter_mut().zip(sources.as_slice()) {
                *pointer = source.to_bits() as u32;
            }
        }
        scores.copy_from_slice(next);
    }
    last.copy_from_slice(scores);
}
