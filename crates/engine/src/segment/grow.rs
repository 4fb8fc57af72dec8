//! Finds states one at a time, each from a stretch that those before it explain badly.
//!
//! Random starts would miss a state that is rare, and a rare state is often the one of interest. The cost of
//! a change of state stays fixed: if it were learned, states would follow the short-range texture of a track.

use malleus_markov::{Emission, Hmm, Method, Smoothing, Training, Transitions};
use rayon::prelude::*;

use crate::{Result, SegmentOptions, Stop};

/// The most states that are found without being asked for.
const MOST_UNASKED: usize = 5;
/// The steps of training that a rival start gets, and that the winner gets.
const TRIAL_STEPS: usize = 4;
const FINAL_STEPS: usize = 30;

/// How to learn one kind of track.
pub(super) struct Grower<'a, E: Emission> {
    pub options: &'a SegmentOptions,
    pub sample: Vec<Vec<E::Observation>>,
    /// The observations that a new state is first fitted to.
    pub window: usize,
    /// The free parameters of one state.
    pub parameters: usize,
    pub smoothing: Smoothing,
    /// What states are sorted by, and how far apart in it they must be to count as two.
    pub key: fn(&E) -> f64,
    pub least_difference: f64,
}

/// States, and the log probability of their best path.
struct Fit<E> {
    states: Vec<E>,
    score: f64,
}

impl<E: Emission + Send> Grower<'_, E> {
    /// The states, in order. `first` is a guess at the whole track.
    pub fn grow(&self, first: E) -> Result<Vec<E>> {
        // The Bayesian information criterion.
        let observations: usize = self.sample.iter().map(Vec::len).sum();
        let price = self.parameters as f64 / 2.0 * (observations as f64 + 1.0).ln();
        let mut fit = self.train(vec![first], FINAL_STEPS)?;
        while fit.states.len() < self.options.states.unwrap_or(MOST_UNASKED) {
            let is_worthy =
                |rival: &Fit<E>| rival.score > fit.score + price && self.are_distinct(&rival.states);
            let try_seed = |seed| self.train([&fit.states[..], &[seed]].concat(), TRIAL_STEPS);
            let rivals =
                self.seeds(&fit.states)?.into_par_iter().map(try_seed).collect::<Result<Vec<_>>>()?;
            let best = rivals
                .into_iter()
                .max_by(|a, b| is_worthy(a).cmp(&is_worthy(b)).then(a.score.total_cmp(&b.score)));
            let grown = self.train(best.expect("a sample has a window").states, FINAL_STEPS)?;
            if self.options.states.is_none() && !is_worthy(&grown) {
                break;
            }
            fit = grown;
        }
        Ok(fit.states)
    }

    /// The model that has these states.
    pub fn model<Other: Emission>(&self, states: Vec<Other>) -> Result<Hmm<Other>> {
        let (count, stay) = (states.len(), 1.0 - (-self.options.penalty).exp2());
        Ok(Hmm::new(vec![1.0 / count as f64; count], Transitions::sticky(count, stay)?, states)?)
    }

    fn train(&self, states: Vec<E>, steps: usize) -> Result<Fit<E>> {
        let (mut hmm, mut score) = (self.model(states)?, f64::NEG_INFINITY);
        let (method, smoothing) = (Method::Viterbi, self.smoothing);
        let training = Training { method, smoothing, learns_transitions: false, ..Training::default() };
        for _ in 0..steps {
            Stop::current().check()?;
            let before = std::mem::replace(&mut score, hmm.train_step(&self.sample, &training)?);
            if score - before < 0.5 {
                break;
            }
        }
        let mut states: Vec<_> = (0..hmm.states()).map(|state| hmm.emission(state).clone()).collect();
        states.sort_by(|a, b| (self.key)(a).total_cmp(&(self.key)(b)));
        Ok(Fit { states, score })
    }

    fn are_distinct(&self, states: &[E]) -> bool {
        states.windows(2).all(|pair| (self.key)(&pair[1]) - (self.key)(&pair[0]) >= self.least_difference)
    }

    /// Starts for a further state: windows, and the segments so far, which may be of two kinds.
    fn seeds(&self, states: &[E]) -> Result<Vec<E>> {
        const SEGMENTS: usize = 3;
        let (hmm, mut segments) = (self.model(states.to_vec())?, Vec::new());
        for excerpt in &self.sample {
            let mut rest = &excerpt[..];
            let path = hmm.viterbi(excerpt)?.states;
            segments.extend(path.chunk_by(usize::eq).filter_map(|same| rest.split_off(..same.len())));
        }
        let windows = self.sample.iter().flat_map(|excerpt| excerpt.chunks(self.window)).collect();
        Ok(self.ranked(windows, states).chain(self.ranked(segments, states).take(SEGMENTS)).collect())
    }

    /// States fitted to some of the stretches: the one that gains most by it, and ever more ordinary ones.
    fn ranked(&self, stretches: Vec<&[E::Observation]>, states: &[E]) -> impl Iterator<Item = E> {
        let gain = |stretch: &[E::Observation]| {
            let score = |state: &E| stretch.iter().map(|seen| state.log_density(seen)).sum::<f64>();
            score(&self.fitted(&states[0], stretch))
                - states.iter().map(score).fold(f64::NEG_INFINITY, f64::max)
        };
        let mut ranked: Vec<_> = stretches.into_par_iter().map(|stretch| (gain(stretch), stretch)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let ranks = std::iter::successors(Some(0), |rank| Some(3 * rank + 1));
        ranks.map_while(move |rank| Some(self.fitted(&states[0], ranked.get(rank)?.1)))
    }

    fn fitted(&self, from: &E, stretch: &[E::Observation]) -> E {
        let mut state = from.clone();
        // Twice, since a robust estimate takes its weights from the one before.
        for _ in 0..2 {
            let mut sums = vec![0.0; state.tally_size()];
            stretch.iter().for_each(|seen| state.tally(seen, 1.0, &mut sums));
            state.refit(&sums, &self.smoothing);
        }
        state
    }
}
