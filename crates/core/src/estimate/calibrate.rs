//! Fits the distributions of a profile's scores on random sequences, from which E-values come.

use std::f64::consts::LN_2;
use std::sync::LazyLock;

use fearless_simd::Level;
use rand::SeedableRng;
use rand::distr::{Distribution, weighted::WeightedIndex};
use rand::rngs::Xoshiro256PlusPlus;

use super::max_length::max_length;
use crate::filter::{Bank, Gapped, GappedWorkspace, Ungapped};
use crate::statistics::bits;
use crate::{Alphabet, Calibration, Flanks, Mode, Profile, Scorer, Subject, Tail, Workspace};

const SEQUENCES: usize = 200;
const FILTER_LENGTH: usize = 200;
const FORWARD_LENGTH: usize = 100;
/// The share of Forward scores that lies in the exponential tail.
const TAIL_MASS: f64 = 0.04;

impl Profile {
    /// Fits whatever the profile lacks of its score statistics and, for nucleotides, its longest likely
    /// match. Returns the statistics.
    pub fn complete_statistics(&mut self) -> Calibration {
        if self.alphabet.is_nucleotide() && self.max_length.is_none() {
            self.max_length = Some(max_length(self));
        }
        let calibration = self.calibration.unwrap_or_else(|| calibrate(self));
        *self.calibration.insert(calibration)
    }
}

fn calibrate(profile: &Profile) -> Calibration {
    let slope = LN_2 + 1.44 / profile.information().map(f64::from).sum::<f64>().max(1.0);
    let sequences: Vec<_> = random_residues(profile.alphabet).chunks(FILTER_LENGTH).collect();
    let forward = Tail::fit_gumbel(&forward_scores(profile, &sequences));
    Calibration {
        ungapped: Tail::fit_gumbel_location(&ungapped_scores(profile, &sequences), slope),
        viterbi: Tail::fit_gumbel_location(&gapped_scores(profile, &sequences), slope),
        forward: Tail {
            location: (forward.gumbel_bits(TAIL_MASS) + TAIL_MASS.ln() / slope) as f32,
            slope: slope as f32,
        },
    }
}

/// The same residues for every profile, so that building is repeatable.
fn random_residues(alphabet: Alphabet) -> &'static [u8] {
    fn draw(alphabet: Alphabet) -> Vec<u8> {
        let residues = WeightedIndex::new(alphabet.background()).expect("a background is a distribution");
        let codes = residues.sample_iter(Xoshiro256PlusPlus::seed_from_u64(42));
        codes.map(|code| code as u8).take(SEQUENCES * FILTER_LENGTH).collect()
    }
    static PROTEIN: LazyLock<Vec<u8>> = LazyLock::new(|| draw(Alphabet::Protein));
    static NUCLEOTIDE: LazyLock<Vec<u8>> = LazyLock::new(|| draw(Alphabet::Dna));
    if alphabet.is_nucleotide() { &NUCLEOTIDE } else { &PROTEIN }
}

fn ungapped_scores(profile: &Profile, sequences: &[&[u8]]) -> Vec<f64> {
    let ungapped =
        Ungapped { thirds: &Ungapped::tabulate(profile.alphabet, &profile.matches), columns: profile.len() };
    let bank = Bank::new(Level::new(), &[(ungapped, 0)]);
    let fixed = Ungapped::entry_bits(profile.len()) + Ungapped::flank_bits(FILTER_LENGTH);
    let (mut best, mut targets) = (vec![0; sequences.len()], sequences.iter().map(|&codes| (codes, 0)));
    bank.scan(&mut targets, FILTER_LENGTH, &mut |peak| {
        best[peak.target] = peak.thirds.max(best[peak.target])
    });
    best.into_iter().map(|thirds| f64::from(thirds) / 3.0 + fixed).collect()
}

fn gapped_scores(profile: &Profile, sequences: &[&[u8]]) -> Vec<f64> {
    let scores = Gapped::new(Level::new(), profile).scores(sequences, &mut GappedWorkspace::default());
    scores.iter().map(|bits| bits.min(100.0) + Gapped::flank_bits(FILTER_LENGTH)).collect()
}

fn forward_scores(profile: &Profile, sequences: &[&[u8]]) -> Vec<f64> {
    let flanks = Flanks::multi_hit(FORWARD_LENGTH);
    let subjects: Vec<_> = sequences
        .iter()
        .map(|codes| Subject { codes: &codes[..FORWARD_LENGTH], band: None, flanks })
        .collect();
    let scores = Scorer::new(profile, Mode::Local).forward_all(&subjects, &mut Workspace::default());
    scores.into_iter().map(|nats| bits(nats, FORWARD_LENGTH)).collect()
}
