//! The ways in which one sequence can meet a profile: as it is, on either strand, or in six frames.

use std::collections::TryReserveError;

use bio::alphabets::{dna, rna};
use malleus_core::{Aligned, Alphabet, GeneticCode, Placement, Reading, Strand, reverse_complement_onto};
use malleus_io::Record;

/// How nucleotide sequences are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ReadingOptions {
    /// The only strand to try, if not both.
    pub strand: Option<Strand>,
    /// The code for translating, where the profile is protein.
    pub genetic_code: GeneticCode,
}

impl ReadingOptions {
    /// How many strands are tried.
    pub fn strand_count(self) -> u64 {
        self.strands().count() as u64
    }

    pub(crate) fn strands(self) -> impl Iterator<Item = Strand> {
        [Strand::Plus, Strand::Minus].into_iter().filter(move |&strand| self.reads(strand))
    }

    pub(crate) fn reads(self, strand: Strand) -> bool {
        self.strand.is_none_or(|only| only == strand)
    }
}

/// The readings of one sequence, in memory that is reused for the next.
#[derive(Default)]
pub(crate) struct Readings {
    pub kinds: Vec<Reading>,
    /// The codes of each reading.
    pub codes: Vec<Vec<u8>>,
    strands: [Vec<u8>; 2],
}

impl Readings {
    /// Makes room to [`read`](Self::read) so many letters, for a job that takes sequences of any length.
    pub fn reserve(
        &mut self,
        letters: usize,
        alphabet: Alphabet,
        profile: Alphabet,
    ) -> Result<(), TryReserveError> {
        let (strands, frames) = match (alphabet.is_nucleotide(), profile.is_nucleotide()) {
            (false, _) => (1, 0),
            (true, true) => (2, 0),
            (true, false) => (2, 6),
        };
        self.codes.resize_with(frames.max(self.codes.len()), Vec::new);
        let strands = self.strands[..strands].iter_mut().map(|codes| (codes, letters));
        let frames = self.codes[..frames].iter_mut().map(|codes| (codes, letters / 3));
        strands
            .chain(frames)
            .try_for_each(|(codes, size)| codes.try_reserve(size.saturating_sub(codes.len())))
    }

    /// Reads `letters`, which are of `alphabet`, for a profile of the alphabet `profile`.
    pub fn read(&mut self, letters: &[u8], alphabet: Alphabet, profile: Alphabet, options: &ReadingOptions) {
        let strands = options.strands();
        let on = |strand, frame| Reading { strand: Some(strand), frame };
        self.kinds.clear();
        match (alphabet.is_nucleotide(), profile.is_nucleotide()) {
            (false, _) => self.kinds.push(Reading::default()),
            (true, true) => self.kinds.extend(strands.map(|strand| on(strand, None))),
            (true, false) => {
                self.kinds.extend(strands.flat_map(|strand| (0..3).map(move |frame| on(strand, Some(frame)))))
            }
        }
        let [plus, minus] = &mut self.strands;
        plus.clear();
        minus.clear();
        alphabet.encode_onto(letters, plus);
        if self.kinds.iter().any(|kind| kind.is_reversed()) {
            reverse_complement_onto(plus, minus);
        }
        self.codes.resize_with(self.kinds.len(), Vec::new);
        for (kind, codes) in self.kinds.iter().zip(&mut self.codes) {
            let strand = &mut self.strands[usize::from(kind.is_reversed())];
            match kind.frame {
                None => std::mem::swap(codes, strand),
                Some(frame) => {
                    codes.clear();
                    options
                        .genetic_code
                        .translate_onto(strand.get(usize::from(frame)..).unwrap_or_default(), codes);
                }
            }
        }
    }
}

/// A record's row, with its letters and qualities on the strand that was read.
pub(crate) fn placed_row(
    record: Record,
    alphabet: Alphabet,
    reading: Reading,
    placement: Placement,
    confidence: Option<Vec<u8>>,
) -> Aligned {
    let on_strand = |given: &[u8]| {
        if reading.is_reversed() { given.iter().rev().copied().collect() } else { given.to_vec() }
    };
    Aligned {
        name: record.name.to_owned(),
        description: record.description.to_owned(),
        length: record.residues.len(),
        residues: letters_on_strand(record.residues, alphabet, reading),
        qualities: record.qualities.map(on_strand),
        path: placement.path,
        confidence,
        reading,
        bits: Some(placement.bits),
    }
}

/// The letters on the strand that was read, in their own case and with their own choice of `T` or `U`.
pub(crate) fn letters_on_strand(letters: &[u8], alphabet: Alphabet, reading: Reading) -> Vec<u8> {
    // A file may mix the two, and each of bio's complements knows only one.
    let complement = |&letter: &u8| match letter.to_ascii_uppercase() {
        b'U' => rna::complement(letter),
        b'A' if alphabet == Alphabet::Rna => rna::complement(letter),
        _ => dna::complement(letter),
    };
    if reading.is_reversed() { letters.iter().rev().map(complement).collect() } else { letters.to_vec() }
}
