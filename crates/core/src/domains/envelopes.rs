//! One envelope, decoded alone: its score, its alignment, and the correction for its composition.

use std::f64::consts::LOG2_E;
use std::ops::Range;

use super::{Finder, Scoring, bias, corrected, flank_nats};
use crate::statistics::bits;
use crate::{Detail, Domain, Flanks, Mode, Op, Scorer, Subject};

const FINE: Detail = Detail { loss: 1e-3, least_listed: 1e-3 };
/// A nucleotide envelope reaches no further than this beyond its alignment.
const OVERHANG: usize = 20;
/// The fewest bases of a nucleotide hit.
const SHORTEST_HIT: usize = 8;

/// An envelope's own decoding.
pub(super) struct Envelope {
    pub nats: f64,
    /// The log odds of its residues under the second null.
    pub correction: f64,
    pub domain: Domain,
}

impl Finder {
    pub(super) fn envelope(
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
    pub(super) fn window_envelope(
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

/// Adds a domain's codes, and how many of them are the consensus.
pub(super) fn describe(mut domain: Domain, scorer: &Scorer, codes: &[u8]) -> Domain {
    let (profile, codes) = (scorer.profile(), &codes[domain.span.clone()]);
    let is_likeliest =
        |&(residue, column): &(usize, usize)| codes[residue] == profile.consensus_code(column + 1);
    domain.identity =
        domain.path.matches().filter(is_likeliest).count() as f32 / domain.path.matches().count() as f32;
    domain.residues = codes.to_vec();
    domain
}
