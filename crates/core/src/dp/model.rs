//! A profile laid out for the kernels: vectors of sixteen columns, in one semiring's weights.
//!
//! A path's leading and trailing deletions are folded into the entry and exit weights, so that a band
//! need not reach the profile's ends. Columns count from 0 here.

use std::marker::PhantomData;
use std::ops::Range;

use super::emissions::match_weights;
use super::mode::{Door, Mode};
use super::semiring::Semiring;
use crate::lanes::{Lanes, WIDTH};
use crate::{Profile, Transitions};

/// The number of doublings that carry a run of deletions across a block and into the next.
pub(super) const LEAPS: usize = 5;

/// How columns are dealt to the lanes of vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layout {
    /// A block is one vector of consecutive columns, so a band can leave most blocks out.
    Blocked,
    /// The whole profile is one block, and each lane has a sixteenth of it down many vectors. Deletions
    /// then cross lanes once in a row, not once in a vector, which makes full rows three times as fast.
    Striped,
}

impl Layout {
    /// Deals a value for each column to the lanes of vectors, and fills up with `padding`.
    #[inline(always)]
    pub fn deal(self, columns: usize, vector: usize, padding: f32, value: impl Fn(usize) -> f32) -> Lanes {
        let (first, step) =
            if self == Self::Blocked { (vector * WIDTH, 1) } else { (vector, columns.div_ceil(WIDTH)) };
        Lanes::from_fn(
            |lane| if first + lane * step < columns { value(first + lane * step) } else { padding },
        )
    }
}

/// The transitions out of one vector of columns that every kernel needs.
///
/// The others have tables of their own, since a CPU fetches whatever lies between the lines that it reads.
#[derive(Clone, Copy)]
pub(super) struct Moves {
    pub mm: Lanes,
    pub mi: Lanes,
    pub md: Lanes,
    pub im: Lanes,
    pub ii: Lanes,
    pub dm: Lanes,
}

/// The transitions that carry deletions along a lane.
#[derive(Clone, Copy)]
pub(super) struct Runs {
    pub dd: Lanes,
    /// From the delete state in each lane's first column, through this one's, to the next match state.
    pub lane_to_match: Lanes,
}

/// The transitions that only a profile with all nine has.
#[derive(Clone, Copy)]
pub(super) struct Turns {
    pub id: Lanes,
    pub di: Lanes,
    /// From the delete state in each lane's first column, through this one's, to its insert state.
    pub lane_to_insert: Lanes,
}

/// Delete-to-delete over 1, 2, 4, 8 and 16 lanes of a block.
pub(super) type Leaps = [Lanes; LEAPS];

/// The weights of entering, or leaving, at each vector's states.
pub(super) struct Gate {
    pub matched: Vec<Lanes>,
    /// Only nine transitions lead between an insert state and the deletions at either end.
    pub inserted: Vec<Lanes>,
}

impl Gate {
    /// The weights of the match states, and of the insert states, of some vectors.
    #[inline(always)]
    pub fn within<const NINE: bool>(&self, vectors: Range<usize>) -> (&[Lanes], &[Lanes]) {
        (&self.matched[vectors.clone()], if NINE { &self.inserted[vectors] } else { &[] })
    }
}

pub(super) struct Model<R> {
    pub columns: usize,
    pub nine: bool,
    /// Whether every match state leads straight out of the profile.
    pub is_local: bool,
    pub layout: Layout,
    pub moves: Vec<Moves>,
    pub runs: Vec<Runs>,
    pub turns: Vec<Turns>,
    /// For each block, the leaps that end with each lane, and those that start with it.
    pub rightward: Vec<Leaps>,
    pub leftward: Vec<Leaps>,
    /// Match odds: a row of blocks for each residue code.
    emissions: Vec<Lanes>,
    /// Entry at the sequence's first residue, then at the others where that differs.
    entry: Vec<Gate>,
    /// Exit at the sequence's last residue, then at the others where that differs.
    exit: Vec<Gate>,
    semiring: PhantomData<R>,
}

impl<R: Semiring> Model<R> {
    pub fn new(profile: &Profile, mode: Mode, background: &[f32], layout: Layout) -> Self {
        let weighed = |t: &Transitions| t.map(R::weight);
        // The last node's transitions belong to the exits.
        let mut inner: Vec<_> = profile.transitions[1..profile.len()].iter().map(weighed).collect();
        inner.push(weighed(&Transitions::default()));
        let (doors, occupancy) = (mode.doors(profile), profile.occupancy());
        let ((moves, runs, turns), along_lane) = moves::<R>(&inner, layout);
        let (rightward, leftward) = match layout {
            Layout::Blocked => leaps::<R>(&runs.iter().map(|runs| runs.dd).collect::<Vec<_>>()),
            Layout::Striped => leaps::<R>(&[along_lane]),
        };
        let distinct = |pair: [Door; 2]| pair.into_iter().take(if pair[0] == pair[1] { 1 } else { 2 });
        let dealt = |weights: Vec<[f32; 2]>| {
            let [matched, inserted] = [0, 1].map(|state| {
                let lanes =
                    |vector| layout.deal(weights.len(), vector, R::ZERO, |column| weights[column][state]);
                (0..moves.len()).map(lanes).collect()
            });
            Gate { matched, inserted }
        };
        Self {
            columns: profile.len(),
            nine: profile.has_nine_transitions(),
            is_local: mode == Mode::Local,
            layout,
            runs,
            turns,
            rightward,
            leftward,
            emissions: match_weights::<R>(profile.alphabet, &profile.matches, background, layout),
            entry: distinct(doors.entry).map(|door| dealt(entries::<R>(&inner, door, &occupancy))).collect(),
            exit: distinct(doors.exit).map(|door| dealt(exits::<R>(&inner, door))).collect(),
            moves,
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
    pub fn entry(&self, is_first_residue: bool) -> &Gate {
        &self.entry[if is_first_residue { 0 } else { self.entry.len() - 1 }]
    }

    #[inline(always)]
    pub fn exit(&self, is_last_residue: bool) -> &Gate {
        &self.exit[if is_last_residue { 0 } else { self.exit.len() - 1 }]
    }
}

type Tables = (Vec<Moves>, Vec<Runs>, Vec<Turns>);

/// The transitions of each vector, and delete-to-delete along each lane through all of them.
fn moves<R: Semiring>(inner: &[Transitions], layout: Layout) -> (Tables, Lanes) {
    let chained = |a: &Lanes, b: &Lanes| Lanes::from_fn(|lane| R::chain(a.0[lane], b.0[lane]));
    let mut along_lane = Lanes::splat(R::ONE);
    let next = |vector| {
        macro_rules! deal {
            ($($field:ident)*) => {
                $(let $field = layout.deal(inner.len(), vector, R::ZERO, |column| inner[column].$field);)*
            };
        }
        deal!(mm mi md im ii id dm di dd);
        let (lane_to_match, lane_to_insert) = (chained(&along_lane, &dm), chained(&along_lane, &di));
        along_lane = chained(&along_lane, &dd);
        (Moves { mm, mi, md, im, ii, dm }, Runs { dd, lane_to_match }, Turns { id, di, lane_to_insert })
    };
    ((0..inner.len().div_ceil(WIDTH)).map(next).collect(), along_lane)
}

/// The rightward and leftward leaps of blocks, from delete-to-delete across each of their lanes.
fn leaps<R: Semiring>(blocks: &[Lanes]) -> (Vec<Leaps>, Vec<Leaps>) {
    let zeros = Lanes::splat(R::ZERO);
    let [mut rightward, mut leftward] = [(); 2].map(|()| vec![[zeros; LEAPS]; blocks.len()]);
    // `leap[WIDTH + lane]` spans the lanes from `lane` on; a block of zeros pads each side.
    let padded = [zeros].into_iter().chain(blocks.iter().copied()).chain([zeros]);
    let mut leap: Vec<f32> = padded.flat_map(|lanes| lanes.0).collect();
    for doubling in 0..LEAPS {
        let span = 1 << doubling;
        for (block, start) in (0..blocks.len()).zip((WIDTH..).step_by(WIDTH)) {
            leftward[block][doubling].0.copy_from_slice(&leap[start..][..WIDTH]);
            rightward[block][doubling].0.copy_from_slice(&leap[start + 1 - span..][..WIDTH]);
        }
        leap = leap
            .iter()
            .zip(&leap[span..])
            .map(|(&near, &far)| R::chain(near, far))
            .chain(vec![R::ZERO; span])
            .collect();
    }
    (rightward, leftward)
}

/// For each column, the weights of entering at its match and insert states.
fn entries<R: Semiring>(inner: &[Transitions], door: Door, occupancy: &[f32]) -> Vec<[f32; 2]> {
    let share = door.anywhere / occupancy.iter().sum::<f32>();
    let (mut matched, mut deleted) = (R::weight(door.end_match), R::weight(door.end_delete));
    let next = |(t, occupied): (&Transitions, &f32)| {
        let weights = [R::add(matched, R::weight(share * occupied)), R::chain(deleted, t.di)];
        (matched, deleted) = (R::chain(deleted, t.dm), R::chain(deleted, t.dd));
        weights
    };
    inner.iter().zip(occupancy).map(next).collect()
}

/// For each column, the weights of leaving from its match and insert states.
fn exits<R: Semiring>(inner: &[Transitions], door: Door) -> Vec<[f32; 2]> {
    let or_here = |onward| R::add(R::weight(door.anywhere), onward);
    let mut deleted = or_here(R::weight(door.end_delete));
    let mut weights = vec![[or_here(R::weight(door.end_match)), R::ZERO]; inner.len()];
    for (weights, t) in weights.iter_mut().zip(inner).rev().skip(1) {
        *weights = [or_here(R::chain(t.md, deleted)), R::chain(t.id, deleted)];
        deleted = or_here(R::chain(t.dd, deleted));
    }
    weights
}
