//! From a target that passed the filters to its domains, each with an envelope, a score and an alignment.
//!
//! One multi-hit decoding shows the [`regions`] that hold domains, and the band that they lie in. A region
//! that may hold several is split by the [`clusters`] of sampled paths. Each envelope is then decoded alone
//! within that band, and corrected for its [`bias`].

mod bias;
mod clusters;
mod regions;

use std::f64::consts::LOG2_E;
use std::ops::Range;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::statistics::bits;
use crate::{Band, Detail, Domain, Flanks, Mode, Op, Residue, Scorer, Subject, Survey, Workspace};

/// Finding regions needs no cell, and no exit, less likely than this.
const ROUGH: f32 = 5e-5;
const FINE: Detail = Detail { loss: 1e-3, least_listed: 1e-3 };
/// A nucleotide envelope reaches no further than this beyond its alignment.
const OVERHANG: usize = 20;
/// The fewest bases of a nucleotide hit.
const SHORTEST_HIT: usize = 8;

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

/// An envelope's own decoding.
struct Envelope {
    nats: f64,
    /// The log odds of its residues under the second null.
    correction: f64,
    domain: Domain,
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
        let hits =
            scorer.sample_hits(subject, &mut self.dp, &mut Xoshiro256PlusPlus::seed_from_u64(scoring.seed));
        if !scoring.is_window {
            bias::from_samples(scorer.profile(), subject.codes, &hits, &mut self.second_null[region.clone()]);
        }
        clusters::envelopes(hits)
            .into_iter()
            .map(|span| region.start + span.start..region.start + span.end)
            .collect()
    }

    fn envelope(
        &mut self,
        scorer: &Scorer,
        codes: &[u8],
        span: Range<usize>,
        scoring: Scoring,
        is_split: bool,
    ) -> Option<Envelope> {
        let (nats, mut domain) = self.decode(scorer, codes, span.clone(), scoring.length)?;
        let second_null = &mut self.second_null[span.clone()];
        if !is_split {
            bias::from_posteriors(scorer.profile(), &codes[span.clone()], self.dp.posteriors(), second_null);
        }
        let correction = second_null.iter().map(|&odds| f64::from(odds)).sum();
        let outside = scoring.length.saturating_sub(span.len()) as f64 * flank_nats(scoring.length, 3.0);
        let length = scoring.length.max(span.len());
        (domain.bits, domain.bias) = corrected(nats + outside, correction, Scoring { length, ..scoring });
        Some(Envelope { nats, correction, domain })
    }

    /// In place of a second null, nucleotides are also scored against their own composition.
    fn window_envelope(
        &mut self,
        scorer: &Scorer,
        codes: &[u8],
        mut span: Range<usize>,
        scoring: Scoring,
    ) -> Option<Envelope> {
        let decode_wary = |finder: &mut Self, span: Range<usize>| {
            let background = bias::own_background(&codes[span.clone()]);
            let wary = Scorer::against(scorer.profile(), Mode::Local, &background);
            let length = span.len();
            finder.decode(if scoring.corrects_bias { &wary } else { scorer }, codes, span, length)
        };
        let (mut wary_nats, mut domain) = decode_wary(self, span.clone())?;
        let trimmed = span.start.max(domain.span.start.saturating_sub(OVERHANG))
            ..span.end.min(domain.span.end + OVERHANG);
        if trimmed != span {
            span = trimmed;
            (wary_nats, domain) = decode_wary(self, span.clone())?;
        }
        let subject = Subject {
            codes: &codes[span.clone()],
            band: Some(&self.band),
            flanks: Flanks::single_hit(span.len()),
        };
        let nats = scorer.forward(subject, &mut self.dp);
        // The envelope was decoded as a target of its own, and is scored as part of a window.
        let flanks = |model: usize, length: usize| {
            2.0 * (2.0 / (model as f64 + 2.0)).ln()
                + (length - domain.span.len()) as f64 * flank_nats(model, 2.0)
        };
        let length = scoring.length.max(span.len());
        let outside = flanks(scoring.length, length) - flanks(span.len(), span.len());
        domain.bits = bits(nats.min(wary_nats) + outside, length) as f32;
        domain.bias = ((nats - wary_nats).max(0.0) * LOG2_E) as f32;
        (domain.span.len() >= SHORTEST_HIT).then_some(Envelope { nats, correction: 0.0, domain })
    }

    /// The single-hit score and the alignment of an envelope.
    fn decode(
        &mut self,
        scorer: &Scorer,
        codes: &[u8],
        envelope: Range<usize>,
        length: usize,
    ) -> Option<(f64, Domain)> {
        self.band.follow(&self.whole[envelope.clone()], scorer.profile().len());
        let subject = Subject {
            codes: &codes[envelope.clone()],
            band: Some(&self.band),
            flanks: Flanks::single_hit(length),
        };
        let nats = scorer.decode(subject, FINE, &mut self.dp);
        let path = scorer.accurate_path(&mut self.dp);
        let path = if path.is_mapped() { path } else { scorer.best_path(subject, &mut self.dp).1 };
        let (residues, columns) = path.span()?;
        let is_inside = |&(run, residue, column): &(crate::Run, _, _)| {
            residues.contains(&residue)
                && columns.contains(&column)
                && !matches!(run.op, Op::Flank | Op::Skip)
        };
        let inside = path.placed_runs().filter(is_inside).map(|(run, ..)| (run.op, run.len as usize));
        let skipped = [(Op::Skip, columns.start), (Op::Skip, scorer.profile().len() - columns.end)];
        let domain = Domain {
            span: envelope.start + residues.start..envelope.start + residues.end,
            path: [skipped[0]].into_iter().chain(inside).chain([skipped[1]]).collect(),
            confidence: self.dp.posteriors().confidence(&path)[residues.clone()].to_vec(),
            accuracy: self.dp.posteriors().along(&path).sum::<f32>() / envelope.len() as f32,
            envelope,
            ..Domain::default()
        };
        Some((nats, domain))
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

/// Adds a domain's codes, and how many of them are the consensus.
fn describe(mut domain: Domain, scorer: &Scorer, codes: &[u8]) -> Domain {
    let (profile, codes) = (scorer.profile(), &codes[domain.span.clone()]);
    let is_likeliest =
        |&(residue, column): &(usize, usize)| codes[residue] == profile.consensus_code(column + 1);
    domain.identity =
        domain.path.matches().filter(is_likeliest).count() as f32 / domain.path.matches().count() as f32;
    domain.residues = codes.to_vec();
    domain
}
