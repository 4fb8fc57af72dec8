//! Filtering by simulation, for models that allow nothing better.

use rand::{Rng, RngExt};

use crate::error::require;
use crate::probability::{NEVER, normalise_logs};
use crate::{Error, Result};

/// A model that can sample a step and weigh an observation.
pub trait Process {
    /// What is hidden.
    type State: Clone;
    /// What is seen.
    type Observation;

    /// Draws the state that follows `previous`, or the first.
    fn step(&self, previous: Option<&Self::State>, random: &mut impl Rng) -> Self::State;

    /// The logarithm of an observation's probability or density in a state; NaN if it is no observation.
    fn log_weight(&self, state: &Self::State, observation: &Self::Observation) -> f64;
}

/// The bootstrap filter. Its error shrinks with the square root of the number of particles.
pub struct ParticleFilter<'a, P: Process> {
    process: &'a P,
    states: Vec<P::State>,
    weights: Vec<f64>,
    seen: usize,
    log_likelihood: f64,
}

impl<'a, P: Process> ParticleFilter<'a, P> {
    /// A filter that has seen nothing.
    pub fn new(process: &'a P, particles: usize) -> Result<Self> {
        require!(particles > 0, "a filter needs at least one particle");
        let weights = vec![1.0 / particles as f64; particles];
        Ok(Self { process, states: Vec::new(), weights, seen: 0, log_likelihood: 0.0 })
    }

    /// Takes the next observation. One that no particle explains is an error, and changes nothing.
    pub fn observe(&mut self, observation: &P::Observation, random: &mut impl Rng) -> Result<()> {
        let count = self.weights.len();
        // Resampling adds noise, so it waits until half of the particles have stopped mattering.
        let parents = match self.effective_size() < count as f64 / 2.0 {
            true => self.resample(random),
            false => self.weights.iter().copied().enumerate().collect(),
        };
        let advance = |(parent, weight): (usize, f64)| {
            let state = self.process.step(self.states.get(parent), random);
            let log = weight.ln() + self.process.log_weight(&state, observation);
            (state, log)
        };
        let (states, mut weights): (Vec<_>, Vec<_>) = parents.into_iter().map(advance).unzip();
        match normalise_logs(&mut weights) {
            NEVER => return Err(Error::Impossible(self.seen)),
            total if !total.is_finite() => return Err(Error::Invalid(self.seen)),
            total => self.log_likelihood += total,
        }
        (self.states, self.weights, self.seen) = (states, weights, self.seen + 1);
        Ok(())
    }

    /// The present states, with weights that sum to 1.
    pub fn particles(&self) -> impl Iterator<Item = (&P::State, f64)> {
        self.states.iter().zip(self.weights.iter().copied())
    }

    /// The expected value of any function of the present state.
    pub fn mean(&self, value: impl Fn(&P::State) -> f64) -> f64 {
        self.particles().map(|(state, weight)| weight * value(state)).sum()
    }

    /// The number of equally weighted particles that would tell as much.
    pub fn effective_size(&self) -> f64 {
        self.weights.iter().map(|weight| weight * weight).sum::<f64>().recip()
    }

    /// An estimate of the logarithm of the probability of all the observations.
    pub fn log_likelihood(&self) -> f64 {
        self.log_likelihood
    }

    /// Systematic resampling: one comb with even teeth, laid over the weights at random.
    fn resample(&self, random: &mut impl Rng) -> Vec<(usize, f64)> {
        let (count, offset) = (self.weights.len(), random.random::<f64>());
        let (mut parent, mut reach) = (0, self.weights[0]);
        let pick = |tooth| {
            while reach <= (tooth as f64 + offset) / count as f64 && parent + 1 < count {
                parent += 1;
                reach += self.weights[parent];
            }
            (parent, 1.0 / count as f64)
        };
        (0..count).map(pick).collect()
    }
}
