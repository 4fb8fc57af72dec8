//! An alignment as a recipe counts it, for showing.

use super::Recipe;
use super::rows::TextRows;
use crate::{Alignment, Alphabet, Row};

/// What a recipe made of each row.
pub struct Settled {
    /// Its weight.
    pub weights: Vec<f64>,
    /// Whether it was taken for a fragment.
    pub fragments: Vec<bool>,
}

impl Recipe {
    /// Moves each inserted residue that adjoins a deletion into that match column, as counting does.
    pub fn settle(&self, alignment: &mut Alignment, alphabet: Alphabet, is_match: &[bool]) -> Settled {
        let marked = self.marked(alignment).ok().flatten();
        let weights = self.weights(&TextRows { alignment, alphabet }, marked);
        let settle_row = |row: &mut Row| {
            let (cells, is_residue) = (&mut row.text, |cell: &u8| *cell != Row::GAP);
            let count = cells.iter().filter(|cell| is_residue(cell)).count();
            let is_fragment = super::columns::is_fragment(count, cells.len(), self.fragment_share);
            let ends = cells.iter().position(is_residue).zip(cells.iter().rposition(is_residue));
            let (first, last) = ends.filter(|_| is_fragment).unwrap_or((0, cells.len() - 1));
            // The column of the step before, if that was an insertion or a deletion.
            let mut gap = None::<usize>;
            for column in (first..=last).filter(|_| !self.nine_transitions) {
                match (is_residue(&cells[column]), is_match[column]) {
                    (false, false) => {}
                    (true, true) => gap = None,
                    _ => match gap.take().filter(|&before| is_match[before] != is_match[column]) {
                        Some(before) => cells.swap(before, column),
                        None => gap = Some(column),
                    },
                }
            }
            is_fragment
        };
        Settled { weights, fragments: alignment.rows.iter_mut().map(settle_row).collect() }
    }
}
