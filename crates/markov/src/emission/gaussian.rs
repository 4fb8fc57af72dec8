//! A real number near a mean.

use std::f64::consts::TAU;

use rand::{Rng, RngExt};
use rand_distr::StandardNormal;

use crate::error::require;
use crate::{Emission, Result, Smoothing};

/// The normal distribution.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gaussian {
    mean: f64,
    variance: f64,
    log_peak: f64,
    half_precision: f64,
}

impl Gaussian {
    /// Takes a finite mean and a variance above zero.
    pub fn new(mean: f64, variance: f64) -> Result<Self> {
        require!(mean.is_finite(), "a mean must be a finite number, not {mean}");
        require!(variance > 0.0 && variance.is_normal(), "a variance must be above zero, not {variance:?}");
        Ok(Self {
            mean,
            variance,
            log_peak: -0.5 * (TAU.ln() + variance.ln()),
            half_precision: 0.5 / variance,
        })
    }

    /// The mean.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// The variance.
    pub fn variance(&self) -> f64 {
        self.variance
    }
}

impl Emission for Gaussian {
    type Observation = f64;

    #[inline]
    fn log_density(&self, value: &f64) -> f64 {
        let deviation = value - self.mean;
        self.log_peak - deviation * deviation * self.half_precision
    }

    fn emit(&self, _: Option<&f64>, random: &mut impl Rng) -> f64 {
        self.mean + self.variance.sqrt() * random.sample::<f64, _>(StandardNormal)
    }

    fn tally_size(&self) -> usize {
        3
    }

    /// Moments about the present mean, since those about zero lose a small variance beside a large mean.
    #[inline]
    fn tally(&self, value: &f64, weight: f64, sums: &mut [f64]) {
        let deviation = value - self.mean;
        sums[2] += weight * deviation * deviation;
        sums[1] += weight * deviation;
        sums[0] += weight;
    }

    fn refit(&mut self, sums: &[f64], smoothing: &Smoothing) {
        let shift = sums[1] / sums[0];
        let variance = (sums[2] / sums[0] - shift * shift).max(smoothing.least_variance);
        // Without any weight the shift is NaN, and there is nothing to learn.
        *self = Self::new(self.mean + shift, variance).unwrap_or(*self);
    }
}
