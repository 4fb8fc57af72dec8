//! The recursion from the last residue to the first, which turns Forward's rows into posteriors.
//!
//! It runs in Forward's scale, so a cell's two weights multiply to its posterior probability at once.
//! Blocks where that is negligible are dropped, and Backward visits little more than the alignment.
//! What arrives at the start is the share of Forward's total that real paths account for.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::{dispatch, prelude::*};

use super::deletions::Scan;
use super::front::{Front, Handed, RESCALE_EVERY};
use super::lattice::Lattice;
use super::matrix::Matrix;
use super::posteriors::{Detail, Posteriors, Residue};
use super::semiring::Semiring;
use crate::lanes::{Lanes, Vector};

/// Fills `posteriors` from a filled matrix, and returns the probability that they account for.
pub(super) fn decode<R: Semiring>(
    lattice: &Lattice<R>,
    matrix: &mut Matrix,
    detail: Detail,
    front: &mut Front,
    posteriors: &mut Posteriors,
) -> f32 {
    front.reset::<R>(lattice.model.blocks(), R::ZERO, R::divide(R::ONE, matrix.total));
    posteriors.start(lattice.model.nine, lattice.model.blocks());
    let mut end = lattice.rows();
    while end > 0 {
        let rows = matrix.reach(lattice, end - 1);
        end = rows.start;
        let sweep = Sweep { lattice, matrix, detail, front, posteriors };
        match lattice.model.nine {
            true => dispatch!(matrix.level, simd => sweep.run::<_, true>(simd, rows)),
            false => dispatch!(matrix.level, simd => sweep.run::<_, false>(simd, rows)),
        }
    }
    posteriors.finish();
    R::probability(front.before)
}

struct Sweep<'a, R> {
    lattice: &'a Lattice<'a, R>,
    matrix: &'a Matrix,
    detail: Detail,
    front: &'a mut Front,
    posteriors: &'a mut Posteriors,
}

impl<R: Semiring> Sweep<'_, R> {
    #[inline(always)]
    fn run<S: Simd, const NINE: bool>(mut self, simd: S, rows: Range<usize>) {
        let flanks = self.lattice.flanks;
        let negligible = self.detail.loss / self.lattice.rows() as f32;
        let share = |forward, backward| R::probability(R::multiply(forward, backward));
        for row in rows.rev() {
            let (margin, (before_loop, after_loop)) = (self.matrix.row(row).0, self.lattice.loops(row));
            let (before, after) = (self.front.before, self.front.after);
            let mut leaving = R::multiply(after, flanks.leave);
            if flanks.again != R::ZERO {
                leaving = R::add(leaving, R::multiply(before, flanks.again));
            }
            let end = share(margin.exit, leaving);

            let first_cell = self.posteriors.cells.len();
            let (entering, inside) =
                self.fill_row::<S, NINE>(simd, row, leaving, end > negligible, negligible);
            let entering = R::multiply(entering, flanks.enter);
            let (before, after) = (R::multiply(before, before_loop), R::multiply(after, after_loop));
            self.posteriors.residues.push(Residue {
                before: share(margin.before, before),
                after: share(margin.after, after),
                inside,
                blocks: self.front.live.start as u32..self.front.live.end as u32,
                begin: share(margin.before, entering),
                end,
                cells: first_cell as u32..self.posteriors.cells.len() as u32,
            });
            (self.front.before, self.front.after) = (R::add(before, entering), after);
            if row % RESCALE_EVERY == 0 && margin.rescale != R::ONE {
                self.front.rescale::<S, R>(simd, margin.rescale);
            }
        }
    }

    /// Computes one row over the front, and returns the weight of entering the profile there and the
    /// probability of being in it.
    #[inline(always)]
    fn fill_row<S: Simd, const NINE: bool>(
        &mut self,
        simd: S,
        row: usize,
        leaving: f32,
        may_leave: bool,
        negligible: f32,
    ) -> (f32, f32) {
        let (lattice, front, model) = (self.lattice, &mut *self.front, self.lattice.model);
        let band = lattice.blocks(row);
        let (cells, exit) = (self.matrix.row(row).1, model.exit(row + 1 == lattice.rows()));
        let leaving = Vector::splat(simd, leaving);
        // Paths come from the live blocks of the row below, or from an exit anywhere in this one.
        let mut fed = if front.live.is_empty() { NO_BLOCKS } else { front.live.clone() };
        if may_leave {
            let exit = exit.within::<NINE>(band.clone());
            for (at, (cells, leaving_match)) in cells.iter().zip(exit.0).enumerate() {
                let mut weights = R::times(cells.matched.load(simd), leaving_match.load(simd));
                if NINE {
                    weights = R::times_plus(cells.inserted.load(simd), exit.1[at].load(simd), weights);
                }
                include(
                    &mut fed,
                    band.start + at,
                    R::posterior(weights, leaving).simd_gt(negligible).any_true(),
                );
            }
        }
        if fed.is_empty() {
            front.narrow(0..0);
            return (R::ZERO, 0.0);
        }
        let end = fed.end.clamp(band.start, band.end);
        let zero = Vector::splat(simd, R::ZERO);
        let mut right = front.blocks.get(end).map_or(zero, |block| block.matched.load(simd));
        let (mut deletions, mut entering) = (Scan::new(zero), zero);
        let (mut live, mut lowest, mut inside) = (NO_BLOCKS, end, Vector::splat(simd, 0.0));

        // Slices of one length, so that the loop needs no checks and keeps its vectors in registers.
        let (blocks, count) = (band.start..end, end - band.start);
        let (cells, exit) = (&cells[..count], exit.within::<NINE>(blocks.clone()));
        let entry = model.entry(row == 0).within::<NINE>(blocks.clone());
        let (moves, leaps) = (&model.moves[blocks.clone()], &model.leftward[blocks.clone()]);
        let turns = &model.turns[blocks.clone()];
        let emissions = &model.emissions(lattice.codes[row])[blocks.clone()];
        let (handed, shares) = (&mut front.blocks[blocks.clone()], &mut self.posteriors.row[blocks.clone()]);
        let tallies = self.posteriors.tallies.get_mut(blocks).unwrap_or_default();
        for at in (0..count).rev() {
            let (t, forward, below) = (&moves[at], &cells[at], handed[at].matched.load(simd));
            let (via_match, via_insert) = (below.slide::<1>(right), handed[at].inserted.load(simd));
            let mut closed = R::times(via_match, t.dm.load(simd));
            if NINE {
                closed = R::times_plus(via_insert, turns[at].di.load(simd), closed);
            }
            let [deleted, via_delete] = deletions.leftward::<R>(closed, &leaps[at]);
            let matched = R::times_plus(leaving, exit.0[at].load(simd), R::times(via_match, t.mm.load(simd)));
            let matched = R::times_plus(via_insert, t.mi.load(simd), matched);
            let matched = R::times_plus(via_delete, t.md.load(simd), matched);
            let mut inserted =
                R::times_plus(via_insert, t.ii.load(simd), R::times(via_match, t.im.load(simd)));
            if NINE {
                inserted = R::times_plus(leaving, exit.1[at].load(simd), inserted);
                inserted = R::times_plus(via_delete, turns[at].id.load(simd), inserted);
                entering = R::times_plus(inserted, entry.1[at].load(simd), entering);
            }
            let emitted = R::times(matched, emissions[at].load(simd)).max(R::FLOOR);
            entering = R::times_plus(emitted, entry.0[at].load(simd), entering);
            handed[at] = Handed { matched: emitted.into(), inserted: inserted.into() };
            (right, lowest) = (below, band.start + at);

            if let Some(tally) = tallies.get_mut(at) {
                let (sides, states) = (
                    [usize::from(row > 0), usize::from(row + 1 < lattice.rows())],
                    [&forward.matched, &forward.inserted, &forward.deleted],
                );
                let (steps, onward) = (
                    [
                        [&t.mm, &t.mi, &t.md],
                        [&t.im, &t.ii, &turns[at].id],
                        [&t.dm, &turns[at].di, &leaps[at][0]],
                    ],
                    [via_match, via_insert, via_delete],
                );
                for (from, to) in [0, 1, 2, 3, 4, 5, 6, 7, 8].map(|at| (at / 3, at % 3)) {
                    add_use::<S, R>(
                        &mut tally.moves[from][to],
                        states[from].load(simd),
                        steps[from][to],
                        onward[to],
                    );
                }
                let outside =
                    Vector::splat(simd, R::multiply(self.matrix.row(row).0.before, lattice.flanks.enter));
                let [entries, exits] = [&mut tally.entries[sides[0]], &mut tally.exits[sides[1]]];
                add_use::<S, R>(&mut entries[0], outside, &entry.0[at], emitted);
                add_use::<S, R>(&mut exits[0], states[0].load(simd), &exit.0[at], leaving);
                if NINE {
                    add_use::<S, R>(&mut entries[1], outside, &entry.1[at], inserted);
                    add_use::<S, R>(&mut exits[1], states[1].load(simd), &exit.1[at], leaving);
                }
            }

            let in_match = R::posterior(forward.matched.load(simd), matched);
            let in_insert = R::posterior(forward.inserted.load(simd), inserted);
            let in_delete = R::posterior(forward.deleted.load(simd), deleted);
            let emitting = in_match + in_insert;
            inside += emitting;
            shares[at] = [in_match.into(), in_insert.into()];
            let is_live = (emitting + in_delete).simd_gt(negligible).any_true();
            include(&mut live, lowest, is_live);
            if (lowest < fed.start) & !is_live {
                break;
            }
        }
        let live = if live.is_empty() { 0..0 } else { live };
        front.narrow(lowest..end);
        front.narrow(live.clone());
        self.posteriors.list(simd, live, self.detail.least_listed);
        (R::total(entering), inside.reduce_sum())
    }
}

/// An empty range that [`include`] can grow.
const NO_BLOCKS: Range<usize> = Range { start: usize::MAX, end: 0 };

/// Widens `blocks` to one more if it is wanted, without a branch.
#[inline(always)]
fn include(blocks: &mut Range<usize>, block: usize, is_wanted: bool) {
    blocks.start = blocks.start.min(select_unpredictable(is_wanted, block, usize::MAX));
    blocks.end = blocks.end.max(select_unpredictable(is_wanted, block + 1, 0));
}

/// Adds the posterior of a step between a Forward and a Backward weight.
#[inline(always)]
fn add_use<S: Simd, R: Semiring>(uses: &mut Lanes, forward: Vector<S>, step: &Lanes, backward: Vector<S>) {
    let simd = forward.simd;
    *uses = (uses.load(simd) + R::posterior(forward, R::times(step.load(simd), backward))).into();
}
