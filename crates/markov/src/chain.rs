//! Markov chains of any order.
//!
//! Contexts of every length up to the order are numbered like the nodes of a heap: the empty one is 0, and
//! context `c` followed by symbol `s` is `c * symbols + s + 1`. The short ones serve the start of a
//! sequence, and stand in for long ones that were seldom seen.

use std::sync::Arc;

use rand::Rng;

use crate::error::require;
use crate::probability::{check, draw, normalise};
use crate::{Categorical, Emission, Error, Result, Smoothing};

/// Symbols `0..symbols`, each of which depends on the `order` before it.
///
/// A *word* is the number of a context together with the symbol that follows it. As an [`Emission`], a chain
/// observes the [`words`](Self::words) of a sequence.
#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    symbols: usize,
    order: usize,
    /// One distribution for each context, end to end, and so indexed by word.
    table: Categorical,
    /// For each word, the first word of the context that it leaves behind.
    next: Arc<[u32]>,
}

impl Chain {
    /// The most that `symbols` to the power of `order + 1` may be.
    pub const MOST_WORDS: usize = 1 << 22;

    /// A chain with the given [`probabilities`](Self::probabilities).
    pub fn new(symbols: usize, order: usize, mut probabilities: Vec<f64>) -> Result<Self> {
        let (words, found) = (word_count(symbols, order)?, probabilities.len());
        require!(found == words, "order {order} needs {words} probabilities, but there are {found}");
        for (context, row) in probabilities.chunks_mut(symbols).enumerate() {
            check(row, format_args!("the probabilities of context {context}"))?;
        }
        let suffixes = suffixes(symbols, words + 1);
        let context = |word| if word + 1 < words / symbols { word + 1 } else { suffixes[word + 1] as usize };
        let next = (0..words).map(|word| (context(word) * symbols) as u32).collect();
        Ok(Self { symbols, order, table: Categorical::unchecked(probabilities), next })
    }

    /// A chain in which every symbol is as likely as any other.
    pub fn uniform(symbols: usize, order: usize) -> Result<Self> {
        Self::new(symbols, order, vec![1.0 / symbols as f64; word_count(symbols, order)?])
    }

    /// Learns from sequences. Each context gets `pseudocount` times `symbols` further observations, shared
    /// out as its next shorter context predicts.
    pub fn estimate(
        symbols: usize,
        order: usize,
        sequences: &[impl AsRef<[u8]>],
        pseudocount: f64,
    ) -> Result<Self> {
        let (mut chain, smoothing) =
            (Self::uniform(symbols, order)?, Smoothing { pseudocount, ..Smoothing::NONE });
        smoothing.check()?;
        let mut counts = vec![0.0; chain.tally_size()];
        for (index, sequence) in sequences.iter().enumerate() {
            let words =
                chain.words(sequence.as_ref()).map_err(|error| Error::InSequence(index, error.into()))?;
            words.iter().for_each(|word| chain.tally(word, 1.0, &mut counts));
        }
        if counts.iter().all(|&count| count == 0.0) {
            return Err(Error::Empty);
        }
        chain.refit(&counts, &smoothing);
        Ok(chain)
    }

    /// The number of symbols.
    pub fn symbols(&self) -> usize {
        self.symbols
    }

    /// The length of a full context.
    pub fn order(&self) -> usize {
        self.order
    }

    /// The probability of each symbol after each context. Contexts go by length, and then as in a dictionary.
    pub fn probabilities(&self) -> &[f64] {
        self.table.probabilities()
    }

    /// The word that `symbol`, which must be one of the chain's, makes after the word before it.
    #[inline]
    pub fn word(&self, previous: Option<u32>, symbol: u8) -> u32 {
        previous.map_or(0, |word| self.next[word as usize]) + u32::from(symbol)
    }

    /// The word at each position of a sequence.
    pub fn words(&self, sequence: &[u8]) -> Result<Vec<u32>> {
        if let Some(position) = sequence.iter().position(|&symbol| usize::from(symbol) >= self.symbols) {
            return Err(Error::Invalid(position));
        }
        let mut previous = None;
        Ok(sequence.iter().map(|&symbol| *previous.insert(self.word(previous, symbol))).collect())
    }

    /// The logarithm of a sequence's probability.
    pub fn log_likelihood(&self, sequence: &[u8]) -> Result<f64> {
        let words = self.words(sequence)?;
        match words.iter().position(|word| self.density(word) == 0.0) {
            Some(position) => Err(Error::Impossible(position)),
            None if words.is_empty() => Err(Error::Empty),
            None => Ok(words.iter().map(|word| self.log_density(word)).sum()),
        }
    }

    /// Draws a sequence without end.
    pub fn sample(&self, random: &mut impl Rng) -> impl Iterator<Item = u8> {
        let words =
            std::iter::successors(Some(self.emit(None, random)), |word| Some(self.emit(Some(word), random)));
        words.map(|word| (word % self.symbols as u32) as u8)
    }
}

impl Emission for Chain {
    type Observation = u32;
    const IS_DISCRETE: bool = true;

    #[inline]
    fn log_density(&self, word: &u32) -> f64 {
        self.table.log_density(word)
    }

    #[inline]
    fn density(&self, word: &u32) -> f64 {
        self.table.density(word)
    }

    fn emit(&self, previous: Option<&u32>, random: &mut impl Rng) -> u32 {
        let first = self.word(previous.copied(), 0);
        first + draw(self.probabilities()[first as usize..][..self.symbols].iter().copied(), random) as u32
    }

    fn tally_size(&self) -> usize {
        self.table.tally_size()
    }

    #[inline]
    fn tally(&self, word: &u32, weight: f64, counts: &mut [f64]) {
        self.table.tally(word, weight, counts);
    }

    fn refit(&mut self, counts: &[f64], smoothing: &Smoothing) {
        if counts.iter().all(|&count| count == 0.0) {
            return;
        }
        let (symbols, mut table) = (self.symbols, counts.to_vec());
        let suffixes = suffixes(symbols, table.len() / symbols);
        let shorter = |word: usize| suffixes[word / symbols] as usize * symbols + word % symbols;
        for word in (symbols..table.len()).rev() {
            table[shorter(word)] += table[word];
        }
        for first in (0..table.len()).step_by(symbols) {
            let (done, rest) = table.split_at_mut(first);
            let row = &mut rest[..symbols];
            let is_unseen = row.iter().all(|&count| count == 0.0);
            let weight = if is_unseen { 1.0 } else { smoothing.pseudocount * symbols as f64 };
            for (word, count) in (first..).zip(&mut *row) {
                *count += weight * done.get(shorter(word)).unwrap_or(&(1.0 / symbols as f64));
            }
            normalise(row);
        }
        self.table = Categorical::unchecked(table);
    }
}

/// The number of words with contexts of every length.
fn word_count(symbols: usize, order: usize) -> Result<usize> {
    require!((2..=256).contains(&symbols), "a chain has 2 to 256 symbols, not {symbols}");
    let highest = Chain::MOST_WORDS.ilog(symbols) as usize - 1;
    require!(order <= highest, "with {symbols} symbols the order can be at most {highest}, not {order}");
    Ok((1..=order as u32 + 1).map(|length| symbols.pow(length)).sum())
}

/// For each of the first `count` contexts, the one without its oldest symbol.
fn suffixes(symbols: usize, count: usize) -> Vec<u32> {
    let mut suffixes = vec![0; count];
    for context in symbols + 1..count {
        let (before, newest) = ((context - 1) / symbols, (context - 1) % symbols);
        suffixes[context] = suffixes[before] * symbols as u32 + newest as u32 + 1;
    }
    suffixes
}
