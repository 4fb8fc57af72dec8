//! The cheap scores that spare most targets the full recursion.

mod bank;
mod bytes;
mod cascade;
mod composition;
mod gapped;
mod scan;
mod series;
#[cfg(test)]
mod tests;
mod ungapped;

use std::f64::consts::LOG2_E;

pub use bank::Bank;
pub use cascade::{Candidate, Cascade, CascadeWorkspace, Passes, Stringency};
pub use gapped::{Gapped, GappedWorkspace};
pub use scan::Peak;
pub use ungapped::Ungapped;

use crate::statistics::null_nats;

/// The bits that a single hit's flanks add over the null model, given the bits of moving on from one.
///
/// The flanks' loops count as three nats in all, and the exit as one half.
fn flank_bits(length: usize, move_bits: f64) -> f64 {
    2.0 * move_bits - 1.0 - (3.0 + null_nats(length)) * LOG2_E
}

fn move_bits(length: usize) -> f64 {
    (3.0 / (length as f64 + 3.0)).log2()
}

/// The nearest byte, saturating. Unlike `round`, this needs no library call on the oldest CPUs.
fn to_byte(score: f32) -> i8 {
    ((score + 128.5) as u8 ^ 0x80) as i8
}
