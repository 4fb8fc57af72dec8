//! A real number near a centre, with outliers.

use rand::{Rng, RngExt};
use rand_distr::StudentT;

use crate::{Emission, Gaussian, Smoothing};

const FREEDOM: f64 = 4.0;
/// The density at the centre, for that many degrees of freedom and a scale of 1.
const PEAK: f64 = 0.375;

/// Student's t with four degrees of freedom: the given bell with tails so heavy that an outlier hardly moves
/// it, and hardly speaks for another state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Student(pub Gaussian);

impl Student {
    fn remoteness(&self, value: f64) -> f64 {
        1.0 + (value - self.0.mean()).powi(2) / (FREEDOM * self.0.variance())
    }
}

impl Emission for Student {
    type Observation = f64;

    fn log_density(&self, &value: &f64) -> f64 {
        (PEAK / self.0.variance().sqrt()).ln() - (FREEDOM + 1.0) / 2.0 * self.remoteness(value).ln()
    }

    fn emit(&self, _: Option<&f64>, random: &mut impl Rng) -> f64 {
        let standard = StudentT::new(FREEDOM).expect("the degrees of freedom are above zero");
        self.0.mean() + self.0.variance().sqrt() * random.sample(standard)
    }

    fn tally_size(&self) -> usize {
        self.0.tally_size()
    }

    /// The t is a Gaussian whose precision varies, so a value counts by the precision that it suggests.
    fn tally(&self, value: &f64, weight: f64, sums: &mut [f64]) {
        self.0.tally(value, weight / self.remoteness(*value), sums);
    }

    fn refit(&mut self, sums: &[f64], smoothing: &Smoothing) {
        self.0.refit(sums, smoothing);
    }
}
