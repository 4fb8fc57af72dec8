//! What letter case says about columns: upper case and `-` are matches, lower case and `.` are inserts.

use malleus_core::{Alignment, Row};

use crate::error::{Fault, Parsed};
use crate::letters::GAPS;

const UPPER: u8 = 1;
const LOWER: u8 = 2;
const DASH: u8 = 4;

/// The kinds of character in each column of rows of equal length.
pub(super) struct Cases(Vec<u8>);

impl Cases {
    pub fn of(rows: &[Row]) -> Self {
        let mut columns = vec![0; rows.first().map_or(0, |row| row.text.len())];
        for row in rows {
            for (seen, &cell) in columns.iter_mut().zip(&row.text) {
                *seen |= (UPPER * u8::from(cell.is_ascii_uppercase()))
                    | (LOWER * u8::from(cell.is_ascii_lowercase()))
                    | (DASH * u8::from(cell == b'-'));
            }
        }
        Self(columns)
    }

    /// Whether some column has letters of both cases.
    pub fn are_mixed(&self) -> bool {
        self.0.iter().any(|seen| seen & (UPPER | LOWER) == UPPER | LOWER)
    }

    /// The match columns, if case can be taken to mark them.
    pub fn match_columns(&self) -> Option<Vec<bool>> {
        let meaningful = !self.are_mixed() && self.0.iter().any(|seen| seen & UPPER != 0);
        meaningful.then(|| self.0.iter().map(|&seen| seen != 0 && seen & LOWER == 0).collect())
    }
}

/// The match columns: those of a reference line, or without one, those that case marks.
pub(super) fn match_columns(reference: Option<&[u8]>, rows: &[Row]) -> Option<Vec<bool>> {
    match reference {
        Some(reference) => Some(reference.iter().map(|mark| !GAPS.contains(mark)).collect()),
        None => Cases::of(rows).match_columns(),
    }
}

/// As [`assemble`], for a format in which only case can mark the match columns.
pub(super) fn assemble_by_case(rows: Vec<Row>) -> Parsed<Alignment> {
    let marked = match_columns(None, &rows);
    assemble(rows, marked)
}

/// The last step of every reader: refuses an empty alignment, and leaves one gap character.
pub(super) fn assemble(mut rows: Vec<Row>, marked: Option<Vec<bool>>) -> Parsed<Alignment> {
    if rows.first().is_none_or(|row| row.text.is_empty()) {
        return Err(Fault::new("the alignment is empty"));
    }
    for row in &mut rows {
        for cell in &mut row.text {
            let is_gap = GAPS.iter().fold(false, |found, gap| found | (gap == cell));
            *cell = if is_gap { Row::GAP } else { *cell };
        }
    }
    Ok(Alignment { rows, marked, ..Alignment::default() })
}
