//! From scores to a report: E-values, thresholds and order, once the size of the search is known.

use std::collections::HashMap;

use malleus_core::{Domain, Hit};
use malleus_io::Summary;

use super::{Found, SearchOptions, Space, TRANSLATED_LENGTH, Threshold, best};

/// The number of independent chances that a profile has had at a hit in whole targets, or in cut ones.
fn chances(profile: &Summary, is_whole: bool, space: Space, profiles: usize, options: &SearchOptions) -> f64 {
    if is_whole {
        return options.space.unwrap_or(if options.is_scan { profiles as f64 } else { space.whole as f64 });
    }
    // A strand has about as many codons in its three frames as it has bases.
    let bases = options.space.map_or(space.bases as f64, |megabases| megabases * 1e6);
    let length = options.window_of(profile).unwrap_or(TRANSLATED_LENGTH) as f64;
    bases / length * if options.is_scan { profiles as f64 } else { 1.0 }
}

/// The bits below which no hit can be reported, now that `seen` has been read.
pub(super) fn least_bits(
    profile: &Summary,
    is_whole: bool,
    seen: Space,
    profiles: usize,
    options: &SearchOptions,
) -> f64 {
    match options.thresholds_of(profile).target {
        Threshold::Bits(bits) => bits,
        // A scan of nucleotides counts the bases of each sequence alone.
        Threshold::Evalue(_) if options.is_scan && !is_whole => f64::NEG_INFINITY,
        Threshold::Evalue(most) => profile
            .calibration
            .forward
            .exponential_bits(most / chances(profile, is_whole, seen, profiles, options)),
    }
}

/// Gives hits their E-values in a search of this size, and keeps those that pass.
pub(super) fn keep_passing(hits: &mut Vec<Hit>, space: Space, profiles: &[Summary], options: &SearchOptions) {
    hits.retain_mut(|hit| {
        let (profile, is_whole) = (&profiles[hit.query], hit.reading.strand.is_none());
        let own_bases = hit.target.length as u64 * options.reading.strand_count();
        let space = if options.is_scan { Space { bases: own_bases, ..space } } else { space };
        let chances = chances(profile, is_whole, space, profiles.len(), options);
        hit.evalue = log_pvalue(profile, hit.bits).exp() * chances;
        hit.domains
            .iter_mut()
            .for_each(|domain| domain.evalue = log_pvalue(profile, domain.bits).exp() * chances);
        options.thresholds_of(profile).target.passes(hit.bits, hit.evalue)
    });
}

fn log_pvalue(profile: &Summary, bits: f32) -> f64 {
    profile.calibration.forward.exponential_log_p(bits.into())
}

/// The report depends only on which hits pass: not on their order, nor on what else was kept on the way.
/// That is what makes it the same for any threads and any shards.
pub(super) fn finish(found: &mut Found, profiles: &[Summary], options: &SearchOptions) {
    let Found { hits, space, .. } = found;
    keep_passing(hits, *space, profiles, options);
    drop_twins(hits);

    let pvalue = |query: usize, bits: f32| log_pvalue(&profiles[query], bits);
    let asker = |hit: &Hit| if options.is_scan { hit.target.index } else { hit.query as u64 };
    let place = |hit: &Hit| (hit.query, hit.target.index, hit.domains[0].span.start, hit.reading);
    let includes_by_bits = matches!(options.thresholds.included_target, Threshold::Bits(_));
    let ranks_by_bits = options.is_scan && (includes_by_bits || options.cutoff.is_some());
    hits.sort_by(|a, b| {
        let by_chance = || match ranks_by_bits {
            true => b.bits.total_cmp(&a.bits),
            false => pvalue(a.query, a.bits).total_cmp(&pvalue(b.query, b.bits)),
        };
        let by_name =
            || (&a.target.name, &a.profile.label.name).cmp(&(&b.target.name, &b.profile.label.name));
        asker(a).cmp(&asker(b)).then_with(by_chance).then_with(by_name).then_with(|| place(a).cmp(&place(b)))
    });
    for group in hits.chunk_by_mut(|a, b| asker(a) == asker(b)) {
        let reported = options.domain_space.unwrap_or(group.len() as f64);
        for hit in group {
            let query = hit.query;
            judge_domains(hit, &profiles[query], options, |bits| pvalue(query, bits).exp() * reported);
        }
    }
    narrow(hits, options);
}

/// Keeps only the best hits of each query, and the best chains, if those are asked for.
pub(super) fn narrow(hits: &mut Vec<Hit>, options: &SearchOptions) {
    if let Some(most) = options.max_hits {
        let mut counts = HashMap::<usize, usize>::new();
        hits.retain(|hit| *counts.entry(hit.query).and_modify(|count| *count += 1).or_insert(1) <= most);
    }
    if options.best_only {
        best::keep_best_chains(hits);
    }
}

fn judge_domains(
    hit: &mut Hit,
    profile: &Summary,
    options: &SearchOptions,
    conditional: impl Fn(f32) -> f64,
) {
    let (thresholds, stands_alone) = (options.thresholds_of(profile), hit.reading.strand.is_some());
    let best_bits = hit.best_domain().map(|best| best.bits).filter(|_| options.cutoff_of(profile).is_none());
    hit.is_included = thresholds.included_target.passes(hit.bits, hit.evalue);
    for domain in &mut hit.domains {
        domain.conditional_evalue = if stands_alone { domain.evalue } else { conditional(domain.bits) };
        let passes =
            |threshold: Threshold| stands_alone || threshold.passes(domain.bits, domain.conditional_evalue);
        domain.is_reported = passes(thresholds.domain) || Some(domain.bits) == best_bits;
        domain.is_listed = passes(thresholds.listed_domain);
        domain.is_included = hit.is_included && passes(thresholds.included_domain);
    }
}

/// Of two hits in nucleotides that are the same one, seen from neighbouring segments, keeps the better.
fn drop_twins(hits: &mut Vec<Hit>) {
    let lane = |hit: &Hit| (hit.query, hit.target.index, hit.reading.strand);
    let place = |hit: &Hit| (lane(hit), hit.domains[0].span.start, hit.domains[0].span.end);
    hits.sort_by(|a, b| place(a).cmp(&place(b)).then_with(|| details(a).cmp(&details(b))));
    hits.dedup_by(|next, kept| {
        let (a, b) = (&kept.domains[0].span, &next.domains[0].span);
        let is_twin =
            lane(next) == lane(kept) && 2 * a.end.min(b.end).saturating_sub(b.start) > a.len().min(b.len());
        if is_twin && next.bits > kept.bits {
            std::mem::swap(next, kept);
        }
        is_twin
    });
}

/// All else that can tell two hits at one place apart.
fn details(hit: &Hit) -> impl Ord + '_ {
    let Domain { bits, bias, accuracy, identity, envelope, residues, path, confidence, frameshifts, .. } =
        &hit.domains[0];
    let scores = [bits, bias, accuracy, identity].map(|score| score.to_bits());
    let runs: Vec<_> = path.runs().iter().map(|run| (run.op as u8, run.len)).collect();
    (scores, hit.reading, envelope.start, envelope.end, runs, residues, confidence, frameshifts)
}
