//! The alignment of maximum expected accuracy: the path whose residues' posteriors have the largest sum.
//!
//! A residue has only a few likely cells, so this runs over their list and not over a matrix.

use super::posteriors::Posteriors;
use super::traceback::Place;
use crate::Path;

/// What a path pays for an insertion next to a deletion where the profile forbids that. It is finite
/// because the cell that would join the two lawfully may have been too unlikely to be listed.
const FORBIDDEN: f64 = -4.0;

/// The best sum that reaches a state, and the state's number: twice its cell's, plus one for an insert.
#[derive(Clone, Copy)]
struct Reach {
    sum: f64,
    state: u32,
}

impl Reach {
    const FLANK: u32 = u32::MAX;
    const NEVER: Self = Self { sum: f64::NEG_INFINITY, state: Self::FLANK };

    fn or(self, other: Self) -> Self {
        if other.sum > self.sum { other } else { self }
    }

    fn plus(self, gain: f64) -> Self {
        Self { sum: self.sum + gain, ..self }
    }
}

/// Reusable memory for [`Self::align`].
#[derive(Default)]
pub(super) struct Accuracy {
    /// For each state, its best sum and the state that this comes from.
    origins: Vec<Reach>,
}

impl Accuracy {
    pub fn align(&mut self, posteriors: &Posteriors, columns: usize) -> Path {
        let (last_row, mut state) =
            if posteriors.has_room() { self.fill(posteriors) } else { (0, Reach::FLANK) };
        let mut places = Vec::with_capacity(last_row + 1);
        while state != Reach::FLANK {
            places.push(Place {
                column: posteriors.cells[state as usize / 2].column,
                is_insert: state % 2 == 1,
            });
            state = self.origins[state as usize].state;
        }
        Place::path(last_row + 1 - places.len(), places.into_iter().rev(), posteriors.residues.len(), columns)
    }

    /// Returns the row and state at which the best path leaves the profile.
    fn fill(&mut self, posteriors: &Posteriors) -> (usize, u32) {
        let (cells, origins) = (&posteriors.cells, &mut self.origins);
        let turn = if posteriors.nine { 0.0 } else { FORBIDDEN };
        origins.clear();
        let (mut before, mut after, mut last_row) =
            (Reach { sum: 0.0, state: Reach::FLANK }, Reach::NEVER, 0);
        let mut above = 0..0;
        for (row, residue) in posteriors.residues.iter().enumerate() {
            after = after.plus(residue.after.into());
            // The best state of the row above from which deletions lead to the current column.
            let mut leftward = before;
            for cell in &cells[posteriors.cell_range(row)] {
                let at = |state: usize| Reach { sum: origins[state].sum, state: state as u32 };
                let mut diagonal = Reach::NEVER;
                while !above.is_empty() && cells[above.start].column < cell.column {
                    let (matched, inserted) = (at(2 * above.start), at(2 * above.start + 1));
                    leftward = leftward.or(matched).or(inserted.plus(turn));
                    diagonal =
                        if cells[above.start].column + 1 == cell.column { inserted } else { Reach::NEVER };
                    above.start += 1;
                }
                let mut vertical = leftward.plus(turn);
                if !above.is_empty() && cells[above.start].column == cell.column {
                    vertical = vertical.or(at(2 * above.start)).or(at(2 * above.start + 1));
                }
                let (matched, inserted) =
                    (leftward.or(diagonal).plus(cell.matched.into()), vertical.plus(cell.inserted.into()));
                let state = origins.len() as u32;
                let leaving =
                    Reach { state, ..matched }.or(Reach { state: state + 1, ..inserted.plus(turn) });
                if leaving.sum > after.sum {
                    (after, last_row) = (leaving, row);
                }
                origins.extend([matched, inserted]);
            }
            before = before.plus(residue.before.into());
            above = posteriors.cell_range(row);
        }
        (last_row, after.state)
    }
}
