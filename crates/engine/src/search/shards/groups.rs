//! Cuts a large library into groups of queries, so that several shards can share the same targets.
//!
//! A profile is searched fastest on many targets at once, which fill the gapped filter's lanes. Few profiles on
//! many targets therefore cost less than the reverse, and they still divide the work where targets are few.

use malleus_io::Summary;

use super::shares::Shares;

/// With fewer queries, one that has many hits would make its group far slower than the others.
const FEWEST_QUERIES: usize = 100;
/// With fewer columns, preparing the targets would count beside searching them.
const FEWEST_COLUMNS: usize = 10_000;

/// Groups with even numbers of columns, as many as can divide the number of shards.
pub(super) fn of(queries: &[Summary], shards: usize) -> Vec<Vec<usize>> {
    let columns = |query: usize| queries[query].columns;
    let mut longest_first: Vec<_> = (0..queries.len()).collect();
    longest_first.sort_by_key(|&query| std::cmp::Reverse(columns(query)));
    let most =
        (queries.len() / FEWEST_QUERIES).min((0..queries.len()).map(columns).sum::<usize>() / FEWEST_COLUMNS);
    let count = (1..=most).rfind(|&count| shards.is_multiple_of(count)).unwrap_or(1);
    let (mut groups, mut shares) = (vec![Vec::new(); count], Shares::among(count));
    longest_first.into_iter().for_each(|query| groups[shares.give(columns(query))].push(query));
    groups
}
