//! Picks the residues out of a line of sequence, as people type, paste and export them.

use std::ops::Range;

use malleus_core::Alphabet;

/// The characters that alignment programs use for a gap.
pub(crate) const GAPS: &[u8] = b"-._~";

const KEEP: u8 = 0;
const DROP: u8 = 1;
const SUSPECT: u8 = 2;

/// What becomes of each byte on a line of sequence.
pub(crate) struct Letters {
    classes: [u8; 256],
}

impl Letters {
    /// Keeps the residues of an alphabet and drops gaps.
    pub fn residues(alphabet: Alphabet) -> Self {
        let classes = std::array::from_fn(|byte| match byte as u8 {
            byte if alphabet.accepts(byte) => KEEP,
            byte if GAPS.contains(&byte) => DROP,
            _ => SUSPECT,
        });
        Self { classes }
    }

    /// Keeps gaps and the residues of any alphabet.
    pub fn aligned() -> Self {
        let mut letters = Self::residues(Alphabet::Protein);
        GAPS.iter().for_each(|&gap| letters.classes[usize::from(gap)] = KEEP);
        letters
    }

    /// Whether every byte is one to keep.
    #[inline]
    pub fn keeps_all(&self, text: &[u8]) -> bool {
        text.iter().fold(KEEP, |classes, &byte| classes | self.classes[usize::from(byte)]) == KEEP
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
