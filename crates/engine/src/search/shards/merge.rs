//! Joins shards, if they are all of one run and none is missing.

use std::collections::BTreeMap;
use std::sync::Arc;

use malleus_core::filter::Passes;
use malleus_core::{Aligned, Profile};
use malleus_io::{Input, Record, StoredHit, read_shard};
use rayon::prelude::*;

use super::{Part, Query, Run, Shard};
use crate::search::queries::first_row;
use crate::search::{Found, SearchOptions, best, report};
use crate::{Error, Result};

/// The most missing shards that an error lists.
const MOST_LISTED: usize = 10;

/// A search that was done in shards.
pub struct Merged {
    /// What [`search`](crate::search::search) would have found.
    pub found: Found,
    /// The options that it was done with.
    pub options: SearchOptions,
    /// The notes that the shards were given.
    pub notes: BTreeMap<String, String>,
    /// The queries, each with the file that held it.
    queries: Vec<(Arc<str>, Query)>,
}

/// Reads shards, in any order, and reports their hits as one search.
pub fn merge(inputs: impl IntoIterator<Item = malleus_io::Result<Input>>) -> Result<Merged> {
    let mut pile: Option<Pile> = None;
    for input in inputs {
        let input = input?;
        let (file, shard): (Arc<str>, Shard) = (input.name().into(), read_shard(input)?);
        pile.get_or_insert_with(|| Pile::new(&file, &shard)).add(file, shard)?;
    }
    pile.ok_or_else(|| Error::Refused("there are no shards".into()))?.finish()
}

impl Merged {
    /// Makes it the search that [`SearchOptions::best_only`] would have given.
    pub fn keep_best_chains(&mut self) {
        if !std::mem::replace(&mut self.options.best_only, true) {
            best::keep_best_chains(&mut self.found.hits);
        }
    }

    /// The number of queries.
    pub fn query_count(&self) -> usize {
        self.queries.len()
    }

    /// Whether the queries are nucleotides.
    pub fn is_nucleotide(&self) -> bool {
        self.queries.iter().any(|(_, query)| query.profile.summary.alphabet.is_nucleotide())
    }

    /// Every query's profile.
    pub fn profiles(&self) -> Result<Vec<Arc<Profile>>> {
        self.queries.iter().map(decode).collect()
    }

    /// Each query as the first row of its alignment, if the queries are single sequences.
    pub fn first_rows(&self) -> Vec<Aligned> {
        let row = |(_, query): &(_, Query)| {
            let (label, residues) = (&query.profile.summary.label, query.letters.as_deref()?);
            let description = label.description.as_deref().unwrap_or_default();
            Some(first_row(Record { name: &label.name, description, residues, qualities: None }))
        };
        self.queries.iter().map_while(row).collect()
    }
}

/// The shards that have been read.
struct Pile {
    /// The first file, and its run.
    first: Arc<str>,
    run: Run,
    /// Each shard's file and hits, by its number.
    shards: BTreeMap<u32, (Arc<str>, Vec<StoredHit>)>,
    queries: BTreeMap<usize, (Arc<str>, Query)>,
    passes: Vec<Passes>,
}

impl Pile {
    fn new(file: &Arc<str>, shard: &Shard) -> Self {
        let (shards, queries) = Default::default();
        let passes = vec![Passes::default(); shard.passes.len()];
        Self { first: file.clone(), run: shard.run.clone(), shards, queries, passes }
    }

    fn add(&mut self, file: Arc<str>, Shard { run, number, queries, hits, passes }: Shard) -> Result<()> {
        if let Some(difference) = self.run.difference(&run) {
            let cause =
                format!("it is from a different run than {}: they differ in {difference}", self.first);
            return Err(Error::unusable(&file, cause));
        }
        let (count, part) = (run.queries.0, Part::new(number, run.shards).ok_or_else(|| damaged(&file))?);
        let fits = |Query { profile, letters }: &Query| {
            letters.as_ref().is_none_or(|letters| letters.len() == profile.summary.columns)
        };
        let is_sound = passes.len() == count
            && queries.len() == part.turns(count).len()
            && queries.iter().all(fits)
            && hits.iter().all(|hit| hit.query < count);
        if !is_sound {
            return Err(damaged(&file));
        }
        if let Some((other, _)) = self.shards.insert(number, (file.clone(), hits)) {
            return Err(Error::unusable(&file, format!("shard {part} is repeated: it is also in {other}")));
        }
        self.queries.extend(part.turns(count).zip(queries.into_iter().map(|query| (file.clone(), query))));
        self.passes.iter_mut().zip(passes).for_each(|(sum, passes)| *sum += passes.0);
        Ok(())
    }

    fn check_complete(&self) -> Result<()> {
        let (all, given) = (self.run.shards, self.shards.len());
        let missing = (1..=all).filter(|number| !self.shards.contains_key(number));
        let listed: Vec<_> = missing.take(MOST_LISTED).map(|number| format!("{number}/{all}")).collect();
        let cause = match (listed.join(", "), all as usize - given - listed.len()) {
            _ if listed.is_empty() => return Ok(()),
            (one, _) if listed.len() == 1 => format!("shard {one} is missing"),
            (some, 0) => format!("shards {some} are missing"),
            (some, more) => format!("shards {some} and {more} more are missing"),
        };
        Err(Error::unusable(&self.first, format!("its run is not complete: {cause}")))
    }

    fn finish(self) -> Result<Merged> {
        self.check_complete()?;
        let (Run { space, options, notes, .. }, passes) = (self.run, self.passes);
        let queries: Vec<_> = self.queries.into_values().collect();
        let mut has_hits = vec![false; queries.len()];
        self.shards.values().flat_map(|(_, hits)| hits).for_each(|hit| has_hits[hit.query] = true);
        let wanted =
            queries.par_iter().zip(has_hits).map(|(query, has_hits)| has_hits.then(|| decode(query)));
        let profiles =
            wanted.collect::<Vec<_>>().into_iter().map(Option::transpose).collect::<Result<Vec<_>>>()?;

        let mut found = Found { space, passes, ..Found::default() };
        for (file, hits) in self.shards.into_values() {
            for hit in hits {
                let hit = profiles[hit.query].clone().and_then(|profile| hit.on(profile));
                found.hits.push(hit.ok_or_else(|| damaged(&file))?);
            }
        }
        let summaries: Vec<_> = queries.iter().map(|(_, query)| query.profile.summary.clone()).collect();
        report::finish(&mut found, &summaries, &options);
        Ok(Merged { found, options, notes, queries })
    }
}

fn decode((file, query): &(Arc<str>, Query)) -> Result<Arc<Profile>> {
    query.profile.decode().map(Arc::new).map_err(|_| damaged(file))
}

fn damaged(file: &str) -> Error {
    Error::unusable(file, "the shard's content is damaged; search this shard again")
}
