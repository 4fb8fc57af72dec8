//! Iterated search: each round's included hits make the next round's profile.
//!
//! A profile keeps its query's columns. All queries that still find something new share each pass over the
//! targets, and only the hits' aligned residues are held.

use std::collections::HashSet;

use malleus_core::estimate::{PathRows, Recipe};
use malleus_core::filter::Passes;
use malleus_core::{Aligned, Hit, Profile};
use malleus_io::Library;
use rayon::prelude::*;

use super::{Findings, Found, Queries, SearchOptions, report, search};
use crate::profiles::calibrated;
use crate::{Error, Result, Sequences};

/// How a search is repeated.
#[derive(Clone, Copy, Debug)]
pub struct Rounds {
    /// The most searches for each query.
    pub most: usize,
    /// How the included hits become the next profile.
    pub recipe: Recipe,
}

/// One query in one round.
pub struct Round<'a> {
    /// The query's place among the queries.
    pub query: usize,
    /// The round, from 1.
    pub number: usize,
    /// The profile that searched.
    pub profile: &'a Profile,
    /// What it found.
    pub hits: &'a [Hit],
    /// What the round before found.
    pub earlier: &'a [Hit],
    /// The query as the first row of its alignment, if it is a single sequence.
    pub first_row: Option<&'a Aligned>,
    /// What passed its filters.
    pub passes: Passes,
    /// The whole pass, without hits.
    pub space: super::Space,
    /// How many included targets the round before had not included.
    pub new_targets: usize,
}

/// Searches until no query finds a new target, and tells `watch` of each query's each round.
///
/// An error from `watch` ends the search, and is handed back as it is.
pub fn search_in_rounds<E: From<Error>>(
    queries: &Queries,
    mut sequences: Sequences,
    options: &SearchOptions,
    Rounds { most: rounds, recipe }: Rounds,
    mut watch: impl FnMut(Round) -> std::result::Result<(), E>,
) -> std::result::Result<Findings, E> {
    let (library, first_rows) = (&*queries.library, queries.first_rows());
    let mut profiles = library.profiles().map_err(Error::from)?;
    let (mut later, mut active): (_, Vec<_>) = (None, (0..profiles.len()).collect());
    let mut latest = vec![Vec::<Hit>::new(); profiles.len()];
    let mut all = Found { passes: vec![Passes::default(); profiles.len()], ..Found::default() };
    for number in 1..=rounds {
        let these = if number < rounds {
            sequences.again()?
        } else {
            std::mem::replace(&mut sequences, Sequences::from_paths([]))
        };
        let found = search(
            later.as_ref().unwrap_or(library),
            these,
            &SearchOptions { best_only: false, max_hits: None, ..*options },
        )?;
        let mut hits = found.hits.into_iter().peekable();
        let mut growing = Vec::new();
        for (place, &query) in active.iter().enumerate() {
            let own: Vec<_> = std::iter::from_fn(|| hits.next_if(|hit| hit.query == place))
                .map(|hit| Hit { query, ..hit })
                .collect();
            let new_targets = included(&own).difference(&included(&latest[query])).count();
            let (profile, passes) = (&*profiles[query], found.passes[place]);
            let (earlier, first_row) = (&latest[query][..], first_rows.get(query));
            watch(Round {
                query,
                number,
                profile,
                hits: &own,
                earlier,
                first_row,
                passes,
                space: found.space,
                new_targets,
            })?;
            (latest[query], all.passes[query]) = (own, passes);
            growing.extend((new_targets > 0).then_some(query));
        }
        (all.space, active) = (found.space, growing);
        if active.is_empty() || number == rounds {
            break;
        }
        let rebuilt = active
            .par_iter()
            .map(|&query| rebuild(&recipe, &profiles[query], first_rows.get(query), &latest[query]));
        let library = later.insert(Library::new(calibrated(rebuilt.collect::<Result<_>>()?)?));
        for (&query, profile) in active.iter().zip(library.profiles().map_err(Error::from)?) {
            profiles[query] = profile;
        }
    }
    all.hits = latest.into_iter().flatten().collect();
    report::narrow(&mut all.hits, options);
    Ok(Findings { found: all, profiles, first_rows })
}

/// The included targets; in nucleotides, the included places to within a profile's length.
fn included(hits: &[Hit]) -> HashSet<(u64, usize)> {
    let place = |hit: &Hit| hit.reading.strand.map_or(0, |_| hit.domains[0].span.start / hit.profile.len());
    hits.iter().filter(|hit| hit.is_included).map(|hit| (hit.target.index, place(hit))).collect()
}

fn rebuild(
    recipe: &Recipe,
    previous: &Profile,
    first_row: Option<&Aligned>,
    hits: &[Hit],
) -> Result<Profile> {
    let domains = hits.iter().flat_map(Hit::included);
    let rows = first_row
        .map(|row| (&row.residues[..], &row.path))
        .into_iter()
        .chain(domains.map(|d| (&d.residues[..], &d.path)));
    let rows = PathRows { rows: rows.collect(), alphabet: previous.alphabet, columns: previous.len() };
    if rows.rows.is_empty() {
        return Ok(previous.clone());
    }
    let built =
        recipe.build_from(&rows, Some(&rows.marked())).map_err(|cause| Error::Refused(cause.to_string()))?;
    let provenance = malleus_core::Provenance { columns: None, ..built.provenance };
    Ok(Profile { label: previous.label.clone(), provenance, ..built })
}
