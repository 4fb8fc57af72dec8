//! The genetic codes, and the reading of nucleotides on the other strand or as codons.

use crate::{Alphabet, Profile, Provenance, Transitions};

/// The amino acids of the codons AAA, AAC, ... TTT.
const STANDARD: &[u8; 64] = b"KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSS*CWCLFLF";

/// NCBI's tables, each as the codons in which it departs from the standard one, with their amino acids.
const TABLES: [(u8, &str); 27] = [
    (1, ""),
    (2, "AGA* AGG* ATAM TGAW"),
    (3, "ATAM CTAT CTCT CTGT CTTT TGAW"),
    (4, "TGAW"),
    (5, "AGAS AGGS ATAM TGAW"),
    (6, "TAAQ TAGQ"),
    (9, "AAAN AGAS AGGS TGAW"),
    (10, "TGAC"),
    (11, ""),
    (12, "CTGS"),
    (13, "AGAG AGGG ATAM TGAW"),
    (14, "AAAN AGAS AGGS TAAY TGAW"),
    (15, "TAGQ"),
    (16, "TAGL"),
    (21, "AAAN AGAS AGGS ATAM TGAW"),
    (22, "TAGL TCA*"),
    (23, "TTA*"),
    (24, "AGAS AGGK TGAW"),
    (25, "TGAG"),
    (26, "CTGA"),
    (27, "TAAQ TAGQ TGAW"),
    (28, "TAAQ TAGQ TGAW"),
    (29, "TAAY TAGY"),
    (30, "TAAE TAGE"),
    (31, "TAAE TAGE TGAW"),
    (32, "TAGW"),
    (33, "AGAS AGGK TAAY TGAW"),
];

/// Appends the reverse complement of nucleotide codes.
pub fn reverse_complement_onto(codes: &[u8], reversed: &mut Vec<u8>) {
    const COMPLEMENTS: [u8; 16] = [3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 13, 12, 11, 10, 14, 15];
    reversed.extend(codes.iter().rev().map(|&code| COMPLEMENTS[usize::from(code % 16)]));
}

/// One of NCBI's translation tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GeneticCode {
    /// The protein code of each codon of canonical bases.
    acids: [u8; 64],
}

impl Default for GeneticCode {
    fn default() -> Self {
        Self { acids: STANDARD.map(|letter| Alphabet::Protein.code(letter)) }
    }
}

impl GeneticCode {
    /// The numbers of the tables that exist.
    pub fn numbers() -> impl Iterator<Item = u8> {
        TABLES.iter().map(|table| table.0)
    }

    /// The table with this number, if there is one.
    pub fn numbered(number: u8) -> Option<Self> {
        let mut code = Self::default();
        for change in TABLES.iter().find(|table| table.0 == number)?.1.split_whitespace().map(str::as_bytes) {
            let bases = [0, 1, 2].map(|at| Alphabet::Dna.code(change[at]));
            code.acids[codon_index(bases)] = Alphabet::Protein.code(change[3]);
        }
        Some(code)
    }

    /// Appends the protein codes of all whole codons of nucleotide codes.
    pub fn translate_onto(&self, bases: &[u8], acids: &mut Vec<u8>) {
        acids.extend(bases.as_chunks().0.iter().map(|&codon: &[u8; 3]| {
            match codon[0] | codon[1] | codon[2] {
                0..4 => self.acids[codon_index(codon)],
                _ => self.translate_ambiguous(codon),
            }
        }));
    }

    /// The amino acid that every reading of the codon gives, or else `X`.
    fn translate_ambiguous(&self, codon: [u8; 3]) -> u8 {
        let [first, second, third] = codon.map(|base| Alphabet::Dna.members(base));
        let codons = first
            .iter()
            .flat_map(|&a| second.iter().flat_map(move |&b| third.iter().map(move |&c| [a, b, c])));
        let mut acids = codons.map(|codon| self.acids[codon_index(codon)]);
        acids.next().filter(|&acid| acids.all(|other| other == acid)).unwrap_or(Alphabet::Protein.any())
    }

    /// A DNA profile with three columns for each of a protein profile's, for showing codon alignments.
    ///
    /// Its columns have the base frequencies of evenly used codons; its transitions mean nothing.
    pub fn codon_columns(&self, protein: &Profile) -> Profile {
        let synonyms =
            self.acids.map(|acid| self.acids.iter().filter(|&&other| other == acid).count() as f32);
        let mut matches = vec![0.0; 12 * protein.len()];
        for (bases, emissions) in matches.chunks_mut(12).zip(protein.matches.chunks(Alphabet::Protein.size()))
        {
            for (codon, &acid) in self.acids.iter().enumerate() {
                let share =
                    emissions.get(usize::from(acid)).map_or(0.0, |emission| emission / synonyms[codon]);
                [codon / 16, 4 + codon / 4 % 4, 8 + codon % 4]
                    .into_iter()
                    .for_each(|base| bases[base] += share);
            }
        }
        let nodes = 3 * protein.len() + 1;
        Profile {
            label: protein.label.clone(),
            alphabet: Alphabet::Dna,
            matches,
            inserts: vec![0.25; 4 * nodes],
            transitions: vec![Transitions { mm: 1.0, im: 1.0, dm: 1.0, ..Transitions::default() }; nodes],
            composition: None,
            calibration: None,
            max_length: None,
            provenance: Provenance::default(),
        }
    }
}

fn codon_index(codon: [u8; 3]) -> usize {
    usize::from(codon[0] * 16 + codon[1] * 4 + codon[2]) % 64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn translated(number: u8, bases: &str) -> String {
        let mut acids = Vec::new();
        GeneticCode::numbered(number)
            .unwrap()
            .translate_onto(&Alphabet::Dna.encode(bases.as_bytes()), &mut acids);
        String::from_utf8(Alphabet::Protein.decode(&acids)).unwrap()
    }

    #[test]
    fn codons_follow_their_table_and_ambiguity_resolves_where_it_can() {
        assert_eq!(translated(1, "ATGTGAagaGCNTTYNNNuggAT"), "M*RAFXW");
        assert_eq!(translated(2, "ATATGAAGA"), "MW*");
        assert_eq!(GeneticCode::numbered(7), None);
    }

    #[test]
    fn ambiguity_codes_are_complemented() {
        let mut reversed = Vec::new();
        reverse_complement_onto(&Alphabet::Dna.encode(b"ACGTRYMKSWHBVDN"), &mut reversed);
        assert_eq!(Alphabet::Dna.decode(&reversed), b"NHBVDWSMKRYACGT");
    }
}
