//! The colours of the pictures: six of Okabe and Ito's palette for colour-blind readers.

use malleus_core::Alphabet;
use serde::Serialize;

pub(super) const BLUE: &str = "#0072b2";
pub(super) const ORANGE: &str = "#e69f00";
const GREEN: &str = "#009e73";
const PURPLE: &str = "#cc79a7";
const SKY: &str = "#56b4e9";
const VERMILION: &str = "#d55e00";

/// All six, with the least alike first.
pub(crate) const COLOURS: [&str; 6] = [BLUE, ORANGE, GREEN, PURPLE, SKY, VERMILION];

/// Residues that share a colour.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Class {
    pub name: &'static str,
    pub letters: &'static str,
    pub colour: &'static str,
}

/// Amino acids take the hues that readers know from Clustal X, and bases those of the classic logo.
pub(super) fn classes(alphabet: Alphabet) -> Vec<Class> {
    let bases = |last| vec![("", "A", GREEN), ("", "C", BLUE), ("", "G", ORANGE), ("", last, VERMILION)];
    let classes = match alphabet {
        Alphabet::Dna => bases("T"),
        Alphabet::Rna => bases("U"),
        Alphabet::Protein => vec![
            ("hydrophobic", "ACILMV", SKY),
            ("aromatic", "FWY", BLUE),
            ("polar", "NQST", GREEN),
            ("basic", "HKR", VERMILION),
            ("acidic", "DE", PURPLE),
            ("turn", "GP", ORANGE),
        ],
    };
    classes.into_iter().map(|(name, letters, colour)| Class { name, letters, colour }).collect()
}
