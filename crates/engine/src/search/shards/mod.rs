//! A search in parts, which [`merge`] joins into exactly the result of the whole.
//!
//! Every shard reads all targets, so it knows the size of the search and each target's place, and it searches
//! only what the [`dealer`] gives it. It keeps its hits as they are before the report, and a share of
//! the queries. The shards together thus hold each profile once, and merging needs no other file.

mod dealer;
pub(super) mod encoding;
mod groups;
mod merge;
mod part;
mod run;
mod shares;

use std::collections::BTreeMap;
use std::io::Write;

use malleus_core::filter::Passes;
use malleus_io::{StoredHit, StoredProfile, write_shard};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub(super) use dealer::Dealer;
pub use merge::{Merged, merge};
pub use part::Part;

use self::run::{Fingerprint, Run};
use super::{Queries, SearchOptions, gather, report};
use crate::{Error, Result, Sequences};

/// What one part of a search has found.
#[derive(Serialize, Deserialize)]
pub struct Shard {
    run: Run,
    /// Its place among the run's shards, from 1.
    number: u32,
    /// The queries that fall to it in turn.
    queries: Vec<Query>,
    hits: Vec<StoredHit>,
    passes: Vec<StoredPasses>,
}

#[derive(Serialize, Deserialize)]
struct Query {
    profile: StoredProfile,
    /// Its letters, if it is a single sequence.
    letters: Option<Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
struct StoredPasses(#[serde(with = "Counts")] Passes);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Passes")]
struct Counts {
    ungapped: u64,
    composition: u64,
    gapped: u64,
    forward: u64,
}

/// Does one part of a search.
///
/// `notes` are the caller's own settings, by name. All shards must agree in them, and merging hands them back.
pub fn search_shard(
    Queries { library, singles }: &Queries,
    sequences: Sequences,
    options: &SearchOptions,
    part: Part,
    notes: BTreeMap<String, String>,
) -> Result<Shard> {
    if options.lists_targets {
        return Err(Error::Refused("a shard cannot list every target".into()));
    }
    let mut dealer = Dealer::new(part, library.summaries());
    let mut found = gather(library, sequences, options, Some(&mut dealer))?;
    let (space, targets) = dealer.finish();
    report::keep_passing(&mut found.hits, space, library.summaries(), options);

    let count = library.summaries().len();
    let letters = |query: usize| singles.as_ref().map(|singles| singles.get(query).residues);
    let mut queries = Fingerprint::default();
    let profiles = (0..count).into_par_iter().map(|query| library.fingerprint(query));
    for (query, profile) in profiles.collect::<Vec<_>>().into_iter().enumerate() {
        queries.add([&profile?.to_le_bytes(), letters(query).unwrap_or_default()]);
    }
    let own = |query| Ok(Query { profile: library.stored(query)?, letters: letters(query).map(Vec::from) });
    Ok(Shard {
        run: Run {
            shards: part.count(),
            queries: (count, queries.finish()),
            targets,
            space,
            options: *options,
            notes,
        },
        number: part.number(),
        queries: part.turns(count).map(own).collect::<Result<_>>()?,
        hits: found.hits.into_iter().map(StoredHit::from).collect(),
        passes: found.passes.into_iter().map(StoredPasses).collect(),
    })
}

impl Shard {
    /// Writes the file that [`merge`] reads.
    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        Ok(write_shard(out, self)?)
    }
}
