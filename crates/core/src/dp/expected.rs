//! How often a sequence is expected to use each emission and transition: the E step of Baum-Welch.
//!
//! Backward tallies the transitions inside the profile, and the entries and exits. The deletions that the
//! model folds into those are unfolded here.

use super::mode::{Door, Mode};
use super::posteriors::Posteriors;
use crate::Profile;
use crate::estimate::{Counts, DELETE, INSERT, MATCH};
use crate::lanes::{Lanes, WIDTH};

/// The posterior uses of one block's columns.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    /// From and to match, insert and delete.
    pub moves: [[Lanes; 3]; 3],
    /// For each of the two doors, at match and at insert.
    pub entries: [[Lanes; 2]; 2],
    pub exits: [[Lanes; 2]; 2],
}

impl Posteriors {
    /// Adds the expected counts, times `weight`, of a sequence that was decoded in a counting workspace.
    pub fn add_counts(&self, profile: &Profile, codes: &[u8], weight: f64, counts: &mut Counts) {
        for (row, &code) in codes.iter().enumerate() {
            for cell in self.cells(row) {
                counts.add_emission(cell.column as usize + 1, false, code, weight * f64::from(cell.matched));
            }
        }
        let read = |column: usize, pick: &dyn Fn(&Tally) -> &Lanes| {
            weight * f64::from(pick(&self.tallies[column / WIDTH]).0[column % WIDTH])
        };
        for (column, node) in counts.transitions[1..profile.len()].iter_mut().enumerate() {
            let moves = &self.tallies[column / WIDTH].moves;
            (0..9).for_each(|at| {
                node[at / 3][at % 3] += weight * f64::from(moves[at / 3][at % 3].0[column % WIDTH])
            });
        }
        let (doors, last) = (self.mode.doors(profile), profile.len());
        for side in 0..2 {
            let entered = |column| [0, 1].map(|state| read(column, &|tally| &tally.entries[side][state]));
            let left = |column| [0, 1].map(|state| read(column, &|tally| &tally.exits[side][state]));
            let [to_match, to_delete] = unfold_entries(profile, doors.entry[side], entered, counts);
            let [from_match, from_delete] = unfold_exits(profile, doors.exit[side], left, counts);
            // Only in global mode are the flanks the profile's own insert states.
            let flank = if side == 1 && self.mode == Mode::Global { INSERT } else { MATCH };
            counts.transitions[0][flank][MATCH] += to_match;
            counts.transitions[0][flank][DELETE] += to_delete;
            counts.transitions[last][MATCH][flank] += from_match;
            counts.transitions[last][DELETE][flank] += from_delete;
            if flank == INSERT {
                let before =
                    weight * self.residues.iter().map(|residue| f64::from(residue.before)).sum::<f64>();
                let after =
                    weight * self.residues.iter().map(|residue| f64::from(residue.after)).sum::<f64>();
                counts.transitions[0][MATCH][INSERT] += to_match + to_delete;
                counts.transitions[0][INSERT][INSERT] += (before - to_match - to_delete).max(0.0);
                counts.transitions[last][INSERT][MATCH] += from_match + from_delete;
                counts.transitions[last][INSERT][INSERT] += (after - from_match - from_delete).max(0.0);
            }
        }
    }
}

/// The share of a gate's weight that leads through the profile's end, and not straight in or out.
fn through_end(end: f64, anywhere: f32) -> f64 {
    if anywhere == 0.0 { 1.0 } else { end / (end + f64::from(anywhere)) }
}

/// Counts the leading deletions, and returns the uses of the first match and delete states from outside.
fn unfold_entries(
    profile: &Profile,
    door: Door,
    entered: impl Fn(usize) -> [f64; 2],
    counts: &mut Counts,
) -> [f64; 2] {
    let (occupancy, mut deleted) = (profile.occupancy(), f64::from(door.end_delete));
    let anywhere = door.anywhere / occupancy.iter().sum::<f32>();
    let mut wings = vec![f64::from(door.end_match)];
    for t in &profile.transitions[1..profile.len()] {
        wings.push(deleted * f64::from(t.dm));
        deleted *= f64::from(t.dd);
    }
    let mut onward = [0.0; 2];
    for column in (0..profile.len()).rev() {
        let ([matched, inserted], node) = (entered(column), &mut counts.transitions[column + 1][DELETE]);
        *node = [node[MATCH] + onward[0], node[INSERT] + inserted, node[DELETE] + onward[1]];
        onward = [
            matched * through_end(wings[column], anywhere * occupancy[column]),
            onward[0] + inserted + onward[1],
        ];
    }
    onward
}

/// Counts the trailing deletions, and returns the uses of the last match and delete states to leave.
fn unfold_exits(
    profile: &Profile,
    door: Door,
    left: impl Fn(usize) -> [f64; 2],
    counts: &mut Counts,
) -> [f64; 2] {
    let (mut wings, mut deleted) =
        (vec![f64::from(door.end_match); profile.len()], f64::from(door.end_delete));
    for (wing, t) in wings.iter_mut().zip(&profile.transitions[1..]).rev().skip(1) {
        (*wing, deleted) = (deleted * f64::from(t.md), deleted * f64::from(t.dd));
    }
    let matched = |column: usize| left(column)[0] * through_end(wings[column], door.anywhere);
    let mut deleted = 0.0;
    for (column, node) in counts.transitions[1..profile.len()].iter_mut().enumerate() {
        let opening = [matched(column), left(column)[1], deleted];
        node.iter_mut().zip(opening).for_each(|(from, uses)| from[DELETE] += uses);
        deleted = opening.iter().sum();
    }
    [matched(profile.len() - 1), deleted]
}
