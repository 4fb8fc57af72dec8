//! Hidden Markov models with any states and any emission.

mod classify;
mod dense;
mod forward;
mod network;
mod sparse;
mod train;
mod transitions;
mod viterbi;
mod weights;

use rand::Rng;

pub use classify::{Verdict, classify};
pub use forward::Beliefs;
pub use network::{Labelled, Network, Part};
pub use train::{Method, Training};
pub use transitions::Transitions;
pub use viterbi::{Decoder, Path};

use crate::error::require;
use crate::probability::{check, draw};
use crate::{Emission, Process, Result};

/// States that follow each other as a Markov chain, and of which only the emissions are seen.
///
/// Every algorithm takes time linear in the observations, and in the transitions that are not zero.
#[derive(Clone, Debug)]
pub struct Hmm<E> {
    start: Vec<f64>,
    transitions: Transitions,
    emissions: Vec<E>,
    /// The index of each state's emission.
    ties: Vec<usize>,
    /// 1 for a state in which a sequence may end, and 0 for the others.
    ends: Vec<f64>,
}

impl<E: Emission> Hmm<E> {
    /// A model in which each state has a probability of being the first, and an emission of its own.
    pub fn new(start: Vec<f64>, transitions: Transitions, emissions: Vec<E>) -> Result<Self> {
        let ties = (0..emissions.len()).collect();
        Self::tied(start, transitions, emissions, ties)
    }

    /// A model in which state `i` emits by `emissions[ties[i]]`. States that share one train it together.
    pub fn tied(
        mut start: Vec<f64>,
        transitions: Transitions,
        emissions: Vec<E>,
        ties: Vec<usize>,
    ) -> Result<Self> {
        let states = transitions.states();
        require!(
            start.len() == states,
            "{states} states need as many start probabilities, not {}",
            start.len()
        );
        require!(ties.len() == states, "{states} states need as many emissions, not {}", ties.len());
        require!(ties.iter().all(|&tie| tie < emissions.len()), "a state is tied to a missing emission");
        check(&mut start, "the start probabilities")?;
        Ok(Self { start, transitions, emissions, ties, ends: vec![1.0; states] })
    }

    /// The same model, in which only paths that end in one of `states` count.
    pub fn ending_in(mut self, states: &[usize]) -> Result<Self> {
        let exist = !states.is_empty() && states.iter().all(|&state| state < self.states());
        require!(exist, "the last states must be one or more of the model's");
        self.ends.fill(0.0);
        states.iter().for_each(|&state| self.ends[state] = 1.0);
        Ok(self)
    }

    /// The number of states.
    pub fn states(&self) -> usize {
        self.start.len()
    }

    /// The probability that each state is the first.
    pub fn start(&self) -> &[f64] {
        &self.start
    }

    /// How the states follow each other.
    pub fn transitions(&self) -> &Transitions {
        &self.transitions
    }

    /// What a state emits.
    pub fn emission(&self, state: usize) -> &E {
        &self.emissions[self.ties[state]]
    }

    /// Draws `length` states, wherever they end, and what they emit.
    pub fn sample(&self, length: usize, random: &mut impl Rng) -> (Vec<usize>, Vec<E::Observation>) {
        let (mut states, mut observations) = (Vec::with_capacity(length), Vec::with_capacity(length));
        for _ in 0..length {
            let state = self.step(states.last(), random);
            observations.push(self.emission(state).emit(observations.last(), random));
            states.push(state);
        }
        (states, observations)
    }
}

impl<E: Emission> Process for Hmm<E> {
    type State = usize;
    type Observation = E::Observation;

    fn step(&self, previous: Option<&usize>, random: &mut impl Rng) -> usize {
        let Some(&state) = previous else { return draw(self.start.iter().copied(), random) };
        let edges = self.transitions.leaving(state);
        edges[draw(edges.iter().map(|edge| edge.probability), random)].to
    }

    fn log_weight(&self, &state: &usize, observation: &E::Observation) -> f64 {
        self.emission(state).log_density(observation)
    }
}
