//! Each target's highest-scoring chain of domains that do not overlap, over all profiles.
//!
//! It is weighted interval scheduling, in which a domain is also worth the best chain inside each of its
//! long insertions.

use std::ops::Range;

use malleus_core::{Domain, Hit};

/// Each end of a domain may give way by this many residues, or by a quarter of its length.
const GIVE: usize = 5;
/// The fewest inserted residues that may hold another domain.
const SHORTEST_NEST: usize = 15;

/// A domain, with the chains that are nested in it.
struct Choice {
    /// What it must have to itself.
    core: Range<usize>,
    bits: f32,
    /// Its hit and its place there, and those of the nested domains.
    members: Vec<(usize, usize)>,
}

/// Unreports all other domains, drops the hits that have none left, and puts the rest along the targets.
pub(super) fn keep_best_chains(hits: &mut Vec<Hit>) {
    hits.sort_by_key(|hit| hit.target.index);
    for hits in hits.chunk_by_mut(|a, b| a.target.index == b.target.index) {
        let mut kept = best_of(hits);
        kept.sort_unstable();
        for (index, hit) in hits.iter_mut().enumerate() {
            for (_, domain) in hit
                .domains
                .iter_mut()
                .enumerate()
                .filter(|&(at, _)| kept.binary_search(&(index, at)).is_err())
            {
                (domain.is_reported, domain.is_listed, domain.is_included) = (false, false, false);
            }
        }
    }
    hits.retain(|hit| hit.reported().next().is_some());
    hits.sort_by_key(|hit| (hit.target.index, hit.reported().next().map(|first| first.span.start)));
}

fn best_of(hits: &[Hit]) -> Vec<(usize, usize)> {
    let numbered =
        hits.iter().enumerate().flat_map(|(index, hit)| (0..hit.domains.len()).map(move |at| (index, at)));
    let mut numbered: Vec<_> = numbered.filter(|&(index, at)| hits[index].domains[at].is_reported).collect();
    // Shortest first, so that whatever can nest in a domain is settled before it.
    numbered.sort_by_key(|&(index, at)| hits[index].domains[at].span.len());
    let mut choices: Vec<Choice> = Vec::new();
    for (index, at) in numbered {
        let (hit, domain) = (&hits[index], &hits[index].domains[at]);
        let give = (GIVE * step(hit)).min(domain.span.len() / 4);
        let core = domain.span.start + give..domain.span.end - give;
        let mut choice = Choice { core, bits: domain.bits.max(0.01), members: vec![(index, at)] };
        for nest in nests(hit, domain) {
            let inside =
                choices.iter().filter(|other| nest.start <= other.core.start && other.core.end <= nest.end);
            for nested in best_chain(inside.collect()) {
                choice.bits += nested.bits;
                choice.members.extend(&nested.members);
            }
        }
        choices.push(choice);
    }
    best_chain(choices.iter().collect()).into_iter().flat_map(|choice| choice.members.clone()).collect()
}

/// The target positions of one residue.
fn step(hit: &Hit) -> usize {
    if hit.reading.frame.is_some() { 3 } else { 1 }
}

/// A domain's long insertions, as positions on the target.
fn nests(hit: &Hit, domain: &Domain) -> impl Iterator<Item = Range<usize>> {
    domain.insertions().filter(|residues| residues.len() >= SHORTEST_NEST).map(|residues| {
        let (from, to) = (residues.start.saturating_sub(GIVE) * step(hit), (residues.end + GIVE) * step(hit));
        let Range { start, end } = domain.span;
        if hit.reading.is_reversed() {
            end.saturating_sub(to)..end.saturating_sub(from)
        } else {
            start + from..start + to
        }
    })
}

fn best_chain(mut choices: Vec<&Choice>) -> Vec<&Choice> {
    choices.sort_by_key(|choice| choice.core.end);
    let clear_of =
        |at: usize| choices[..at].partition_point(|other| other.core.end <= choices[at].core.start);
    // The best total among the first so many choices.
    let mut totals = vec![0.0_f64];
    (0..choices.len())
        .for_each(|at| totals.push(totals[at].max(totals[clear_of(at)] + f64::from(choices[at].bits))));
    let (mut chain, mut count) = (Vec::new(), choices.len());
    while let Some(last) = count.checked_sub(1) {
        let is_taken = totals[count] > totals[last];
        chain.extend(is_taken.then_some(choices[last]));
        count = if is_taken { clear_of(last) } else { last };
    }
    chain
}
