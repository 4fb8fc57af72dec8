//! Where each residue probably lies, as a short list of cells.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::expected::Tally;
use crate::lanes::{Lanes, WIDTH};
use crate::{Mode, Op, Path};

/// How much of the posterior distribution to keep.
#[derive(Clone, Copy, Debug)]
pub struct Detail {
    /// About how much probability Backward may drop, over all rows together.
    pub loss: f32,
    /// The probability that a cell must exceed to be listed.
    pub least_listed: f32,
}

impl Detail {
    /// Enough for an alignment and its confidence.
    pub const ALIGNMENT: Self = Self { loss: 1e-4, least_listed: 1e-3 };
    /// Every cell that stands above the floor of the arithmetic.
    #[cfg(test)]
    pub(crate) const EXACT: Self = Self { loss: 0.0, least_listed: 1e-20 };
}

/// The probabilities that one residue lies in a column, or in the insert after it.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    /// The column, from 0.
    pub column: u32,
    /// The probability of its match state.
    pub matched: f32,
    /// The probability of its insert state.
    pub inserted: f32,
}

/// The probabilities of one residue that concern no column in particular.
#[derive(Clone, Debug)]
pub struct Residue {
    /// That it lies in a flank before a hit.
    pub before: f32,
    /// That it lies in the flank after the last hit.
    pub after: f32,
    /// That it lies in a hit.
    pub inside: f32,
    /// That a hit begins with it.
    pub begin: f32,
    /// That a hit ends with it.
    pub end: f32,
    pub(super) cells: Range<u32>,
    /// The blocks of its row that are not negligible.
    pub(crate) blocks: Range<u32>,
}

/// The posterior probabilities of a sequence's states.
#[derive(Clone, Debug, Default)]
pub struct Posteriors {
    pub(super) residues: Vec<Residue>,
    pub(super) cells: Vec<Cell>,
    /// By block, the match and insert states of the row that Backward has just computed.
    pub(super) row: Vec<[Lanes; 2]>,
    /// Whether insertions and deletions may adjoin.
    pub(super) nine: bool,
    pub(super) mode: Mode,
    /// Whether transitions are tallied, and their tallies by block.
    pub(super) is_counting: bool,
    pub(super) tallies: Vec<Tally>,
}

impl Posteriors {
    /// Only a long, exact repeat spreads over more cells than this.
    const MAX_CELLS: usize = 1 << 23;

    /// One entry for each residue.
    pub fn residues(&self) -> &[Residue] {
        &self.residues
    }

    /// A residue's likely cells, by column.
    pub fn cells(&self, residue: usize) -> &[Cell] {
        &self.cells[self.cell_range(residue)]
    }

    /// For each residue, the probability of its place on `path`, in tenths.
    pub fn confidence(&self, path: &Path) -> Vec<u8> {
        self.along(path).map(|probability| (probability * 10.0 + 0.5).min(10.0) as u8).collect()
    }

    /// For each residue, the probability of its place on `path`.
    pub fn along(&self, path: &Path) -> impl Iterator<Item = f32> {
        let runs = path.placed_runs().filter(|(run, ..)| run.op.takes_residue());
        runs.flat_map(move |(run, residue, column)| {
            (0..run.len as usize).map(move |step| {
                let row = residue + step;
                let cell = |column: usize| self.cells(row).iter().find(|cell| cell.column as usize == column);
                match run.op {
                    Op::Match => cell(column + step).map_or(0.0, |cell| cell.matched),
                    Op::Insert => cell(column.wrapping_sub(1)).map_or(0.0, |cell| cell.inserted),
                    _ => self.residues[row].before + self.residues[row].after,
                }
            })
        })
    }

    /// Whether the list has stayed within its limit, which it must to be whole.
    #[inline(always)]
    pub(super) fn has_room(&self) -> bool {
        self.cells.len() < Self::MAX_CELLS.max(8 * self.residues.len())
    }

    pub(super) fn cell_range(&self, residue: usize) -> Range<usize> {
        let (from_end, all) = (&self.residues[residue].cells, self.cells.len());
        all - from_end.end as usize..all - from_end.start as usize
    }

    pub(super) fn start(&mut self, nine: bool, blocks: usize) {
        self.tallies.clear();
        self.tallies.resize(if self.is_counting { blocks } else { 0 }, Tally::default());
        self.row.resize(blocks.max(self.row.len()), Default::default());
        self.residues.clear();
        self.cells.clear();
        self.nine = nine;
    }

    /// Lists those cells among some blocks of [`row`](Self::row) that are likelier than `least`, last first.
    #[inline(always)]
    pub(super) fn list<S: Simd>(&mut self, simd: S, blocks: Range<usize>, least: f32) {
        if least >= 1.0 || !self.has_room() {
            return;
        }
        let mut first = blocks.end;
        // One mask for several blocks makes fewer loops of unforeseeable length.
        for some in self.row[blocks].rchunks(u64::BITS as usize / WIDTH) {
            let mut listed = 0;
            for [matched, inserted] in some.iter().rev() {
                listed =
                    listed << WIDTH | (matched.load(simd) + inserted.load(simd)).simd_gt(least).to_bitmask();
            }
            first -= some.len();
            self.cells.extend((0..listed.count_ones()).map(|_| {
                let at = (listed | 1).ilog2() as usize;
                listed ^= 1 << at;
                let [matched, inserted] = &some[at / WIDTH];
                let column = (first * WIDTH + at) as u32;
                Cell { column, matched: matched.0[at % WIDTH], inserted: inserted.0[at % WIDTH] }
            }));
        }
    }

    /// Backward writes last things first.
    pub(super) fn finish(&mut self) {
        self.residues.reverse();
        self.cells.reverse();
    }
}
