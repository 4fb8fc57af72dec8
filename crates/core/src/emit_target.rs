//! Drawing a whole target as a search models it: domains between stretches of background.

use rand::{Rng, RngExt};

use crate::emit::draw;
use crate::{Op, Profile};

/// What a drawn target holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TargetModel {
    /// Whether a domain may cover any stretch of the profile, and not only the whole.
    pub is_local: bool,
    /// Whether each domain is followed by another half of the time.
    pub is_multi_hit: bool,
    /// The mean number of residues outside the domains.
    pub background: u32,
}

impl Profile {
    /// The codes of one target.
    pub fn emit_target(&self, model: TargetModel, random: &mut impl Rng) -> Vec<u8> {
        let flanks = if model.is_multi_hit { 3.0 } else { 2.0 };
        let onward = flanks / (f64::from(model.background) + flanks);
        let (mut codes, mut has_more) = (Vec::new(), true);
        loop {
            while !random.random_bool(onward) {
                codes.push(draw(self.alphabet.background(), random) as u8);
            }
            if !has_more {
                return codes;
            }
            codes.extend(self.emit_domain(model.is_local, random));
            has_more = model.is_multi_hit && random.random_bool(0.5);
        }
    }

    /// A part of a whole walk. A local one is as likely to be any stretch that starts with a match.
    fn emit_domain(&self, is_local: bool, random: &mut impl Rng) -> Vec<u8> {
        // A profile whose match states are out of reach must not stall the drawing.
        const ATTEMPTS: usize = 1000;
        let attempt = |_| {
            let [first, last] = match is_local {
                true => [(); 2].map(|()| random.random_range(0..self.len())),
                false => [0, self.len() - 1],
            };
            let (codes, path) = (first <= last).then(|| self.emit(random))?;
            let is_entered = !is_local || path.matches().any(|(_, column)| column == first);
            let inside = path.placed_runs().flat_map(|(run, residue, column)| {
                let is_inside = move |step: &usize| match run.op {
                    Op::Match => (first..=last).contains(&(column + step)),
                    op => op == Op::Insert && first < column && column <= last,
                };
                (0..run.len as usize).filter(is_inside).map(move |step| residue + step)
            });
            is_entered.then(|| inside.map(|residue| codes[residue]).collect())
        };
        (0..ATTEMPTS).find_map(attempt).unwrap_or_default()
    }
}
