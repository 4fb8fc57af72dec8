//! A profile laid out for the kernels: blocks of sixteen columns, in one semiring's weights.
//!
//! A path's leading and trailing deletions are folded into the entry and exit weights, so that a band
//! need not reach the profile's ends. Columns count from 0 here.

use std::marker::PhantomData;

use super::emissions::match_weights;
use super::mode::{Door, Mode};
use super::semiring::Semiring;
use crate::lanes::{Lanes, WIDTH};
use crate::{Profile, Transitions};

/// The number of doublings that carry a run of deletions across a block and into the next.
pub(super) const LEAPS: usize = 5;

/// The transitions out of one block of columns.
#[derive(Clone, Copy, Default)]
pub(super) struct Moves {
    pub mm: Lanes,
    pub mi: Lanes,
    pub md: Lanes,
    pub im: Lanes,
    pub ii: Lanes,
    pub dm: Lanes,
    /// Delete-to-delete over the 1, 2, 4, 8 and 16 columns that end with this one.
    pub leaps_ending: [Lanes; LEAPS],
    /// The same over the columns that start with this one.
    pub leaps_starting: [Lanes; LEAPS],
    pub id: Lanes,
    pub di: Lanes,
}

/// The weights of entering, or leaving, at each state of a block.
#[derive(Clone, Copy)]
pub(super) struct Gate {
    pub matched: Lanes,
    /// Only nine transitions lead between an insert state and the deletions at either end.
    pub inserted: Lanes,
}

pub(super) struct Model<R> {
    pub columns: usize,
    pub nine: bool,
    pub moves: Vec<Moves>,
    /// Match odds: a row of blocks for each residue code.
    emissions: Vec<Lanes>,
    /// Entry at the sequence's first residue, then at the others where that differs.
    entry: Vec<Vec<Gate>>,
    /// Exit at the sequence's last residue, then at the others where that differs.
    exit: Vec<Vec<Gate>>,
    semiring: PhantomData<R>,
}

impl<R: Semiring> Model<R> {
    pub fn new(profile: &Profile, mode: Mode, background: &[f32]) -> Self {
        let weighed = |t: &Transitions| t.map(R::weight);
        // The last node's transitions belong to the exits.
        let mut inner: Vec<_> = profile.transitions[1..profile.len()].iter().map(weighed).collect();
        inner.push(weighed(&Transitions::default()));
        let (doors, occupancy) = (mode.doors(profile), profile.occupancy());
        let distinct = |pair: [Door; 2]| pair.into_iter().take(if pair[0] == pair[1] { 1 } else { 2 });
        Self {
            columns: profile.len(),
            nine: profile.has_nine_transitions(),
            moves: moves::<R>(&inner),
            emissions: match_weights::<R>(profile, background),
            entry: distinct(doors.entry).map(|door| entries::<R>(&inner, door, &occupancy)).collect(),
            exit: distinct(doors.exit).map(|door| exits::<R>(&inner, door)).collect(),
            semiring: PhantomData,
        }
    }

    #[inline(always)]
    pub fn blocks(&self) -> usize {
        self.moves.len()
    }

    #[inline(always)]
    pub fn emissions(&self, code: u8) -> &[Lanes] {
        &self.emissions[usize::from(code) * self.blocks()..][..self.blocks()]
    }

    #[inline(always)]
    pub fn entry(&self, is_first_residue: bool) -> &[Gate] {
        &self.entry[if is_first_residue { 0 } else { self.entry.len() - 1 }]
    }

    #[inline(always)]
    pub fn exit(&self, is_last_residue: bool) -> &[Gate] {
        &self.exit[if is_last_residue { 0 } else { self.exit.len() - 1 }]
    }
}

fn moves<R: Semiring>(inner: &[Transitions]) -> Vec<Moves> {
    let lanes = |block: &[Transitions], pick: fn(&Transitions) -> f32| {
        Lanes::from_fn(|lane| block.get(lane).map_or(R::ZERO, pick))
    };
    let plain = |block| Moves {
        mm: lanes(block, |t| t.mm),
        mi: lanes(block, |t| t.mi),
        md: lanes(block, |t| t.md),
        im: lanes(block, |t| t.im),
        ii: lanes(block, |t| t.ii),
        id: lanes(block, |t| t.id),
        dm: lanes(block, |t| t.dm),
        di: lanes(block, |t| t.di),
        ..Moves::default()
    };
    let mut moves: Vec<_> = inner.chunks(WIDTH).map(plain).collect();

    // `leap[WIDTH + column]` spans the columns from `column` on; a block of zeros pads each side.
    let mut leap = vec![R::ZERO; (moves.len() + 2) * WIDTH];
    leap[WIDTH..].iter_mut().zip(inner).for_each(|(leap, t)| *leap = t.dd);
    for doubling in 0..LEAPS {
        let span = 1 << doubling;
        for (block, moves) in moves.iter_mut().enumerate() {
            let start = (block + 1) * WIDTH;
            moves.leaps_starting[doubling].0.copy_from_slice(&leap[start..][..WIDTH]);
            moves.leaps_ending[doubling].0.copy_from_slice(&leap[start + 1 - span..][..WIDTH]);
        }
        (0..leap.len() - span).for_each(|at| leap[at] = R::chain(leap[at], leap[at + span]));
    }
    moves
}

fn closed_gates<R: Semiring>(columns: usize) -> Vec<Gate> {
    let closed = Lanes::splat(R::ZERO);
    vec![Gate { matched: closed, inserted: closed }; columns.div_ceil(WIDTH)]
}

fn entries<R: Semiring>(inner: &[Transitions], door: Door, occupancy: &[f32]) -> Vec<Gate> {
    let mut gates = closed_gates::<R>(inner.len());
    let share = door.anywhere / occupancy.iter().sum::<f32>();
    let (mut matched, mut deleted) = (R::weight(door.end_match), R::weight(door.end_delete));
    for (column, t) in inner.iter().enumerate() {
        let (gate, lane) = (&mut gates[column / WIDTH], column % WIDTH);
        gate.matched.0[lane] = R::add(matched, R::weight(share * occupancy[column]));
        gate.inserted.0[lane] = R::chain(deleted, t.di);
        (matched, deleted) = (R::chain(deleted, t.dm), R::chain(deleted, t.dd));
    }
    gates
}

fn exits<R: Semiring>(inner: &[Transitions], door: Door) -> Vec<Gate> {
    let mut gates = closed_gates::<R>(inner.len());
    let anywhere = R::weight(door.anywhere);
    let mut deleted = R::ZERO;
    for (column, t) in inner.iter().enumerate().rev() {
        let (gate, lane) = (&mut gates[column / WIDTH], column % WIDTH);
        let onward = if column + 1 == inner.len() {
            [R::weight(door.end_match), R::ZERO, R::weight(door.end_delete)]
        } else {
            [t.md, t.id, t.dd].map(|step| R::chain(step, deleted))
        };
        gate.matched.0[lane] = R::add(anywhere, onward[0]);
        gate.inserted.0[lane] = onward[1];
        deleted = R::add(anywhere, onward[2]);
    }
    gates
}
