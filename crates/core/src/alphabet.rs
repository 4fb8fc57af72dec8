//! Residue alphabets and the small integer codes that the kernels read.

use std::fmt;

use fearless_simd::{Level, dispatch, prelude::*, u8x32};
use serde::{Deserialize, Serialize};

/// The kind of residue that a profile or a sequence is made of.
///
/// Codes run over the canonical residues, then the ambiguity codes, then the stop `*`.
///
/// ```
/// use malleus_core::Alphabet;
///
/// let codes = Alphabet::Dna.encode(b"acgt");
/// assert_eq!(codes, [0, 1, 2, 3]);
/// assert_eq!(Alphabet::Rna.decode(&codes), b"ACGU");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Alphabet {
    /// The twenty amino acids. `U` counts as `C` and `O` as `K`.
    Protein,
    /// `ACGT`; `U` counts as `T`.
    Dna,
    /// `ACGU`; `T` counts as `U`.
    Rna,
}

const PROTEIN: &[u8] = b"ACDEFGHIKLMNPQRSTVWYBJZX*";
const DNA: &[u8] = b"ACGTRYMKSWHBVDN*";
const RNA: &[u8] = b"ACGURYMKSWHBVDN*";

/// The residue frequencies of Swiss-Prot 50.8, on which Pfam's bit scores rest.
const PROTEIN_BACKGROUND: [f32; 20] = [
    0.0787945, 0.0151600, 0.0535222, 0.0668298, 0.0397062, 0.0695071, 0.0229198, 0.0590092, 0.0594422,
    0.0963728, 0.0237718, 0.0414386, 0.0482904, 0.0395639, 0.0540978, 0.0683364, 0.0540687, 0.0673417,
    0.0114135, 0.0304133,
];

/// Codes by the low five bits of a letter, which are the same in both cases. Slot 0 holds the stop.
const fn code_table(letters: &[u8], synonyms: &[[u8; 2]]) -> [u8; 32] {
    let stop = letters.len() as u8 - 1;
    let mut table = [stop - 1; 32];
    table[0] = stop;
    let mut at = 0;
    while at < stop {
        table[(letters[at as usize] & 31) as usize] = at;
        at += 1;
    }
    let mut at = 0;
    while at < synonyms.len() {
        table[(synonyms[at][0] & 31) as usize] = table[(synonyms[at][1] & 31) as usize];
        at += 1;
    }
    table
}

const PROTEIN_CODES: [u8; 32] = code_table(PROTEIN, &[*b"UC", *b"OK"]);
const NUCLEOTIDE_CODES: [u8; 32] = code_table(DNA, &[*b"UT"]);

impl Alphabet {
    /// The letter of every code, in upper case.
    pub fn letters(self) -> &'static [u8] {
        match self {
            Self::Protein => PROTEIN,
            Self::Dna => DNA,
            Self::Rna => RNA,
        }
    }

    /// The number of canonical residues: 20 or 4.
    pub fn size(self) -> usize {
        self.background().len()
    }

    /// The number of codes, with ambiguity codes and the stop.
    pub fn codes(self) -> usize {
        self.letters().len()
    }

    /// The code that stands for any residue: `X` or `N`.
    pub fn any(self) -> u8 {
        self.stop() - 1
    }

    /// The code of `*`, which no match state emits.
    pub fn stop(self) -> u8 {
        self.codes() as u8 - 1
    }

    /// Whether this is DNA or RNA, which share their codes.
    pub fn is_nucleotide(self) -> bool {
        self != Self::Protein
    }

    /// The null model's frequency of each canonical residue.
    pub fn background(self) -> &'static [f32] {
        if self.is_nucleotide() { &[0.25; 4] } else { &PROTEIN_BACKGROUND }
    }

    /// Whether a byte is a residue of this alphabet, in either case.
    pub fn accepts(self, letter: u8) -> bool {
        match self {
            Self::Protein => letter.is_ascii_alphabetic() || letter == b'*',
            _ => b"ACGTURYMKSWHBVDNX".contains(&letter.to_ascii_uppercase()),
        }
    }

    /// The code of a letter or `*`. A letter that the alphabet lacks stands for any residue.
    #[inline]
    pub fn code(self, letter: u8) -> u8 {
        self.code_table()[if letter == b'*' { 0 } else { usize::from(letter & 31) }]
    }

    /// The codes of a sequence of letters.
    pub fn encode(self, letters: &[u8]) -> Vec<u8> {
        let mut codes = Vec::new();
        self.encode_onto(letters, &mut codes);
        codes
    }

    /// Appends the codes of a sequence of letters.
    pub fn encode_onto(self, letters: &[u8], codes: &mut Vec<u8>) {
        let (start, (whole, rest)) = (codes.len(), letters.as_chunks());
        codes.reserve(letters.len());
        codes.resize(start + letters.len() - rest.len(), 0);
        dispatch!(Level::new(), simd => encode_vectors(simd, self.code_table(), whole, codes[start..].as_chunks_mut().0));
        codes.extend(rest.iter().map(|&letter| self.code(letter)));
    }

    /// The upper-case letters of codes.
    pub fn decode(self, codes: &[u8]) -> Vec<u8> {
        codes.iter().map(|&code| self.letters()[usize::from(code)]).collect()
    }

    /// The canonical residues that a code stands for.
    pub fn members(self, code: u8) -> &'static [u8] {
        const ALL: [u8; 20] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19];
        const AMINO: [&[u8]; 5] = [&[2, 11], &[7, 9], &[3, 13], &ALL, &[]];
        #[rustfmt::skip]
        const BASES: [&[u8]; 12] = [
            &[0, 2], &[1, 3], &[0, 1], &[2, 3], &[1, 2], &[0, 3],
            &[0, 1, 3], &[1, 2, 3], &[0, 1, 2], &[0, 2, 3], &[0, 1, 2, 3], &[],
        ];
        let code = usize::from(code);
        match code.checked_sub(self.size()) {
            None => &ALL[code..=code],
            Some(at) if self.is_nucleotide() => BASES[at],
            Some(at) => AMINO[at],
        }
    }

    #[inline]
    fn code_table(self) -> &'static [u8; 32] {
        if self.is_nucleotide() { &NUCLEOTIDE_CODES } else { &PROTEIN_CODES }
    }
}

#[inline(always)]
fn encode_vectors<S: Simd>(simd: S, table: &[u8; 32], letters: &[[u8; 32]], codes: &mut [[u8; 32]]) {
    let table = u8x32::load_array_ref(simd, table);
    for (letters, codes) in letters.iter().zip(codes) {
        let letters = u8x32::load_array_ref(simd, letters);
        table
            .swizzle_dyn(letters.simd_eq(b'*').select(u8x32::splat(simd, 0), letters & 31))
            .store_array(codes);
    }
}

impl fmt::Display for Alphabet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Protein => "protein",
            Self::Dna => "DNA",
            Self::Rna => "RNA",
        })
    }
}

/// Letter counts, from which an alphabet is recognised.
#[derive(Clone, Debug, Default)]
pub struct LetterCounts([u64; 32]);

impl LetterCounts {
    /// Counts the letters of `text`; gaps and other bytes are passed over.
    pub fn add(&mut self, text: &[u8]) {
        for letter in text.iter().filter(|letter| letter.is_ascii_alphabetic()) {
            self.0[usize::from(letter & 31)] += 1;
        }
    }

    /// The alphabet that the letters belong to, or `None` if there were none.
    ///
    /// Proteins have about 35% letters that are no nucleotide code and 25% `ACGT`, so the two are far
    /// apart even with a stray letter in DNA, or with many ambiguity codes.
    pub fn alphabet(&self) -> Option<Alphabet> {
        let count = |letters: &[u8]| letters.iter().map(|l| self.0[usize::from(l & 31)]).sum::<u64>();
        let total: u64 = self.0.iter().sum();
        let known = total - count(b"NX");
        let nucleotide = count(b"EFIJLOPQZ") * 50 <= known && count(b"ACGTU") * 10 >= known * 6;
        match total {
            0 => None,
            _ if !nucleotide || (known == 0 && count(b"X") > count(b"N")) => Some(Alphabet::Protein),
            _ if count(b"U") > count(b"T") => Some(Alphabet::Rna),
            _ => Some(Alphabet::Dna),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ambiguity_codes_stand_for_their_iupac_members() {
        let spell = |alphabet: Alphabet, letter: u8| -> String {
            let members = alphabet.members(alphabet.code(letter));
            members.iter().map(|&code| char::from(alphabet.letters()[usize::from(code)])).collect()
        };
        let bases: Vec<_> = b"uRYMKSWHBVDNX".iter().map(|&l| spell(Alphabet::Dna, l)).collect();
        assert_eq!(bases.join(" "), "T AG CT AC GT CG AT ACT CGT ACG AGT ACGT ACGT");
        let acids: Vec<_> = b"wBJZUO*".iter().map(|&l| spell(Alphabet::Protein, l)).collect();
        assert_eq!(acids, ["W", "DN", "IL", "EQ", "C", "K", ""]);
    }

    #[test]
    fn whole_sequences_encode_as_their_letters_do() {
        let letters: Vec<u8> = (b'A'..=b'Z').chain([b'*']).chain(b'a'..=b'z').cycle().take(150).collect();
        for alphabet in [Alphabet::Protein, Alphabet::Dna] {
            assert_eq!(
                alphabet.encode(&letters),
                letters.iter().map(|&l| alphabet.code(l)).collect::<Vec<_>>()
            );
        }
    }

    #[test]
    fn alphabets_are_recognised() {
        let recognise = |text: &str| {
            let mut counts = LetterCounts::default();
            counts.add(text.as_bytes());
            counts.alphabet()
        };
        assert_eq!(recognise("CCCTAACCCTAANNNNNNNNNNNNNNNNNNry"), Some(Alphabet::Dna));
        assert_eq!(recognise("gguc-aagu"), Some(Alphabet::Rna));
        assert_eq!(recognise("VHLTPEEKSA"), Some(Alphabet::Protein));
        assert_eq!(recognise("MKRHSSDWYK"), Some(Alphabet::Protein));
        assert_eq!(recognise("--"), None);
    }
}
