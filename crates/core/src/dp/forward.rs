//! The recursion from the first residue to the last: Forward, or Viterbi in the best-path semiring.
//!
//! It takes time in proportion to the band's area, and memory for one row unless rows are kept.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use super::deletions::Scan;
use super::front::{Front, Handed, RESCALE_EVERY};
use super::lattice::Lattice;
use super::model::{Layout, Moves};
use super::semiring::Semiring;
use crate::lanes::{Lanes, Vector};

/// The states of one block of one row.
#[derive(Clone, Copy, Default)]
pub(super) struct Cells {
    pub matched: Lanes,
    pub inserted: Lanes,
    pub deleted: Lanes,
}

/// The rest of a row, in the scale of its cells.
#[derive(Clone, Copy)]
pub(super) struct Margin {
    /// What the row above was multiplied by to reach this scale.
    pub rescale: f32,
    /// The flank before the profile, up to the row above.
    pub before: f32,
    /// The flank after the profile, up to the row above.
    pub after: f32,
    /// The paths that leave the profile after this row's residue.
    pub exit: f32,
    /// Where the row's blocks start among the kept cells.
    pub offset: usize,
}

/// Consecutive rows, kept for Backward or a traceback.
#[derive(Default)]
pub(super) struct Kept {
    pub margins: Vec<Margin>,
    /// Long enough for the rows' blocks; it may be longer.
    pub cells: Vec<Cells>,
}

/// The score of the whole lattice, in nats.
pub(super) fn score<R: Semiring>(level: Level, lattice: &Lattice<R>, front: &mut Front) -> f64 {
    front.reset::<R>(lattice.model.blocks(), R::ONE, R::ZERO);
    advance(level, lattice, 0..lattice.rows(), front, None) + R::nats(front.after)
}

/// Carries `front` over `rows`, and returns the nats that rescaling took out of it. Only blocked rows
/// can be kept.
pub(super) fn advance<R: Semiring>(
    level: Level,
    lattice: &Lattice<R>,
    rows: Range<usize>,
    front: &mut Front,
    kept: Option<&mut Kept>,
) -> f64 {
    match (lattice.model.nine, lattice.model.layout) {
        (true, Layout::Blocked) => {
            dispatch!(level, simd => sweep::<_, R, true, false>(simd, lattice, rows, front, kept))
        }
        (true, Layout::Striped) => {
            dispatch!(level, simd => sweep::<_, R, true, true>(simd, lattice, rows, front, None))
        }
        (false, Layout::Blocked) => {
            dispatch!(level, simd => sweep::<_, R, false, false>(simd, lattice, rows, front, kept))
        }
        (false, Layout::Striped) => {
            dispatch!(level, simd => sweep::<_, R, false, true>(simd, lattice, rows, front, None))
        }
    }
}

#[inline(always)]
fn sweep<S: Simd, R: Semiring, const NINE: bool, const STRIPED: bool>(
    simd: S,
    lattice: &Lattice<R>,
    rows: Range<usize>,
    front: &mut Front,
    mut kept: Option<&mut Kept>,
) -> f64 {
    let (flanks, mut taken_out, mut offset) = (lattice.flanks, 0.0, 0);
    for row in rows {
        let mut rescale = R::ONE;
        if row % RESCALE_EVERY == 0 {
            let peak = front.peak(simd).max(R::FLOOR);
            rescale = R::divide(R::ONE, peak);
            front.rescale::<S, R>(simd, rescale);
            taken_out += R::nats(peak);
        }
        let (blocks, before, after) = (lattice.blocks(row), front.before, front.after);
        let cells = kept.as_mut().map(|kept| &mut kept.cells[offset..][..blocks.len()]);
        let exit = fill_row::<S, R, NINE, STRIPED>(simd, lattice, row, front, cells);
        if let Some(kept) = &mut kept {
            kept.margins.push(Margin { rescale, before, after, exit, offset });
            offset += blocks.len();
        }
        front.narrow(blocks);
        let (before_loop, after_loop) = lattice.loops(row);
        front.before = R::multiply(before, before_loop);
        // With one hit, the next row need not wait for this one's exits.
        if flanks.again != R::ZERO {
            front.before = R::add(front.before, R::multiply(exit, flanks.again));
        }
        front.after = R::add(R::multiply(after, after_loop), R::multiply(exit, flanks.leave));
    }
    taken_out
}

/// Computes one row over the front, and returns the weight of leaving the profile there.
#[inline(always)]
fn fill_row<S: Simd, R: Semiring, const NINE: bool, const STRIPED: bool>(
    simd: S,
    lattice: &Lattice<R>,
    row: usize,
    front: &mut Front,
    mut cells: Option<&mut [Cells]>,
) -> f32 {
    let (model, blocks) = (lattice.model, lattice.blocks(row));
    let zero = Vector::splat(simd, R::ZERO);
    let entering = Vector::splat(simd, R::multiply(front.before, lattice.flanks.enter));
    let mut left = if blocks.start > 0 { front.blocks[blocks.start - 1].matched.load(simd) } else { zero };
    let (mut deletions, mut leaving) = (Scan::new(zero), zero);

    let handed = &mut front.blocks[blocks.clone()];
    let moves = &model.moves[blocks.clone()];
    let emissions = &model.emissions(lattice.codes[row])[blocks.clone()];
    let entry = &model.entry(row == 0)[blocks.clone()];
    let exit = &model.exit(row + 1 == lattice.rows())[blocks.clone()];
    let (stripes, leaps) =
        if STRIPED { (handed.len(), &model.leaps[..1]) } else { (1, &model.leaps[blocks]) };
    for (block, leaps) in leaps.iter().enumerate() {
        let vectors = block * stripes..(block + 1) * stripes;
        let last = handed[vectors.end - 1].matched.load(simd);
        let mut diagonal = std::mem::replace(&mut left, last).slide::<15>(last);
        // First, the deletions that open and close within a lane.
        let mut deleted = zero;
        for at in vectors.clone() {
            let t = &moves[at];
            let arriving = R::times_plus(entering, entry[at].matched.load(simd), diagonal);
            let matched = R::times(arriving, emissions[at].load(simd)).max(R::FLOOR);
            let mut inserted = handed[at].inserted.load(simd);
            let mut opened = R::times(matched, t.md.load(simd));
            leaving = R::times_plus(matched, exit[at].matched.load(simd), leaving);
            if NINE {
                inserted = R::times_plus(entering, entry[at].inserted.load(simd), inserted);
                opened = R::times_plus(inserted, t.id.load(simd), opened);
                leaving = R::times_plus(inserted, exit[at].inserted.load(simd), leaving);
            }
            let to_match = R::times_plus(matched, t.mm.load(simd), R::times(inserted, t.im.load(simd)));
            let to_insert = R::times_plus(matched, t.mi.load(simd), R::times(inserted, t.ii.load(simd)));
            diagonal = handed[at].matched.load(simd);
            handed[at] = Handed { matched: to_match.into(), inserted: to_insert.into() };
            if STRIPED {
                close_deletions::<S, R, NINE>(&mut handed[at], deleted, t);
                opened = R::times_plus(deleted, t.dd.load(simd), opened);
            } else if let Some(cells) = &mut cells {
                (cells[at].matched, cells[at].inserted) = (matched.into(), inserted.into());
            }
            deleted = opened;
        }
        // Then those that come in from the lanes to the left.
        let crossing = deletions.rightward::<R>(deleted, &leaps.ending);
        for at in vectors {
            let deleted = if STRIPED {
                R::times_plus(crossing, moves[at].along_lane.load(simd), Vector::splat(simd, R::FLOOR))
            } else {
                crossing
            };
            close_deletions::<S, R, NINE>(&mut handed[at], deleted, &moves[at]);
            if let Some(cells) = &mut cells {
                cells[at].deleted = deleted.into();
            }
        }
    }
    R::total(leaving)
}

#[inline(always)]
fn close_deletions<S: Simd, R: Semiring, const NINE: bool>(
    handed: &mut Handed,
    deleted: Vector<S>,
    t: &Moves,
) {
    let simd = deleted.simd;
    handed.matched = R::times_plus(deleted, t.dm.load(simd), handed.matched.load(simd)).into();
    if NINE {
        handed.inserted = R::times_plus(deleted, t.di.load(simd), handed.inserted.load(simd)).into();
    }
}
