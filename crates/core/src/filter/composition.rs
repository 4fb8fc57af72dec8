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
        let Some((first, rest)) = codes.split_first() else { return 0.0 };
        // The first state's loop is taken out of every step, which shortens the chain of operations.
        let (entering, staying) = ((length as f64).recip(), length as f64 / (length as f64 + 1.0));
        let (leaving, lingering) = (self.leaving / staying, (1.0 - self.leaving) / staying);
        let (mut plain, mut biased) = (0.999, 0.001 * self.odds[usize::from(first % 32)]);
        let mut nats = rest.len() as f64 * staying.ln();
        for stretch in rest.chunks(128) {
            for code in stretch {
                let odds = self.odds[usize::from(code % 32)];
                (plain, biased) =
                    (plain + biased * leaving, plain * (entering * odds) + biased * (lingering * odds));
            }
            if plain > 1e50 {
                (plain, biased, nats) = (1.0, biased / plain, nats + plain.ln());
            }
        }
        (nats + (plain + biased).ln()) * LOG2_E
    }
}
