//! Picks the residues out of a line of sequence, as people type, paste and export them.

use std::ops::Range;
use std::sync::LazyLock;

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u8x64};
use malleus_core::Alphabet;

/// The characters that alignment programs use for a gap.
pub(crate) const GAPS: &[u8] = b"-._~";

const KEEP: u8 = 0;
const DROP: u8 = 1;
const SUSPECT: u8 = 2;

/// What becomes of each byte on a line of sequence.
pub(crate) struct Letters {
    classes: [u8; 256],
    /// The kept bytes as a vector looks them up: by the low four bits, a bit for each value of the high ones.
    kept: [u8; 16],
}

impl Letters {
    /// Keeps the residues of an alphabet and drops gaps.
    pub fn residues(alphabet: Alphabet) -> &'static Self {
        static AMINO_ACIDS: LazyLock<Letters> = LazyLock::new(|| Letters::new(Alphabet::Protein, DROP));
        static BASES: LazyLock<Letters> = LazyLock::new(|| Letters::new(Alphabet::Dna, DROP));
        if alphabet.is_nucleotide() { &BASES } else { &AMINO_ACIDS }
    }

    /// Keeps gaps and the residues of any alphabet.
    pub fn aligned() -> &'static Self {
        static ALIGNED: LazyLock<Letters> = LazyLock::new(|| Letters::new(Alphabet::Protein, KEEP));
        &ALIGNED
    }

    fn new(alphabet: Alphabet, gaps: u8) -> Self {
        let classes = std::array::from_fn(|byte| match byte as u8 {
            byte if alphabet.accepts(byte) => KEEP,
            byte if GAPS.contains(&byte) => gaps,
            _ => SUSPECT,
        });
        let bits = |low: usize| (0..8).map(|high| u8::from(classes[16 * high + low] == KEEP) << high).sum();
        Self { classes, kept: std::array::from_fn(bits) }
    }

    /// Whether every byte is one to keep.
    #[inline]
    pub fn keeps_all(&self, text: &[u8]) -> bool {
        let (vectors, rest) = text.as_chunks();
        let are_kept = || {
            dispatch!(Level::new(), simd => {
                let mut unkept = 0;
                for bytes in vectors.iter().chain(text.last_chunk()) {
                    unkept |= self.unkept(u8x64::load_array_ref(simd, bytes));
                }
                unkept == 0
            })
        };
        let class = |classes, &byte| classes | self.classes[usize::from(byte)];
        if vectors.is_empty() { rest.iter().fold(KEEP, class) == KEEP } else { are_kept() }
    }

    /// Moves short lines down from `from` to `to`, without their ends, while all else on them is kept.
    /// Returns where both then stand, and the number of lines.
    #[inline]
    pub fn pack_lines(&self, text: &mut [u8], mut from: usize, mut to: usize) -> (usize, usize, u64) {
        const VECTOR: usize = 64;
        dispatch!(Level::new(), simd => {
            let mut lines = 0;
            while let Some(ahead) = text[from..].first_chunk::<{ 2 * VECTOR + 1 }>() {
                let first = u8x64::from_slice(simd, &ahead[..VECTOR]);
                let second = u8x64::from_slice(simd, &ahead[VECTOR..2 * VECTOR]);
                let mut length = self.unkept(first).trailing_zeros() as usize;
                if length == VECTOR {
                    length += self.unkept(second).trailing_zeros() as usize;
                }
                if ahead[length] != b'\n' {
                    break;
                }
                // Whole vectors are faster, where they cover nothing unread.
                if to + 2 * VECTOR <= from {
                    first.store_slice(&mut text[to..][..VECTOR]);
                    second.store_slice(&mut text[to + VECTOR..][..VECTOR]);
                } else {
                    text.copy_within(from..from + length, to);
                }
                (from, to, lines) = (from + length + 1, to + length, lines + 1);
            }
            (from, to, lines)
        })
    }

    /// A bit for each byte that is not one to keep.
    #[inline(always)]
    fn unkept<S: Simd>(&self, bytes: u8x64<S>) -> u64 {
        const BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
        let low = u8x64::block_splat(u8x16::load_array_ref(bytes.simd, &self.kept));
        let high = u8x64::block_splat(u8x16::load_array_ref(bytes.simd, &BITS));
        let found = low.swizzle_dyn_within_blocks(bytes & 15) & high.swizzle_dyn_within_blocks(bytes >> 4);
        found.simd_eq(0).to_bitmask()
    }

    /// Appends what is kept of a line.
    pub fn append(&self, line: &[u8], out: &mut Vec<u8>) -> Result<(), String> {
        let start = out.len();
        out.extend_from_slice(line);
        if !self.keeps_all(line) {
            let end = self.sift(out, start..start + line.len(), start)?;
            out.truncate(end);
        }
        Ok(())
    }

    /// Moves what is kept of `text[line]` down to `to`, and returns where it ends.
    ///
    /// Spaces of any kind go, and so does a position number that stands alone at either end of the line.
    pub fn sift(&self, text: &mut [u8], line: Range<usize>, mut to: usize) -> Result<usize, String> {
        let (mut at, mut first_word, mut inside_word) = (line.start, true, false);
        while at < line.end {
            let byte = text[at];
            let class = self.classes[usize::from(byte)];
            if class != SUSPECT {
                text[to] = byte;
                to += usize::from(class == KEEP);
                (at, first_word, inside_word) = (at + 1, false, true);
                continue;
            }
            let rest = &text[at..line.end];
            if let Some(length) = space_length(rest) {
                at += length;
            } else if let Some(length) = position_length(rest, first_word).filter(|_| !inside_word) {
                (at, first_word) = (at + length, false);
            } else {
                return Err(complaint(rest));
            }
            inside_word = false;
        }
        Ok(to)
    }
}

fn first_char(text: &[u8]) -> Option<char> {
    text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()
}

/// The length of the blank that `text` starts with. Word processors and web pages leave invisible ones.
fn space_length(text: &[u8]) -> Option<usize> {
    const LATIN_1_NO_BREAK_SPACE: u8 = 0xa0;
    match first_char(text) {
        // MMseqs2 and ColabFold end an alignment with one NUL, and Windows' `copy` a file with one Ctrl-Z.
        // A run of NULs is what a crash leaves in the place of data.
        Some('\0' | '\x1a') => (text.len() == 1).then_some(1),
        Some(c) => (c.is_whitespace()
            || matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}'))
        .then(|| c.len_utf8()),
        None => (text[0] == LATIN_1_NO_BREAK_SPACE).then_some(1),
    }
}

/// The length of the number that `text` starts with, if it is the line's first or last word.
fn position_length(text: &[u8], first_word: bool) -> Option<usize> {
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let after = &text[digits..];
    let nearby = if first_word { &after[..after.len().min(1)] } else { after };
    (digits > 0 && !nearby.iter().any(u8::is_ascii_graphic)).then_some(digits)
}

/// Why the character that `text` starts with cannot be a residue.
fn complaint(text: &[u8]) -> String {
    match first_char(text) {
        Some(c) if c.is_ascii_digit() => format!("the digit '{c}' stands among the residues"),
        Some(c) if c.is_ascii_alphabetic() || c == '*' => {
            format!("the character '{c}' is not a nucleotide; if this is protein, use --alphabet protein")
        }
        Some(c) => format!("the character {c:?} is not a residue"),
        None => format!("the byte {:#04x} is not a residue character", text[0]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dna(line: &str) -> Result<String, String> {
        let mut out = Vec::new();
        Letters::residues(Alphabet::Dna).append(line.as_bytes(), &mut out)?;
        Ok(String::from_utf8(out).unwrap())
    }

    #[test]
    fn spaces_gaps_and_position_numbers_go() {
        for line in ["ACgt", "  61 AC gt", "AC-.gt 64 ", "1\u{a0}AC\u{2009}gt\t4", "\u{feff}ACgt"] {
            assert_eq!(dna(line).unwrap(), "ACgt", "{line:?}");
        }
    }

    #[test]
    fn every_byte_is_judged_alike_wherever_it_stands() {
        for (alphabet, byte) in
            [Alphabet::Protein, Alphabet::Dna].into_iter().flat_map(|a| (0..=255).map(move |b| (a, b)))
        {
            for (length, place) in [(10, 9), (64, 0), (100, 63), (100, 99), (200, 130)] {
                let mut text = vec![b'A'; length];
                text[place] = byte;
                assert_eq!(Letters::residues(alphabet).keeps_all(&text), alphabet.accepts(byte), "{byte}");
            }
        }
    }

    #[test]
    fn other_digits_are_refused() {
        for line in ["AC7GT", "7ACGT", "ACGT7", "AC 7 GT", "40 40 40"] {
            assert!(dna(line).unwrap_err().contains("digit"), "{line:?}");
        }
    }

    #[test]
    fn a_complaint_shows_the_character_harmlessly() {
        assert!(dna("ACE").unwrap_err().contains("protein"));
        assert_eq!(dna("AC\x1b").unwrap_err(), r"the character '\u{1b}' is not a residue");
    }
}
