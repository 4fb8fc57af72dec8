//! Which state may follow which.

use super::dense::Dense;
use crate::Result;
use crate::error::require;
use crate::probability::check;

/// A transition that is possible.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub from: usize,
    pub to: usize,
    pub probability: f64,
    pub log: f64,
}

/// The probabilities of going from state to state. Those that are zero stay so in training.
#[derive(Clone, Debug)]
pub struct Transitions {
    /// In the order of `from` and then of `to`.
    pub(super) edges: Vec<Edge>,
    /// The indices of the edges into each state.
    entering: Vec<Vec<usize>>,
    /// The same as whole matrices, unless most of their cells would be zero.
    pub(super) dense: Option<Dense>,
}

impl Transitions {
    /// Takes `(from, to, probability)` for each transition that is possible. Repeats are added up.
    pub fn sparse(states: usize, edges: impl IntoIterator<Item = (usize, usize, f64)>) -> Result<Self> {
        let mut given: Vec<_> = edges.into_iter().filter(|edge| edge.2 != 0.0).collect();
        require!(states > 0, "a model needs at least one state");
        require!(given.iter().all(|edge| edge.0.max(edge.1) < states), "a transition names a missing state");
        given.sort_by_key(|&(from, to, _)| (from, to));
        let (mut edges, mut entering, mut rest) = (Vec::new(), Vec::new(), &given[..]);
        for from in 0..states {
            let row;
            (row, rest) = rest.split_at(rest.partition_point(|edge| edge.0 == from));
            let mut probabilities: Vec<_> = row.iter().map(|edge| edge.2).collect();
            check(&mut probabilities, format_args!("the transitions from state {from}"))?;
            let mut probabilities = probabilities.into_iter();
            for repeats in row.chunk_by(|a, b| a.1 == b.1) {
                let probability: f64 = probabilities.by_ref().take(repeats.len()).sum();
                edges.push(Edge { from, to: repeats[0].1, probability, log: probability.ln() });
            }
        }
        entering.resize(states, Vec::new());
        edges.iter().enumerate().for_each(|(index, edge)| entering[edge.to].push(index));
        Ok(Self { dense: Dense::new(states, &edges), edges, entering })
    }

    /// Takes a square matrix, with a row for each state that is left.
    pub fn dense(rows: &[impl AsRef<[f64]>]) -> Result<Self> {
        require!(rows.iter().all(|row| row.as_ref().len() == rows.len()), "the transitions must be square");
        let cell = |from: usize, to: usize| (from, to, rows[from].as_ref()[to]);
        Self::sparse(
            rows.len(),
            (0..rows.len()).flat_map(|from| (0..rows.len()).map(move |to| cell(from, to))),
        )
    }

    /// Each state stays with probability `stay`, or else goes to any other.
    pub fn sticky(states: usize, stay: f64) -> Result<Self> {
        let (stay, leave) = if states > 1 { (stay, (1.0 - stay) / (states - 1) as f64) } else { (1.0, 0.0) };
        let row = |from| (0..states).map(move |to| (from, to, if from == to { stay } else { leave }));
        Self::sparse(states, (0..states).flat_map(row))
    }

    /// Each state stays with probability `stay`, or else goes to the next. The last always stays.
    pub fn left_to_right(states: usize, stay: f64) -> Result<Self> {
        let row = |from: usize| [(from, from, stay), (from, (from + 1).min(states - 1), 1.0 - stay)];
        Self::sparse(states, (0..states).flat_map(row))
    }

    /// The number of states.
    pub fn states(&self) -> usize {
        self.entering.len()
    }

    /// The probability of one transition.
    pub fn probability(&self, from: usize, to: usize) -> f64 {
        self.find(from, to).map_or(0.0, |index| self.edges[index].probability)
    }

    pub(super) fn find(&self, from: usize, to: usize) -> Option<usize> {
        self.edges.binary_search_by_key(&(from, to), |edge| (edge.from, edge.to)).ok()
    }

    pub(super) fn leaving(&self, state: usize) -> &[Edge] {
        let first = |state| self.edges.partition_point(|edge| edge.from < state);
        &self.edges[first(state)..first(state + 1)]
    }

    /// The edges into a state, with their indices.
    pub(super) fn entering(&self, state: usize) -> impl Iterator<Item = (usize, &Edge)> + Clone {
        self.entering[state].iter().map(|&index| (index, &self.edges[index]))
    }

    /// The length of a row with a number for each state, padded as the kernels need it.
    pub(super) fn width(&self) -> usize {
        self.dense.as_ref().map_or(self.states(), |dense| dense.width)
    }
}
