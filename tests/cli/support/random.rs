//! Seeded sequences, for the tests and the benchmarks.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn dna(&mut self, length: usize) -> String {
        self.letters(b"ACGT", length)
    }

    pub fn protein(&mut self, length: usize) -> String {
        self.letters(b"ACDEFGHIKLMNPQRSTVWY", length)
    }

    /// A copy of some DNA with this share of its bases edited. A fifth of the edits are indels.
    pub fn mutate(&mut self, bases: &str, share: f64) -> String {
        let mut copy = String::new();
        for base in bases.chars() {
            match self.0.random_bool(share).then(|| self.below(10)) {
                None => copy.push(base),
                Some(0) => {}
                Some(1) => copy += &format!("{base}{}", self.dna(1)),
                Some(_) => copy += &self.letters("ACGT".replace(base, "").as_bytes(), 1),
            }
        }
        copy
    }

    /// A mutated stretch of some DNA.
    pub fn read(&mut self, bases: &str, length: usize, share: f64) -> String {
        let start = self.below(bases.len() - length);
        self.mutate(&bases[start..start + length], share)
    }

    /// An index, drawn in proportion to its weight.
    pub fn pick(&mut self, weights: &[f64]) -> usize {
        let mut left = self.0.random::<f64>() * weights.iter().sum::<f64>();
        let is_reached = |weight: &f64| {
            left -= weight;
            left < 0.0
        };
        weights.iter().position(is_reached).unwrap_or(weights.len() - 1)
    }

    fn letters(&mut self, letters: &[u8], length: usize) -> String {
        (0..length).map(|_| char::from(letters[self.below(letters.len())])).collect()
    }

    fn below(&mut self, limit: usize) -> usize {
        self.0.random_range(0..limit)
    }
}
