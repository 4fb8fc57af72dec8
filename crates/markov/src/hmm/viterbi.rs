//! The most probable path, found as the observations arrive.
//!
//! The best paths into all states soon share their past. That part is final, so it is handed out and its
//! pointers are forgotten.

use super::Hmm;
use super::forward::{add_logs, best_possible};
use crate::probability::NEVER;
use crate::{Emission, Error, Result};

/// A state for each observation.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    /// The states.
    pub states: Vec<usize>,
    /// The logarithm of the probability of the states and the observations together.
    pub log_probability: f64,
}

/// Viterbi for a sequence that comes in pieces. After an error it is of no further use.
pub struct Decoder<'a, E> {
    hmm: &'a Hmm<E>,
    /// The score of the best path into each state.
    scores: Vec<f64>,
    /// A row for each undecided step but the newest: its best state, for each state of the step after it.
    pointers: Vec<u32>,
    rows: Vec<f64>,
    seen: usize,
    /// The number of pointers at which to look for a shared past again.
    next_look: usize,
    patience: usize,
}

impl<E: Emission> Hmm<E> {
    /// The most probable path.
    pub fn viterbi(&self, observations: &[E::Observation]) -> Result<Path> {
        let (mut decoder, mut states) = (self.decoder(usize::MAX), Vec::with_capacity(observations.len()));
        decoder.push(observations, &mut states)?;
        Ok(Path { log_probability: decoder.finish(&mut states)?, states })
    }

    /// A decoder whose memory is bounded. Its path is exact unless paths have been rivals for more than
    /// `patience` steps, when the best so far is taken and the others are dropped.
    pub fn decoder(&self, patience: usize) -> Decoder<'_, E> {
        Decoder { hmm: self, scores: vec![], pointers: vec![], rows: vec![], seen: 0, next_look: 0, patience }
    }
}

impl<E: Emission> Decoder<'_, E> {
    /// Takes further observations, and appends the states that have become final.
    pub fn push(&mut self, observations: &[E::Observation], states: &mut Vec<usize>) -> Result<()> {
        let width = self.hmm.transitions.width();
        for block in observations.chunks(self.hmm.block_length()) {
            self.advance(block)?;
            if self.pointers.len() >= self.next_look {
                self.settle(states);
            }
            if self.pointers.len() / width > self.patience {
                let (winner, score) = best_possible(&self.scores, self.seen - 1)?;
                self.scores.fill(NEVER);
                self.scores[winner] = score;
                self.settle(states);
            }
        }
        Ok(())
    }

    /// Appends the remaining states, and returns the logarithm of the whole path's probability.
    pub fn finish(mut self, states: &mut Vec<usize>) -> Result<f64> {
        let last = self.seen.checked_sub(1).ok_or(Error::Empty)?;
        add_logs(&mut self.scores, &self.hmm.ends);
        let (state, score) = best_possible(&self.scores, last)?;
        trace(&self.pointers, self.scores.len(), state, states);
        Ok(score)
    }

    fn advance(&mut self, block: &[E::Observation]) -> Result<()> {
        let (transitions, width) = (&self.hmm.transitions, self.hmm.transitions.width());
        self.rows.resize(block.len() * width, 0.0);
        self.hmm.log_densities(block, self.seen, &mut self.rows)?;
        let (first, rows) = self.rows.split_at(if self.seen == 0 { width } else { 0 });
        if self.seen == 0 {
            self.scores.extend(first);
            add_logs(&mut self.scores, &self.hmm.start);
            best_possible(&self.scores, 0)?;
        }
        self.seen += block.len();
        let (mut before, known) = (self.scores.clone(), self.pointers.len());
        self.pointers.resize(known + rows.len(), 0);
        let pointers = &mut self.pointers[known..];
        transitions.viterbi(&mut self.scores, rows, pointers);
        if self.scores.iter().all(|&score| score == NEVER) {
            // Once more, step by step, to find the observation that is to blame.
            for (position, row) in (self.seen - rows.len() / width..).zip(rows.chunks(width)) {
                transitions.viterbi(&mut before, row, pointers);
                best_possible(&before, position)?;
            }
        }
        Ok(())
    }

    fn settle(&mut self, states: &mut Vec<usize>) {
        let width = self.scores.len();
        let mut rivals: Vec<_> = (0..width).filter(|&state| self.scores[state] > NEVER).collect();
        let meeting = self.pointers.chunks_exact(width).rposition(|row| {
            rivals.iter_mut().for_each(|state| *state = row[*state] as usize);
            rivals.dedup();
            rivals.len() == 1
        });
        if let Some(step) = meeting {
            trace(&self.pointers[..step * width], width, rivals[0], states);
            self.pointers.drain(..(step + 1) * width);
        }
        // Doubling keeps the time linear when the paths stay apart.
        self.next_look = 2 * self.pointers.len();
    }
}

/// Appends the path that the pointers lead along to `last`.
fn trace(pointers: &[u32], width: usize, last: usize, states: &mut Vec<usize>) {
    let (known, mut state) = (states.len(), last);
    states.resize(known + pointers.len() / width + 1, last);
    let slots = states[known..].iter_mut();
    if width == 2 {
        // Choosing between two bits is quicker than waiting for a load at each step.
        for (slot, &[zero, one]) in slots.zip(pointers.as_chunks().0).rev() {
            state = zero as usize ^ (state & (zero ^ one) as usize);
            *slot = state;
        }
    } else {
        for (slot, row) in slots.zip(pointers.chunks_exact(width)).rev() {
            state = row[state] as usize;
            *slot = state;
        }
    }
}
