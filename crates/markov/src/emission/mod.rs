//! What a hidden state emits.

mod categorical;
mod gaussian;
mod mixture;
mod student;

use rand::Rng;

pub use categorical::Categorical;
pub use gaussian::Gaussian;
pub use mixture::{Component, Mixture};
pub use student::Student;

use crate::Result;
use crate::error::require;

/// A distribution that can weigh, draw and learn observations.
pub trait Emission: Clone + Sync {
    /// What is seen at one step.
    type Observation: Sync;

    /// Whether [`density`](Self::density) is quick and never above 1, so that it needs no scaling.
    const IS_DISCRETE: bool = false;

    /// The logarithm of the probability or density. It is NaN for what is no observation of this kind.
    fn log_density(&self, observation: &Self::Observation) -> f64;

    /// The probability or density itself.
    fn density(&self, observation: &Self::Observation) -> f64 {
        self.log_density(observation).exp()
    }

    /// Draws the observation that follows `previous`.
    fn emit(&self, previous: Option<&Self::Observation>, random: &mut impl Rng) -> Self::Observation;

    /// The number of sums that hold all there is to learn from observations.
    fn tally_size(&self) -> usize;

    /// Adds a share of a valid observation to sums that began at zero.
    fn tally(&self, observation: &Self::Observation, weight: f64, sums: &mut [f64]);

    /// Becomes the distribution that best explains what was tallied.
    fn refit(&mut self, sums: &[f64], smoothing: &Smoothing);
}

/// What keeps an estimate from believing too firmly in its data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Smoothing {
    /// Added to the count of each symbol, component, possible start and transition.
    pub pseudocount: f64,
    /// No variance falls below this, which must be above zero.
    pub least_variance: f64,
}

impl Smoothing {
    /// As near to maximum likelihood as is safe.
    pub const NONE: Self = Self { pseudocount: 0.0, least_variance: 1e-100 };

    pub(crate) fn check(&self) -> Result<()> {
        require!((0.0..f64::INFINITY).contains(&self.pseudocount), "the pseudocount must be zero or more");
        Gaussian::new(0.0, self.least_variance).map(drop)
    }
}

impl Default for Smoothing {
    fn default() -> Self {
        Self { pseudocount: 0.01, least_variance: 1e-6 }
    }
}
