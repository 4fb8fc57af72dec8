//! How well each state explains each observation, a block of rows at a time.

use std::f64::consts::{LN_2, LOG2_E};

use fearless_simd::{Level, dispatch, f64x8, prelude::*, u64x8};

use super::Hmm;
use super::dense::{TINY, flushed};
use crate::probability::NEVER;
use crate::{Emission, Error, Result};

impl<E: Emission> Hmm<E> {
    /// The number of observations whose rows fit the fastest cache.
    pub(super) fn block_length(&self) -> usize {
        (2048 / self.transitions.width()).max(16)
    }

    /// Fills a row for each observation with the states' log densities. The first is at `position`.
    pub(super) fn log_densities(
        &self,
        block: &[E::Observation],
        position: usize,
        rows: &mut [f64],
    ) -> Result<()> {
        self.fill::<true>(block, position, rows)
    }

    /// The same with densities of at most 1. Returns the logarithm of what they were divided by.
    pub(super) fn densities(
        &self,
        block: &[E::Observation],
        position: usize,
        rows: &mut [f64],
    ) -> Result<f64> {
        if E::IS_DISCRETE {
            self.fill::<false>(block, position, rows)?;
            flush(rows);
            return Ok(0.0);
        }
        self.log_densities(block, position, rows)?;
        Ok(exponentiate(rows, self.transitions.width()))
    }

    fn fill<const IN_LOGS: bool>(
        &self,
        block: &[E::Observation],
        position: usize,
        rows: &mut [f64],
    ) -> Result<()> {
        let width = self.transitions.width();
        let mut first_users = vec![None; self.emissions.len()];
        for state in 0..width {
            let Some(&tie) = self.ties.get(state) else {
                rows.chunks_exact_mut(width).for_each(|row| row[state] = if IN_LOGS { NEVER } else { 0.0 });
                continue;
            };
            match *first_users[tie].get_or_insert(state) {
                first if first < state => {
                    rows.chunks_exact_mut(width).for_each(|row| row[state] = row[first])
                }
                _ => weigh::<E, IN_LOGS>(&self.emissions[tie], block, &mut rows[state..], width),
            }
        }
        first_nan(rows).map_or(Ok(()), |cell| Err(Error::Invalid(position + cell / width)))
    }
}

/// Fills one column. As a function of its own, it may keep the emission's parameters in registers.
fn weigh<E: Emission, const IN_LOGS: bool>(
    emission: &E,
    block: &[E::Observation],
    column: &mut [f64],
    width: usize,
) {
    let mut cell = 0;
    for seen in block {
        column[cell] = if IN_LOGS { emission.log_density(seen) } else { emission.density(seen) };
        cell += width;
    }
}

fn first_nan(cells: &[f64]) -> Option<usize> {
    // With no early exit, the usual case is vectorised.
    let has_any = dispatch!(Level::new(), _ => cells.iter().fold(false, |any, cell| any | cell.is_nan()));
    has_any.then(|| cells.iter().position(|cell| cell.is_nan()))?
}

fn flush(cells: &mut [f64]) {
    dispatch!(Level::new(), _ => cells.iter_mut().for_each(|cell| *cell = flushed(*cell)));
}

/// Turns each row of logarithms into ratios to its greatest, and returns the sum of those greatest.
fn exponentiate(rows: &mut [f64], width: usize) -> f64 {
    dispatch!(Level::new(), simd => {
        // A constant width is unrolled.
        let log_scale = if width == 2 { lower(rows, 2) } else { lower(rows, width) };
        let (vectors, rest) = rows.as_chunks_mut();
        for vector in vectors {
            exp(f64x8::load_array_ref(simd, vector)).store_array(vector);
        }
        for cell in rest {
            *cell = exp(f64x8::splat(simd, *cell))[0];
        }
        log_scale
    })
}

#[inline(always)]
fn lower(rows: &mut [f64], width: usize) -> f64 {
    let mut sum = 0.0;
    for row in rows.chunks_exact_mut(width) {
        let top = row.iter().fold(NEVER, |top, &log| if log > top { log } else { top });
        row.iter_mut().for_each(|log| *log -= top);
        sum += top;
    }
    sum
}

/// The exponential of numbers up to zero, to one part in 10¹³. What would be below [`TINY`] is zero.
#[inline(always)]
fn exp<S: Simd>(x: f64x8<S>) -> f64x8<S> {
    /// Adding this rounds a number, and leaves the integer in the lowest bits.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    const FACTORIALS: [f64; 12] =
        [39916800., 3628800., 362880., 40320., 5040., 720., 120., 24., 6., 2., 1., 1.];
    let (zero, is_kept) = (f64x8::splat(x.simd, 0.0), x.simd_ge(TINY.ln()));
    let x = is_kept.select(x, zero);
    let doublings = x.mul_add(LOG2_E, ROUNDER);
    let rest = (doublings - ROUNDER).mul_add(-LN_2, x);
    let mut series = zero;
    for factorial in FACTORIALS {
        series = series.mul_add(rest, 1.0 / factorial);
    }
    is_kept.select((series.bitcast::<u64x8<S>>() + (doublings.bitcast::<u64x8<S>>() << 52)).bitcast(), zero)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_vector_exponential_matches_the_scalar_one() {
        for x in (0..3000).map(|step| f64::from(step) * -0.1003).chain([NEVER]) {
            let mut row = [7.0, 7.0 + x];
            let expected = flushed((row[1] - 7.0).exp());
            assert_eq!((exponentiate(&mut row, 2), row[0]), (7.0, 1.0));
            assert!((row[1] - expected).abs() <= 1e-13 * expected, "exp {x}");
        }
    }
}
