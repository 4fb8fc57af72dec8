//! Forward and Backward, and what follows from them.

use rand::Rng;

use super::Hmm;
use super::dense::{Dense, SAFE, flushed};
use crate::probability::{NEVER, best, draw, normalise, normalise_logs};
use crate::{Emission, Error, Result};

/// The probability of each state at each position.
#[derive(Clone, Debug)]
pub struct Beliefs {
    /// The logarithm of the whole sequence's probability.
    pub log_likelihood: f64,
    cells: Vec<f64>,
    width: usize,
    states: usize,
}

impl Beliefs {
    /// The probabilities at one position, which sum to 1.
    pub fn at(&self, position: usize) -> &[f64] {
        &self.cells[position * self.width..][..self.states]
    }

    /// The probabilities at each position in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.cells.chunks_exact(self.width).map(|row| &row[..self.states])
    }
}

/// Forward's rows, each in a scale of its own. The last row is apart, as posteriors.
struct Lattice {
    rows: Vec<f64>,
    is_in_logs: bool,
    last: Vec<f64>,
    log_likelihood: f64,
}

impl<E: Emission> Hmm<E> {
    /// The logarithm of a sequence's probability over all paths, by Forward, in constant memory.
    pub fn log_likelihood(&self, observations: &[E::Observation]) -> Result<f64> {
        Ok(self.lattice(observations, false)?.log_likelihood)
    }

    /// The probabilities of the states given the observations so far: Forward's rows, scaled to sum to 1.
    pub fn filter(&self, observations: &[E::Observation]) -> Result<Beliefs> {
        let Lattice { mut rows, is_in_logs, log_likelihood, .. } = self.lattice(observations, true)?;
        for row in rows.chunks_exact_mut(self.transitions.width()) {
            if is_in_logs {
                normalise_logs(row)
            } else {
                normalise(row)
            };
        }
        Ok(self.beliefs(rows, log_likelihood))
    }

    /// The probabilities of the states given all the observations, by Forward and Backward.
    pub fn posteriors(&self, observations: &[E::Observation]) -> Result<Beliefs> {
        Ok(self.expect(observations)?.0)
    }

    /// Draws paths without end, each with its probability given the observations.
    pub fn sample_paths(
        &self,
        observations: &[E::Observation],
        mut random: impl Rng,
    ) -> Result<impl Iterator<Item = Vec<usize>>> {
        let Lattice { mut rows, is_in_logs, last, .. } = self.lattice(observations, true)?;
        if !is_in_logs {
            rows.iter_mut().for_each(|cell| *cell = cell.ln());
        }
        let transitions = &self.transitions;
        Ok(std::iter::repeat_with(move || {
            let mut path = vec![draw(last.iter().copied(), &mut random)];
            for row in rows.rchunks_exact(transitions.width()).skip(1) {
                let state = path[path.len() - 1];
                let way = draw(transitions.ways_into(row, state).map(|way| way.1), &mut random);
                path.extend(transitions.entering(state).nth(way).map(|(_, edge)| edge.from));
            }
            path.reverse();
            path
        }))
    }

    /// The posteriors, and how often each edge is expected to be taken.
    pub(super) fn expect(&self, observations: &[E::Observation]) -> Result<(Beliefs, Vec<f64>)> {
        let Lattice { mut rows, is_in_logs, last, log_likelihood } = self.lattice(observations, true)?;
        rows.truncate(rows.len() - last.len());
        rows.extend(last);
        let counts = match &self.transitions.dense {
            Some(dense) if !is_in_logs => dense.backward(&mut rows, &self.transitions.edges),
            _ => self.transitions.backward_in_logs(&mut rows),
        };
        Ok((self.beliefs(rows, log_likelihood), counts))
    }

    fn beliefs(&self, cells: Vec<f64>, log_likelihood: f64) -> Beliefs {
        Beliefs { log_likelihood, cells, width: self.transitions.width(), states: self.states() }
    }

    fn lattice(&self, observations: &[E::Observation], keeps_rows: bool) -> Result<Lattice> {
        if observations.is_empty() {
            return Err(Error::Empty);
        }
        // Rows that are not kept share one block.
        let length =
            if keeps_rows { observations.len() } else { self.block_length().min(observations.len()) };
        let mut rows = vec![0.0; length * self.transitions.width()];
        let scaled =
            self.transitions.dense.as_ref().and_then(|dense| self.scaled(dense, observations, &mut rows));
        let is_in_logs = scaled.is_none();
        let (last, log_likelihood) = scaled.map_or_else(|| self.in_logs(observations, &mut rows), Ok)?;
        Ok(Lattice { rows, is_in_logs, last, log_likelihood })
    }

    /// The last posteriors and the log likelihood, unless a scale is not enough or something is wrong.
    fn scaled(
        &self,
        dense: &Dense,
        observations: &[E::Observation],
        rows: &mut [f64],
    ) -> Option<(Vec<f64>, f64)> {
        let (width, mut log_scale) = (dense.width, 0.0);
        let mut last = Vec::new();
        for (position, block) in self.blocks(observations) {
            let first = position * width % rows.len();
            let mut rows = &mut rows[first..][..block.len() * width];
            log_scale += self.densities(block, position, rows).ok()?;
            if position == 0 {
                rows.iter_mut()
                    .zip(&self.start)
                    .for_each(|(cell, start)| *cell = flushed(*cell * flushed(*start)));
                last.extend(&rows[..width]);
                rows = &mut rows[width..];
            }
            log_scale += dense.forward(&mut last, rows)?;
        }
        last.iter_mut().zip(&self.ends).for_each(|(cell, end)| *cell *= end);
        let total = normalise(&mut last);
        (total >= SAFE).then(|| (last, log_scale + total.ln()))
    }

    fn in_logs(&self, observations: &[E::Observation], rows: &mut [f64]) -> Result<(Vec<f64>, f64)> {
        let (width, mut log_scale) = (self.transitions.width(), 0.0);
        let mut last = vec![NEVER; width];
        for (position, block) in self.blocks(observations) {
            let first = position * width % rows.len();
            let rows = &mut rows[first..][..block.len() * width];
            self.log_densities(block, position, rows)?;
            for (position, row) in (position..).zip(rows.chunks_exact_mut(width)) {
                match position {
                    0 => add_logs(row, &self.start),
                    _ => self.transitions.forward_in_logs(&last, row),
                }
                // Logarithms near zero keep their precision however long the sequence is.
                let top = best_possible(row, position)?.1;
                row.iter_mut().for_each(|log| *log -= top);
                last.copy_from_slice(row);
                log_scale += top;
            }
        }
        add_logs(&mut last, &self.ends);
        best_possible(&last, observations.len() - 1)?;
        let total = normalise_logs(&mut last);
        Ok((last, log_scale + total))
    }

    /// Blocks of observations, each with its first position.
    fn blocks<'a, T>(&self, observations: &'a [T]) -> impl Iterator<Item = (usize, &'a [T])> {
        (0..).step_by(self.block_length()).zip(observations.chunks(self.block_length()))
    }
}

pub(super) fn add_logs(logs: &mut [f64], probabilities: &[f64]) {
    logs.iter_mut().zip(probabilities).for_each(|(log, p)| *log += p.ln());
}

/// The best state and its score, if any is possible at this position.
pub(super) fn best_possible(logs: &[f64], position: usize) -> Result<(usize, f64)> {
    Some(best(logs.iter().copied())).filter(|best| best.1 > NEVER).ok_or(Error::Impossible(position))
}
