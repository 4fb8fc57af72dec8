//! The recursions over lists of edges, in logarithms.
//!
//! Where transitions are missing, a state can fall any distance behind and still win in the end, which no
//! common scale could follow.

use super::Transitions;
use crate::probability::{NEVER, log_sum};

impl Transitions {
    /// The logarithm of the sum over the ways from a row of Forward into `state`.
    fn predict(&self, row: &[f64], state: usize) -> f64 {
        log_sum(self.entering(state).map(|(_, edge)| row[edge.from] + edge.log))
    }

    /// Turns a row of log densities into the row of Forward that follows `last`.
    pub(super) fn forward_in_logs(&self, last: &[f64], row: &mut [f64]) {
        (0..self.states()).for_each(|state| row[state] += self.predict(last, state));
    }

    /// The index of each edge into `state`, and the probability that it was the way there from Forward's row.
    pub(super) fn ways_into(&self, row: &[f64], state: usize) -> impl Iterator<Item = (usize, f64)> {
        let total = self.predict(row, state);
        self.entering(state).map(move |(index, edge)| (index, (row[edge.from] + edge.log - total).exp()))
    }

    /// Turns Forward's rows into posteriors, which the last row must already be. Returns how often each edge
    /// is expected to be taken.
    pub(super) fn backward_in_logs(&self, rows: &mut [f64]) -> Vec<f64> {
        let (width, mut counts) = (self.width(), vec![0.0; self.edges.len()]);
        let mut posterior = vec![0.0; width];
        for first in (0..rows.len() - width).step_by(width).rev() {
            let (row, later) = rows[first..].split_at_mut(width);
            posterior.fill(0.0);
            for state in (0..self.states()).filter(|&state| later[state] > super::dense::TINY) {
                for (index, share) in self.ways_into(row, state) {
                    counts[index] += share * later[state];
                    posterior[self.edges[index].from] += share * later[state];
                }
            }
            row.copy_from_slice(&posterior);
        }
        counts
    }

    /// Moves `scores` past rows of log densities, and notes each state's best predecessor.
    pub(super) fn viterbi(&self, scores: &mut [f64], rows: &[f64], pointers: &mut [u32]) {
        if let Some(dense) = &self.dense {
            return dense.viterbi(scores, rows, pointers);
        }
        let mut best = vec![NEVER; scores.len()];
        for (row, pointers) in rows.chunks_exact(scores.len()).zip(pointers.chunks_exact_mut(scores.len())) {
            for edge in &self.edges {
                if scores[edge.from] + edge.log > best[edge.to] {
                    (best[edge.to], pointers[edge.to]) = (scores[edge.from] + edge.log, edge.from as u32);
                }
            }
            for ((score, best), density) in scores.iter_mut().zip(&mut best).zip(row) {
                *score = std::mem::replace(best, NEVER) + density;
            }
        }
    }
}
