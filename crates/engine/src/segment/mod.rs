//! The `segment` job: a general HMM cuts sequences or a coverage track into stretches that are alike.

mod composition;
mod decode;
mod grow;
mod learn;
mod sample;

use malleus_io::{Observer, Segment, SegmentModel};

pub use learn::{MOST_STATES, SegmentOptions, learn_segments};

use crate::tracks::{levels, residues};
use crate::{Result, Sequences};

/// Hands `sink` the segments of the most probable path, in input order, holding only what is undecided.
pub fn segment(
    model: &SegmentModel,
    tracks: Sequences,
    sink: impl FnMut(Segment) -> Result<()>,
) -> Result<()> {
    /// A few unknown letters lie within a segment. More of them are a gap in the assembly.
    const LEAST_GAP: u64 = 10;
    match &model.observer {
        Observer::Residues { alphabet, hmm } => {
            decode::run(hmm, residues::read(tracks, *alphabet, hmm.emission(0)), LEAST_GAP, sink)
        }
        Observer::Levels { bin, hmm } => decode::run(hmm, levels::read(tracks, *bin), *bin, sink),
    }
}
