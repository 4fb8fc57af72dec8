//! One of a few symbols.

use rand::Rng;

use crate::probability::{check, draw, normalise};
use crate::{Emission, Result, Smoothing};

/// A distribution over the symbols 0, 1, 2 and so on.
#[derive(Clone, Debug, PartialEq)]
pub struct Categorical {
    probabilities: Vec<f64>,
    logs: Vec<f64>,
}

impl Categorical {
    /// Takes the probability of each symbol.
    pub fn new(mut probabilities: Vec<f64>) -> Result<Self> {
        check(&mut probabilities, "the probabilities of the symbols")?;
        Ok(Self::unchecked(probabilities))
    }

    pub(crate) fn unchecked(probabilities: Vec<f64>) -> Self {
        Self { logs: probabilities.iter().map(|p| p.ln()).collect(), probabilities }
    }

    /// The probability of each symbol.
    pub fn probabilities(&self) -> &[f64] {
        &self.probabilities
    }
}

impl Emission for Categorical {
    type Observation = u32;
    const IS_DISCRETE: bool = true;

    #[inline]
    fn log_density(&self, &symbol: &u32) -> f64 {
        *self.logs.get(symbol as usize).unwrap_or(&f64::NAN)
    }

    #[inline]
    fn density(&self, &symbol: &u32) -> f64 {
        *self.probabilities.get(symbol as usize).unwrap_or(&f64::NAN)
    }

    fn emit(&self, _: Option<&u32>, random: &mut impl Rng) -> u32 {
        draw(self.probabilities.iter().copied(), random) as u32
    }

    fn tally_size(&self) -> usize {
        self.probabilities.len()
    }

    #[inline]
    fn tally(&self, &symbol: &u32, weight: f64, counts: &mut [f64]) {
        counts[symbol as usize] += weight;
    }

    fn refit(&mut self, counts: &[f64], smoothing: &Smoothing) {
        let mut weights: Vec<_> = counts.iter().map(|count| count + smoothing.pseudocount).collect();
        if normalise(&mut weights) > 0.0 {
            *self = Self::unchecked(weights);
        }
    }
}
