//! A single sequence as a profile, from the probabilities that a substitution matrix implies.

use crate::statistics::bisect;
use crate::{Alphabet, Label, Profile, Provenance, Transitions};

/// A substitution matrix and gap probabilities.
#[derive(Clone, Debug)]
pub struct Substitutions {
    alphabet: Alphabet,
    /// For each code, what a column of it emits.
    emissions: Vec<f32>,
    /// The probability of opening an insertion, and that of opening a deletion.
    pub open: f32,
    /// The probability of extending either.
    pub extend: f32,
}

impl Substitutions {
    /// From the score of each pair of canonical letters, with the alphabet's usual gaps.
    ///
    /// The mean score on the background must be negative, as in every matrix for local alignment.
    pub fn new(alphabet: Alphabet, score: impl Fn(u8, u8) -> i32) -> Self {
        let (letters, background, size) = (alphabet.letters(), alphabet.background(), alphabet.size());
        let joint = |scale: f64, a: usize, b: usize| {
            f64::from(background[a] * background[b])
                * (scale * f64::from(score(letters[a], letters[b]))).exp()
        };
        let total = |scale| (0..size * size).map(|pair| joint(scale, pair / size, pair % size)).sum::<f64>();
        let scale = bisect(1e-3, 3.0, 30, |scale| total(scale) > 1.0);
        let column = |code: u8| {
            let members = alphabet.members(code.min(alphabet.any()));
            let weights: Vec<f64> =
                (0..size).map(|b| members.iter().map(|&a| joint(scale, a.into(), b)).sum()).collect();
            let total: f64 = weights.iter().sum();
            weights.into_iter().map(move |weight| (weight / total) as f32)
        };
        let (open, extend) = if alphabet.is_nucleotide() { (0.03125, 0.75) } else { (0.02, 0.4) };
        Self { alphabet, emissions: (0..alphabet.codes() as u8).flat_map(column).collect(), open, extend }
    }

    /// The matrix for nucleotides, which is nhmmer's.
    pub fn nucleotide(alphabet: Alphabet) -> Self {
        const SCORES: [[i32; 4]; 4] =
            [[41, -32, -26, -26], [-32, 39, -38, -17], [-26, -38, 46, -31], [-26, -17, -31, 39]];
        Self::new(alphabet, |a, b| SCORES[usize::from(alphabet.code(a))][usize::from(alphabet.code(b))])
    }

    /// The uncalibrated profile of a sequence of at least one letter.
    pub fn profile(&self, label: Label, letters: &[u8]) -> Profile {
        let (alphabet, open, extend) = (self.alphabet, self.open, self.extend);
        let column = |&letter: &u8| {
            &self.emissions[usize::from(alphabet.code(letter)) * alphabet.size()..][..alphabet.size()]
        };
        let (im, dm) = (1.0 - extend, 1.0 - extend);
        let inner = Transitions {
            mm: 1.0 - 2.0 * open,
            mi: open,
            md: open,
            im,
            ii: extend,
            id: 0.0,
            dm,
            di: 0.0,
            dd: extend,
        };
        let mut transitions = vec![inner; letters.len() + 1];
        transitions[0] = Transitions { dm: 1.0, dd: 0.0, ..inner };
        transitions[letters.len()] = Transitions { mm: 1.0 - open, md: 0.0, dm: 1.0, dd: 0.0, ..inner };
        let mut profile = Profile {
            label,
            alphabet,
            matches: letters.iter().flat_map(column).copied().collect(),
            inserts: alphabet.background().repeat(letters.len() + 1),
            transitions,
            composition: None,
            calibration: None,
            max_length: None,
            provenance: Provenance {
                sequences: Some(1),
                effective_sequences: Some(1.0),
                ..Provenance::default()
            },
        };
        profile.composition = Some(profile.mean_composition());
        profile
    }
}
