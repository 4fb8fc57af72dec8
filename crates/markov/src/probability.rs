//! Lists of probabilities, and of their logarithms.

use rand::{Rng, RngExt};

use crate::Result;
use crate::error::require;

/// The logarithm of zero.
pub(crate) const NEVER: f64 = f64::NEG_INFINITY;

/// Checks that `values`, which a message calls `what`, are a distribution, and removes their rounding.
pub(crate) fn check(values: &mut [f64], what: impl std::fmt::Display) -> Result<()> {
    const ROUNDING: f64 = 1e-4;
    require!(values.iter().all(|&p| p >= 0.0), "{what} hold a negative number or NaN");
    let sum: f64 = values.iter().sum();
    require!((sum - 1.0).abs() <= ROUNDING, "{what} sum to {sum}, not to 1");
    // What is already as exact as it can be stays bit for bit, so that a saved model is read back the same.
    if (sum - 1.0).abs() > 1e-12 {
        normalise(values);
    }
    Ok(())
}

/// Makes weights sum to 1, unless all are zero. Returns the sum that they had.
pub(crate) fn normalise(weights: &mut [f64]) -> f64 {
    let sum: f64 = weights.iter().sum();
    if sum > 0.0 {
        weights.iter_mut().for_each(|weight| *weight /= sum);
    }
    sum
}

/// The logarithm of the sum of the numbers whose logarithms are given.
pub(crate) fn log_sum(logs: impl IntoIterator<Item = f64>) -> f64 {
    /// A term this far below another is lost in rounding.
    const LOST: f64 = 40.0;
    let (mut top, mut sum) = (NEVER, 1.0);
    for log in logs.into_iter().filter(|&log| log != NEVER) {
        match log - top {
            gap if gap > LOST => (top, sum) = (log, 1.0),
            gap if gap > 0.0 => (top, sum) = (log, sum * (-gap).exp() + 1.0),
            gap if gap < -LOST => {}
            gap => sum += gap.exp(),
        }
    }
    if sum == 1.0 { top } else { top + sum.ln() }
}

/// Turns logarithms of weights into probabilities, and returns the logarithm of their sum.
pub(crate) fn normalise_logs(logs: &mut [f64]) -> f64 {
    let total = log_sum(logs.iter().copied());
    logs.iter_mut().for_each(|log| *log = (*log - total).exp());
    total
}

/// The index and the value of the first of the greatest values.
pub(crate) fn best(values: impl IntoIterator<Item = f64>) -> (usize, f64) {
    values.into_iter().enumerate().fold((0, NEVER), |best, next| if next.1 > best.1 { next } else { best })
}

/// Draws an index by its probability. Rounding never makes it one whose probability is zero.
pub(crate) fn draw(probabilities: impl IntoIterator<Item = f64>, random: &mut impl Rng) -> usize {
    let (mut left, mut drawn) = (random.random::<f64>(), 0);
    for (index, probability) in probabilities.into_iter().enumerate().filter(|&(_, p)| p > 0.0) {
        (left, drawn) = (left - probability, index);
        if left < 0.0 {
            break;
        }
    }
    drawn
}
