//! Aligning one sequence: choose its reading, band it, decode it, and widen the band until it holds.

mod rivals;

use std::f64::consts::LN_2;
use std::sync::OnceLock;

use rand::Rng;

use self::rivals::Rival;
use crate::band::{Chains, Effort, SeedIndex};
use crate::limits::{TooLarge, check_matrix};
use crate::{Band, Detail, Mode, Path, Posteriors, Profile, Scorer, Subject, Workspace};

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
    /// The Forward log-odds score in the aligner's mode; for an unmapped sequence, its local score.
    pub bits: f32,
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
    /// Tells readings apart, and members from strangers, in every mode.
    local: Scorer<'p>,
    /// In `auto`, for a protein that is long enough to be whole and matches too weakly to show otherwise.
    whole: Option<Scorer<'p>>,
    /// The efforts at seeding, in turn; none if there is to be no band.
    seeds: Vec<(Effort, OnceLock<SeedIndex>)>,
    decoding: Decoding,
}

/// Below these bits, a protein with this share of the profile's length is taken to be whole.
const WEAK_BITS: f32 = 20.0;
const WHOLE_SHARE: f32 = 0.75;
/// The rows and columns by which a band first widens.
const FIRST_GROWTH: isize = 32;
/// The draws allowed for each sampled path, since one without any match is drawn again.
const DRAWS_PER_PATH: usize = 100;

/// A reading whose whole posterior is in the workspace.
struct Decoded<'a> {
    scorer: &'a Scorer<'a>,
    subject: Subject<'a>,
    bits: f32,
}

impl<'p> Aligner<'p> {
    /// An aligner that works in a band, or over the whole matrix.
    pub fn new(profile: &'p Profile, mode: Mode, decoding: Decoding, is_banded: bool) -> Self {
        let scorer = Scorer::new(profile, mode);
        let efforts = [Effort::Quick, Effort::Thorough].into_iter().filter(|_| is_banded);
        let seeds = efforts.map(|effort| (effort, OnceLock::new())).collect();
        let whole = (mode == Mode::Auto && !profile.alphabet.is_nucleotide())
            .then(|| Scorer::new(profile, Mode::Glocal));
        Self { local: Scorer::new(profile, Mode::Local), whole, seeds, scorer, decoding }
    }

    /// The profile and its mode.
    pub fn scorer(&self) -> &Scorer<'p> {
        &self.scorer
    }

    /// Aligns the best of a sequence's readings: its strands or frames, as codes. There is at least one.
    ///
    /// A sequence without a convincing seed is unmapped if its local score is under `least_bits`. For any
    /// other, the workspace is left with its posteriors.
    pub fn align(
        &self,
        readings: &[Vec<u8>],
        least_bits: f32,
        work: &mut AlignerWorkspace,
    ) -> Result<Placement, TooLarge> {
        let (rival, mut bits) = self.choose(readings, least_bits, work)?;
        if bits >= least_bits {
            let (decoded, dp) = self.decode(&rival, &readings[rival.reading], work)?;
            bits = decoded.bits;
            let path = self.place(decoded, dp);
            if path.is_mapped() {
                return Ok(Placement { reading: rival.reading, path, bits });
            }
        }
        Ok(self.unmapped(readings, bits))
    }

    /// As [`align`](Self::align), but gives `count` mapped paths drawn from the best reading's posterior,
    /// or else one unmapped placement.
    pub fn sample(
        &self,
        readings: &[Vec<u8>],
        least_bits: f32,
        count: usize,
        random: &mut impl Rng,
        work: &mut AlignerWorkspace,
    ) -> Result<Vec<Placement>, TooLarge> {
        let (rival, mut bits) = self.choose(readings, least_bits, work)?;
        if bits >= least_bits {
            let (decoded, dp) = self.decode(&rival, &readings[rival.reading], work)?;
            bits = decoded.bits;
            let drawn: Vec<_> = (0..count.saturating_mul(DRAWS_PER_PATH))
                .map(|_| decoded.scorer.sample_path(decoded.subject, dp, random))
                .filter(Path::is_mapped)
                .take(count)
                .map(|path| Placement { reading: rival.reading, path, bits })
                .collect();
            if drawn.len() == count {
                return Ok(drawn);
            }
        }
        Ok(vec![self.unmapped(readings, bits)])
    }

    fn unmapped(&self, readings: &[Vec<u8>], bits: f32) -> Placement {
        Placement { reading: 0, path: Path::unmapped(readings[0].len(), self.scorer.profile().len()), bits }
    }

    /// Lays the first band for a reading.
    fn cover(&self, rival: &Rival, codes: &[u8], work: &mut AlignerWorkspace) -> Result<(), TooLarge> {
        if rival.is_seeded {
            work.chains[rival.reading].cover(
                self.scorer.mode(),
                codes.len(),
                self.scorer.profile().len(),
                &mut work.band,
            );
        }
        self.check_size(codes, rival.is_seeded.then_some(&work.band))
    }

    fn check_size(&self, codes: &[u8], band: Option<&Band>) -> Result<(), TooLarge> {
        let (residues, columns) = (codes.len(), self.scorer.profile().len());
        let full = residues.saturating_mul(columns);
        let check = |cells| check_matrix(residues, columns, cells);
        check(full).or_else(|_| check(band.map_or(full, Band::area)))
    }

    /// Decodes a reading in a band that is widened until it holds the posterior.
    fn decode<'a>(
        &'a self,
        rival: &Rival,
        codes: &'a [u8],
        work: &'a mut AlignerWorkspace,
    ) -> Result<(Decoded<'a>, &'a mut Workspace), TooLarge> {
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
        let bits = self.bits(nats, codes);
        let (mut scorer, mut band) = (&self.scorer, rival.is_seeded.then_some(&*band));
        let is_long = codes.len() as f32 >= WHOLE_SHARE * scorer.profile().len() as f32;
        if let Some(whole) = self.whole.as_ref().filter(|_| is_long && bits < WEAK_BITS) {
            (scorer, band) = (whole, None);
            self.check_size(codes, band)?;
            scorer.decode(scorer.subject(codes, band), Detail::ALIGNMENT, dp);
        }
        Ok((Decoded { scorer, subject: scorer.subject(codes, band), bits }, dp))
    }

    /// The one path that stands for the posterior.
    fn place(&self, Decoded { scorer, subject, bits }: Decoded, dp: &mut Workspace) -> Path {
        let codes = subject.codes;
        let accurate = (self.decoding == Decoding::Posterior).then(|| scorer.accurate_path(dp));
        match accurate {
            Some(path) if is_one_placement(&path, dp.posteriors(), bits >= WEAK_BITS) => path,
            None => scorer.best_path(subject, dp).1,
            // Copies of a domain, or a repeat, share the probability so that no cell has most of it.
            // Viterbi picks one of the placements, which is then decoded alone.
            Some(_) => {
                let (likeliest, mut near) = (scorer.best_path(subject, dp).1, Band::default());
                near.surround(&likeliest, codes.len(), scorer.profile().len());
                scorer.decode(scorer.subject(codes, Some(&near)), Detail::ALIGNMENT, dp);
                Some(scorer.accurate_path(dp))
                    .filter(|path| is_one_placement(path, dp.posteriors(), true))
                    .unwrap_or(likeliest)
            }
        }
    }

    fn bits(&self, nats: f64, codes: &[u8]) -> f32 {
        ((nats - self.scorer.mode().null_nats(codes.len())) / LN_2) as f32
    }
}

/// Whether a decoded path has most of the posterior. A weak match is uncertain everywhere, so it need only
/// be as long as the posterior expects.
fn is_one_placement(path: &Path, posteriors: &Posteriors, is_strong: bool) -> bool {
    let Some((aligned, _)) = path.span() else { return false };
    let expected: f32 = posteriors.residues().iter().map(|residue| residue.inside).sum();
    match is_strong {
        true => {
            posteriors.along(path).skip(aligned.start).take(aligned.len()).sum::<f32>() >= 0.65 * expected
        }
        false => aligned.len() as f32 >= 0.5 * expected,
    }
}
