//! The recursion from the first residue to the last: Forward, or Viterbi in the best-path semiring.
//!
//! It takes time in proportion to the band's area, and memory for one row unless rows are kept.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use super::deletions::Scan;
use super::front::{Front, Handed, RESCALE_EVERY};
use super::lattice::Lattice;
use super::model::Layout;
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

/// A lattice whose rows are being computed.
struct Pass<'a, R> {
    lattice: &'a Lattice<'a, R>,
    front: &'a mut Front,
    /// Only blocked rows can be kept.
    kept: Option<&'a mut Kept>,
    /// The next row, and where its cells are kept.
    row: usize,
    offset: usize,
    /// What rescaling has taken out of the front.
    nats: f64,
}

/// The scores, in nats, of lattices of one model.
///
/// Each row waits for the end of the one above, so several lattices take turns, one in each of the `fronts`.
pub(super) fn scores<R: Semiring>(level: Level, lattices: &[Lattice<R>], fronts: &mut [Front]) -> Vec<f64> {
    let (mut scores, mut waiting) = (vec![0.0; lattices.len()], lattices.iter().enumerate());
    let (mut numbers, mut passes) = (Vec::new(), Vec::<Pass<R>>::new());
    let mut free: Vec<_> = fronts.iter_mut().collect();
    loop {
        while let Some((front, (number, lattice))) =
            free.pop().and_then(|front| Some((front, waiting.next()?)))
        {
            front.reset::<R>(lattice.model.blocks(), R::ONE, R::ZERO);
            numbers.push(number);
            passes.push(Pass::new(lattice, front, None, 0));
        }
        let left = passes.iter().map(|pass| pass.lattice.rows() - pass.row).enumerate();
        let Some((first, rows)) = left.min_by_key(|&(_, rows)| rows) else { return scores };
        run(level, &mut passes, rows);
        let Pass { front, nats, .. } = passes.swap_remove(first);
        scores[numbers.swap_remove(first)] = nats + R::nats(front.after);
        free.push(front);
    }
}

/// Carries `front` over `rows`, and returns `nats` plus those that rescaling took out of it.
pub(super) fn advance<R: Semiring>(
    level: Level,
    lattice: &Lattice<R>,
    rows: Range<usize>,
    front: &mut Front,
    kept: Option<&mut Kept>,
    nats: f64,
) -> f64 {
    let mut passes = [Pass { nats, ..Pass::new(lattice, front, kept, rows.start) }];
    run(level, &mut passes, rows.len());
    passes[0].nats
}

/// Takes each pass `rows` further.
fn run<R: Semiring>(level: Level, passes: &mut [Pass<R>], rows: usize) {
    #[inline(always)]
    fn in_turns<S: Simd, R: Semiring, const NINE: bool, const STRIPED: bool>(
        simd: S,
        passes: &mut [Pass<R>],
        rows: usize,
    ) {
        for _ in 0..rows {
            for pass in &mut *passes {
                pass.step::<S, NINE, STRIPED>(simd);
            }
        }
    }
    let model = passes[0].lattice.model;
    match (model.nine, model.layout == Layout::Striped) {
        (true, false) => dispatch!(level, simd => in_turns::<_, R, true, false>(simd, passes, rows)),
        (true, true) => dispatch!(level, simd => in_turns::<_, R, true, true>(simd, passes, rows)),
        (false, false) => dispatch!(level, simd => in_turns::<_, R, false, false>(simd, passes, rows)),
        (false, true) => dispatch!(level, simd => in_turns::<_, R, false, true>(simd, passes, rows)),
    }
}

impl<'a, R: Semiring> Pass<'a, R> {
    fn new(
        lattice: &'a Lattice<'a, R>,
        front: &'a mut Front,
        kept: Option<&'a mut Kept>,
        row: usize,
    ) -> Self {
        Self { lattice, front, kept, row, offset: 0, nats: 0.0 }
    }

    #[inline(always)]
    fn step<S: Simd, const NINE: bool, const STRIPED: bool>(&mut self, simd: S) {
        let (lattice, row, flanks) = (self.lattice, self.row, self.lattice.flanks);
        let rescale = if row % RESCALE_EVERY == 0 { self.rescale(simd) } else { R::ONE };
        let front = &mut *self.front;
        let (before, after) = (front.before, front.after);
        let blocks = if STRIPED { 0..lattice.model.blocks() } else { lattice.blocks(row) };
        let kept = self.kept.as_mut().filter(|_| !STRIPED);
        let cells = kept.map_or(&mut [][..], |kept| &mut kept.cells[self.offset..][..blocks.len()]);
        let exit = fill_row::<S, R, NINE, STRIPED>(simd, lattice, row, blocks.clone(), front, cells);
        if let Some(kept) = self.kept.as_mut().filter(|_| !STRIPED) {
            kept.margins.push(Margin { rescale, before, after, exit, offset: self.offset });
            self.offset += blocks.len();
        }
        front.narrow(blocks);
        let (before_loop, after_loop) = lattice.loops(row);
        front.before = R::multiply(before, before_loop);
        // With one hit, the next row need not wait for this one's exits.
        if flanks.again != R::ZERO {
            front.before = R::add(front.before, R::multiply(exit, flanks.again));
        }
        front.after = R::add(R::multiply(after, after_loop), R::multiply(exit, flanks.leave));
        self.row += 1;
    }

    /// Brings the front's weights back to about one, and returns the factor.
    #[inline(always)]
    fn rescale<S: Simd>(&mut self, simd: S) -> f32 {
        // Where every cell leads back to the flank, none outweighs it by much.
        let is_bounded = self.lattice.model.is_local && self.lattice.flanks.again != R::ZERO;
        if is_bounded && self.front.before < self.lattice.roomy {
            return R::ONE;
        }
        let peak = self.front.peak(simd).max(R::FLOOR);
        let factor = R::divide(R::ONE, peak);
        self.front.rescale::<S, R>(simd, factor);
        self.nats += R::nats(peak);
        factor
    }
}

/// Computes one row over the front, and returns the weight of leaving the profile there. The row's states
/// go to `cells`, unless that is empty.
#[inline(always)]
fn fill_row<S: Simd, R: Semiring, const NINE: bool, const STRIPED: bool>(
    simd: S,
    lattice: &Lattice<R>,
    row: usize,
    blocks: Range<usize>,
    front: &mut Front,
    cells: &mut [Cells],
) -> f32 {
    let (model, zero) = (lattice.model, Vector::splat(simd, R::ZERO));
    let entering = Vector::splat(simd, R::multiply(front.before, lattice.flanks.enter));
    // In stripes, the deletions that crossed lanes in the row above are only now handed on.
    let crossed = front.crossed.load(simd);
    let mut above = match blocks.start {
        _ if STRIPED => {
            let last = blocks.end - 1;
            let through = model.runs[last].lane_to_match.load(simd);
            let last = R::times_plus(crossed, through, front.blocks[last].matched.load(simd));
            zero.slide::<15>(last)
        }
        0 => zero,
        start => front.blocks[start - 1].matched.load(simd),
    };
    let (mut deletions, mut deleted, mut leaving) = (Scan::new(zero), zero, zero);

    let handed = &mut front.blocks[blocks.clone()];
    let moves = &model.moves[blocks.clone()];
    let emissions = &model.emissions(lattice.codes[row])[blocks.clone()];
    let entry = model.entry(row == 0).within::<NINE>(blocks.clone());
    let exit = model.exit(row + 1 == lattice.rows()).within::<NINE>(blocks.clone());
    let turns = if NINE { &model.turns[blocks.clone()] } else { &[] };
    let (runs, leaps) =
        if STRIPED { (&model.runs[blocks], &[][..]) } else { (&[][..], &model.rightward[blocks]) };
    for at in 0..handed.len() {
        let t = &moves[at];
        let (mut next_above, mut inserted) = (handed[at].matched.load(simd), handed[at].inserted.load(simd));
        if STRIPED {
            next_above = R::times_plus(crossed, runs[at].lane_to_match.load(simd), next_above);
        }
        let diagonal = if STRIPED { above } else { above.slide::<15>(next_above) };
        above = next_above;
        let arriving = R::times_plus(entering, entry.0[at].load(simd), diagonal);
        let matched = R::times(arriving, emissions[at].load(simd)).max(R::FLOOR);
        let mut opened = R::times(matched, t.md.load(simd));
        leaving = R::times_plus(matched, exit.0[at].load(simd), leaving);
        if NINE {
            if STRIPED {
                inserted = R::times_plus(crossed, turns[at].lane_to_insert.load(simd), inserted);
            }
            inserted = R::times_plus(entering, entry.1[at].load(simd), inserted);
            opened = R::times_plus(inserted, turns[at].id.load(simd), opened);
            leaving = R::times_plus(inserted, exit.1[at].load(simd), leaving);
        }
        if !STRIPED {
            deleted = deletions.rightward::<R>(opened, &leaps[at]);
        }
        let to_match = R::times_plus(matched, t.mm.load(simd), R::times(inserted, t.im.load(simd)));
        let to_match = R::times_plus(deleted, t.dm.load(simd), to_match);
        let mut to_insert = R::times_plus(matched, t.mi.load(simd), R::times(inserted, t.ii.load(simd)));
        if NINE {
            to_insert = R::times_plus(deleted, turns[at].di.load(simd), to_insert);
        }
        handed[at] = Handed { matched: to_match.into(), inserted: to_insert.into() };
        if STRIPED {
            deleted = R::times_plus(deleted, runs[at].dd.load(simd), opened);
        } else if let Some(cells) = cells.get_mut(at) {
            *cells = Cells { matched: matched.into(), inserted: inserted.into(), deleted: deleted.into() };
        }
    }
    if STRIPED {
        front.crossed = deletions.rightward::<R>(deleted, &model.rightward[0]).into();
    }
    R::total(leaving)
}
