//! Rows of equal width, spelled out only when a padded format asks for a stretch of one.

use std::ops::Range;

use malleus_core::{Aligned, Op};

use super::AlignmentStyle;
use super::heading::{Heading, confidence_symbol};

pub(super) const MATCH_GAP: u8 = b'-';
pub(super) const INSERT_PAD: u8 = b'.';
/// What stands beyond the ends of a fragment.
const MISSING: u8 = b'~';

/// An alignment in the characters of A2M: upper case or `-` in match columns, lower case or `.` elsewhere.
pub(super) trait Grid: Sync {
    /// A row without residues, which tells the two kinds of column apart.
    fn blank_row(&self) -> &[u8];

    fn rows(&self) -> usize;

    fn heading(&self, row: usize) -> Heading<'_>;

    fn push_residues(&self, row: usize, columns: Range<usize>, out: &mut Vec<u8>);

    fn has_confidence(&self, _row: usize) -> bool {
        false
    }

    /// Appends a row's confidence symbols, if it has any, with `.` where it has no residue.
    fn push_confidence(&self, _row: usize, _columns: Range<usize>, _out: &mut Vec<u8>) {}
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
    fragments: &'a [bool],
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
        Self { rows, style, blank_row, places, splits_inserts: false, fragments: &[] }
    }

    /// The same grid with the second half of each insert against the next match column.
    pub fn with_split_inserts(self) -> Self {
        Self { splits_inserts: true, ..self }
    }

    /// The same grid with the outer gaps of these rows shown as missing.
    pub fn with_fragments(self, fragments: &'a [bool]) -> Self {
        Self { fragments, ..self }
    }

    /// Marks those cells, from column `first` on, that lie outside a row's residues.
    fn mark_missing(&self, row: usize, first: usize, cells: &mut [u8]) {
        let mut known = None::<Range<usize>>;
        self.place(row, 0..self.blank_row.len(), |at, _, _| known.get_or_insert(at..at).end = at + 1);
        let known = known.unwrap_or_default();
        (first..).zip(cells).filter(|(at, _)| !known.contains(at)).for_each(|(_, cell)| *cell = MISSING);
    }

    /// Calls `put` with the place in `window`, the index and the kind of each residue that lies there.
    fn place(&self, row: usize, window: Range<usize>, mut put: impl FnMut(usize, usize, bool)) {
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
        let (start, first, residues) = (out.len(), columns.start, &self.rows[row].residues);
        out.extend_from_slice(&self.blank_row[columns.clone()]);
        self.place(row, columns, |at, residue, matched| out[start + at] = cased(residues[residue], matched));
        if self.fragments.get(row) == Some(&true) {
            self.mark_missing(row, first, &mut out[start..]);
        }
    }

    fn has_confidence(&self, row: usize) -> bool {
        self.rows[row].confidence.is_some()
    }

    fn push_confidence(&self, row: usize, columns: Range<usize>, out: &mut Vec<u8>) {
        let (start, Some(tenths)) = (out.len(), &self.rows[row].confidence) else { return };
        out.resize(start + columns.len(), INSERT_PAD);
        self.place(row, columns, |at, residue, _| out[start + at] = confidence_symbol(tenths[residue]));
    }
}

pub(super) fn cased(letter: u8, matched: bool) -> u8 {
    if matched { letter.to_ascii_uppercase() } else { letter.to_ascii_lowercase() }
}
