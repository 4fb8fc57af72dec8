//! Which of a sequence's readings to align: seeds rule most out, and local scores decide among the rest.

use super::{Aligner, AlignerWorkspace};
use crate::band::{Chains, Effort, SeedIndex};
use crate::{Flanks, Subject, TooLarge, statistics};

/// A chain is trusted if it beats the best that chance would give by this many bits.
const TRUSTED_BITS: f32 = 12.0;
/// A chain with fewer bits per residue is sparse, and worth looking harder.
const SPARSE_BITS: f32 = 0.05;
/// Readings whose chains reach this share of the best one's bits are scored too.
const RIVAL_SHARE: f32 = 0.5;

/// A reading that may be the best.
#[derive(Clone, Copy)]
pub(super) struct Rival {
    pub reading: usize,
    pub is_seeded: bool,
}

impl Aligner<'_> {
    /// The best reading and its local score, which is infinite where there was no need to compute it.
    pub(super) fn choose(
        &self,
        readings: &[Vec<u8>],
        least_bits: f32,
        work: &mut AlignerWorkspace,
    ) -> Result<(Rival, f32), TooLarge> {
        let rivals = self.rivals(readings, work);
        let mut best = (rivals[0], f32::INFINITY);
        if rivals.len() > 1 || (least_bits.is_finite() && !rivals[0].is_seeded) {
            best.1 = f32::NEG_INFINITY;
            for rival in &rivals {
                let codes = &readings[rival.reading];
                self.cover(rival, codes, work)?;
                let subject = Subject {
                    codes,
                    band: rival.is_seeded.then_some(&work.band),
                    flanks: Flanks::multi_hit(codes.len()),
                };
                let bits = statistics::bits(self.local.forward(subject, &mut work.dp), codes.len()) as f32;
                best = if bits > best.1 { (*rival, bits) } else { best };
            }
        }
        Ok(best)
    }

    /// The readings that may be the best one.
    fn rivals(&self, readings: &[Vec<u8>], work: &mut AlignerWorkspace) -> Vec<Rival> {
        let profile = self.scorer.profile();
        let trusted = (readings[0].len() as f32 * profile.len() as f32 + 1.0).log2() + TRUSTED_BITS;
        work.chains.resize_with(readings.len(), Chains::default);
        for (effort, index) in &self.seeds {
            let index = index.get_or_init(|| SeedIndex::new(profile, *effort));
            let chained =
                work.chains.iter_mut().zip(readings).map(|(chains, codes)| chains.find(index, codes));
            let best = chained.fold(0.0, f32::max);
            // A short chain in a long sequence may be all there is, or all that long words can find.
            let is_enough = *effort == Effort::Thorough
                || best >= SPARSE_BITS * readings[0].len().min(profile.len()) as f32;
            if best >= trusted && is_enough {
                let rivals =
                    work.chains.iter().enumerate().filter(|(_, chains)| chains.best() >= best * RIVAL_SHARE);
                return rivals
                    .map(|(reading, chains)| Rival { reading, is_seeded: chains.best() >= trusted })
                    .collect();
            }
        }
        (0..readings.len()).map(|reading| Rival { reading, is_seeded: false }).collect()
    }
}
