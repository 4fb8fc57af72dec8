//! Chooses an alignment's match columns, and counts the paths that its rows then take.

use std::ops::Range;

use super::Recipe;
use super::counts::{Counts, DELETE, INSERT, MATCH};
use super::rows::{Placed, Rows};

/// How much weight spans each column.
pub(super) struct Coverage(Vec<f64>);

impl Coverage {
    pub fn new(width: usize) -> Self {
        Self(vec![0.0; width + 1])
    }

    pub fn add(&mut self, columns: Range<usize>, weight: f64) {
        self.0[columns.start] += weight;
        self.0[columns.end] -= weight;
    }

    pub fn depths(&self) -> impl Iterator<Item = f64> {
        self.0.iter().scan(0.0, |depth, change| {
            *depth += change;
            Some(*depth)
        })
    }
}

pub(super) fn is_fragment(residues: usize, width: usize, share: f32) -> bool {
    residues as f32 <= share * width as f32
}

/// The columns that a row says something about. A fragment's outer gaps are missing data, not deletions.
fn known_columns(residues: &[Placed], width: usize, fragment_share: f32) -> Range<usize> {
    if is_fragment(residues.len(), width, fragment_share) {
        residues[0].column as usize..residues[residues.len() - 1].column as usize + 1
    } else {
        0..width
    }
}

/// Which columns have residues in at least the `least` share of the weight.
pub(super) fn full_enough(rows: &dyn Rows, weights: &[f64], least: f32, fragment_share: f32) -> Vec<bool> {
    let (mut filled, mut coverage) = (vec![0.0; rows.width()], Coverage::new(rows.width()));
    rows.for_each(|row, residues| {
        coverage.add(known_columns(residues, filled.len(), fragment_share), weights[row]);
        residues.iter().for_each(|residue| filled[residue.column as usize] += weights[row]);
    });
    let is_full = |(&filled, depth): (&f64, f64)| filled > 0.0 && filled >= (f64::from(least) - 1e-7) * depth;
    filled.iter().zip(coverage.depths()).map(is_full).collect()
}

/// The weighted emissions and transitions of all rows.
pub(super) fn count(rows: &dyn Rows, weights: &[f64], is_match: &[bool], recipe: &Recipe) -> Counts {
    let nine = recipe.nine_transitions;
    // States in the order of a path: node k's match state is 2k, and its insert state 2k + 1.
    let next_state = |node: &mut u32, &is_match: &bool| {
        *node += u32::from(is_match);
        Some(2 * *node + u32::from(!is_match))
    };
    let states: Vec<u32> = is_match.iter().scan(0, next_state).collect();
    let end = states.last().map_or(0, |state| state / 2 * 2) + 2;
    let mut counts = Counts::new(rows.alphabet(), end as usize / 2 - 1, nine);
    rows.for_each(|row, residues| {
        let known = known_columns(residues, is_match.len(), recipe.fragment_share);
        let (mut from, to) = ((known.start == 0).then_some(0), (known.end == is_match.len()).then_some(end));
        let state_of = |at: usize| states[residues[at].column as usize];
        // With seven transitions, an insert beside a deleted column moves into it.
        let follows_gap = |at: usize| !nine && at > 0 && state_of(at - 1) + 1 < state_of(at);
        let last_match = (0..residues.len()).rposition(|at| state_of(at) % 2 == 0 || follows_gap(at));
        let counted = if to.is_some() { residues.len() } else { last_match.map_or(0, |last| last + 1) };
        for (at, residue) in residues[..counted].iter().enumerate() {
            let mut state = state_of(at);
            if state % 2 == 1 {
                let next = if at + 1 < residues.len() { Some(state_of(at + 1)) } else { to };
                if !nine && from.is_some_and(|from| from + 1 < state) {
                    state -= 1;
                } else if !nine && next.is_some_and(|next| next > state + 1) {
                    state += 1;
                } else if from.is_none() {
                    continue;
                }
            }
            counts.add_emission(state as usize / 2, state % 2 == 1, residue.code, weights[row]);
            if let Some(from) = from.replace(state) {
                add_steps(&mut counts, from as usize, state as usize, weights[row]);
            }
        }
        if let (Some(from), Some(to)) = (from, to) {
            add_steps(&mut counts, from as usize, to as usize, weights[row]);
        }
    });
    counts
}

/// Counts the way from one emitting state to the next, through any deletions between them.
#[inline]
fn add_steps(counts: &mut Counts, from: usize, to: usize, weight: f64) {
    let kind = |state: usize| if state % 2 == 1 { INSERT } else { MATCH };
    let (mut previous, last_node) = (kind(from), (to - 1) / 2);
    for node in from / 2..last_node {
        counts.transitions[node][previous][DELETE] += weight;
        previous = DELETE;
    }
    counts.transitions[last_node][previous][kind(to)] += weight;
}
