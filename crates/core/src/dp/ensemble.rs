//! Many multi-hit paths drawn at once.
//!
//! Paths that stand at the same spot walk back as one crowd, which splits among the spot's origins in
//! proportion to their weights. The cost is then that of a few paths, and the noise is less than that of
//! as many independent ones.

use std::ops::Range;

use rand::{Rng, RngExt};

use super::lattice::Lattice;
use super::matrix::Matrix;
use super::semiring::Odds;
use super::traceback::{Spot, State, heaviest, origins};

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
    /// How many of its residues are inserted.
    pub inserts: usize,
}

pub(super) fn sample(lattice: &Lattice<Odds>, matrix: &mut Matrix, random: &mut impl Rng) -> Vec<SampledHit> {
    let (mut hits, mut open) = (Vec::new(), vec![SampledHit::default(); PATHS]);
    // Sorted, so that a spot is left only when everyone who will come to it has.
    let (mut crowds, mut found) =
        (vec![(Spot::outside(State::After, lattice.rows()), Crowd::MAX)], Vec::new());
    while let Some((at, crowd)) = crowds.pop().filter(|(at, _)| at.rows > 0) {
        if at.state == State::Insert {
            members(crowd).for_each(|path| open[path].inserts += 1);
        }
        origins(lattice, matrix, at, &mut found);
        split(crowd, &found, random, |origin, part| {
            if at.state == State::Exit {
                let (residues, columns) = (0..at.rows, 0..origin.column + 1);
                let ending = |path| SampledHit {
                    path,
                    residues: residues.clone(),
                    columns: columns.clone(),
                    inserts: 0,
                };
                members(part).for_each(|path| open[path] = ending(path));
            } else if origin.state == State::Before && at.state != State::Before {
                hits.extend(members(part).map(|path| {
                    let hit = &open[path];
                    SampledHit {
                        residues: origin.rows..hit.residues.end,
                        columns: at.column..hit.columns.end,
                        ..*hit
                    }
                }));
            }
            match crowds.binary_search_by_key(&origin, |crowd| crowd.0) {
                Ok(joined) => crowds[joined].1 |= part,
                Err(place) => crowds.insert(place, (origin, part)),
            }
        });
    }
    hits
}

fn members(mut crowd: Crowd) -> impl Iterator<Item = usize> {
    (0..crowd.count_ones()).map(move |_| {
        let member = crowd.trailing_zeros();
        crowd &= crowd - 1;
        member as usize
    })
}

/// Shares a crowd among origins by systematic sampling, and sends random members to each.
fn split(
    mut crowd: Crowd,
    origins: &[(Spot, f32)],
    random: &mut impl Rng,
    mut send: impl FnMut(Spot, Crowd),
) {
    let Some((likeliest, _)) = heaviest(origins) else { return };
    let per_weight = crowd.count_ones() as f32 / origins.iter().map(|origin| origin.1).sum::<f32>();
    let mut owed = random.random::<f32>();
    for &(origin, weight) in origins.iter().filter(|origin| origin.0 != likeliest) {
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
