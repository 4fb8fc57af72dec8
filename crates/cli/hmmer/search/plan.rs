//! What a search program's options add up to, and its way through the engine.

use std::path::PathBuf;

use anyhow::{Result, bail};
use malleus_core::filter::Passes;
use malleus_core::{Alphabet, Hit};
use malleus_engine::Sequences;
use malleus_engine::search::{
    Found, Queries, QueryOptions, SearchOptions, Space, Threshold, load_queries, search,
};
use malleus_io::hmmer::{Party, Report, Statistics};
use malleus_io::{Input, Library};

use super::options::Group;
use super::outputs::{Outputs, Paths};
use crate::hmmer::Call;
use crate::hmmer::common::{self, Threads};
use crate::options::Session;

#[derive(Default)]
pub struct Plan {
    pub queries: PathBuf,
    pub targets: PathBuf,
    /// Whether the queries must be single sequences.
    pub takes_sequences: bool,
    pub query: QueryOptions,
    pub options: SearchOptions,
    pub report: Report,
    pub paths: Paths,
    pub threads: Threads,
}

/// One query and what it found.
pub struct Answer<'a> {
    pub query: Party<'a>,
    pub hits: &'a [Hit],
    pub statistics: Statistics,
}

impl Plan {
    pub fn new(queries: PathBuf, targets: PathBuf, groups: &[&dyn Group]) -> Self {
        let mut plan = Self { queries, targets, ..Self::default() };
        plan.options.thresholds.target = Threshold::Evalue(10.0);
        groups.iter().for_each(|group| group.apply(&mut plan));
        plan
    }

    /// The same with sequences as the queries, and profiles as the targets.
    pub fn scanning(mut self) -> Self {
        (self.options.is_scan, self.report.is_scan, self.query.kind) = (true, true, None);
        self.options.lists_targets = self.paths.go_by_query();
        self
    }

    pub fn strands(&self) -> u64 {
        if self.report.is_windowed { self.options.reading.strand_count() } else { 1 }
    }

    pub fn run(self, call: &Call) -> Result<()> {
        let session = common::session(self.paths.report.clone(), None, &self.threads)?;
        let mut outputs = Outputs::create(&self, call, &session)?;
        let (Queries { library, .. }, sequences) = self.open(&session)?;
        let found = search(&library, sequences, &self.options)?;
        outputs.write_answers(&self.answers(&library, &found))?;
        outputs.write_profiles(&library)?;
        outputs.finish(&found.hits)
    }

    /// The file of profiles and that of sequences.
    pub fn inputs(&self) -> [PathBuf; 2] {
        let (profiles, sequences) = if self.options.is_scan {
            (&self.targets, &self.queries)
        } else {
            (&self.queries, &self.targets)
        };
        [common::pressed_first(profiles), sequences.clone()]
    }

    /// The profiles, and the sequences to search.
    pub fn open(&self, session: &Session) -> Result<(Queries, Sequences)> {
        let [profiles, sequences] = &self.inputs();
        let queries = load_queries(Input::open(profiles)?, &self.query, &malleus_engine::Silent)?;
        let alphabet = queries.library.summaries()[0].alphabet;
        match (self.takes_sequences, queries.singles.is_some(), self.report.is_windowed) {
            (true, false, _) => bail!("{}: expected sequences, but found profiles", profiles.display()),
            (false, true, false) => bail!("{}: expected profiles, but found sequences", profiles.display()),
            (.., true) if alphabet == Alphabet::Protein => {
                bail!("{}: expected nucleotide queries, but found protein ones", profiles.display())
            }
            _ => {}
        }
        let mut sequences = session.sequences(std::slice::from_ref(sequences), None);
        // HMMER never translates, so a peptide that looks like DNA stays a peptide.
        sequences.alphabet = Some(alphabet);
        // HMMER counts workers beside its reader. Several of ours share the reading without a wait.
        sequences.has_reader = self.threads.cpu == Some(1);
        Ok((queries, sequences))
    }

    fn answers<'a>(&self, library: &'a Library, found: &'a Found) -> Vec<Answer<'a>> {
        let asker = |hit: &Hit| if self.options.is_scan { hit.target.index as usize } else { hit.query };
        let mut rest = &found.hits[..];
        let mut hits_of =
            |query| rest.split_off(..rest.partition_point(|hit| asker(hit) <= query)).unwrap_or_default();
        let profiles = library.summaries();
        if self.options.is_scan {
            let size = [profiles.len(), profiles.iter().map(|profile| profile.columns).sum()]
                .map(|count| count as u64);
            let answer = |(place, sequence): (usize, &'a malleus_core::Target)| {
                let (hits, space) =
                    (hits_of(place), Space { targets: 1, residues: sequence.length as u64, ..found.space });
                Answer {
                    query: Party::sequence(sequence),
                    hits,
                    statistics: self.statistics(size, space, None, hits),
                }
            };
            return found.targets.iter().enumerate().map(answer).collect();
        }
        let answer = |(place, profile): (usize, &'a malleus_io::Summary)| {
            let (query, hits) = (Party::profile(&profile.label, profile.columns), hits_of(place));
            let statistics =
                self.statistics([1, profile.columns as u64], found.space, Some(found.passes[place]), hits);
            Answer { query: if self.takes_sequences { query.as_sequence() } else { query }, hits, statistics }
        };
        profiles.iter().enumerate().map(answer).collect()
    }

    pub fn statistics(
        &self,
        profiles: [u64; 2],
        space: Space,
        passes: Option<Passes>,
        hits: &[Hit],
    ) -> Statistics {
        Statistics {
            profiles,
            sequences: [space.targets, space.residues * self.strands()],
            passes: passes.zip(self.options.stringency.map(|stringency| stringency.pvalues)),
            hits: hits.len(),
            spaces: [self.options.space, self.options.domain_space],
        }
    }
}
