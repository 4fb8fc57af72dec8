//! Rows of equal width, spelled out only when a padded format asks for a stretch of one.

use std::ops::Range;

use malleus_core::{Aligned, Op};

use super::AlignmentStyle;
use super::heading::{Heading, confidence_symbol};

pub(super) const MATCH_GAP: u8 = b'-';
pub(super) const INSERT_PAD: u8 = b'.';

/// An alignment in the characters of A2M: upper case or `-` in match columns, lower case or `.` elsewhere.
pub(super) trait Grid: Sync {
    /// A row without residues, which tells the two kinds of column apart.
    fn blank_row(&self) -> &[u8];

    fn rows(&self) -> usize;

    fn heading(&self, row: usize) -> Heading<'_>;

    fn push_residues(&self, row: usize, columns: Range<usize>, out: &mut Vec<u8>);

    /// A whole row of confidence symbols, with `.` where it has no residue.
    fn confidence(&self, _row: usize) -> Option<Vec<u8>> {
        None
    }
}

impl dyn Grid + '_ {
    pub fn width(&self) -> usize {
        self.blank_row().len()
    }

    /// The columns, in stretches of at most `size`.
    pub fn blocks(&self, size: usize) -> impl Iterator<Item = Range<usize>> {
        let width = self.width();
        (0..width).step_by(size).map(move |start| start..width.min(start.saturating_add(size)))
    }
}

/// The grid of paths over one profile. Each insert is as wide as the longest that any row has there.
pub(super) struct PathGrid<'a> {
    rows: &'a [Aligned],
    style: AlignmentStyle,
    blank_row: Vec<u8>,
    /// Where each match column lies in the grid.
    places: Vec<usize>,
    splits_inserts: bool,
}

/// Residues that lie in consecutive match columns from `column` on, or all just before `column`.
struct Stretch {
    matched: bool,
    residues: Range<usize>,
    column: usize,
}

impl<'a> PathGrid<'a> {
    pub fn new(rows: &'a [Aligned], columns: usize, style: AlignmentStyle) -> Self {
        let mut insert_widths = vec![0; columns + 1];
        for insert in rows.iter().flat_map(|row| stretches(row, style)).filter(|stretch| !stretch.matched) {
            insert_widths[insert.column] = insert_widths[insert.column].max(insert.residues.len());
        }
        let (mut blank_row, mut places) = (Vec::new(), Vec::with_capacity(columns));
        for (column, width) in insert_widths.into_iter().enumerate() {
            blank_row.resize(blank_row.len() + width, INSERT_PAD);
            if column < columns {
                places.push(blank_row.len());
                blank_row.push(MATCH_GAP);
            }
        }
        Self { rows, style, blank_row, places, splits_inserts: false }
    }

    /// The same grid with the second half of each insert against the next match column.
    pub fn with_split_inserts(self) -> Self {
        Self { splits_inserts: true, ..self }
    }

    /// Calls `put` with the place in `window`, the index and the kind of each residue that lies there.
    pub fn place(&self, row: usize, window: Range<usize>, mut put: impl FnMut(usize, usize, bool)) {
        for Stretch { matched, residues, column } in stretches(&self.rows[row], self.style) {
            if matched {
                let places = &self.places[column..][..residues.len()];
                let [from, to] =
                    [window.start, window.end].map(|edge| places.partition_point(|&at| at < edge));
                (from..to).for_each(|n| put(places[n] - window.start, residues.start + n, true));
            } else {
                // Inserts are left-justified, but what precedes the first column leans against it.
                let left = match column {
                    0 => 0,
                    _ if self.splits_inserts && column < self.places.len() => residues.len() / 2,
                    _ => residues.len(),
                };
                let middle = residues.start + left;
                let mut put_from = |start: usize, part: Range<usize>| {
                    let visible = start.max(window.start)..(start + part.len()).min(window.end);
                    visible.for_each(|at| put(at - window.start, part.start + at - start, false));
                };
                if left > 0 {
                    put_from(self.places[column - 1] + 1, residues.start..middle);
                }
                if middle < residues.end {
                    put_from(self.places[column] - (residues.end - middle), middle..residues.end);
                }
            }
        }
    }
}

fn stretches(row: &Aligned, style: AlignmentStyle) -> impl Iterator<Item = Stretch> {
    let shown = row.path.placed_runs().filter(move |(run, ..)| run.op.takes_residue() && style.shows(run.op));
    let mut runs = shown
        .map(|(run, at, column)| Stretch {
            matched: run.op == Op::Match,
            residues: at..at + run.len as usize,
            column,
        })
        .peekable();
    std::iter::from_fn(move || {
        let mut stretch = runs.next()?;
        // A flank and an insert meet at either end of the profile.
        while let Some(next) = runs.next_if(|next| !next.matched && next.column == stretch.column) {
            stretch.residues.end = next.residues.end;
        }
        Some(stretch)
    })
}

impl Grid for PathGrid<'_> {
    fn blank_row(&self) -> &[u8] {
        &self.blank_row
    }

    fn rows(&self) -> usize {
        self.rows.len()
    }

    fn heading(&self, row: usize) -> Heading<'_> {
        Heading::of(&self.rows[row])
    }

    fn push_residues(&self, row: usize, columns: Range<usize>, out: &mut Vec<u8>) {
        let (start, residues) = (out.len(), &self.rows[row].residues);
        out.extend_from_slice(&self.blank_row[columns.clone()]);
        self.place(row, columns, |at, residue, matched| out[start + at] = cased(residues[residue], matched));
    }

    fn confidence(&self, row: usize) -> Option<Vec<u8>> {
        let tenths = self.rows[row].confidence.as_ref()?;
        let mut cells = vec![INSERT_PAD; self.blank_row.len()];
        self.place(row, 0..cells.len(), |at, residue, _| cells[at] = confidence_symbol(tenths[residue]));
        Some(cells)
    }
}

pub(super) fn cased(letter: u8, matched: bool) -> u8 {
    if matched { letter.to_ascii_uppercase() } else { letter.to_ascii_lowercase() }
}
