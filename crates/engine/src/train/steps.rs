//! The steps of training: placing sequences on a profile, choosing its columns, and re-estimating it.

use malleus_core::estimate::{Counts, Dilution, PathRows, Recipe, Spread, position_weights};
use malleus_core::{
    Aligner, AlignerWorkspace, Alphabet, Decoding, Mode, Placement, Profile, Reading, Strand,
};
use rayon::prelude::*;

use super::Method;
use crate::readings::letters_on_strand;
use crate::{Error, Result, Stop};

/// A step that gains fewer bits for each sequence than this is the last.
const CONVERGED_BITS: f64 = 0.05;

/// One sequence, on each strand that it has.
pub(super) struct Member {
    pub letters: Vec<Vec<u8>>,
    codes: Vec<Vec<u8>>,
}

impl Member {
    pub fn new(letters: &[u8], alphabet: Alphabet) -> Self {
        let strands =
            [Strand::Plus, Strand::Minus].into_iter().take(if alphabet.is_nucleotide() { 2 } else { 1 });
        let letters: Vec<_> = strands
            .map(|strand| letters_on_strand(letters, alphabet, Reading { strand: Some(strand), frame: None }))
            .collect();
        Self { codes: letters.iter().map(|letters| alphabet.encode(letters)).collect(), letters }
    }
}

pub(super) struct Trainer {
    pub alphabet: Alphabet,
    pub method: Method,
    pub nine: bool,
    pub dilution: Dilution,
}

impl Trainer {
    /// Aligns members in groups, which do not depend on the number of threads, so that sums do not.
    /// `visit` gets its group's state, and each member's number, placement and workspace.
    fn fold<T: Send>(
        &self,
        profile: &Profile,
        members: &[&Member],
        is_counting: bool,
        start: impl Fn() -> T + Sync,
        visit: impl Fn(&mut T, usize, Placement, &AlignerWorkspace) + Sync,
    ) -> Result<Vec<T>> {
        let decoding = if self.method == Method::Viterbi { Decoding::Viterbi } else { Decoding::Posterior };
        let (aligner, size) =
            (Aligner::new(profile, Mode::Auto, decoding, true), members.len().div_ceil(512).max(16));
        let group = |work: &mut AlignerWorkspace, (number, group): (usize, &[&Member])| {
            let (mut state, stop) = (start(), Stop::current());
            work.dp.set_counting(is_counting);
            for (index, member) in (number * size..).zip(group) {
                stop.check()?;
                let placement = aligner
                    .align(&member.codes, f32::NEG_INFINITY, work)
                    .map_err(|cause| Error::Refused(cause.to_string()))?;
                visit(&mut state, index, placement, work);
            }
            Ok(state)
        };
        members.par_chunks(size).enumerate().map_init(AlignerWorkspace::default, group).collect()
    }

    pub fn place(&self, profile: &Profile, members: &[&Member]) -> Result<Vec<Placement>> {
        Ok(self
            .fold(profile, members, false, Vec::new, |placed, _, placement, _| placed.push(placement))?
            .concat())
    }

    pub fn place_with_confidence(
        &self,
        profile: &Profile,
        members: &[&Member],
    ) -> Result<Vec<(Placement, Option<Vec<u8>>)>> {
        let visit = |placed: &mut Vec<_>, _, placement: Placement, work: &AlignerWorkspace| {
            let confidence =
                placement.path.is_mapped().then(|| work.dp.posteriors().confidence(&placement.path));
            placed.push((placement, confidence));
        };
        Ok(self.fold(profile, members, false, Vec::new, visit)?.concat())
    }

    fn rows<'a>(&self, profile: &Profile, members: &[&'a Member], placed: &'a [Placement]) -> PathRows<'a> {
        let rows = members
            .iter()
            .zip(placed)
            .map(|(member, placed)| (&member.letters[placed.reading][..], &placed.path));
        PathRows { rows: rows.collect(), alphabet: self.alphabet, columns: profile.len() }
    }

    fn recipe(&self) -> Recipe {
        Recipe { nine_transitions: self.nine, dilution: self.dilution, ..Recipe::default() }
    }

    /// A profile of placed members. An old column stays with `keep` of the weight, and a new one needs `grow`.
    pub fn reshape(
        &self,
        profile: &Profile,
        members: &[&Member],
        placed: &[Placement],
        keep: f64,
        grow: f64,
    ) -> Result<Profile> {
        let rows = self.rows(profile, members, placed);
        let spread = Spread::new(&rows);
        let columns = spread.full_columns(&position_weights(&rows, Some(&rows.marked())), keep, grow);
        Ok(self.recipe().build_from(&spread, Some(&columns)).unwrap_or_else(|_| profile.clone()))
    }

    /// Re-estimates a profile at its length, once and then for at most `steps` more. Returns it with the
    /// objective along the way: the members' weighted bits plus the prior's, for each member.
    ///
    /// The first step fixes the weights and the prior, so the rest are expectation maximisation. They end
    /// when one gains next to nothing; one that loses, as the band or a fragment's entry may cause, is not taken.
    pub fn refine(&self, profile: Profile, members: &[&Member], steps: usize) -> Result<(Profile, Vec<f64>)> {
        let (placed, total) = (self.place(&profile, members)?, members.len() as f64);
        let (weights, counts) = self.weigh(&profile, members, &self.rows(&profile, members, &placed))?;
        let prior = counts.prior(total, self.dilution);
        let (mut profile, mut objective) = (counts.estimate(&prior), Vec::<f64>::new());
        let mut next = profile.clone();
        for _ in 0..steps {
            let (bits, counts) = self.count(&next, members, &weights)?;
            let value = (bits + prior.bits(&next)) / total;
            let gain = objective.last().map_or(f64::INFINITY, |last| value - last);
            if gain >= 0.0 {
                profile = std::mem::replace(&mut next, counts.estimate(&prior));
                objective.push(value);
            }
            if gain < CONVERGED_BITS {
                break;
            }
        }
        Ok((profile, objective))
    }

    /// Re-estimates a profile once, from members whose rows on it are known.
    pub fn reestimate(&self, profile: &Profile, members: &[&Member], rows: &PathRows) -> Result<Profile> {
        let (_, counts) = self.weigh(profile, members, rows)?;
        Ok(counts.estimate(&counts.prior(members.len() as f64, self.dilution)))
    }

    /// The weights that the members' rows give them, and their counts.
    fn weigh(&self, profile: &Profile, members: &[&Member], rows: &PathRows) -> Result<(Vec<f64>, Counts)> {
        let weights = position_weights(rows, Some(&rows.marked()));
        let counts = match self.method {
            Method::Viterbi => Counts::of_paths(rows, &weights, self.nine),
            // Posteriors are too large to keep until the weights are known, so they are worked out again.
            Method::BaumWelch => self.count(profile, members, &weights)?.1,
        };
        Ok((weights, counts))
    }

    /// The weighted bits and counts of the members on a profile.
    fn count(&self, profile: &Profile, members: &[&Member], weights: &[f64]) -> Result<(f64, Counts)> {
        let weighted = |index: usize, placement: &Placement| {
            if placement.path.is_mapped() { weights[index] * f64::from(placement.bits) } else { 0.0 }
        };
        if self.method == Method::Viterbi {
            let placed = self.place(profile, members)?;
            let counts = Counts::of_paths(&self.rows(profile, members, &placed), weights, self.nine);
            return Ok((
                placed.iter().enumerate().map(|(index, placed)| weighted(index, placed)).sum(),
                counts,
            ));
        }
        let start = || (0.0, Counts::new(self.alphabet, profile.len(), self.nine));
        let visit = |(bits, counts): &mut (f64, Counts),
                     index: usize,
                     placement: Placement,
                     work: &AlignerWorkspace| {
            if placement.path.is_mapped() {
                *bits += weighted(index, &placement);
                work.dp.posteriors().add_counts(
                    profile,
                    &members[index].codes[placement.reading],
                    weights[index],
                    counts,
                );
            }
        };
        let (mut bits, mut counts) = start();
        for group in self.fold(profile, members, true, start, visit)? {
            bits += group.0;
            counts.add(&group.1);
        }
        Ok((bits, counts))
    }
}
