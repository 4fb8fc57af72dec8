//! Alignment modes as data: where a path may enter and leave the profile, and what flanks cost.

use super::semiring::Semiring;
use crate::Profile;
use crate::statistics::null_nats;

/// Which parts of the sequence and of the profile an alignment must cover.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mode {
    /// The whole profile if the sequence has it, or the part that a fragment has, between any flanks.
    #[default]
    Auto,
    /// The whole sequence on the whole profile. Flanks are the profile's first and last insert states.
    Global,
    /// The whole profile on a part of the sequence.
    Glocal,
    /// The whole sequence on a part of the profile. It may hang over the profile's ends.
    Read,
    /// A part of the sequence on a part of the profile.
    Local,
}

/// The weights of the ways into the profile, or out of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Door {
    /// Through the match state at the profile's end.
    pub end_match: f32,
    /// Through the delete state at the profile's end.
    pub end_delete: f32,
    /// Into any column, shared among them by occupancy; or out of each column.
    pub anywhere: f32,
}

/// A mode's doors. The first of each pair is for a sequence's first or last residue, which has no flank.
#[derive(Clone, Copy, Debug)]
pub(super) struct Doors {
    pub entry: [Door; 2],
    pub exit: [Door; 2],
}

/// A short flank goes on with this probability, which draws a domain's ends into the alignment.
const NEAR_LOOP: f32 = 0.9;
/// Residues of a flank beyond this many are nearly free, so that a long flank distorts nothing.
const NEAR_REACH: usize = 30;
/// The weight of having a flank at all, since sequences often come trimmed to their domain.
const FLANKED: f32 = 0.1;
/// In `auto`, the weight of a sequence that starts or stops inside the profile.
const FRAGMENT: f32 = 0.01;
/// In `auto`, the weight of a flank that meets the inside of the profile. Reads have adapters and
/// chimeras, but a protein's poorly matching end is mostly still its domain's.
const BROKEN_READ: f32 = 3e-3;
const BROKEN_PROTEIN: f32 = 1e-8;

impl Mode {
    pub(super) fn doors(self, profile: &Profile) -> Doors {
        let (first, last) = (profile.transitions[0], profile.transitions[profile.len()]);
        let door = |end_match, end_delete, anywhere| Door { end_match, end_delete, anywhere };
        let enter = |whole: f32, anywhere| door(whole * (1.0 - first.md), whole * first.md, anywhere);
        let leave = |whole, anywhere| door(whole, whole, anywhere);
        let columns = profile.len() as f32;
        let (entry, exit) = match self {
            Self::Global => (
                [door(first.mm, first.md, 0.0), door(first.im, first.id, 0.0)],
                [door(last.mm, last.dm, 0.0), door(last.mi * last.im, last.di * last.im, 0.0)],
            ),
            Self::Glocal => ([enter(1.0, 0.0), enter(FLANKED, 0.0)], [leave(1.0, 0.0), leave(FLANKED, 0.0)]),
            Self::Read => {
                ([enter(0.0, 1.0), enter(FLANKED / columns, 0.0)], [leave(0.0, 1.0), leave(FLANKED, 0.0)])
            }
            Self::Auto => {
                let broken = if profile.alphabet.is_nucleotide() { BROKEN_READ } else { BROKEN_PROTEIN };
                // Each column is as good a place to leave as to enter, and all pairs share one weight.
                let (all, each) = (columns.sqrt(), columns.sqrt().recip());
                (
                    [enter(1.0, FRAGMENT * all), enter(FLANKED, broken * all)],
                    [leave(1.0, FRAGMENT * each), leave(FLANKED, broken * each)],
                )
            }
            Self::Local => {
                let anywhere = profile.occupancy().iter().sum::<f32>() / profile.local_stretches();
                ([enter(0.0, anywhere); 2], [leave(0.0, 1.0); 2])
            }
        };
        Doors { entry, exit }
    }

    /// The flanks for a sequence of `length` residues.
    pub fn flanks(self, profile: &Profile, length: usize) -> Flanks {
        let single = |before, after| Flanks { before, after, enter: 1.0, leave: 1.0, again: 0.0 };
        let (first, last) = (profile.transitions[0], profile.transitions[profile.len()]);
        match self {
            Self::Local => Flanks::single_hit(length),
            Self::Global => single(
                Loop { near: first.mi, reach: 1, far: first.ii },
                Loop { near: 1.0, reach: 1, far: last.ii },
            ),
            Self::Auto | Self::Glocal | Self::Read => {
                let flank =
                    Loop { near: NEAR_LOOP, reach: NEAR_REACH, far: length as f32 / (length as f32 + 2.0) };
                single(flank, flank)
            }
        }
    }

    /// What the null model charges for the length, in the modes that pay for a length themselves.
    pub(crate) fn null_nats(self, length: usize) -> f64 {
        if matches!(self, Self::Auto | Self::Read) { 0.0 } else { null_nats(length) }
    }
}

/// The weight of each residue in a flank, by its distance from the sequence's end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Loop {
    near: f32,
    reach: usize,
    far: f32,
}

impl Loop {
    #[inline(always)]
    pub fn at(&self, distance: usize) -> f32 {
        if distance < self.reach { self.near } else { self.far }
    }
}

/// The states outside the profile, which alone depend on the sequence's length.
///
/// The state between two hits behaves just as the one before the first, so they are one state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flanks {
    pub(super) before: Loop,
    pub(super) after: Loop,
    /// From the flank before into the profile.
    pub(super) enter: f32,
    /// From the profile through the flank after, to the end.
    pub(super) leave: f32,
    /// From the profile back to the flank before, for another hit.
    pub(super) again: f32,
}

impl Flanks {
    /// Any number of local hits in a target of `length` residues.
    pub fn multi_hit(length: usize) -> Self {
        let flanks = Self::sharing(length, 3.0);
        Self { leave: flanks.leave / 2.0, again: 0.5, ..flanks }
    }

    /// One local hit in a target of `length` residues.
    pub fn single_hit(length: usize) -> Self {
        Self::sharing(length, 2.0)
    }

    /// Flanks whose mean lengths add up to `length`.
    fn sharing(length: usize, flanks: f32) -> Self {
        let onward = flanks / (length as f32 + flanks);
        let flank = Loop { near: 1.0 - onward, reach: 0, far: 1.0 - onward };
        Self { before: flank, after: flank, enter: onward, leave: onward, again: 0.0 }
    }

    /// The same flanks, with weights in place of probabilities.
    pub(super) fn weighed<R: Semiring>(self) -> Self {
        let weighed = |flank: Loop| Loop { near: R::weight(flank.near), far: R::weight(flank.far), ..flank };
        let [enter, leave, again] = [self.enter, self.leave, self.again].map(R::weight);
        Self { before: weighed(self.before), after: weighed(self.after), enter, leave, again }
    }
}
