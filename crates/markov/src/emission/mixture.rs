//! A vector near one of several means.

use rand::Rng;

use crate::error::require;
use crate::probability::log_sum;
use crate::{Categorical, Emission, Gaussian, Result, Smoothing};

/// A diagonal Gaussian: one for each dimension, all independent.
pub type Component = Vec<Gaussian>;

/// A mixture of diagonal Gaussians.
#[derive(Clone, Debug, PartialEq)]
pub struct Mixture {
    weights: Categorical,
    components: Vec<Component>,
}

impl Mixture {
    /// Takes components with the same number of dimensions, and a weight for each.
    pub fn new(weights: Vec<f64>, components: Vec<Component>) -> Result<Self> {
        require!(weights.len() == components.len(), "a mixture needs one weight for each component");
        let is_alike =
            |component: &Component| !component.is_empty() && component.len() == components[0].len();
        require!(components.iter().all(is_alike), "components must have the same dimensions, one or more");
        Ok(Self { weights: Categorical::new(weights)?, components })
    }

    /// The share of each component.
    pub fn weights(&self) -> &[f64] {
        self.weights.probabilities()
    }

    /// The components.
    pub fn components(&self) -> &[Component] {
        &self.components
    }

    /// The logarithm of the joint density of each component and the vector.
    fn joint(&self, vector: &[f64]) -> impl Iterator<Item = f64> {
        self.components.iter().zip(0..).map(move |(component, index)| {
            let logs = component.iter().zip(vector).map(|(gaussian, value)| gaussian.log_density(value));
            self.weights.log_density(&index) + logs.sum::<f64>()
        })
    }

    fn sums_per_gaussian(&self) -> usize {
        self.components[0][0].tally_size()
    }
}

impl Emission for Mixture {
    type Observation = Vec<f64>;

    fn log_density(&self, vector: &Vec<f64>) -> f64 {
        if vector.len() == self.components[0].len() { log_sum(self.joint(vector)) } else { f64::NAN }
    }

    fn emit(&self, _: Option<&Vec<f64>>, random: &mut impl Rng) -> Vec<f64> {
        let component = &self.components[self.weights.emit(None, random) as usize];
        component.iter().map(|gaussian| gaussian.emit(None, random)).collect()
    }

    fn tally_size(&self) -> usize {
        self.components.len() * (1 + self.components[0].len() * self.sums_per_gaussian())
    }

    fn tally(&self, vector: &Vec<f64>, weight: f64, sums: &mut [f64]) {
        let (counts, moments) = sums.split_at_mut(self.components.len());
        let (total, mut moments) = (self.log_density(vector), moments.chunks_mut(self.sums_per_gaussian()));
        for ((component, joint), count) in self.components.iter().zip(self.joint(vector)).zip(counts) {
            let share = weight * (joint - total).exp();
            *count += share;
            for ((gaussian, value), sums) in component.iter().zip(vector).zip(&mut moments) {
                gaussian.tally(value, share, sums);
            }
        }
    }

    fn refit(&mut self, sums: &[f64], smoothing: &Smoothing) {
        let (counts, moments) = sums.split_at(self.components.len());
        let moments = moments.chunks(self.sums_per_gaussian());
        self.weights.refit(counts, smoothing);
        for (gaussian, sums) in self.components.iter_mut().flatten().zip(moments) {
            gaussian.refit(sums, smoothing);
        }
    }
}
