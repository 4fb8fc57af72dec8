//! Iterated search: each round's included hits make the next round's profile.
//!
//! A profile keeps its query's columns. All queries that still find something new share each pass over the
//! targets, and only the hits' aligned residues are held.

use std::borrow::Borrow;
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use malleus_core::estimate::{PathRows, Recipe};
use malleus_core::filter::Passes;
use malleus_core::{Aligned, Hit, Op, Profile};
use malleus_io::{Batch, Library};
use rayon::prelude::*;

use super::{Found, SearchOptions, Threshold, report, search};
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

impl Round<'_> {
    /// One line for the user.
    pub fn summary(&self) -> String {
        let Self { profile, number, new_targets, .. } = self;
        let included = self.hits.iter().filter(|hit| hit.is_included).count();
        format!("{}, round {number}: {included} included, {new_targets} new", profile.label.name)
    }
}

/// The end of an iterated search.
pub struct Iterated {
    /// The hits of each query's last round.
    pub found: Found,
    /// The profiles that found them.
    pub profiles: Vec<Arc<Profile>>,
    /// Each query as the first row of its alignment, if the queries are single sequences.
    pub first_rows: Vec<Aligned>,
}

/// Searches until no query finds a new target, and tells `watch` of each query's each round.
pub fn search_in_rounds(
    (library, singles): (impl Borrow<Library>, Option<Batch>),
    mut sequences: Sequences,
    options: &SearchOptions,
    Rounds { most: rounds, recipe }: Rounds,
    mut watch: impl FnMut(Round) -> Result<()>,
) -> Result<Iterated> {
    let library: &Library = library.borrow();
    let first_rows: Vec<_> = singles.iter().flat_map(Batch::iter).map(first_row).collect();
    let mut profiles = (0..library.summaries().len())
        .map(|query| Ok(library.profile(query)?))
        .collect::<Result<Vec<_>>>()?;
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
        for (place, &query) in active.iter().enumerate() {
            profiles[query] = library.profile(place)?;
        }
    }
    all.hits = latest.into_iter().flatten().collect();
    report::narrow(&mut all.hits, options);
    Ok(Iterated { found: all, profiles, first_rows })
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

impl SearchOptions {
    /// What is included in later rounds unless the user says otherwise; stricter, since errors multiply.
    pub const ROUND_INCLUSION: Threshold = Threshold::Evalue(0.001);
}

pub(super) fn first_row(record: malleus_io::Record) -> Aligned {
    let (name, description, length) =
        (record.name.to_owned(), record.description.to_owned(), record.residues.len());
    let path = [(Op::Match, length)].into_iter().collect();
    Aligned { name, description, length, residues: record.residues.to_vec(), path, ..Aligned::default() }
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
    let domains = hits.iter().flat_map(|hit| &hit.domains).filter(|domain| domain.is_included);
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
