//! What a search finds.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Aligned, Op, Path, Profile, Reading};

/// A sequence that was searched.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    /// Its place among all targets, from 0.
    pub index: u64,
    /// Its name.
    pub name: String,
    /// What follows the name; may be empty.
    pub description: String,
    /// Its length, in bases if it is nucleotides.
    pub length: usize,
}

/// One profile on one protein, with all its domains; or on one place of a nucleotide sequence, with one.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    /// The profile's place among the queries, from 0.
    pub query: usize,
    /// The profile.
    pub profile: Arc<Profile>,
    /// The sequence.
    pub target: Target,
    /// The strand, and the frame in which the hit starts.
    pub reading: Reading,
    /// The score, after the correction for biased composition.
    pub bits: f32,
    /// The bits that the correction took.
    pub bias: f32,
    /// The number of hits as good that chance would give in this search.
    pub evalue: f64,
    /// Whether it is sure enough to build a profile from.
    pub is_included: bool,
    /// How the domains were found.
    pub survey: Survey,
    /// The domains, from the start of the target.
    pub domains: Vec<Domain>,
}

/// How a target's domains were found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Survey {
    /// The posterior mean number of domains.
    pub expected: f32,
    /// The stretches that are likely to hold any.
    pub regions: u32,
    /// Those of them that had to be split by sampling.
    pub split: u32,
    /// The envelopes that overlap the one before.
    pub overlaps: u32,
}

/// One stretch of a target that matches a profile. Positions count from 0, on the strand given in the file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Domain {
    /// The score that the target would have with this domain alone.
    pub bits: f32,
    /// The bits that the correction for biased composition took.
    pub bias: f32,
    /// The number of domains as good that chance would give in this search.
    pub evalue: f64,
    /// The same among only the reported targets.
    pub conditional_evalue: f64,
    /// Whether it passes the threshold of HMMER's tables, which is looser than that of our own.
    pub is_listed: bool,
    /// Whether it passes the thresholds for domains, or is its target's best.
    pub is_reported: bool,
    /// Whether it and its target are sure enough to build a profile from.
    pub is_included: bool,
    /// The aligned residues, or their bases.
    pub span: Range<usize>,
    /// The stretch in which the alignment very probably lies.
    pub envelope: Range<usize>,
    /// The aligned letters, on the strand that matches and translated if the profile is protein.
    pub residues: Vec<u8>,
    /// Where they lie on the profile. It has no flanks.
    pub path: Path,
    /// The posterior of each, in tenths.
    pub confidence: Vec<u8>,
    /// The mean posterior over the envelope.
    pub accuracy: f32,
    /// The share of the matched residues that are their column's likeliest.
    pub identity: f32,
    /// How often a translated hit changes its frame.
    pub frameshifts: u32,
}

impl Hit {
    /// The domain with the most bits; of equals, the first.
    pub fn best_domain(&self) -> Option<&Domain> {
        self.domains.iter().reduce(|best, other| if other.bits > best.bits { other } else { best })
    }

    /// The domains that pass the thresholds.
    pub fn reported(&self) -> impl Iterator<Item = &Domain> {
        self.domains.iter().filter(|domain| domain.is_reported)
    }

    /// The domains that are sure enough to build a profile from.
    pub fn included(&self) -> impl Iterator<Item = &Domain> {
        self.domains.iter().filter(|domain| domain.is_included)
    }

    /// The domains for HMMER's tables.
    pub fn listed(&self) -> impl Iterator<Item = &Domain> {
        self.domains.iter().filter(|domain| domain.is_listed)
    }

    /// A domain's first and last position, from 1, in the order in which they were read.
    pub fn directed(&self, span: &Range<usize>) -> [usize; 2] {
        if self.reading.is_reversed() { [span.end, span.start + 1] } else { [span.start + 1, span.end] }
    }

    /// A domain as a row of an alignment, named `target/from-to`.
    pub fn row(&self, domain: &Domain) -> Aligned {
        let [from, to] = self.directed(&domain.span);
        Aligned {
            name: format!("{}/{from}-{to}", self.target.name),
            description: self.target.description.clone(),
            length: domain.span.len(),
            residues: domain.residues.clone(),
            qualities: None,
            path: domain.path.clone(),
            confidence: Some(domain.confidence.clone()),
            reading: self.reading,
            bits: Some(domain.bits),
        }
    }
}

impl Domain {
    /// Moves it along its target.
    pub fn shift(&mut self, by: usize) {
        for range in [&mut self.span, &mut self.envelope] {
            *range = range.start + by..range.end + by;
        }
    }

    /// The columns from the first match to the last, from 0.
    pub fn columns(&self) -> Range<usize> {
        self.path.span().map_or(0..0, |span| span.1)
    }

    /// Each insertion, as a range of [`residues`](Self::residues).
    pub fn insertions(&self) -> impl Iterator<Item = Range<usize>> {
        let runs = self.path.placed_runs().filter(|(run, ..)| run.op == Op::Insert);
        runs.map(|(run, residue, _)| residue..residue + run.len as usize)
    }
}
