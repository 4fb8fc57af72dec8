//! A null model in which stretches of the target may have the profile's own composition.
//!
//! It has two states, one emitting the background and one the profile's mean. What it scores over the plain
//! null is what a target could gain from its composition alone.

use std::f64::consts::LOG2_E;

use crate::Profile;

pub(super) struct Composition {
    /// For each code, its odds in the second state.
    odds: [f64; 32],
    /// The probability of leaving the second state.
    leaving: f64,
}

impl Composition {
    pub fn new(profile: &Profile) -> Self {
        let (alphabet, mut odds) = (profile.alphabet, [1.0; 32]);
        let mean = profile.composition.clone().unwrap_or_else(|| profile.mean_composition());
        for code in 0..alphabet.stop() {
            let share = |shares: &[f32]| {
                alphabet.members(code).iter().map(|&member| shares[usize::from(member)]).sum::<f32>()
            };
            odds[usize::from(code)] = f64::from(share(&mean) / share(alphabet.background()));
        }
        Self { odds, leaving: (profile.len() as f64 / 8.0 + 1.0).recip() }
    }

    /// The bits over the plain null, for a target that counts as `length` residues long.
    pub fn bits(&self, codes: &[u8], length: usize) -> f64 {
        let odds = |code: u8| self.odds[usize::from(code % 32)];
        let [first, inner @ .., last] = codes else { return 0.0 };
        // The first state's loop is taken out of every step, which shortens the chain of operations.
        let (entering, staying) = ((length as f64).recip(), length as f64 / (length as f64 + 1.0));
        let (leaving, lingering) = (self.leaving / staying, (1.0 - self.leaving) / staying);
        let step = |[plain, biased]: [f64; 2], [enter, leave]: [f64; 2], odds: f64| {
            [plain + biased * leave, plain * (enter * odds) + biased * (lingering * odds)]
        };
        // Forward and Backward meet in the middle, which halves that chain again.
        let (head, tail) = inner.split_at(inner.len() / 2);
        let (mut plain, mut biased) = ([0.999, 1.0], [0.001 * odds(*first), odds(*last)]);
        let (moves, mut nats) =
            ([[entering, leaving], [leaving, entering]], (codes.len() - 1) as f64 * staying.ln());
        for (head, tail) in head.chunks(64).zip(tail.rchunks(64)) {
            for (&ahead, &behind) in head.iter().zip(tail.iter().rev()) {
                for (side, code) in [ahead, behind].into_iter().enumerate() {
                    [plain[side], biased[side]] = step([plain[side], biased[side]], moves[side], odds(code));
                }
            }
            if plain[0] * plain[1] > 1e30 {
                nats += (plain[0] * plain[1]).ln();
                (plain, biased) = ([1.0; 2], [biased[0] / plain[0], biased[1] / plain[1]]);
            }
        }
        let mut forward = [plain[0], biased[0]];
        if tail.len() > head.len() {
            forward = step(forward, moves[0], odds(tail[0]));
        }
        let across = step(forward, moves[0], 1.0);
        (nats + (across[0] * plain[1] + across[1] * biased[1]).ln()) * LOG2_E
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Alphabet;
    use crate::testing::{family, relative, seeded};

    #[test]
    fn the_score_is_that_of_the_plain_forward_recursion() {
        let random = &mut seeded(11);
        let profile = family(random, Alphabet::Protein, 12, 0.9);
        let (null, codes) = (Composition::new(&profile), relative(random, &profile, 0.2).repeat(60));
        for length in [2, 3, 130, 131, 601] {
            let (leaving, entering) = (null.leaving, (length as f64 + 1.0).recip());
            let start = [0.999, 0.001 * null.odds[usize::from(codes[0])]];
            let [plain, biased] = codes[1..length].iter().fold(start, |[plain, biased], &code| {
                let odds = null.odds[usize::from(code)];
                [
                    plain * (1.0 - entering) + biased * leaving,
                    (plain * entering + biased * (1.0 - leaving)) * odds,
                ]
            });
            assert!((null.bits(&codes[..length], length) - (plain + biased).log2()).abs() < 1e-6, "{length}");
        }
    }
}
