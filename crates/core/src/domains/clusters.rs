//! Envelopes from the hits of sampled paths, by single-linkage clustering.

use std::ops::Range;

use crate::dp::{PATHS, SampledHit};

/// Linked hits share this much of the shorter one, and so do envelopes of which only one stays.
const OVERLAP: f32 = 0.8;
/// Linked hits start, or end, within this many diagonals.
const DRIFT: usize = 4;
/// A cluster counts if this share of the paths have it.
const SUPPORT: f32 = 0.25;
/// An envelope's ends are the widest that this share of its cluster uses.
const END_SHARE: f32 = 0.02;

/// The envelopes, in order.
pub(super) fn envelopes(mut hits: Vec<SampledHit>) -> Vec<Range<usize>> {
    let ends = |hit: &SampledHit| (hit.residues.start, hit.residues.end, hit.columns.start, hit.columns.end);
    hits.sort_unstable_by_key(ends);
    let mut unclustered: Vec<&[SampledHit]> = hits.chunk_by(|a, b| ends(a) == ends(b)).rev().collect();
    let mut found = Vec::new();
    while let Some(first) = unclustered.pop() {
        let (mut cluster, mut searched) = (vec![first], 0);
        while let Some(&member) = cluster.get(searched) {
            // Hits are in falling order of their starts, so only the tail can overlap this one.
            let near = unclustered.partition_point(|other| other[0].residues.start >= member[0].residues.end);
            cluster.extend(unclustered.extract_if(near.., |other| are_linked(&member[0], &other[0])));
            searched += 1;
        }
        let members = || cluster.iter().copied().flatten();
        let support = members().fold(0_u128, |paths, hit| paths | 1 << hit.path).count_ones();
        if support as f32 >= SUPPORT * PATHS as f32 {
            let least = (END_SHARE * support as f32).ceil() as usize;
            let start = widest(members().map(|hit| hit.residues.start as isize), least);
            let end = -widest(members().map(|hit| -(hit.residues.end as isize)), least);
            found.extend((start < end).then_some((start as usize..end as usize, support)));
        }
    }
    found.sort_by_key(|(span, _)| span.start);
    let is_beaten = |at: usize| {
        let beats = |other: usize| {
            (found[other].1, other) > (found[at].1, at) && mostly_overlap(&found[at].0, &found[other].0)
        };
        (0..found.len()).any(beats)
    };
    (0..found.len()).filter(|&at| !is_beaten(at)).map(|at| found[at].0.clone()).collect()
}

fn mostly_overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.end.min(b.end).saturating_sub(a.start.max(b.start)) as f32 >= OVERLAP * a.len().min(b.len()) as f32
}

fn are_linked(a: &SampledHit, b: &SampledHit) -> bool {
    let start_drift = (a.residues.start + b.columns.start).abs_diff(b.residues.start + a.columns.start);
    let end_drift = (a.residues.end + b.columns.end).abs_diff(b.residues.end + a.columns.end);
    start_drift.min(end_drift) <= DRIFT
        && mostly_overlap(&a.residues, &b.residues)
        && mostly_overlap(&a.columns, &b.columns)
}

/// The smallest position that comes `least` times, or else the commonest.
fn widest(positions: impl Iterator<Item = isize>, least: usize) -> isize {
    let mut positions: Vec<_> = positions.collect();
    positions.sort_unstable();
    let runs = positions.chunk_by(|a, b| a == b);
    runs.min_by_key(|run| least.saturating_sub(run.len())).map_or(0, |run| run[0])
}
