//! Aligning one sequence: choose its reading, band it, decode it, and widen the band until it holds.

use std::f64::consts::LN_2;

use crate::band::{Chains, SeedIndex};
use crate::{Band, Detail, Mode, Path, Profile, Scorer, Workspace};

/// How a path is chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Decoding {
    /// The path with the most residues expected to be right.
    #[default]
    Posterior,
    /// The single likeliest path.
    Viterbi,
}

/// One sequence on a profile.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    /// Which of the readings was aligned.
    pub reading: usize,
    /// Where its residues lie.
    pub path: Path,
    /// The Forward log-odds score in the aligner's mode.
    pub bits: f32,
}

/// An alignment would take more memory and time than is allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "aligning {residues} residues to {columns} columns passes the limit of {} residues or {} cells; \
     split the sequence, or use `search` to find the part that matches",
    Aligner::MAX_RESIDUES,
    Aligner::MAX_CELLS
)]
pub struct TooLarge {
    residues: usize,
    columns: usize,
}

/// One thread's memory for an [`Aligner`].
#[derive(Default)]
pub struct AlignerWorkspace {
    /// The dynamic programming's.
    pub dp: Workspace,
    chains: Vec<Chains>,
    band: Band,
}

/// Aligns sequences to one profile. Threads share it.
pub struct Aligner<'p> {
    scorer: Scorer<'p>,
    seeds: Option<SeedIndex>,
    decoding: Decoding,
}

/// A chain is trusted if it beats the best that chance would give by this many bits.
const TRUSTED_BITS: f32 = 12.0;
/// Readings whose chains reach this share of the best one's bits are scored too.
const RIVAL_SHARE: f32 = 0.5;
/// The rows and columns by which a band first widens.
const FIRST_GROWTH: isize = 32;

/// A reading that may be the best.
struct Rival {
    reading: usize,
    is_seeded: bool,
    /// The most bits that it can score.
    bound: f32,
}

impl<'p> Aligner<'p> {
    /// The most cells of one alignment, which then takes about 1 GB.
    pub const MAX_CELLS: usize = 50_000_000_000;
    /// The most residues of one aligned sequence.
    pub const MAX_RESIDUES: usize = 10_000_000;

    /// An aligner that works in a band, or over the whole matrix.
    pub fn new(profile: &'p Profile, mode: Mode, decoding: Decoding, is_banded: bool) -> Self {
        let scorer = Scorer::new(profile, mode);
        Self { seeds: is_banded.then(|| SeedIndex::new(profile)), scorer, decoding }
    }

    /// The profile and its mode.
    pub fn scorer(&self) -> &Scorer<'p> {
        &self.scorer
    }

    /// Aligns the best of a sequence's readings: its strands or frames, as codes. There is at least one.
    ///
    /// A sequence that scores under `least_bits` is unmapped. For any other, the workspace is left with
    /// its posteriors.
    pub fn align(
        &self,
        readings: &[Vec<u8>],
        least_bits: f32,
        work: &mut AlignerWorkspace,
    ) -> Result<Placement, TooLarge> {
        let mut rivals = self.rivals(readings, work);
        if rivals.len() > 1 || (least_bits.is_finite() && !rivals[0].is_seeded) {
            for rival in &mut rivals {
                let codes = &readings[rival.reading];
                self.cover(rival, codes, work)?;
                let subject = self.scorer.subject(codes, rival.is_seeded.then_some(&work.band));
                rival.bound = self.bits(self.scorer.forward(subject, &mut work.dp), codes);
            }
            rivals.sort_by(|a, b| b.bound.total_cmp(&a.bound));
        }
        // Settle the rival with the highest bound, until a settled one stays on top.
        while rivals[0].bound >= least_bits {
            let placement = self.place(&rivals[0], &readings[rivals[0].reading], work)?;
            rivals[0].bound = placement.bits;
            if rivals.get(1).is_none_or(|next| next.bound <= placement.bits) {
                if placement.bits >= least_bits && placement.path.is_mapped() {
                    return Ok(placement);
                }
                break;
            }
            rivals.sort_by(|a, b| b.bound.total_cmp(&a.bound));
        }
        let path = Path::unmapped(readings[0].len(), self.scorer.profile().len());
        Ok(Placement { reading: 0, path, bits: rivals[0].bound })
    }

    /// The readings that may be the best one.
    fn rivals(&self, readings: &[Vec<u8>], work: &mut AlignerWorkspace) -> Vec<Rival> {
        let unseeded = |reading| Rival { reading, is_seeded: false, bound: f32::INFINITY };
        let Some(index) = &self.seeds else { return (0..readings.len()).map(unseeded).collect() };
        work.chains.resize_with(readings.len(), Chains::default);
        let chained = work.chains.iter_mut().zip(readings).map(|(chains, codes)| chains.find(index, codes));
        let best = chained.fold(0.0, f32::max);
        let trusted =
            (readings[0].len() as f32 * self.scorer.profile().len() as f32 + 1.0).log2() + TRUSTED_BITS;
        let rivals = work
            .chains
            .iter()
            .enumerate()
            .filter(|(_, chains)| best < trusted || chains.best() >= best * RIVAL_SHARE);
        rivals
            .map(|(reading, chains)| Rival { is_seeded: chains.best() >= trusted, ..unseeded(reading) })
            .collect()
    }

    /// Lays the first band for a reading.
    fn cover(&self, rival: &Rival, codes: &[u8], work: &mut AlignerWorkspace) -> Result<(), TooLarge> {
        if rival.is_seeded {
            work.chains[rival.reading].cover(codes.len(), self.scorer.profile().len(), &mut work.band);
        }
        self.check_size(codes, rival.is_seeded.then_some(&work.band))
    }

    fn check_size(&self, codes: &[u8], band: Option<&Band>) -> Result<(), TooLarge> {
        let (residues, columns) = (codes.len(), self.scorer.profile().len());
        let fits = |cells| cells <= Self::MAX_CELLS;
        let fits = fits(residues.saturating_mul(columns)) || band.is_some_and(|band| fits(band.area()));
        if fits && residues <= Self::MAX_RESIDUES { Ok(()) } else { Err(TooLarge { residues, columns }) }
    }

    fn place(&self, rival: &Rival, codes: &[u8], work: &mut AlignerWorkspace) -> Result<Placement, TooLarge> {
        self.cover(rival, codes, work)?;
        let AlignerWorkspace { dp, band, .. } = work;
        let mut growth = FIRST_GROWTH;
        let nats = loop {
            let nats = self.scorer.decode(
                self.scorer.subject(codes, rival.is_seeded.then_some(band)),
                Detail::ALIGNMENT,
                dp,
            );
            if !rival.is_seeded || !band.widen(dp.posteriors(), growth) {
                break nats;
            }
            self.check_size(codes, Some(band))?;
            growth *= 3;
        };
        let accurate = (self.decoding == Decoding::Posterior).then(|| self.scorer.accurate_path(dp));
        // Where the probability is spread too thin to list, as over a long repeat, only Viterbi finds a path.
        let path = accurate.filter(Path::is_mapped).unwrap_or_else(|| {
            self.scorer.best_path(self.scorer.subject(codes, rival.is_seeded.then_some(band)), dp).1
        });
        Ok(Placement { reading: rival.reading, path, bits: self.bits(nats, codes) })
    }

    fn bits(&self, nats: f64, codes: &[u8]) -> f32 {
        ((nats - self.scorer.mode().null_nats(codes.len())) / LN_2) as f32
    }
}
