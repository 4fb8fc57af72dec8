//! Ungapped matches, found from the words that a sequence shares with the consensus.
//!
//! Words grow longer with the profile, so that chance hits stay rare and seeding stays linear.

use crate::Profile;
use crate::dp::MatchScores;

/// A word that the consensus has more often than this says nothing about where a sequence lies.
const MAX_COPIES: usize = 8;
/// Extension stops this many bits below its best.
const DROP: f32 = 10.0;

/// How hard to look for seeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    /// Long words, which suit all but the noisiest sequences.
    Quick,
    /// Words short enough to meet the consensus by chance every few residues.
    Thorough,
}

/// An ungapped match.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seed {
    pub row: isize,
    pub column: isize,
    pub length: isize,
    pub bits: f32,
}

impl Seed {
    pub fn end_row(&self) -> isize {
        self.row + self.length
    }

    pub fn end_column(&self) -> isize {
        self.column + self.length
    }

    pub fn diagonal(&self) -> isize {
        self.column - self.row
    }
}

/// The words of a profile's consensus, hashed.
pub(crate) struct SeedIndex {
    words: Words,
    /// Each bucket's start in `entries`.
    buckets: Vec<u32>,
    /// A word, and the column at which it ends.
    entries: Vec<(u32, u32)>,
    /// Match scores in bits, a row of codes for each column.
    scores: Vec<f32>,
    codes: usize,
    /// The bits that a seed must reach.
    least_bits: f32,
}

impl SeedIndex {
    pub fn new(profile: &Profile, effort: Effort) -> Self {
        let (alphabet, columns) = (profile.alphabet, profile.len());
        let words = Words::for_profile(alphabet.size(), columns, effort);
        let mut entries: Vec<_> =
            words.of(&alphabet.encode(&profile.consensus())).map(|(end, word)| (word, end as u32)).collect();
        entries.sort_unstable_by_key(|&(word, end)| (words.bucket(word), word, end));
        let rare = entries.chunk_by(|a, b| a.0 == b.0).filter(|copies| copies.len() <= MAX_COPIES);
        let entries: Vec<_> = rare.flatten().copied().collect();

        let mut buckets = vec![0; (1 << words.bucket_bits) + 1];
        entries.iter().for_each(|&(word, _)| buckets[words.bucket(word) + 1] += 1);
        (1..buckets.len()).for_each(|bucket| buckets[bucket] += buckets[bucket - 1]);

        let scores = &MatchScores::new(profile.alphabet, &profile.matches);
        let row = |column| (0..alphabet.codes() as u8).map(move |code| scores.bits(column, code));
        let least_bits = if effort == Effort::Quick { 13.0 } else { 9.0 };
        Self {
            least_bits,
            words,
            buckets,
            entries,
            scores: (0..columns).flat_map(row).collect(),
            codes: alphabet.codes(),
        }
    }

    /// Lists the seeds of a sequence, by first row.
    pub fn find(&self, codes: &[u8], seeds: &mut Vec<Seed>) {
        seeds.clear();
        // How far each diagonal has been searched. Few are in use at a time, so they share slots.
        let mut searched = [(isize::MIN, 0); 64];
        for (row, word) in self.words.of(codes) {
            let bucket = self.words.bucket(word);
            for &(other, column) in
                &self.entries[self.buckets[bucket] as usize..self.buckets[bucket + 1] as usize]
            {
                let diagonal = column as isize - row as isize;
                let slot = &mut searched[diagonal as usize % 64];
                if other != word || (slot.0 == diagonal && row < slot.1) {
                    continue;
                }
                let seed =
                    self.extend(codes, row, column as usize, if slot.0 == diagonal { slot.1 } else { 0 });
                *slot = (diagonal, seed.end_row() as usize);
                if seed.bits >= self.least_bits {
                    seeds.push(seed);
                }
            }
        }
        seeds.sort_unstable_by_key(|seed| (seed.row, seed.column));
        seeds.dedup_by_key(|seed| (seed.row, seed.column));
    }

    /// The best ungapped match through a cell, starting no higher than `top`.
    fn extend(&self, codes: &[u8], row: usize, column: usize, top: usize) -> Seed {
        let score = |(&code, scores): (&u8, &[f32])| scores[usize::from(code)];
        let (left, right) = self.scores.split_at((column + 1) * self.codes);
        let (back, back_bits) =
            best_prefix(codes[top..=row].iter().rev().zip(left.rchunks_exact(self.codes)).map(score));
        let (on, on_bits) =
            best_prefix(codes[row + 1..].iter().zip(right.chunks_exact(self.codes)).map(score));
        let (row, column) = (row as isize + 1 - back, column as isize + 1 - back);
        Seed { row, column, length: back + on, bits: back_bits + on_bits }
    }
}

/// The length and sum of the best prefix that is reached without a fall of [`DROP`].
fn best_prefix(scores: impl Iterator<Item = f32>) -> (isize, f32) {
    let (mut sum, mut best) = (0.0, (0, 0.0));
    for (length, score) in (1..).zip(scores) {
        sum += score;
        best = if sum > best.1 { (length, sum) } else { best };
        if sum < best.1 - DROP {
            break;
        }
    }
    best
}

/// How sequences are cut into words.
#[derive(Clone, Copy)]
struct Words {
    letters: usize,
    length: usize,
    bits_per_letter: u32,
    bucket_bits: u32,
}

impl Words {
    fn for_profile(letters: usize, columns: usize, effort: Effort) -> Self {
        let (bits_per_letter, rarity) = if letters == 4 { (2, 64.0) } else { (5, 6.0) };
        let rarity = if effort == Effort::Quick { rarity } else { rarity / 16.0 };
        let length = ((rarity * columns as f64).log(letters as f64).ceil() as usize).max(2);
        Self {
            letters,
            length,
            bits_per_letter,
            bucket_bits: (16 * columns).next_power_of_two().ilog2().min(23),
        }
    }

    /// Each word without an ambiguous residue, after the position at which it ends.
    fn of(self, codes: &[u8]) -> impl Iterator<Item = (usize, u32)> {
        let mask = (1 << (self.length as u32 * self.bits_per_letter)) - 1;
        let (mut word, mut known) = (0, 0);
        codes.iter().enumerate().filter_map(move |(at, &code)| {
            word = ((word << self.bits_per_letter) | u32::from(code)) & mask;
            known = if usize::from(code) < self.letters { known + 1 } else { 0 };
            (known >= self.length).then_some((at, word))
        })
    }

    fn bucket(self, word: u32) -> usize {
        (word.wrapping_mul(0x9E37_79B1) >> (32 - self.bucket_bits)) as usize
    }
}
