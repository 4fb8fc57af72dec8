//! Dynamic Bayes nets over discrete variables.

mod filter;

use rand::Rng;

pub use filter::DbnFilter;

use crate::error::require;
use crate::probability::{NEVER, check, draw};
use crate::{Process, Result};

/// A variable that another depends on, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parent {
    /// In the same step. It must be listed before its child.
    Now(usize),
    /// In the step before.
    Before(usize),
}

/// A variable's distribution, for each combination of its parents' values.
#[derive(Clone, Debug)]
pub struct Conditional {
    /// What it depends on.
    pub parents: Vec<Parent>,
    /// The distributions end to end, with the last parent's value changing fastest.
    pub table: Vec<f64>,
}

/// One variable, of which each step has a copy.
#[derive(Clone, Debug)]
pub struct Variable {
    /// The number of its values.
    pub values: usize,
    /// Its distribution in the first step, if that differs, as it must if a parent lies in the step before.
    pub first: Option<Conditional>,
    /// Its distribution in every other step.
    pub usual: Conditional,
}

/// Variables that depend on each other within a step, and on the step before.
///
/// An observation has an `Option` for each variable, so any of them may be seen at any step.
#[derive(Clone, Debug)]
pub struct Dbn {
    variables: Vec<Variable>,
}

impl Dbn {
    /// Checks the variables.
    pub fn new(mut variables: Vec<Variable>) -> Result<Self> {
        let sizes: Vec<_> = variables.iter().map(|variable| variable.values).collect();
        require!(!sizes.is_empty() && !sizes.contains(&0), "a net needs variables, and each needs values");
        for (index, Variable { values, first, usual }) in variables.iter_mut().enumerate() {
            let looks_back = |parent: &Parent| matches!(parent, Parent::Before(_));
            let can_start = !first.as_ref().unwrap_or(usual).parents.iter().any(looks_back);
            require!(can_start, "variable {index} needs a first distribution without a step before");
            for Conditional { parents, table } in first.iter_mut().chain([usual]) {
                let cells = parents.iter().try_fold(*values, |cells, &parent| match parent {
                    Parent::Now(other) => Some(cells.saturating_mul(*sizes[..index].get(other)?)),
                    Parent::Before(other) => Some(cells.saturating_mul(*sizes.get(other)?)),
                });
                require!(
                    cells.is_some(),
                    "a parent of variable {index} is missing, or is not listed before it"
                );
                require!(
                    cells == Some(table.len()),
                    "variable {index} needs a row for each case of its parents"
                );
                let what = format!("the probabilities of variable {index}");
                table.chunks_mut(*values).try_for_each(|row| check(row, &what))?;
            }
        }
        Ok(Self { variables })
    }

    fn conditional(&self, variable: usize, is_first: bool) -> &Conditional {
        let Variable { first, usual, .. } = &self.variables[variable];
        first.as_ref().filter(|_| is_first).unwrap_or(usual)
    }

    /// A variable's distribution, given the value of each parent.
    fn row(&self, variable: usize, is_first: bool, value_of: impl Fn(Parent) -> usize) -> &[f64] {
        let (Conditional { parents, table }, values) =
            (self.conditional(variable, is_first), self.variables[variable].values);
        let case = parents.iter().fold(0, |case, &parent @ (Parent::Now(other) | Parent::Before(other))| {
            case * self.variables[other].values + value_of(parent)
        });
        &table[case * values..][..values]
    }

    fn accepts(&self, observation: &[Option<usize>]) -> bool {
        observation.len() == self.variables.len()
            && observation.iter().zip(&self.variables).all(|(seen, variable)| *seen < Some(variable.values))
    }
}

impl Process for Dbn {
    type State = Vec<usize>;
    type Observation = Vec<Option<usize>>;

    fn step(&self, previous: Option<&Vec<usize>>, random: &mut impl Rng) -> Vec<usize> {
        let mut now = Vec::with_capacity(self.variables.len());
        for variable in 0..self.variables.len() {
            let row = self.row(variable, previous.is_none(), |parent| match parent {
                Parent::Now(other) => now[other],
                Parent::Before(other) => previous.map_or(0, |before| before[other]),
            });
            now.push(draw(row.iter().copied(), random));
        }
        now
    }

    fn log_weight(&self, state: &Vec<usize>, observation: &Vec<Option<usize>>) -> f64 {
        match observation.iter().zip(state).all(|(seen, value)| seen.is_none_or(|seen| seen == *value)) {
            _ if !self.accepts(observation) => f64::NAN,
            true => 0.0,
            false => NEVER,
        }
    }
}
