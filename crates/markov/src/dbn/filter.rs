//! Exact filtering by the frontier algorithm.
//!
//! One table is carried along. Each variable of the new step is multiplied in, and each of the old is summed
//! out as soon as its last child is there, so the two steps are seldom both in it whole.

use std::ops::Range;

use super::{Dbn, Parent};
use crate::error::require;
use crate::probability::normalise;
use crate::{Error, Result};

/// The most cells of the table, which then takes 128 MB.
const MOST_CELLS: usize = 1 << 24;

/// What is known of the newest step of a [`Dbn`], given all that was seen.
#[derive(Clone, Debug)]
pub struct DbnFilter<'a> {
    net: &'a Dbn,
    joint: Table,
    seen: usize,
    log_likelihood: f64,
}

/// A joint distribution. The last axis changes fastest, and one that was observed has a single value.
#[derive(Clone, Debug)]
struct Table {
    axes: Vec<(Parent, Range<usize>)>,
    cells: Vec<f64>,
}

impl Dbn {
    /// An exact filter that has seen nothing. Its cost grows with the product of the hidden variables' sizes.
    pub fn filter(&self) -> DbnFilter<'_> {
        DbnFilter { net: self, joint: Table { axes: vec![], cells: vec![1.0] }, seen: 0, log_likelihood: 0.0 }
    }
}

impl DbnFilter<'_> {
    /// Takes the next step, with the value of each variable that was seen. An error changes nothing.
    pub fn observe(&mut self, observation: &[Option<usize>]) -> Result<()> {
        let (net, is_first) = (self.net, self.seen == 0);
        if !net.accepts(observation) {
            return Err(Error::Invalid(self.seen));
        }
        let (mut joint, mut log_likelihood) = (self.joint.clone(), self.log_likelihood);
        joint.axes.iter_mut().enumerate().for_each(|(variable, axis)| axis.0 = Parent::Before(variable));
        for (variable, seen) in observation.iter().enumerate() {
            joint.keep(|old| {
                (variable..observation.len()).any(|child| net.variables[child].usual.parents.contains(&old))
            });
            let values = seen.map_or(0..net.variables[variable].values, |value| value..value + 1);
            let fits = joint.cells.len().saturating_mul(values.len()) <= MOST_CELLS;
            require!(fits, "exact filtering needs more than {MOST_CELLS} cells; use a particle filter");
            let mut cells = Vec::with_capacity(joint.cells.len() * values.len());
            for (cell, weight) in joint.cells.iter().enumerate() {
                let row = net.row(variable, is_first, |parent| joint.value(parent, cell));
                cells.extend(row[values.clone()].iter().map(|p| p * weight));
            }
            match normalise(&mut cells) {
                0.0 => return Err(Error::Impossible(self.seen)),
                total => log_likelihood += total.ln(),
            }
            joint.cells = cells;
            joint.axes.push((Parent::Now(variable), values));
        }
        joint.keep(|_| false);
        (self.joint, self.log_likelihood, self.seen) = (joint, log_likelihood, self.seen + 1);
        Ok(())
    }

    /// The probability of each value of a variable, or nothing before the first step or for no such variable.
    pub fn marginal(&self, variable: usize) -> Option<Vec<f64>> {
        self.joint.axes.get(variable)?;
        let mut marginal = vec![0.0; self.net.variables[variable].values];
        for (cell, weight) in self.joint.cells.iter().enumerate() {
            marginal[self.joint.value(Parent::Now(variable), cell)] += weight;
        }
        Some(marginal)
    }

    /// The logarithm of the probability of all that was seen.
    pub fn log_likelihood(&self) -> f64 {
        self.log_likelihood
    }
}

impl Table {
    /// The value that one of the table's variables has in a cell.
    fn value(&self, variable: Parent, mut cell: usize) -> usize {
        for (axis, values) in self.axes.iter().rev() {
            if *axis == variable {
                return values.start + cell % values.len();
            }
            cell /= values.len();
        }
        unreachable!("a variable stays until its last child is there")
    }

    /// Sums out the variables of the step before that are no longer needed.
    fn keep(&mut self, is_needed: impl Fn(Parent) -> bool) {
        while let Some(at) =
            self.axes.iter().position(|axis| matches!(axis.0, Parent::Before(_)) && !is_needed(axis.0))
        {
            let size = self.axes.remove(at).1.len();
            let stride: usize = self.axes[at..].iter().map(|axis| axis.1.len()).product();
            let mut sums = vec![0.0; self.cells.len() / size];
            for (cell, weight) in self.cells.iter().enumerate() {
                sums[cell / (stride * size) * stride + cell % stride] += weight;
            }
            self.cells = sums;
        }
    }
}
