//! A starting profile that escapes poor optima.
//!
//! A profile of one sequence aligns its near relatives well and the rest badly, and training on all at once
//! would fix those errors in place. So a profile takes in its best matches, half as many again each time.

use malleus_core::{Label, Placement, Profile};
use rayon::prelude::*;

use super::steps::{Member, Trainer};
use crate::Result;
use crate::search::QueryOptions;

/// The number of sequences that are grown from.
const STARTS: usize = 4;
/// The share of the weight that makes a column. A few sequences' quirks should make none.
const FULL: f64 = 0.5;

/// The grown profile that gives the members the most bits.
pub(super) fn best(trainer: &Trainer, members: &[&Member]) -> Result<Profile> {
    let mut by_length = members.to_vec();
    by_length.sort_by_key(|member| member.letters[0].len());
    // The short ones may be fragments, and the longest may have flanks.
    let mut places: Vec<_> =
        (0..STARTS).map(|start| 2 * (STARTS + start) * members.len() / (5 * STARTS)).collect();
    places.dedup();
    let grown = places
        .par_iter()
        .map(|&place| grow(trainer, by_length[place], members))
        .collect::<Result<Vec<_>>>()?;
    let best = grown.into_iter().reduce(|best, other| if other.1 > best.1 { other } else { best });
    Ok(best.expect("there is a member to start from").0)
}

fn grow(trainer: &Trainer, first: &Member, members: &[&Member]) -> Result<(Profile, f64)> {
    let mut profile =
        QueryOptions::default().substitutions(trainer.alphabet).profile(Label::default(), &first.letters[0]);
    let mut taken = 1;
    while taken < members.len() {
        taken = (3 * taken).div_ceil(2).min(members.len());
        let mut ranked: Vec<(&Member, Placement)> =
            members.iter().copied().zip(trainer.place(&profile, members)?).collect();
        ranked.sort_by(|a, b| b.1.bits.total_cmp(&a.1.bits));
        let (near, placed): (Vec<_>, Vec<_>) = ranked.into_iter().take(taken).unzip();
        profile = trainer.reshape(&profile, &near, &placed, FULL, FULL)?;
    }
    let (profile, _) = trainer.refine(profile, members, 3)?;
    let placed = trainer.place(&profile, members)?;
    Ok((profile, placed.iter().map(|placed| f64::from(placed.bits.max(0.0))).sum()))
}
