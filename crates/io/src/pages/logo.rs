//! What a logo shows, whether it is drawn as SVG or in a page.

use malleus_core::Profile;
use serde::Serialize;

use super::glyphs::GLYPHS;
use super::palette::{Class, classes};

/// A stack of letters for each match column, as high as the column's relative entropy.
#[derive(Serialize)]
pub(crate) struct Logo {
    /// Each column's letters from the bottom up, with their heights in bits.
    pub(super) stacks: Vec<Vec<(char, f32)>>,
    /// The whole number of bits that holds every stack.
    pub(super) top: u32,
    classes: Vec<Class>,
    glyphs: [(char, &'static str); GLYPHS.len()],
}

impl Logo {
    /// Letters share their stack by probability. Of twenty amino acids, those that score below zero
    /// would only blur it, and are left out.
    pub fn new(profile: &Profile) -> Self {
        let alphabet = profile.alphabet;
        let stack = |(column, bits): (usize, f32)| {
            let is_shown = |&code: &usize| alphabet.is_nucleotide() || profile.favours(column, code as u8);
            let (emissions, shown) = (profile.match_emissions(column), (0..alphabet.size()).filter(is_shown));
            let total: f32 = shown.clone().map(|code| emissions[code]).sum();
            let height = |code: usize| (1000.0 * bits * emissions[code] / total).round() / 1000.0;
            let letters = shown.map(|code| (char::from(alphabet.letters()[code]), height(code)));
            let mut letters: Vec<_> = letters.filter(|letter| letter.1 > 0.0).collect();
            letters.sort_by(|a, b| a.1.total_cmp(&b.1));
            letters
        };
        // Probabilities from a file are rounded, which can lift a certain base just above 2 bits.
        let highest = profile.information().fold(0.0, f32::max) - 0.01;
        Self {
            stacks: (1..).zip(profile.information()).map(stack).collect(),
            top: (highest.ceil() as u32).max(2),
            classes: classes(alphabet),
            glyphs: GLYPHS,
        }
    }
}
