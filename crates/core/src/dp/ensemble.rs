//! Many multi-hit paths drawn at once.
//!
//! Paths that stand at the same spot walk back as one crowd, which splits among the spot's origins in
//! proportion to their weights. The cost is then that of a few paths, and the noise is less than that of
//! as many independent ones.

use std::collections::VecDeque;
use std::ops::Range;

use rand::{Rng, RngExt};

use super::lattice::Lattice;
use super::matrix::Matrix;
use super::semiring::Odds;
use super::traceback::{Spot, State, origins};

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
    /// The column of each inserted residue, with 1, and each deleted column, with -1.
    pub gaps: Vec<(u32, i8)>,
}

pub(super) fn sample(lattice: &Lattice<Odds>, matrix: &mut Matrix, random: &mut impl Rng) -> Vec<SampledHit> {
    let (mut hits, mut open) = (Vec::new(), vec![SampledHit::default(); PATHS]);
    // Sorted, so that a spot is left only when everyone who will come to it has.
    let mut crowds = VecDeque::from([(Spot::outside(State::After, lattice.rows()), Crowd::MAX)]);
    let mut found = Vec::new();
    while let Some((at, crowd)) = crowds.pop_front().filter(|(at, _)| at.rows() > 0) {
        if matches!(at.state(), State::Insert | State::Delete) {
            let gap = (at.column() as u32, if at.state() == State::Insert { 1 } else { -1 });
            members(crowd).for_each(|path| open[path].gaps.push(gap));
        }
        origins(lattice, matrix, at, &mut found);
        split(crowd, &found, random, |origin, part| {
            if at.state() == State::Exit {
                for path in members(part) {
                    let hit = &mut open[path];
                    (hit.path, hit.residues.end, hit.columns.end) = (path, at.rows(), origin.column() + 1);
                }
            } else if origin.state() == State::Before && at.state() != State::Before {
                for path in members(part) {
                    (open[path].residues.start, open[path].columns.start) = (origin.rows(), at.column());
                    hits.push(std::mem::take(&mut open[path]));
                }
            }
            // Crowds step back in about the order in which they stood, so the place is near the end.
            let place = crowds.iter().rposition(|other| other.0 >= origin);
            match place.filter(|&place| crowds[place].0 == origin) {
                Some(joined) => crowds[joined].1 |= part,
                None => crowds.insert(place.map_or(0, |place| place + 1), (origin, part)),
            }
        });
    }
    hits
}

fn members(crowd: Crowd) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(crowd), |&rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

/// Shares a crowd among origins by systematic sampling, and sends random members to each.
#[inline(always)]
fn split(
    mut crowd: Crowd,
    origins: &[(Spot, f32)],
    random: &mut impl Rng,
    mut send: impl FnMut(Spot, Crowd),
) {
    let (mut likeliest, mut total) = (0, 0.0);
    for (at, origin) in origins.iter().enumerate() {
        (likeliest, total) = (if origin.1 > origins[likeliest].1 { at } else { likeliest }, total + origin.1);
    }
    let Some(&(likeliest, top)) = origins.get(likeliest) else { return };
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
