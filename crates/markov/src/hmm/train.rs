//! Learning from sequences whose states are not known.

use rayon::prelude::*;

use super::{Hmm, Transitions};
use crate::probability::normalise;
use crate::{Emission, Error, Result, Smoothing};

/// Sequences are summed in at most this many groups, which do not depend on the threads.
const GROUPS: usize = 64;

/// Which paths a model learns from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// All, each by its probability.
    #[default]
    BaumWelch,
    /// The best of each sequence.
    Viterbi,
}

/// How to train.
#[derive(Clone, Copy, Debug)]
pub struct Training {
    /// Which paths count.
    pub method: Method,
    /// The most steps to take.
    pub steps: usize,
    /// Training ends when a step gains less than this in log likelihood.
    pub tolerance: f64,
    /// Whether the start and the transitions are learned, as well as the emissions.
    pub learns_transitions: bool,
    /// What keeps probabilities and variances from reaching zero.
    pub smoothing: Smoothing,
}

impl Default for Training {
    fn default() -> Self {
        let (method, smoothing) = Default::default();
        Self { method, steps: 100, tolerance: 0.01, learns_transitions: true, smoothing }
    }
}

/// How often each part of a model was used.
struct Counts {
    score: f64,
    start: Vec<f64>,
    edges: Vec<f64>,
    emissions: Vec<Vec<f64>>,
}

impl<E: Emission> Hmm<E> {
    /// Climbs from the present parameters to a local optimum, on the threads of the current rayon pool.
    /// Returns what each [`train_step`](Self::train_step) did.
    pub fn train<S>(&mut self, sequences: &[S], training: &Training) -> Result<Vec<f64>>
    where
        S: AsRef<[E::Observation]> + Sync,
    {
        let mut scores = Vec::new();
        let has_converged = |scores: &[f64]| matches!(scores, [.., a, b] if b - a < training.tolerance);
        while scores.len() < training.steps && !has_converged(&scores) {
            scores.push(self.train_step(sequences, training)?);
        }
        Ok(scores)
    }

    /// Counts and estimates once. Returns the log likelihood before the step, of all paths or of the best.
    pub fn train_step<S>(&mut self, sequences: &[S], training: &Training) -> Result<f64>
    where
        S: AsRef<[E::Observation]> + Sync,
    {
        training.smoothing.check()?;
        let size = sequences.len().div_ceil(GROUPS).max(1);
        let count_group = |(group, members): (usize, &[S])| {
            let mut counts = self.no_counts();
            for (index, sequence) in (group * size..).zip(members) {
                let counted = match training.method {
                    Method::BaumWelch => self.count_all_paths(sequence.as_ref(), &mut counts),
                    Method::Viterbi => self.count_best_path(sequence.as_ref(), &mut counts),
                };
                counted.map_err(|error| Error::InSequence(index, error.into()))?;
            }
            Ok(counts)
        };
        let groups: Vec<Result<Counts>> = sequences.par_chunks(size).enumerate().map(count_group).collect();
        let counts = groups.into_iter().reduce(|sum, more| Ok(sum?.plus(&more?))).ok_or(Error::Empty)??;
        if training.learns_transitions {
            self.refit_transitions(&counts, training.smoothing.pseudocount)?;
        }
        for (emission, sums) in self.emissions.iter_mut().zip(&counts.emissions) {
            emission.refit(sums, &training.smoothing);
        }
        Ok(counts.score)
    }

    fn no_counts(&self) -> Counts {
        Counts {
            score: 0.0,
            start: vec![0.0; self.states()],
            edges: vec![0.0; self.transitions.edges.len()],
            emissions: self.emissions.iter().map(|emission| vec![0.0; emission.tally_size()]).collect(),
        }
    }

    fn count_all_paths(&self, sequence: &[E::Observation], counts: &mut Counts) -> Result<()> {
        let (posteriors, edges) = self.expect(sequence)?;
        counts.score += posteriors.log_likelihood;
        add(&mut counts.start, posteriors.at(0));
        add(&mut counts.edges, &edges);
        for (observation, weights) in sequence.iter().zip(posteriors.iter()) {
            for (&tie, &weight) in self.ties.iter().zip(weights).filter(|(_, weight)| **weight > 0.0) {
                self.emissions[tie].tally(observation, weight, &mut counts.emissions[tie]);
            }
        }
        Ok(())
    }

    fn count_best_path(&self, sequence: &[E::Observation], counts: &mut Counts) -> Result<()> {
        let path = self.viterbi(sequence)?;
        counts.score += path.log_probability;
        counts.start[path.states[0]] += 1.0;
        for edge in path.states.windows(2).filter_map(|pair| self.transitions.find(pair[0], pair[1])) {
            counts.edges[edge] += 1.0;
        }
        for (observation, &state) in sequence.iter().zip(&path.states) {
            self.emission(state).tally(observation, 1.0, &mut counts.emissions[self.ties[state]]);
        }
        Ok(())
    }

    fn refit_transitions(&mut self, counts: &Counts, pseudocount: f64) -> Result<()> {
        for (start, count) in self.start.iter_mut().zip(&counts.start).filter(|(start, _)| **start > 0.0) {
            *start = count + pseudocount;
        }
        normalise(&mut self.start);
        let mut totals = vec![0.0; self.states()];
        let counted = self.transitions.edges.iter().zip(counts.edges.iter().map(|count| count + pseudocount));
        counted.clone().for_each(|(edge, count)| totals[edge.from] += count);
        let edges = counted.map(|(edge, count)| {
            let total = totals[edge.from];
            (edge.from, edge.to, if total > 0.0 { count / total } else { edge.probability })
        });
        self.transitions = Transitions::sparse(self.states(), edges)?;
        Ok(())
    }
}

impl Counts {
    fn plus(mut self, more: &Self) -> Self {
        self.score += more.score;
        add(&mut self.start, &more.start);
        add(&mut self.edges, &more.edges);
        self.emissions.iter_mut().zip(&more.emissions).for_each(|(sums, more)| add(sums, more));
        self
    }
}

fn add(sums: &mut [f64], more: &[f64]) {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}
