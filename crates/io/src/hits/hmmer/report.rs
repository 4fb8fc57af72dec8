//! The text report of one query: its ranked targets, and then each target's domains.

use std::borrow::Cow;
use std::collections::HashSet;

use malleus_core::{Domain, Hit};
use rayon::prelude::*;

use super::{Party, best_scores, block, general, parties, scores};
use crate::number::push_line;
use crate::text;

/// How the text report is laid out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Report {
    /// Whether the queries are sequences and the targets profiles.
    pub is_scan: bool,
    /// Whether each hit is one place in a nucleotide sequence, as nhmmer has it.
    pub is_windowed: bool,
    /// Whether an accession stands in for a name.
    pub prefers_accessions: bool,
    /// Whether alignments are shown.
    pub shows_alignments: bool,
    /// The width at which alignments are wrapped and descriptions cut.
    pub width: Option<usize>,
}

impl Report {
    /// Appends the lines that name a query.
    pub fn push_query(&self, out: &mut Vec<u8>, query: Party) {
        let unit = if query.is_profile { 'M' } else { 'L' };
        push_line!(out, "Query:       {}  [{unit}={}]", query.name(), query.length);
        if query.accession.is_some() {
            push_line!(out, "Accession:   {}", query.accession());
        }
        if !query.description.is_empty() {
            push_line!(out, "Description: {}", text::line(query.description));
        }
    }

    /// Appends a query's hits. Given the hits of an `earlier` round, `+` marks a target that is newly
    /// included and `-` one that no longer is.
    pub fn push_hits(&self, out: &mut Vec<u8>, hits: &[Hit], earlier: Option<&[Hit]>) {
        self.push_ranking(out, hits, earlier);
        let alignments = if self.shows_alignments { " (and alignments)" } else { "" };
        match (self.is_windowed, self.is_scan) {
            (true, _) => push_line!(out, "\n\nAnnotation for each hit {alignments}:"),
            (_, true) => push_line!(out, "\n\nDomain annotation for each model{alignments}:"),
            (_, false) => push_line!(out, "\n\nDomain annotation for each sequence{alignments}:"),
        }
        if hits.is_empty() {
            push_line!(out, "\n   [No targets detected that satisfy reporting thresholds]");
        }
        let render = |hits: &[Hit]| {
            let mut text = Vec::new();
            hits.iter().for_each(|hit| self.push_domains(&mut text, hit));
            text
        };
        hits.par_chunks(32)
            .map(render)
            .collect::<Vec<_>>()
            .iter()
            .for_each(|text| out.extend_from_slice(text));
        push_line!(out, "\n");
    }

    fn shown<'a>(&self, party: Party<'a>) -> Cow<'a, str> {
        if self.prefers_accessions && party.accession.is_some() { party.accession() } else { party.name() }
    }

    /// As much of a description as fits after `taken` characters.
    fn clipped(&self, party: Party, taken: usize) -> String {
        let room = self.width.map_or(usize::MAX, |width| width.saturating_sub(taken).max(32));
        text::line(party.description).chars().take(room).collect()
    }

    fn push_ranking(&self, out: &mut Vec<u8>, hits: &[Hit], earlier: Option<&[Hit]>) {
        let target = |hit| parties(hit, self.is_scan)[0];
        let width = hits.iter().map(|hit| self.shown(target(hit)).chars().count()).fold(8, usize::max);
        let digits = hits.iter().map(|hit| hit.domains[0].span.end.ilog10() as usize + 1).fold(6, usize::max);
        let (title, plural) = if self.is_scan { ("Model", "") } else { ("Sequence", "s") };
        let rule = "--------";
        if self.is_windowed {
            push_line!(out, "Scores for complete hit{plural}:");
            push_line!(
                out,
                "    E-value  score  bias  {title:width$} {:>digits$} {:>digits$}  Description",
                "start",
                "end"
            );
            push_line!(
                out,
                "    ------- ------ -----  {rule:width$} {0:>digits$} {0:>digits$}  -----------",
                "-----"
            );
        } else {
            push_line!(out, "Scores for complete sequence{plural} (score includes all domains):");
            push_line!(out, "   --- full sequence ---   --- best 1 domain ---    -#dom-");
            push_line!(
                out,
                "    E-value  score  bias    E-value  score  bias    exp  N  {title:width$} Description"
            );
            push_line!(
                out,
                "    ------- ------ -----    ------- ------ -----   ---- --  {rule:width$} -----------"
            );
        }
        let was_included: Option<HashSet<_>> = earlier
            .map(|hits| hits.iter().filter(|hit| hit.is_included).map(|hit| hit.target.index).collect());
        let first_excluded = hits.iter().position(|hit| !hit.is_included);
        for (rank, hit) in hits.iter().enumerate() {
            if Some(rank) == first_excluded {
                push_line!(out, "  ------ inclusion threshold ------");
            }
            let change =
                match (was_included.as_ref().map(|all| all.contains(&hit.target.index)), hit.is_included) {
                    (Some(false), true) => '+',
                    (Some(true), false) => '-',
                    _ => ' ',
                };
            let (name, whole) = (self.shown(target(hit)), scores(hit.evalue, hit.bits, hit.bias));
            if self.is_windowed {
                let [from, to] = hit.directed(&hit.domains[0].span);
                let description = self.clipped(target(hit), width + 2 * digits + 32);
                push_line!(out, "{change} {whole}  {name:width$} {from:digits$} {to:digits$} {description}");
            } else {
                let (best, expected, listed) = (best_scores(hit), hit.survey.expected, hit.listed().count());
                let description = self.clipped(target(hit), width + 61);
                push_line!(
                    out,
                    "{change} {whole}  {best}  {expected:5.1} {listed:2}  {name:width$}  {description}"
                );
            }
        }
        if hits.is_empty() {
            push_line!(out, "\n   [No hits detected that satisfy reporting thresholds]");
        }
    }

    fn push_domains(&self, out: &mut Vec<u8>, hit: &Hit) {
        let target = parties(hit, self.is_scan)[0];
        let name = self.shown(target);
        push_line!(out, ">> {name}  {}", self.clipped(target, name.chars().count() + 5));
        if hit.listed().next().is_none() {
            return push_line!(
                out,
                "   [No individual domains that satisfy reporting thresholds (although complete target did)]\n"
            );
        }
        if self.is_windowed {
            let length = if self.is_scan { "mod len" } else { " sq len" };
            push_line!(
                out,
                "    score  bias    Evalue   hmmfrom    hmm to     alifrom    ali to      envfrom    env to      {length}      acc"
            );
            push_line!(
                out,
                "   ------ ----- ---------   -------   -------    --------- ---------    --------- ---------    ---------    ----"
            );
        } else {
            push_line!(
                out,
                "   #    score  bias  c-Evalue  i-Evalue hmmfrom  hmm to    alifrom  ali to    envfrom  env to     acc"
            );
            push_line!(
                out,
                " ---   ------ ----- --------- --------- ------- -------    ------- -------    ------- -------    ----"
            );
        }
        for (domain, number) in hit.listed().zip(1..) {
            let Domain { bits, bias, accuracy, .. } = domain;
            let (mark, evalue) = (if domain.is_included { '!' } else { '?' }, general(domain.evalue, 2));
            if self.is_windowed {
                let (places, length) = (places(hit, domain, 9), target.length);
                push_line!(
                    out,
                    " {mark} {bits:6.1} {bias:5.1} {evalue:>9} {places} {length:9}    {accuracy:4.2}"
                );
            } else {
                let (places, conditional) = (places(hit, domain, 7), general(domain.conditional_evalue, 2));
                push_line!(
                    out,
                    " {number:3} {mark} {bits:6.1} {bias:5.1} {conditional:>9} {evalue:>9} {places} {accuracy:4.2}"
                );
            }
        }
        out.push(b'\n');
        if self.shows_alignments {
            self.push_alignments(out, hit);
        }
    }

    fn push_alignments(&self, out: &mut Vec<u8>, hit: &Hit) {
        let [profile, sequence] = parties(hit, true).map(|party| self.shown(party));
        push_line!(
            out,
            "{}",
            if self.is_windowed { "  Alignment:" } else { "  Alignments for each domain:" }
        );
        for (domain, number) in hit.listed().zip(1..) {
            let (bits, conditional) = (domain.bits, general(domain.conditional_evalue, 2));
            match self.is_windowed {
                true => push_line!(out, "  score: {bits:.1} bits"),
                false => push_line!(
                    out,
                    "  == domain {number}  score: {bits:.1} bits;  conditional E-value: {conditional}"
                ),
            }
            block::push(out, hit, domain, [&profile, &sequence], self.width);
        }
    }
}

/// Where a domain lies on the profile and on the sequence, and its envelope. A bracket marks an end of either.
fn places(hit: &Hit, domain: &Domain, digits: usize) -> String {
    let place = |[from, to]: [usize; 2], length: usize| {
        let (open, close) = (if from == 1 { '[' } else { '.' }, if to == length { ']' } else { '.' });
        format!("{from:digits$} {to:digits$} {open}{close}")
    };
    let on_profile = place([domain.columns().start + 1, domain.columns().end], hit.profile.len());
    let [span, envelope] =
        [&domain.span, &domain.envelope].map(|span| place(hit.directed(span), hit.target.length));
    format!("{on_profile} {span} {envelope}")
}
