//! How well each residue suits each match column, as the displays show it.

use std::f32::consts::LN_2;

use malleus_core::{Alphabet, Profile};

use super::paint::Ink;

const UNEXPECTED_BELOW_BITS: f32 = -2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fit {
    /// The column's likeliest residue.
    Consensus,
    /// Another that scores above zero.
    Favoured,
    Tolerated,
    Unexpected,
}

impl Fit {
    pub fn ink(self) -> Ink {
        match self {
            Self::Consensus => Ink::Consensus,
            Self::Favoured | Self::Tolerated => Ink::Plain,
            Self::Unexpected => Ink::Unexpected,
        }
    }
}

/// The fit of every residue code in every column.
pub(super) struct Fits {
    alphabet: Alphabet,
    table: Vec<Fit>,
}

impl Fits {
    pub fn new(profile: &Profile) -> Self {
        let alphabet = profile.alphabet;
        let column_fits = |(column, consensus): (usize, u8)| {
            (0..alphabet.codes() as u8).map(move |code| match profile.match_score(column, code) / LN_2 {
                _ if code == alphabet.code(consensus) => Fit::Consensus,
                bits if bits > 0.0 => Fit::Favoured,
                bits if bits >= UNEXPECTED_BELOW_BITS => Fit::Tolerated,
                _ => Fit::Unexpected,
            })
        };
        Self { alphabet, table: (1..).zip(profile.consensus()).flat_map(column_fits).collect() }
    }

    /// The fit of a letter in a 0-based column.
    #[inline]
    pub fn of(&self, column: usize, letter: u8) -> Fit {
        self.table[column * self.alphabet.codes() + usize::from(self.alphabet.code(letter))]
    }
}
