//! The three arithmetics of the one recursion.

use fearless_simd::prelude::*;

use crate::lanes::{Vector, exp, ln};

/// How the weights of paths are represented and combined: `times` along a path, `plus` across paths.
pub(super) trait Semiring: Send + Sync + 'static {
    /// The weight of no path.
    const ZERO: f32;
    /// The weight of the empty path.
    const ONE: f32;
    /// The least that a cell may hold.
    const FLOOR: f32;

    /// The weight of a probability.
    fn weight(probability: f32) -> f32;
    /// The natural logarithm of the probability that a weight stands for.
    fn nats(weight: f32) -> f64;
    /// The probability that a weight stands for.
    fn probability(weight: f32) -> f32;
    fn add(a: f32, b: f32) -> f32;
    fn multiply(a: f32, b: f32) -> f32;
    fn divide(a: f32, b: f32) -> f32;

    fn from_odds<S: Simd>(odds: Vector<S>) -> Vector<S>;
    fn plus<S: Simd>(a: Vector<S>, b: Vector<S>) -> Vector<S>;
    fn times<S: Simd>(a: Vector<S>, b: Vector<S>) -> Vector<S>;
    /// The sum of all lanes.
    fn total<S: Simd>(weights: Vector<S>) -> f32;
    /// The product of a Forward and a Backward weight, as a probability.
    fn posterior<S: Simd>(forward: Vector<S>, backward: Vector<S>) -> Vector<S>;

    /// `a` times `b`, plus `c`.
    #[inline(always)]
    fn times_plus<S: Simd>(a: Vector<S>, b: Vector<S>, c: Vector<S>) -> Vector<S> {
        Self::plus(Self::times(a, b), c)
    }

    /// Multiplies by `factor`, without passing below the floor.
    #[inline(always)]
    fn rescale<S: Simd>(weights: Vector<S>, factor: f32) -> Vector<S> {
        Self::times(weights.max(Self::divide(Self::FLOOR, factor)), Vector::splat(weights.simd, factor))
    }

    /// A product for a table, where a weight too small to matter is zero.
    #[inline(always)]
    fn chain(a: f32, b: f32) -> f32 {
        let product = Self::multiply(a, b);
        if product < Self::FLOOR { Self::ZERO } else { product }
    }
}

/// Sums of odds ratios, rescaled as the rows go by. Fast, but a row spans only 90 bits.
///
/// Smaller values are raised to the floor. That keeps slow denormals away, and it makes Forward an
/// upper bound, so that Backward can tell whether the range was enough.
pub(super) struct Odds;

impl Semiring for Odds {
    const ZERO: f32 = 0.0;
    const ONE: f32 = 1.0;
    const FLOOR: f32 = 1.0 / (1u128 << 90) as f32;

    #[inline(always)]
    fn weight(probability: f32) -> f32 {
        probability
    }
    #[inline(always)]
    fn nats(weight: f32) -> f64 {
        f64::from(weight).ln()
    }
    #[inline(always)]
    fn probability(weight: f32) -> f32 {
        weight
    }
    #[inline(always)]
    fn add(a: f32, b: f32) -> f32 {
        a + b
    }
    #[inline(always)]
    fn multiply(a: f32, b: f32) -> f32 {
        a * b
    }
    #[inline(always)]
    fn divide(a: f32, b: f32) -> f32 {
        a / b
    }
    #[inline(always)]
    fn from_odds<S: Simd>(odds: Vector<S>) -> Vector<S> {
        odds
    }
    #[inline(always)]
    fn plus<S: Simd>(a: Vector<S>, b: Vector<S>) -> Vector<S> {
        a + b
    }
    #[inline(always)]
    fn times<S: Simd>(a: Vector<S>, b: Vector<S>) -> Vector<S> {
        a * b
    }
    #[inline(always)]
    fn times_plus<S: Simd>(a: Vector<S>, b: Vector<S>, c: Vector<S>) -> Vector<S> {
        a.mul_add(b, c)
    }
    #[inline(always)]
    fn total<S: Simd>(weights: Vector<S>) -> f32 {
        weights.reduce_sum()
    }
    #[inline(always)]
    fn posterior<S: Simd>(forward: Vector<S>, backward: Vector<S>) -> Vector<S> {
        forward.mul_add(backward, Self::FLOOR)
    }
}

/// Logarithms, which never run out of range. With `SUM` the paths add up; without, the best one counts.
pub(super) struct Logarithmic<const SUM: bool>;

/// Forward and Backward where [`Odds`] falls short.
pub(super) type LogOdds = Logarithmic<true>;

/// Viterbi.
pub(super) type Best = Logarithmic<false>;

impl<const SUM: bool> Semiring for Logarithmic<SUM> {
    // Finite, so that the difference of two zeros is a number.
    const ZERO: f32 = -1e30;
    const ONE: f32 = 0.0;
    const FLOOR: f32 = Self::ZERO;

    #[inline(always)]
    fn weight(probability: f32) -> f32 {
        probability.ln().max(Self::ZERO)
    }
    #[inline(always)]
    fn nats(weight: f32) -> f64 {
        if weight > 1e-3 * Self::ZERO { f64::from(weight) } else { f64::NEG_INFINITY }
    }
    #[inline(always)]
    fn probability(weight: f32) -> f32 {
        weight.exp()
    }
    #[inline(always)]
    fn add(a: f32, b: f32) -> f32 {
        let larger = if a > b { a } else { b };
        if SUM { larger + (-(a - b).abs()).exp().ln_1p() } else { larger }
    }
    #[inline(always)]
    fn multiply(a: f32, b: f32) -> f32 {
        a + b
    }
    #[inline(always)]
    fn divide(a: f32, b: f32) -> f32 {
        a - b
    }
    #[inline(always)]
    fn from_odds<S: Simd>(odds: Vector<S>) -> Vector<S> {
        odds.simd_gt(f32::MIN_POSITIVE).select(ln(odds), Vector::splat(odds.simd, Self::ZERO))
    }
    #[inline(always)]
    fn plus<S: Simd>(a: Vector<S>, b: Vector<S>) -> Vector<S> {
        if SUM { a.max(b) + ln(exp(-(a - b).abs()) + 1.0) } else { a.max(b) }
    }
    #[inline(always)]
    fn times<S: Simd>(a: Vector<S>, b: Vector<S>) -> Vector<S> {
        a + b
    }
    #[inline(always)]
    fn total<S: Simd>(weights: Vector<S>) -> f32 {
        let largest = weights.reduce_max();
        if SUM { largest + exp(weights - largest).reduce_sum().ln() } else { largest }
    }
    #[inline(always)]
    fn posterior<S: Simd>(forward: Vector<S>, backward: Vector<S>) -> Vector<S> {
        exp(forward + backward)
    }
}
