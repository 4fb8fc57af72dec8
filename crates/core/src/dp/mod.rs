//! Dynamic programming: one recursion, over a band, for every mode and arithmetic.
//!
//! A row is a residue, and its columns lie in blocks of sixteen. [`forward`] goes down the rows and
//! [`backward`] up. Modes differ only in the tables that [`mode`] describes, and Viterbi differs from
//! Forward only in the [`semiring`].

mod accuracy;
mod backward;
mod deletions;
mod emissions;
mod ensemble;
mod expected;
mod forward;
mod front;
mod lattice;
mod matrix;
mod mode;
mod model;
mod posteriors;
mod scorer;
mod semiring;
#[cfg(test)]
mod tests;
mod traceback;

pub(crate) use emissions::MatchScores;
pub(crate) use ensemble::{Ensemble, PATHS, SampledHit};
pub use lattice::Subject;
pub use mode::{Flanks, Mode};
pub use posteriors::{Cell, Detail, Posteriors, Residue};
pub use scorer::{Scorer, Workspace};
