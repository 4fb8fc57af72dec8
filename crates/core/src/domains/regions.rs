//! The stretches of a target that are likely to hold domains.

use std::ops::Range;

use crate::Residue;

/// A region has a residue that lies in a hit with this probability.
const PEAK: f32 = 0.25;
/// It runs on while hits cross from one residue to the next with this probability.
const EDGE: f32 = 0.10;
/// It may hold several domains if this many end before some point and as many begin after it.
const SEVERAL: f32 = 0.20;

pub(super) fn find(residues: &[Residue]) -> Vec<Range<usize>> {
    let (mut regions, mut start, mut has_peaked) = (Vec::new(), 0, false);
    for (at, residue) in residues.iter().enumerate() {
        // Backward has dropped a little of the probability on its way here.
        let total = residue.inside + residue.before + residue.after;
        if !has_peaked {
            start = if residue.inside - residue.begin < EDGE * total { at } else { start };
            has_peaked = residue.inside >= PEAK * total;
        } else if residue.inside - residue.end < EDGE * total {
            regions.push(start..at + 1);
            (start, has_peaked) = (at + 1, false);
        }
    }
    regions
}

pub(super) fn may_hold_several(region: &[Residue]) -> bool {
    let (mut ended, mut to_begin) = (0.0, region.iter().map(|residue| residue.begin).sum::<f32>());
    region.iter().any(|residue| {
        ended += residue.end;
        let is_between = ended.min(to_begin) >= SEVERAL;
        to_begin -= residue.begin;
        is_between
    })
}
