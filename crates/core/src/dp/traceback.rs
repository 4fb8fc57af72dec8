//! Walking back through a filled matrix: along the best path after Viterbi, or a random one after Forward.

use super::lattice::Lattice;
use super::matrix::Matrix;
use super::semiring::Semiring;
use crate::lanes::{Lanes, WIDTH};
use crate::{Op, Path};

/// Where an aligned residue lies.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub column: u32,
    /// Whether it follows the column and is not in it.
    pub is_insert: bool,
}

impl Place {
    /// The path on which the residues from `first_residue` on lie at `places`.
    pub fn path(
        first_residue: usize,
        places: impl Iterator<Item = Self>,
        residues: usize,
        columns: usize,
    ) -> Path {
        let mut path = Path::default();
        path.push(Op::Flank, first_residue);
        let (mut residue, mut column) = (first_residue, 0);
        for place in places {
            let passed = place.column as usize + usize::from(place.is_insert);
            path.push(if residue == first_residue { Op::Skip } else { Op::Delete }, passed - column);
            path.push(if place.is_insert { Op::Insert } else { Op::Match }, 1);
            (residue, column) = (residue + 1, place.column as usize + 1);
        }
        if residue == first_residue {
            return Path::unmapped(residues, columns);
        }
        path.push(Op::Skip, columns - column);
        path.push(Op::Flank, residues - residue);
        path
    }
}

/// In the order in which a path can pass them within one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum State {
    Match,
    Insert,
    Delete,
    /// Leaving the profile after this row's residue.
    Exit,
    /// In the flank before a hit, once this row's residue is out.
    Before,
    /// In the flank after the last hit, once this row's residue is out.
    After,
}

impl State {
    pub const ALL: [Self; 6] =
        [Self::Match, Self::Insert, Self::Delete, Self::Exit, Self::Before, Self::After];
}

/// A state of the lattice, packed so that a path only moves to greater numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Spot(u64);

impl Spot {
    const COLUMN_BITS: u32 = 24;

    #[inline(always)]
    pub fn new(rows: usize, state: State, column: usize) -> Self {
        Self(((rows as u64) << 3 | state as u64) << Self::COLUMN_BITS | column as u64)
    }

    #[inline(always)]
    pub fn outside(state: State, rows: usize) -> Self {
        Self::new(rows, state, 0)
    }

    /// The residues emitted, which is one more than the row.
    #[inline(always)]
    pub fn rows(self) -> usize {
        (self.0 >> (Self::COLUMN_BITS + 3)) as usize
    }

    #[inline(always)]
    pub fn state(self) -> State {
        State::ALL[((self.0 >> Self::COLUMN_BITS) as usize % 8).min(5)]
    }

    #[inline(always)]
    pub fn column(self) -> usize {
        self.0 as usize % (1 << Self::COLUMN_BITS)
    }
}

/// Lists the spots from which a path reaches `to`, each with the weight of all such paths.
#[inline(always)]
pub(super) fn origins<R: Semiring>(
    lattice: &Lattice<R>,
    matrix: &mut Matrix,
    to: Spot,
    found: &mut Vec<(Spot, f32)>,
) {
    let (model, flanks, row) = (lattice.model, lattice.flanks, to.rows() - 1);
    matrix.reach(lattice, row);
    let margin = matrix.row(row).0;
    found.clear();
    if to.state() == State::Exit {
        return exits(lattice, matrix, row, found);
    }
    let moves = |column: usize| (&model.moves[column / WIDTH], &model.turns[column / WIDTH], column % WIDTH);
    match to.state() {
        State::Before | State::After => {
            let (before_loop, after_loop) = lattice.loops(row);
            let (staying, exit) = match to.state() {
                State::Before => (R::multiply(margin.before, before_loop), flanks.again),
                _ => (R::multiply(margin.after, after_loop), flanks.leave),
            };
            found.push((Spot::outside(State::Exit, to.rows()), R::multiply(margin.exit, exit)));
            if row > 0 || to.state() == State::Before {
                found.push((Spot::outside(to.state(), row), staying));
            }
        }
        State::Delete if to.column() > 0 => {
            let (t, turns, lane) = moves(to.column() - 1);
            let steps = [t.md.0[lane], turns.id.0[lane], model.runs[(to.column() - 1) / WIDTH].dd.0[lane]];
            inside(
                lattice,
                matrix,
                Spot::new(to.rows(), State::Match, to.column() - 1),
                steps,
                R::ONE,
                found,
            );
        }
        State::Delete | State::Exit => {}
        State::Match | State::Insert => {
            let (gate, is_match) = (model.entry(row == 0), to.state() == State::Match);
            if let Some(column) = to.column().checked_sub(usize::from(is_match)).filter(|_| row > 0) {
                let (t, turns, lane) = moves(column);
                let [m, i, d] = if is_match { [&t.mm, &t.im, &t.dm] } else { [&t.mi, &t.ii, &turns.di] };
                let steps = [m.0[lane], i.0[lane], d.0[lane]];
                inside(lattice, matrix, Spot::new(row, State::Match, column), steps, margin.rescale, found);
            }
            let gate = if is_match { &gate.matched } else { &gate.inserted };
            let entry = gate[to.column() / WIDTH].0[to.column() % WIDTH];
            found.push((
                Spot::outside(State::Before, row),
                R::multiply(R::multiply(margin.before, flanks.enter), entry),
            ));
        }
    }
}

/// Lists the three states of a spot's cell, if the band has it, each with its step onward.
#[inline(always)]
fn inside<R: Semiring>(
    lattice: &Lattice<R>,
    matrix: &mut Matrix,
    cell: Spot,
    steps: [f32; 3],
    rescale: f32,
    found: &mut Vec<(Spot, f32)>,
) {
    let (rows, column) = (cell.rows(), cell.column());
    let (block, lane, band) = (column / WIDTH, column % WIDTH, lattice.blocks(rows - 1));
    if band.contains(&block) {
        matrix.reach(lattice, rows - 1);
        let cells = &matrix.row(rows - 1).1[block - band.start];
        let origin = |state, lanes: &Lanes, step| {
            (Spot::new(rows, state, column), R::multiply(R::multiply(lanes.0[lane], rescale), step))
        };
        found.extend_from_slice(&[
            origin(State::Match, &cells.matched, steps[0]),
            origin(State::Insert, &cells.inserted, steps[1]),
            origin(State::Delete, &cells.deleted, steps[2]),
        ]);
    }
}

/// Lists the states of a row from which paths leave the profile, but for those with a negligible share.
fn exits<R: Semiring>(lattice: &Lattice<R>, matrix: &Matrix, row: usize, found: &mut Vec<(Spot, f32)>) {
    let ((margin, cells), gates) = (matrix.row(row), lattice.model.exit(row + 1 == lattice.rows()));
    let negligible = R::multiply(margin.exit, R::weight(1e-3 / lattice.model.columns as f32));
    for (block, cells) in lattice.blocks(row).zip(cells) {
        let states = [
            (State::Match, &cells.matched, &gates.matched[block]),
            (State::Insert, &cells.inserted, &gates.inserted[block]),
        ];
        for (state, weights, gate) in states.into_iter().take(if lattice.model.nine { 2 } else { 1 }) {
            let leaving = Lanes::from_fn(|lane| R::multiply(weights.0[lane], gate.0[lane])).0;
            let likely =
                (0..WIDTH).fold(0, |likely, lane| likely | u32::from(leaving[lane] >= negligible) << lane);
            found.extend(
                set_bits(likely.into())
                    .map(|lane| (Spot::new(row + 1, state, block * WIDTH + lane), leaving[lane])),
            );
        }
    }
}

/// The path of the last hit, with `choose` picking one of the weighted origins at each step.
pub(super) fn trace<R: Semiring>(
    lattice: &Lattice<R>,
    matrix: &mut Matrix,
    mut choose: impl FnMut(&[(Spot, f32)]) -> Option<Spot>,
) -> Path {
    let (mut found, mut places) = (Vec::new(), Vec::new());
    let mut at = Spot::outside(State::After, lattice.rows());
    while at.state() != State::Before && at.rows() > 0 {
        if matches!(at.state(), State::Match | State::Insert) {
            places.push(Place { column: at.column() as u32, is_insert: at.state() == State::Insert });
        }
        origins(lattice, matrix, at, &mut found);
        let Some(origin) = choose(&found) else {
            return Path::unmapped(lattice.rows(), lattice.model.columns);
        };
        at = origin;
    }
    Place::path(at.rows(), places.into_iter().rev(), lattice.rows(), lattice.model.columns)
}

/// The heaviest origin; of equals, the first.
pub(super) fn heaviest(origins: &[(Spot, f32)]) -> Option<(Spot, f32)> {
    origins.iter().copied().reduce(|best, other| if other.1 > best.1 { other } else { best })
}

/// The origin at `quantile` of their summed weights.
pub(super) fn at_quantile<R: Semiring>(origins: &[(Spot, f32)], quantile: f32) -> Option<Spot> {
    let (likeliest, top) = heaviest(origins)?;
    let share = |weight| R::probability(R::divide(weight, top));
    let mut left = quantile * origins.iter().map(|&(_, weight)| share(weight)).sum::<f32>();
    let drawn = origins.iter().find(|&&(_, weight)| {
        left -= share(weight);
        left < 0.0
    });
    Some(drawn.map_or(likeliest, |&(spot, _)| spot))
}

/// The places of the ones, lowest first.
#[inline(always)]
pub(super) fn set_bits(mut bits: u128) -> impl Iterator<Item = usize> {
    (0..bits.count_ones()).map(move |_| {
        let lowest = bits.trailing_zeros();
        bits &= bits - 1;
        lowest as usize
    })
}
