//! An alignment as lists of residues, since the deep ones are mostly gaps.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use crate::{Alignment, Alphabet, Op, Path, Row};

/// One residue of a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Placed {
    /// Its column of the alignment, from 0. Residues may share a column that is not a match column.
    pub column: u32,
    /// Its code.
    pub code: u8,
}

/// Aligned sequences, in whatever form they are held.
pub trait Rows {
    /// Their alphabet.
    fn alphabet(&self) -> Alphabet;
    /// The number of rows.
    fn count(&self) -> usize;
    /// The number of columns.
    fn width(&self) -> usize;
    /// Replaces `residues` with a row's, in order.
    fn residues(&self, row: usize, residues: &mut Vec<Placed>);
    /// The weights that the rows come with.
    fn weights(&self) -> Option<&[f64]> {
        None
    }
}

impl dyn Rows + '_ {
    /// Calls `visit` with the number and residues of each row that has any.
    pub(super) fn for_each(&self, mut visit: impl FnMut(usize, &mut [Placed])) {
        let mut residues = Vec::new();
        for row in 0..self.count() {
            self.residues(row, &mut residues);
            if !residues.is_empty() {
                visit(row, &mut residues);
            }
        }
    }
}

/// The rows of an alignment that was read from a file.
pub(super) struct TextRows<'a> {
    /// The alignment.
    pub alignment: &'a Alignment,
    /// How to read its letters.
    pub alphabet: Alphabet,
}

impl Rows for TextRows<'_> {
    fn alphabet(&self) -> Alphabet {
        self.alphabet
    }

    fn count(&self) -> usize {
        self.alignment.rows.len()
    }

    fn width(&self) -> usize {
        self.alignment.width()
    }

    fn residues(&self, row: usize, residues: &mut Vec<Placed>) {
        residues.clear();
        dispatch!(Level::new(), simd => list(simd, &self.alignment.rows[row].text, self.alphabet, residues));
    }

    fn weights(&self) -> Option<&[f64]> {
        self.alignment.weights.as_deref()
    }
}

#[inline(always)]
fn list<S: Simd>(simd: S, text: &[u8], alphabet: Alphabet, residues: &mut Vec<Placed>) {
    let (chunks, rest) = text.as_chunks::<64>();
    let mut last = [Row::GAP; 64];
    last[..rest.len()].copy_from_slice(rest);
    for (start, chunk) in (0..).step_by(64).zip(chunks.iter().chain([&last])) {
        let letters = u8x64::load_array_ref(simd, chunk);
        let mut present = (letters.simd_ne(Row::GAP) & letters.simd_ne(b'*')).to_bitmask();
        residues.extend((0..present.count_ones()).map(|_| {
            let lane = present.trailing_zeros();
            present &= present - 1;
            Placed { column: start + lane, code: alphabet.code(chunk[lane as usize % 64]) }
        }));
    }
}

/// Sequences with their paths over one profile. Flanks are left out.
///
/// Match column `c` is column `2c + 1`, and all the inserts between two match columns share one.
pub struct PathRows<'a> {
    /// The letters of each sequence, and its path.
    pub rows: Vec<(&'a [u8], &'a Path)>,
    /// How to read the letters.
    pub alphabet: Alphabet,
    /// The profile's length.
    pub columns: usize,
}

impl PathRows<'_> {
    /// Which columns are the profile's.
    pub fn marked(&self) -> Vec<bool> {
        (0..self.width()).map(|column| column % 2 == 1).collect()
    }
}

impl Rows for PathRows<'_> {
    fn alphabet(&self) -> Alphabet {
        self.alphabet
    }

    fn count(&self) -> usize {
        self.rows.len()
    }

    fn width(&self) -> usize {
        2 * self.columns + 1
    }

    fn residues(&self, row: usize, residues: &mut Vec<Placed>) {
        let (letters, path) = self.rows[row];
        residues.clear();
        for (run, residue, column) in
            path.placed_runs().filter(|(run, ..)| matches!(run.op, Op::Match | Op::Insert))
        {
            let is_match = u32::from(run.op == Op::Match);
            let place = |(step, &letter): (u32, _)| Placed {
                column: 2 * column as u32 + is_match * (2 * step + 1),
                code: self.alphabet.code(letter),
            };
            residues.extend((0..run.len).zip(&letters[residue..]).map(place));
        }
    }
}
