//! From a target that passed the filters to its domains, each with an envelope, a score and an alignment.
//!
//! One multi-hit decoding shows the regions that hold domains, and the band that they lie in. A region
//! that may hold several is split by the clusters of sampled paths. Each envelope is then decoded alone
//! within that band, and corrected for its bias.

mod bias;
mod clusters;
mod envelopes;
mod regions;

use std::f64::consts::LOG2_E;
use std::ops::Range;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use self::envelopes::describe;
use crate::statistics::bits;
use crate::{Band, Detail, Domain, Flanks, Residue, Scorer, Subject, Survey, Workspace};

/// Finding regions needs no cell, and no exit, less likely than this.
const ROUGH: f32 = 5e-5;

/// How domains are scored.
#[derive(Clone, Copy, Debug)]
pub struct Scoring {
    /// The length of target that a domain's score assumes.
    pub length: usize,
    /// Whether each domain is a hit of its own in a window of nucleotides.
    pub is_window: bool,
    /// Whether scores are corrected for biased composition.
    pub corrects_bias: bool,
    /// The seed for sampling, which starts afresh in every region.
    pub seed: u64,
}

/// A target's domains, and its score as a whole.
#[derive(Clone, Debug, Default)]
pub struct Domains {
    /// The target's bits after correction, if [`Scoring::length`] is its own.
    pub bits: f32,
    /// The bits that the correction took.
    pub bias: f32,
    /// How the domains were found.
    pub survey: Survey,
    /// The domains, with positions among the given residues and without E-values.
    pub domains: Vec<Domain>,
}

/// One thread's memory for finding domains.
#[derive(Default)]
pub struct Finder {
    dp: Workspace,
    /// The multi-hit posteriors of the whole target.
    whole: Vec<Residue>,
    band: Band,
    /// For each residue, its log odds under the second null.
    second_null: Vec<f32>,
}

impl Finder {
    /// The domains of a short stretch, unless it scores under `least_bits` as a whole.
    pub fn find_above(
        &mut self,
        scorer: &Scorer,
        codes: &[u8],
        scoring: Scoring,
        least_bits: f64,
    ) -> Vec<Domain> {
        let length = scoring.length.max(codes.len());
        let subject = Subject { codes, band: None, flanks: Flanks::multi_hit(length) };
        let bits = padded_bits(scorer.forward(subject, &mut self.dp), codes.len(), length);
        if bits >= least_bits { self.find(scorer, codes, None, scoring).domains } else { Vec::new() }
    }

    /// The domains of a target. Their residues are left as codes.
    pub fn find(&mut self, scorer: &Scorer, codes: &[u8], band: Option<&Band>, scoring: Scoring) -> Domains {
        let flanks = Flanks::multi_hit(scoring.length.max(codes.len()));
        let detail = Detail { loss: ROUGH * codes.len() as f32, least_listed: f32::INFINITY };
        let nats = scorer.decode(Subject { codes, band, flanks }, detail, &mut self.dp);
        self.whole.clear();
        self.whole.extend_from_slice(self.dp.posteriors().residues());
        self.second_null.clear();
        self.second_null.resize(codes.len(), 0.0);

        let mut survey =
            Survey { expected: self.whole.iter().map(|residue| residue.begin).sum(), ..Survey::default() };
        let mut envelopes = Vec::new();
        for region in regions::find(&self.whole) {
            let is_split = regions::may_hold_several(&self.whole[region.clone()]);
            let spans =
                if is_split { self.split(scorer, codes, region, flanks, scoring) } else { vec![region] };
            survey.regions += 1;
            survey.split += u32::from(is_split);
            survey.overlaps += spans.windows(2).filter(|pair| pair[1].start < pair[0].end).count() as u32;
            envelopes.extend(spans.into_iter().filter_map(|span| match scoring.is_window {
                true => self.window_envelope(scorer, codes, span, scoring),
                false => self.envelope(scorer, codes, span, scoring, is_split),
            }));
        }

        let correction = self.second_null.iter().map(|&odds| f64::from(odds)).sum();
        let whole = corrected(nats, correction, scoring);
        // Summing the good envelopes is fairer to a target whose bias lies elsewhere.
        let good = || envelopes.iter().filter(|envelope| envelope.nats > envelope.correction);
        let outside =
            scoring.length as f64 - good().map(|envelope| envelope.domain.envelope.len() as f64).sum::<f64>();
        let nats =
            good().map(|envelope| envelope.nats).sum::<f64>() + outside * flank_nats(scoring.length, 3.0);
        let summed = corrected(nats, good().map(|envelope| envelope.correction).sum(), scoring);
        let (bits, bias) = if good().next().is_some() && summed.0 > whole.0 { summed } else { whole };
        let domains =
            envelopes.into_iter().map(|envelope| describe(envelope.domain, scorer, codes)).collect();
        Domains { bits, bias, survey, domains }
    }

    /// The envelopes in a region that may hold several domains.
    fn split(
        &mut self,
        scorer: &Scorer,
        codes: &[u8],
        region: Range<usize>,
        flanks: Flanks,
        scoring: Scoring,
    ) -> Vec<Range<usize>> {
        self.band.follow(&self.whole[region.clone()], scorer.profile().len());
        let subject = Subject { codes: &codes[region.clone()], band: Some(&self.band), flanks };
        let ensemble =
            scorer.sample_hits(subject, &mut self.dp, &mut Xoshiro256PlusPlus::seed_from_u64(scoring.seed));
        if !scoring.is_window {
            bias::from_samples(
                scorer.profile(),
                subject.codes,
                &ensemble,
                &mut self.second_null[region.clone()],
            );
        }
        clusters::envelopes(ensemble.hits)
            .into_iter()
            .map(|span| region.start + span.start..region.start + span.end)
            .collect()
    }
}

/// The bits of a multi-hit score of some residues, as if unrelated ones brought them up to `length`.
pub(crate) fn padded_bits(nats: f64, residues: usize, length: usize) -> f64 {
    bits(nats + (length - residues) as f64 * flank_nats(length, 3.0), length)
}

/// The log of a flank's loop, where `flanks` of them share `length` residues.
fn flank_nats(length: usize, flanks: f64) -> f64 {
    -(flanks / length as f64).ln_1p()
}

/// The bits that remain of a score, and those that the second null takes. That null has a prior of 1/256.
fn corrected(nats: f64, correction: f64, scoring: Scoring) -> (f32, f32) {
    let log_odds = correction - 256_f64.ln();
    let bias = if scoring.corrects_bias { log_odds.max(0.0) + (-log_odds.abs()).exp().ln_1p() } else { 0.0 };
    (bits(nats - bias, scoring.length) as f32, (bias * LOG2_E) as f32)
}
