//! Hits in HMMER's layouts: its text report and its tables.

mod block;
mod curated;
mod report;
mod statistics;
mod tables;

use std::borrow::Cow;

use malleus_core::{Hit, Label, Target};

pub use curated::{push_dfam_table, push_pfam_table};
pub use report::Report;
pub use statistics::Statistics;
pub use tables::{HitTable, write_hit_table};

pub use crate::number::general;
use crate::text;

/// A sequence or a profile, as a report names it.
#[derive(Clone, Copy, Debug)]
pub struct Party<'a> {
    name: &'a str,
    accession: Option<&'a str>,
    description: &'a str,
    length: usize,
    is_profile: bool,
}

impl<'a> Party<'a> {
    /// A profile of so many columns.
    pub fn profile(label: &'a Label, length: usize) -> Self {
        let (accession, description) = (label.accession.as_deref(), label.description.as_deref());
        Self {
            name: &label.name,
            accession,
            description: description.unwrap_or_default(),
            length,
            is_profile: true,
        }
    }

    /// A sequence.
    pub fn sequence(Target { name, description, length, .. }: &'a Target) -> Self {
        Self { name, accession: None, description, length: *length, is_profile: false }
    }

    /// The same, as the single sequence that a profile was made from.
    pub fn as_sequence(self) -> Self {
        Self { is_profile: false, ..self }
    }

    /// Its residues or columns.
    pub fn length(&self) -> usize {
        self.length
    }

    fn name(&self) -> Cow<'a, str> {
        text::first_field(self.name)
    }

    fn accession(&self) -> Cow<'a, str> {
        text::word(self.accession.unwrap_or("-"))
    }

    fn description_or_dash(&self) -> Cow<'a, str> {
        text::line(if self.description.is_empty() { "-" } else { self.description })
    }
}

/// The target, then the query. In a scan the profile is the target.
fn parties(hit: &Hit, is_scan: bool) -> [Party<'_>; 2] {
    let (sequence, profile) =
        (Party::sequence(&hit.target), Party::profile(&hit.profile.label, hit.profile.len()));
    if is_scan { [profile, sequence] } else { [sequence, profile] }
}

fn scores(evalue: f64, bits: f32, bias: f32) -> String {
    format!("{:>9} {bits:6.1} {bias:5.1}", general(evalue, 2))
}

/// The [`scores`] of a hit's best domain.
fn best_scores(hit: &Hit) -> String {
    let best = hit.best_domain().map(|best| (best.evalue, best.bits, best.bias));
    let (evalue, bits, bias) = best.unwrap_or((hit.evalue, hit.bits, hit.bias));
    scores(evalue, bits, bias)
}
