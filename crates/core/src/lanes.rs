//! Sixteen floats as one vector, whatever the CPU's own width, and the functions that it lacks.
//!
//! A fixed width keeps one memory layout, and one order of additions, on every instruction set.

use std::f32::consts::{LN_2, LOG2_E};

use fearless_simd::{f32x16, i32x16, prelude::*};

/// The number of floats in a [`Vector`].
pub(crate) const WIDTH: usize = 16;

/// [`WIDTH`] floats in registers.
pub(crate) type Vector<S> = f32x16<S>;

/// [`WIDTH`] floats in one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Lanes(pub [f32; WIDTH]);

impl Lanes {
    pub const fn splat(value: f32) -> Self {
        Self([value; WIDTH])
    }

    #[inline(always)]
    pub fn from_fn(lane: impl FnMut(usize) -> f32) -> Self {
        Self(std::array::from_fn(lane))
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Vector<S> {
        Vector::load_array_ref(simd, &self.0)
    }
}

impl<S: Simd> From<Vector<S>> for Lanes {
    #[inline(always)]
    fn from(vector: Vector<S>) -> Self {
        Self(vector.to_array())
    }
}

/// The natural logarithm of positive, normal floats, to about one part in 10⁷.
#[inline(always)]
pub(crate) fn ln<S: Simd>(x: Vector<S>) -> Vector<S> {
    let bits: i32x16<S> = x.bitcast();
    let exponent = (bits - std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let near_one: Vector<S> = (bits - (exponent << 23)).bitcast();
    // ln m = 2 artanh((m - 1) / (m + 1))
    let ratio = (near_one - 1.0) / (near_one + 1.0);
    let series = polynomial(ratio * ratio, [2.0 / 9.0, 2.0 / 7.0, 2.0 / 5.0, 2.0 / 3.0, 2.0]);
    exponent.to_float::<Vector<S>>().mul_add(LN_2, ratio * series)
}

/// The exponential, to about one part in 10⁶. Results below e⁻⁸⁰ are zero, never denormal.
#[inline(always)]
pub(crate) fn exp<S: Simd>(x: Vector<S>) -> Vector<S> {
    let bounded = x.max(-80.0).min(80.0);
    let doublings = (bounded * LOG2_E).round_ties_even();
    let rest = doublings.mul_add(-LN_2, bounded);
    let series = polynomial(rest, [1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0]);
    let scaled: Vector<S> =
        (series.bitcast::<i32x16<S>>() + (doublings.to_int::<i32x16<S>>() << 23)).bitcast();
    x.simd_lt(-80.0).select(Vector::splat(x.simd, 0.0), scaled)
}

/// The logarithm of the gamma function, for arguments from 10⁻⁶ to 10⁹.
#[inline(always)]
pub(crate) fn ln_gamma<S: Simd>(x: Vector<S>) -> Vector<S> {
    // Stirling's series needs a large argument, and Γ(x + 4) = x (x + 1) (x + 2) (x + 3) Γ(x).
    let shifted = x + 4.0;
    let inverse = shifted.recip();
    let correction = inverse * polynomial(inverse * inverse, [1.0 / 1260.0, -1.0 / 360.0, 1.0 / 12.0]);
    let stirling = (shifted - 0.5).mul_add(ln(shifted), correction - shifted) + 0.918_938_5;
    stirling - ln(x * (x + 1.0) * (x + 2.0) * (x + 3.0))
}

/// Horner's rule, highest power first.
#[inline(always)]
fn polynomial<S: Simd, const N: usize>(x: Vector<S>, coefficients: [f32; N]) -> Vector<S> {
    let mut sum = Vector::splat(x.simd, coefficients[0]);
    for &coefficient in &coefficients[1..] {
        sum = sum.mul_add(x, coefficient);
    }
    sum
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn vector_functions_match_the_scalar_ones() {
        for step in 0..600 {
            let x = 1e-4 * 1.04_f32.powi(step);
            let [log, power, gamma] = dispatch!(Level::new(), simd => {
                let x = Vector::splat(simd, x);
                [ln(x)[0], exp(-x)[0], ln_gamma(x)[0]]
            });
            assert!((log - x.ln()).abs() < 2e-6, "ln {x}");
            assert!((power - (-x).exp()).abs() <= 1e-5 * (-x).exp() + 1e-34, "exp {x}");
            assert!((gamma - libm::lgammaf(x)).abs() < 3e-6 * (1.0 + gamma.abs()), "ln gamma {x}");
        }
    }
}
