//! Many multi-hit paths drawn at once.
//!
//! Paths that stand at the same spot walk back as one crowd, which splits among the spot's origins in
//! proportion to their weights. The cost is then that of a few paths, and the noise is less than that of
//! as many independent ones.

use std::hint::select_unpredictable;
use std::num::NonZeroU32;
use std::ops::Range;

use rand::{Rng, RngExt};

use super::lattice::Lattice;
use super::matrix::Matrix;
use super::semiring::Odds;
use super::traceback::{Spot, State, origins, set_bits};

/// A set of paths, one bit each.
type Crowd = u128;

/// The number of paths that are drawn.
pub(crate) const PATHS: usize = Crowd::BITS as usize;

/// One hit of one path.
#[derive(Clone, Debug, Default)]
pub(crate) struct SampledHit {
    pub path: usize,
    pub residues: Range<usize>,
    pub columns: Range<usize>,
    /// Its first gap in the [`Ensemble`], if it has any.
    gap: Option<NonZeroU32>,
}

/// An inserted residue or a deleted column of a hit.
struct Gap {
    column: u32,
    is_insert: bool,
    next: Option<NonZeroU32>,
}

/// The hits of all paths.
#[derive(Default)]
pub(crate) struct Ensemble {
    pub hits: Vec<SampledHit>,
    /// Linked by their numbers from 1, which spares each hit a list of its own.
    gaps: Vec<Gap>,
}

impl Ensemble {
    /// The column of each inserted residue of a hit, with 1, and each deleted column, with -1.
    pub fn gaps(&self, hit: &SampledHit) -> impl Iterator<Item = (usize, f32)> {
        let gap = |number: Option<NonZeroU32>| number.map(|number| &self.gaps[number.get() as usize - 1]);
        std::iter::successors(gap(hit.gap), move |last| gap(last.next))
            .map(|gap| (gap.column as usize, if gap.is_insert { 1.0 } else { -1.0 }))
    }
}

/// The crowds that stand in one row, by [`Spot`].
struct Standing {
    crowds: Vec<Crowd>,
    /// A bit for each place that has a crowd.
    taken: Vec<u64>,
    /// No word of `taken` from this one on has a bit.
    end: usize,
    /// The places of one state.
    stride: usize,
}

impl Standing {
    fn new(columns: usize) -> Self {
        let stride = columns.next_power_of_two().max(64);
        let places = (State::After as usize + 1) * stride;
        Self { crowds: vec![0; places], taken: vec![0; places / 64], end: 0, stride }
    }

    #[inline(always)]
    fn join(&mut self, at: Spot, crowd: Crowd) {
        let place = at.state() as usize * self.stride + at.column();
        self.crowds[place] |= crowd;
        self.taken[place / 64] |= 1 << (place % 64);
        self.end = self.end.max(place / 64 + 1);
    }

    /// Takes the crowd that is furthest along, so that everyone who will come to its spot has.
    #[inline(always)]
    fn take(&mut self, rows: usize) -> Option<(Spot, Crowd)> {
        self.end = self.taken[..self.end].iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        let word = self.taken[..self.end].last_mut()?;
        let place = (self.end - 1) * 64 + word.ilog2() as usize;
        *word ^= 1 << (place % 64);
        let state = State::ALL[place >> self.stride.ilog2()];
        Some((Spot::new(rows, state, place & (self.stride - 1)), std::mem::take(&mut self.crowds[place])))
    }
}

pub(super) fn sample(lattice: &Lattice<Odds>, matrix: &mut Matrix, random: &mut impl Rng) -> Ensemble {
    let (Ensemble { mut hits, mut gaps }, mut open) =
        (Ensemble::default(), vec![SampledHit::default(); PATHS]);
    // A step back stays in its row or goes to the one above.
    let mut standing = [(); 2].map(|()| Standing::new(lattice.model.columns));
    standing[lattice.rows() % 2].join(Spot::outside(State::After, lattice.rows()), Crowd::MAX);
    let mut found = Vec::new();
    for rows in (1..=lattice.rows()).rev() {
        while let Some((at, crowd)) = standing[rows % 2].take(rows) {
            if matches!(at.state(), State::Insert | State::Delete) {
                let (column, is_insert) = (at.column() as u32, at.state() == State::Insert);
                for path in set_bits(crowd) {
                    gaps.push(Gap { column, is_insert, next: open[path].gap });
                    open[path].gap = NonZeroU32::new(gaps.len() as u32);
                }
            }
            origins(lattice, matrix, at, &mut found);
            split(
                crowd,
                &found,
                random,
                #[inline(always)]
                |origin, part| {
                    if at.state() == State::Exit {
                        for path in set_bits(part) {
                            let hit = &mut open[path];
                            (hit.path, hit.residues.end, hit.columns.end) = (path, rows, origin.column() + 1);
                        }
                    } else if (origin.state() == State::Before) & (at.state() != State::Before) {
                        for path in set_bits(part) {
                            (open[path].residues.start, open[path].columns.start) =
                                (origin.rows(), at.column());
                            hits.push(std::mem::take(&mut open[path]));
                        }
                    }
                    standing[origin.rows() % 2].join(origin, part);
                },
            );
        }
    }
    Ensemble { hits, gaps }
}

/// Shares a crowd among origins by systematic sampling, and sends random members to each.
#[inline(always)]
fn split(
    mut crowd: Crowd,
    origins: &[(Spot, f32)],
    random: &mut impl Rng,
    mut send: impl FnMut(Spot, Crowd),
) {
    let Some(&(mut likeliest, mut top)) = origins.first() else { return };
    let mut total = 0.0;
    for &(origin, weight) in origins {
        likeliest = select_unpredictable(weight > top, origin, likeliest);
        (top, total) = (if weight > top { weight } else { top }, total + weight);
    }
    let (per_weight, mut owed) = (crowd.count_ones() as f32 / total, random.random::<f32>());
    let do_any_leave = owed + (total - top) * per_weight >= 1.0;
    for &(origin, weight) in
        origins.iter().take_while(|_| do_any_leave).filter(|origin| origin.0 != likeliest)
    {
        owed += weight * per_weight;
        let mut part = 0;
        while owed >= 1.0 && crowd != 0 {
            let turn = random.random_range(0..Crowd::BITS);
            let member = 1 << ((crowd.rotate_right(turn).trailing_zeros() + turn) % Crowd::BITS);
            (crowd, part, owed) = (crowd ^ member, part | member, owed - 1.0);
        }
        if part != 0 {
            send(origin, part);
        }
    }
    if crowd != 0 {
        send(likeliest, crowd);
    }
}
