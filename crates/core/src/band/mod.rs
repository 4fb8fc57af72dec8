//! The part of the matrix that is worth computing.
//!
//! [`seeds`] finds ungapped matches, [`chain`] covers every good way of joining them, and the band then
//! widens wherever the alignment comes near its edge.

mod chain;
mod seeds;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(crate) use chain::Chains;
pub(crate) use seeds::{Effort, SeedIndex};

use crate::lanes::WIDTH;
use crate::{Op, Path, Posteriors, Residue};

/// Likely cells must keep this many columns from the band's edge.
const CLEARANCE: isize = 3;

/// A range of columns for each residue, rounded outward to whole blocks.
#[derive(Clone, Debug, Default)]
pub struct Band {
    rows: Vec<Range<u32>>,
    columns: usize,
}

impl Band {
    /// Empties the band, for a sequence and a profile of the given lengths.
    pub fn reset(&mut self, residues: usize, columns: usize) {
        self.rows.clear();
        self.rows.resize(residues, 0..0);
        self.columns = columns;
    }

    /// Adds a rectangle. Whatever lies outside the matrix is left out.
    pub fn cover(&mut self, rows: Range<isize>, columns: Range<isize>) {
        let blocks = self.blocks_of(columns);
        self.rows_mut(rows).for_each(|(_, row)| join(row, &blocks));
    }

    /// Adds the cells within `margin` columns of a diagonal, on which the column is `row + offset`.
    pub(crate) fn cover_diagonal(&mut self, rows: Range<isize>, offset: isize, margin: isize) {
        let columns = self.columns;
        for (at, row) in self.rows_mut(rows) {
            join(row, &blocks_within(at + offset - margin..at + offset + margin + 1, columns));
        }
    }

    /// Adds `growth` rows and columns around each likely cell that lies near the edge, and tells whether
    /// there was any.
    pub(crate) fn widen(&mut self, posteriors: &Posteriors, growth: isize) -> bool {
        let mut has_grown = false;
        for row in 0..self.rows.len() {
            let cells = posteriors.cells(row);
            let (Some(first), Some(last)) = (cells.first(), cells.last()) else { continue };
            let (first, last) = (first.column as isize, last.column as isize);
            let wanted = self.blocks_of(first - CLEARANCE..last + CLEARANCE + 1);
            let near = &self.rows[row.saturating_sub(1)..self.rows.len().min(row + 2)];
            if near.iter().any(|row| wanted.start < row.start || row.end < wanted.end) {
                self.cover(row as isize - growth..row as isize + growth, first - growth..last + growth);
                has_grown = true;
            }
        }
        has_grown
    }

    /// Becomes the cells near a path.
    pub(crate) fn surround(&mut self, path: &Path, residues: usize, columns: usize) {
        const NEAR: isize = 12;
        self.reset(residues, columns);
        for (run, row, column) in path.placed_runs() {
            let (row, column, length) = (row as isize, column as isize, run.len as isize);
            match run.op {
                Op::Match => self.cover_diagonal(row - NEAR..row + length + NEAR, column - row, NEAR),
                Op::Insert => self.cover(row..row + length, column - NEAR..column + NEAR),
                Op::Flank | Op::Skip | Op::Delete => {}
            }
        }
    }

    /// Becomes the band in which the posteriors of these residues were not negligible.
    pub(crate) fn follow(&mut self, residues: &[Residue], columns: usize) {
        self.rows.clear();
        self.rows.extend(residues.iter().map(|residue| residue.blocks.clone()));
        self.columns = columns;
    }

    /// The number of cells.
    pub fn area(&self) -> usize {
        self.rows.iter().map(|row| row.len() * WIDTH).sum()
    }

    #[inline(always)]
    pub(crate) fn blocks(&self, row: usize) -> Range<usize> {
        let Range { start, end } = self.rows[row];
        start as usize..end as usize
    }

    fn blocks_of(&self, columns: Range<isize>) -> Range<u32> {
        blocks_within(columns, self.columns)
    }

    fn rows_mut(&mut self, rows: Range<isize>) -> impl Iterator<Item = (isize, &mut Range<u32>)> {
        let start = rows.start.clamp(0, self.rows.len() as isize);
        let end = rows.end.clamp(start, self.rows.len() as isize);
        (start..).zip(&mut self.rows[start as usize..end as usize])
    }
}

fn blocks_within(columns: Range<isize>, limit: usize) -> Range<u32> {
    let [start, end] = [columns.start, columns.end].map(|column| column.clamp(0, limit as isize) as u32);
    if start < end { start / WIDTH as u32..end.div_ceil(WIDTH as u32) } else { 0..0 }
}

fn join(row: &mut Range<u32>, blocks: &Range<u32>) {
    if Range::is_empty(row) {
        *row = blocks.clone();
    } else if !blocks.is_empty() {
        *row = row.start.min(blocks.start)..row.end.max(blocks.end);
    }
}
