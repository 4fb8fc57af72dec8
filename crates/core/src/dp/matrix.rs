//! The rows of Forward, kept whole where they fit and otherwise recomputed from checkpoints.
//!
//! Checkpoints double the time, and bring the memory down to about the square root of the rows.

use std::ops::Range;

use fearless_simd::Level;

use super::forward::{Cells, Kept, Margin, advance};
use super::front::{Front, Handed};
use super::lattice::Lattice;
use super::semiring::Semiring;

/// The blocks that may be kept without a checkpoint: 200 kB at first, and then up to 25 MB. Touching fresh
/// memory costs more than computing its rows twice, which counts in a job with only a few matrices.
const FIRST_BUDGET: usize = 1 << 10;
const BUDGET: usize = 1 << 17;

/// The front as it stood above a row.
struct Checkpoint {
    row: usize,
    live: Range<usize>,
    blocks: Vec<Handed>,
    before: f32,
    after: f32,
}

pub(super) struct Matrix {
    pub level: Level,
    /// The number of blocks that may be kept without any checkpoint.
    pub budget: usize,
    pub front: Front,
    /// The weight of all paths, in the scale of the last row.
    pub total: f32,
    checkpoints: Vec<Checkpoint>,
    resident: Range<usize>,
    kept: Kept,
}

impl Matrix {
    pub fn new(level: Level) -> Self {
        let (front, kept) = (Front::default(), Kept::default());
        Self { level, budget: FIRST_BUDGET, front, total: 0.0, checkpoints: Vec::new(), resident: 0..0, kept }
    }

    /// Runs Forward, and returns its score in nats.
    pub fn fill<R: Semiring>(&mut self, lattice: &Lattice<R>) -> f64 {
        let widths = || (0..lattice.rows()).map(|row| lattice.blocks(row).len());
        let (area, widest) = widths().fold((0, 0), |(area, widest), width| (area + width, width.max(widest)));
        let room = self.budget.max((area as f64 * widest as f64).sqrt() as usize).max(widest).min(area);
        if self.kept.cells.capacity() < room {
            // Pages cost nothing until they are used, and growing in place would touch them twice.
            self.kept.cells = Vec::with_capacity(room.max(BUDGET));
        }
        if self.kept.cells.len() < room {
            self.kept.cells.resize(room, Cells::default());
        }
        self.front.reset::<R>(lattice.model.blocks(), R::ONE, R::ZERO);
        self.checkpoints.clear();

        let (mut start, mut used, mut nats) = (0, 0, 0.0);
        if room < area {
            self.budget = BUDGET.min(self.budget + self.budget.div_ceil(2));
            for (row, width) in widths().enumerate() {
                if used + width > room {
                    self.save(start);
                    nats = advance(self.level, lattice, start..row, &mut self.front, None, nats);
                    (start, used) = (row, 0);
                }
                used += width;
            }
        }
        self.save(start);
        nats = self.keep(lattice, start..lattice.rows(), nats);
        self.total = self.front.after;
        nats + R::nats(self.total)
    }

    /// Makes a row readable, and returns all the rows that now are.
    #[inline]
    pub fn reach<R: Semiring>(&mut self, lattice: &Lattice<R>, row: usize) -> Range<usize> {
        if !self.resident.contains(&row) {
            self.recompute(lattice, row);
        }
        self.resident.clone()
    }

    /// A readable row's margin, and its blocks from the band's first on.
    #[inline(always)]
    pub fn row(&self, row: usize) -> (Margin, &[Cells]) {
        let margin = self.kept.margins[row - self.resident.start];
        (margin, &self.kept.cells[margin.offset..])
    }

    fn recompute<R: Semiring>(&mut self, lattice: &Lattice<R>, row: usize) {
        let next = self.checkpoints.partition_point(|checkpoint| checkpoint.row <= row);
        let end = self.checkpoints.get(next).map_or(lattice.rows(), |checkpoint| checkpoint.row);
        let from = &self.checkpoints[next - 1];
        self.front.reset::<R>(lattice.model.blocks(), from.before, from.after);
        self.front.narrow(from.live.clone());
        self.front.blocks[from.live.clone()].copy_from_slice(&from.blocks);
        self.keep(lattice, from.row..end, 0.0);
    }

    fn save(&mut self, row: usize) {
        let Front { blocks, live, before, after, .. } = &self.front;
        let blocks = blocks[live.clone()].to_vec();
        self.checkpoints.push(Checkpoint { row, live: live.clone(), blocks, before: *before, after: *after });
    }

    fn keep<R: Semiring>(&mut self, lattice: &Lattice<R>, rows: Range<usize>, nats: f64) -> f64 {
        self.kept.margins.clear();
        self.resident = rows.clone();
        advance(self.level, lattice, rows, &mut self.front, Some(&mut self.kept), nats)
    }
}
