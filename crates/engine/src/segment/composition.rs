//! What a state learns of a sequence, and what that is called.

use std::sync::Arc;

use malleus_core::Alphabet;
use malleus_markov::{Chain, Emission, Smoothing};
use rand::Rng;

/// A chain that counts each word together with its twin. If that is its reverse complement, states tell
/// kinds of DNA apart, and are not spent on the two directions in which one repeat can lie.
#[derive(Clone)]
pub(super) struct Composition {
    pub chain: Chain,
    twins: Arc<[usize]>,
}

impl Composition {
    pub fn new(chain: Chain, counts_both_strands: bool) -> Self {
        let twin = |word| if counts_both_strands { reverse_complement(word) } else { word };
        Self { twins: (0..chain.tally_size()).map(twin).collect(), chain }
    }

    /// What states are sorted by: the share of G and C, or of the commonest amino acid.
    pub fn richness(&self) -> f64 {
        match self.chain.probabilities()[..self.chain.symbols()] {
            [_, c, g, _] => c + g,
            ref shares => shares.iter().copied().fold(0.0, f64::max),
        }
    }

    /// Such as `gc63_cpg0.71`, with the ratio of observed to expected CpG, or `Q24`.
    pub fn describe(&self, alphabet: Alphabet) -> String {
        let (shares, percent) = (self.chain.probabilities(), 100.0 * self.richness());
        if !alphabet.is_nucleotide() {
            let commonest = shares.iter().position(|&share| share == self.richness()).unwrap_or(0);
            return format!("{}{percent:.0}", char::from(alphabet.letters()[commonest]));
        }
        let [c, g] = [b'C', b'G'].map(|letter| alphabet.code(letter));
        let cpg = self.chain.word(Some(c.into()), g);
        match self.chain.order() {
            0 => format!("gc{percent:.0}"),
            _ => format!("gc{percent:.0}_cpg{:.2}", self.chain.density(&cpg) / shares[usize::from(g)]),
        }
    }
}

/// A word plus one is its bases in bijective base four, and a base's complement is three minus it.
fn reverse_complement(word: usize) -> usize {
    let (mut rest, mut twin) = (word + 1, 0);
    while rest > 0 {
        (rest, twin) = ((rest - 1) / 4, 4 * twin + 4 - (rest - 1) % 4);
    }
    twin - 1
}

impl Emission for Composition {
    type Observation = u32;

    #[inline]
    fn log_density(&self, word: &u32) -> f64 {
        self.chain.log_density(word)
    }

    fn emit(&self, previous: Option<&u32>, random: &mut impl Rng) -> u32 {
        self.chain.emit(previous, random)
    }

    fn tally_size(&self) -> usize {
        self.chain.tally_size()
    }

    #[inline]
    fn tally(&self, word: &u32, weight: f64, counts: &mut [f64]) {
        self.chain.tally(word, weight, counts);
    }

    fn refit(&mut self, counts: &[f64], smoothing: &Smoothing) {
        let shared = counts.iter().zip(&*self.twins).map(|(count, &twin)| (count + counts[twin]) / 2.0);
        self.chain.refit(&shared.collect::<Vec<_>>(), smoothing);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twins_are_reverse_complements() {
        let chain = Chain::uniform(4, 2).unwrap();
        let word = |bases: &[u8]| chain.words(&Alphabet::Dna.encode(bases)).unwrap().pop().unwrap() as usize;
        for (bases, twin) in [("A", "T"), ("CG", "CG"), ("AC", "GT"), ("GAT", "ATC"), ("TTT", "AAA")] {
            assert_eq!(reverse_complement(word(bases.as_bytes())), word(twin.as_bytes()));
        }
    }
}
