//! A search as the command line and Python run it, with all that their outputs need.

use std::collections::BTreeMap;
use std::sync::Arc;

use malleus_core::estimate::Recipe;
use malleus_core::{Aligned, Hit, Profile};

use super::{Found, Queries, Round, Rounds, SearchOptions, search, search_in_rounds};
use crate::{Result, Sequences};

/// Hits, with the queries as they were when they found them.
pub struct Findings {
    /// The hits of each query's last round.
    pub found: Found,
    /// The profiles that found them, unless those were not wanted.
    pub profiles: Vec<Arc<Profile>>,
    /// Each query as the first row of its alignment, if the queries are single sequences.
    pub first_rows: Vec<Aligned>,
}

/// Searches once, or in up to `rounds` of which the sequences' monitor hears a line each.
///
/// A single round decodes only those profiles of an index that have hits, unless it `wants_profiles`.
///
/// ```
/// use malleus_engine::search::{QueryOptions, SearchOptions, find, load_queries};
/// use malleus_engine::{Sequences, Silent};
/// use malleus_io::Input;
///
/// let query = Input::from_bytes("query", ">a\nMKVLAAGIWHEDPCYRTNQF\n".into())?;
/// let queries = load_queries(query, &QueryOptions::default(), &Silent)?;
/// let targets = Sequences::from_input(Input::from_bytes("new", ">b\nMKVLASGLWHEDPCYKTNQF\n".into())?);
///
/// let findings = find(&queries, targets, &SearchOptions::default(), 3, true)?;
/// assert_eq!(findings.found.hits[0].target.name, "b");
/// // The last profile was built from the query and its hit.
/// assert_eq!(findings.profiles[0].provenance.sequences, Some(2));
/// # Ok::<(), malleus_engine::Error>(())
/// ```
pub fn find(
    queries: &Queries,
    sequences: Sequences,
    options: &SearchOptions,
    rounds: usize,
    wants_profiles: bool,
) -> Result<Findings> {
    if rounds <= 1 {
        let is_wanted = wants_profiles || queries.singles.is_some();
        let profiles = if is_wanted { queries.library.profiles()? } else { Vec::new() };
        let found = search(&queries.library, sequences, options)?;
        return Ok(Findings { found, profiles, first_rows: queries.first_rows() });
    }
    let monitor = sequences.monitor.clone();
    let tell = |Round { profile, number, hits, new_targets, .. }: Round| {
        let (name, included) = (&profile.label.name, hits.iter().filter(|hit| hit.is_included).count());
        monitor.note(&format!("{name}, round {number}: {included} included, {new_targets} new"));
        Ok(())
    };
    search_in_rounds(queries, sequences, options, Rounds { most: rounds, recipe: Recipe::default() }, tell)
}

/// The domains as an alignment for each query that has any rows, in the queries' order. A query that is a
/// single sequence comes first in its own.
pub fn alignments<'a>(
    (profiles, first_rows): (&'a [Arc<Profile>], &[Aligned]),
    hits: &'a [Hit],
    only_included: bool,
) -> impl Iterator<Item = (&'a Arc<Profile>, Vec<Aligned>)> + use<'a> {
    let firsts = profiles.iter().zip(first_rows).map(|(profile, row)| (profile, vec![row.clone()]));
    let mut all: BTreeMap<_, _> = firsts.enumerate().collect();
    for hit in hits {
        let domains = hit.domains.iter();
        let rows = &mut all.entry(hit.query).or_insert((&hit.profile, Vec::new())).1;
        let kept =
            domains.filter(|domain| if only_included { domain.is_included } else { domain.is_reported });
        rows.extend(kept.map(|domain| hit.row(domain)));
    }
    all.into_values().filter(|(_, rows)| !rows.is_empty())
}
