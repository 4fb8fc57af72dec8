//! The colours of the pictures: six of Okabe and Ito's palette for colour-blind readers.

use malleus_core::Alphabet;
use serde::Serialize;

/// A hue for lines and letters, and a paler shade of it to go behind text.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Colour {
    pub ink: &'static str,
    pub wash: &'static str,
}

// Paled evenly, green and purple would look alike without green cones, so the washes differ in lightness.
const BLUE: Colour = Colour { ink: "#0072b2", wash: "#4c9cc9" };
pub(super) const ORANGE: Colour = Colour { ink: "#e69f00", wash: "#f0c361" };
const GREEN: Colour = Colour { ink: "#009e73", wash: "#61c3a8" };
const PURPLE: Colour = Colour { ink: "#cc79a7", wash: "#e8c1d7" };
const SKY: Colour = Colour { ink: "#56b4e9", wash: "#96d0f1" };
const VERMILION: Colour = Colour { ink: "#d55e00", wash: "#e59b61" };

/// All six, with the least alike first.
pub(crate) const COLOURS: [Colour; 6] = [BLUE, ORANGE, GREEN, PURPLE, SKY, VERMILION];

/// Residues that share a colour.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Class {
    pub name: &'static str,
    pub letters: &'static str,
    pub colour: Colour,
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

#[cfg(test)]
mod tests {
    use super::*;

    type Matrix = [[f32; 3]; 3];

    /// Full colour vision, then protanopia, deuteranopia and tritanopia after Machado and others (2009).
    const VISIONS: [Matrix; 4] = [
        [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
        [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
    ];
    /// From linear sRGB to XYZ, as shares of white's.
    const XYZ: Matrix = [[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]];

    fn cielab(hex: &str, vision: Matrix) -> [f32; 3] {
        let times = |matrix: Matrix, v: [f32; 3]| {
            matrix.map(|[a, b, c]| (a * v[0] + b * v[1] + c * v[2]).clamp(0.0, 1.0))
        };
        let channel = |at: usize| f32::from(u8::from_str_radix(&hex[at..at + 2], 16).unwrap()) / 255.0;
        let linear = [1, 3, 5].map(|at| ((channel(at) + 0.055) / 1.055).powf(2.4));
        let [x, y, z] = times(XYZ, times(vision, linear)).map(f32::cbrt);
        [116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z)]
    }

    #[test]
    fn colour_blind_readers_tell_all_colours_apart() {
        for (colours, least) in [(COLOURS.map(|c| c.ink), 15.0), (COLOURS.map(|c| c.wash), 10.0)] {
            let pairs = (0..colours.len()).flat_map(|a| (0..a).map(move |b| [colours[a], colours[b]]));
            for (pair, vision) in pairs.flat_map(|pair| VISIONS.map(|vision| (pair, vision))) {
                let [a, b] = pair.map(|colour| cielab(colour, vision));
                let distance = a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt();
                assert!(distance >= least, "{pair:?} are {distance} apart in {vision:?}");
            }
        }
    }
}
