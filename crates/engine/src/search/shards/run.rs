//! What makes shards belong together. Files are known by their content, not by their names.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use crate::search::{SearchOptions, Space};

/// Everything that the result of a search depends on.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Run {
    pub shards: u32,
    /// Their number and their fingerprint.
    pub queries: (usize, u128),
    pub targets: u128,
    pub space: Space,
    pub options: SearchOptions,
    pub notes: BTreeMap<String, String>,
}

impl Run {
    /// The first thing in which two runs differ.
    pub fn difference<'a>(&'a self, other: &'a Self) -> Option<&'a str> {
        let (ours, theirs) = (&self.options, &other.options);
        let differences = [
            ("the number of shards", self.shards != other.shards),
            ("the queries", self.queries != other.queries),
            ("the targets", self.targets != other.targets),
            ("--cutoff", ours.cutoff != theirs.cutoff),
            ("-E or -T", ours.thresholds.target != theirs.thresholds.target),
            ("--domain-evalue", ours.thresholds.domain != theirs.thresholds.domain),
            ("--include-evalue", ours.thresholds.included_target != theirs.thresholds.included_target),
            ("-Z", ours.space != theirs.space),
            ("--max", ours.stringency != theirs.stringency),
            ("--best", ours.best_only != theirs.best_only),
            ("--max-hits", ours.max_hits != theirs.max_hits),
            ("--strand", ours.reading.strand != theirs.reading.strand),
            ("--genetic-code", ours.reading.genetic_code != theirs.reading.genetic_code),
            ("--seed", ours.seed != theirs.seed),
            // Whether -E was typed matters only to profiles without a cutoff, which fail without it.
            ("the options", *ours != SearchOptions { falls_back: ours.falls_back, ..*theirs }),
            ("the size of the search", self.space != other.space),
        ];
        let mut names = self.notes.keys().chain(other.notes.keys());
        let note = names.find(|&name| self.notes.get(name) != other.notes.get(name));
        differences
            .into_iter()
            .find(|difference| difference.1)
            .map(|(name, _)| name)
            .or(note.map(|name| &**name))
    }
}

/// A hash of a list of items, in which the borders between their fields count.
#[derive(Default)]
pub(super) struct Fingerprint(Xxh3Default);

impl Fingerprint {
    pub fn add<const N: usize>(&mut self, fields: [&[u8]; N]) {
        self.0.update(fields.map(|field| (field.len() as u64).to_le_bytes()).as_flattened());
        fields.into_iter().for_each(|field| self.0.update(field));
    }

    pub fn finish(&self) -> u128 {
        self.0.digest128()
    }
}
