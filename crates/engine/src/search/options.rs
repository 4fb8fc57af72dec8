//! What a search looks for, and what it reports.

use malleus_core::filter::{Cascade, Stringency};
use malleus_core::{Cutoff, Profile};
use malleus_io::{Library, Summary, text};
use serde::{Deserialize, Serialize};

use crate::{Error, ReadingOptions, Result};

/// What a target or a domain must reach.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Threshold {
    /// At most this E-value; for a protein's domains, the conditional one.
    Evalue(f64),
    /// At least these bits.
    Bits(f64),
}

impl Threshold {
    /// Whichever of the two was given.
    pub fn either(evalue: Option<f64>, bits: Option<f64>) -> Option<Self> {
        evalue.map(Self::Evalue).or(bits.map(Self::Bits))
    }

    pub(super) fn passes(self, bits: f32, evalue: f64) -> bool {
        match self {
            Self::Evalue(most) => evalue <= most,
            Self::Bits(least) => bits >= least as f32,
        }
    }
}

/// The thresholds of one profile.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thresholds {
    /// For reporting a target, or a hit in nucleotides.
    pub target: Threshold,
    /// For reporting a protein's domains.
    pub domain: Threshold,
    /// For listing them in HMMER's tables.
    pub listed_domain: Threshold,
    /// For including a target in a new profile.
    pub included_target: Threshold,
    /// For including its domains.
    pub included_domain: Threshold,
}

impl Default for Thresholds {
    fn default() -> Self {
        let (sure, listed_domain) = (Threshold::Evalue(0.01), Threshold::Evalue(10.0));
        Self { target: sure, domain: sure, listed_domain, included_target: sure, included_domain: sure }
    }
}

/// One of a profile's curated cutoffs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CutoffKind {
    /// `GA`
    Gathering,
    /// `TC`
    Trusted,
    /// `NC`
    Noise,
}

/// How to search.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SearchOptions {
    /// The thresholds, where no cutoff applies.
    pub thresholds: Thresholds,
    /// The cutoff that replaces all thresholds.
    pub cutoff: Option<CutoffKind>,
    /// Whether a profile without that cutoff takes the thresholds, and is not an error.
    pub falls_back: bool,
    /// The search space for E-values, in place of what was searched: a number of proteins, or megabases
    /// of nucleotides with each strand counted.
    pub space: Option<f64>,
    /// The number of targets for conditional E-values, in place of those reported.
    pub domain_space: Option<f64>,
    /// Whether the sequences are the queries: E-values then count the profiles, and hits go by sequence.
    pub is_scan: bool,
    /// Whether a nucleotide sequence is one target on its given strand, as a protein is, and not a place
    /// to find separate hits in.
    pub keeps_whole: bool,
    /// The longest hit in nucleotides, in place of each profile's own estimate.
    pub longest_hit: Option<u32>,
    /// Whether to list every target in [`Found::targets`](super::Found::targets).
    pub lists_targets: bool,
    /// The filters, in place of the usual ones for the alphabet.
    #[serde(with = "super::shards::encoding::stringency")]
    pub stringency: Option<Stringency>,
    /// Whether scores are corrected for biased composition.
    pub corrects_bias: bool,
    /// Whether to keep only each target's best chain of domains that do not overlap.
    pub best_only: bool,
    /// The most targets that are reported for each query.
    pub max_hits: Option<usize>,
    /// Strands and genetic code.
    #[serde(with = "super::shards::encoding::reading")]
    pub reading: ReadingOptions,
    /// The seed for splitting a region into domains.
    pub seed: u64,
}

impl Default for SearchOptions {
    fn default() -> Self {
        Self {
            thresholds: Thresholds::default(),
            cutoff: None,
            falls_back: false,
            space: None,
            domain_space: None,
            is_scan: false,
            keeps_whole: false,
            longest_hit: None,
            lists_targets: false,
            stringency: None,
            corrects_bias: true,
            best_only: false,
            max_hits: None,
            reading: ReadingOptions::default(),
            seed: 42,
        }
    }
}

/// The thresholds as users give them.
#[derive(Clone, Copy, Debug)]
pub struct GivenThresholds {
    /// For reporting a target, if not the usual one.
    pub target: Option<Threshold>,
    /// The conditional E-value for reporting a protein's domains.
    pub domain_evalue: f64,
    /// The E-value for including hits in a new profile or an alignment.
    pub include_evalue: Option<f64>,
    /// The most searches for each query.
    pub rounds: usize,
}

impl GivenThresholds {
    /// What a hit must reach to be aligned, if it is not enough to be reported.
    pub fn inclusion(&self) -> Option<Threshold> {
        self.include_evalue
            .map(Threshold::Evalue)
            .or((self.rounds > 1).then_some(SearchOptions::ROUND_INCLUSION))
    }

    /// The usual options with these thresholds. A target's also serves the profiles that lack a cutoff.
    pub fn options(&self) -> SearchOptions {
        let usual = Thresholds::default();
        let thresholds = Thresholds {
            target: self.target.unwrap_or(usual.target),
            domain: Threshold::Evalue(self.domain_evalue),
            included_target: self.inclusion().unwrap_or(usual.included_target),
            included_domain: self.inclusion().unwrap_or(usual.included_domain),
            ..usual
        };
        SearchOptions { thresholds, falls_back: self.target.is_some(), ..SearchOptions::default() }
    }
}

impl SearchOptions {
    /// What is included in later rounds unless the user says otherwise; stricter, since errors multiply.
    pub const ROUND_INCLUSION: Threshold = Threshold::Evalue(0.001);

    pub(super) fn is_filtered(&self) -> bool {
        self.stringency.is_none_or(|stringency| stringency.pvalues[0] < 1.0)
    }

    pub(super) fn stringency_for(&self, profile: &Summary) -> Stringency {
        self.stringency.unwrap_or(self.usual_stringency(profile))
    }

    fn usual_stringency(&self, profile: &Summary) -> Stringency {
        if self.window_of(profile).is_some() { Stringency::WINDOWS } else { Stringency::WHOLE }
    }

    pub(super) fn cascade_for<'p>(
        &self,
        library: &'p Library,
        query: usize,
        profile: &'p Profile,
    ) -> Cascade<'p> {
        let summary = &library.summaries()[query];
        let (given, usual) = (self.stringency_for(summary), self.usual_stringency(summary));
        let is_looser = given.pvalues[2] > usual.pvalues[2] || given.bias_reach != usual.bias_reach;
        let cascade = Cascade::new(profile, library.ungapped(query), summary.calibration, given);
        if is_looser || !self.corrects_bias { cascade.lenient() } else { cascade }
    }

    /// The length of a profile's longest hit, if it searches windows of nucleotides.
    pub(super) fn window_of(&self, profile: &Summary) -> Option<usize> {
        let longest = self.longest_hit.or(profile.max_length)?;
        (profile.alphabet.is_nucleotide() && !self.keeps_whole).then_some(longest as usize)
    }

    pub(super) fn cutoff_of(&self, profile: &Summary) -> Option<Cutoff> {
        let cutoffs = profile.label.cutoffs;
        match self.cutoff? {
            CutoffKind::Gathering => cutoffs.gathering,
            CutoffKind::Trusted => cutoffs.trusted,
            CutoffKind::Noise => cutoffs.noise,
        }
    }

    pub(super) fn thresholds_of(&self, profile: &Summary) -> Thresholds {
        self.cutoff_of(profile).map_or(self.thresholds, |cutoff| {
            let [target, domain] = [cutoff.target, cutoff.domain].map(|bits| Threshold::Bits(bits.into()));
            Thresholds {
                target,
                domain,
                listed_domain: domain,
                included_target: target,
                included_domain: domain,
            }
        })
    }

    pub(super) fn check(&self, profile: &Summary) -> Result<()> {
        let missing = match self.cutoff.filter(|_| !self.falls_back && self.cutoff_of(profile).is_none()) {
            None => return Ok(()),
            Some(CutoffKind::Gathering) => "GA",
            Some(CutoffKind::Trusted) => "TC",
            Some(CutoffKind::Noise) => "NC",
        };
        let name = text::word(&profile.label.name);
        Err(Error::Refused(format!(
            "profile {name} has no {missing} cutoff; `malleus search` takes -E or -T for such profiles to fall back on"
        )))
    }
}
