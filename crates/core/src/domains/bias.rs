//! The second null: a domain's residues drawn, in any order, from the states that its alignment uses.
//!
//! What it scores is what composition alone would earn. Flanks have odds of one, and so do the inserts
//! of an envelope that stands alone.

use crate::dp::{Ensemble, PATHS};
use crate::{Alphabet, Posteriors, Profile};

/// The mean odds of the canonical residues, less one.
type Excess = [f32; 20];

/// Sets each residue's log odds from an envelope's posteriors.
pub(super) fn from_posteriors(
    profile: &Profile,
    codes: &[u8],
    posteriors: &Posteriors,
    log_odds: &mut [f32],
) {
    let mut uses = vec![0.0; profile.len()];
    for (row, residue) in posteriors.residues().iter().enumerate() {
        let cells = posteriors.cells(row);
        // The listed cells stand in for those too unlikely to be listed.
        let share = residue.inside / cells.iter().map(|cell| cell.matched + cell.inserted).sum::<f32>();
        cells.iter().for_each(|cell| uses[cell.column as usize] += cell.matched * share);
    }
    let mut excess = Excess::default();
    for (column, &uses) in uses.iter().enumerate().filter(|(_, uses)| **uses > 0.0) {
        add_scaled(&mut excess, &column_excess(profile, column), uses / codes.len() as f32);
    }
    let table: Vec<_> = (0..profile.alphabet.codes() as u8)
        .map(|code| log_odds_of(profile.alphabet, &excess, code))
        .collect();
    log_odds.iter_mut().zip(codes).for_each(|(odds, &code)| *odds = table[usize::from(code)]);
}

/// Sets each residue's log odds from the mean over sampled paths of the hit that it lies in.
pub(super) fn from_samples(profile: &Profile, codes: &[u8], ensemble: &Ensemble, log_odds: &mut [f32]) {
    let used = ensemble
        .hits
        .iter()
        .map(|hit| hit.columns.clone())
        .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
        .unwrap_or(0..0);
    let columns: Vec<_> = used.clone().map(|column| column_excess(profile, column)).collect();
    let mut sums = vec![Excess::default(); columns.len() + 1];
    for (at, column) in columns.iter().enumerate() {
        sums[at + 1] = sums[at];
        add_scaled(&mut sums[at + 1], column, 1.0);
    }
    let mut changes = vec![Excess::default(); codes.len() + 1];
    for hit in &ensemble.hits {
        let weight = ((hit.residues.len() * PATHS) as f32).recip();
        let mut excess = sums[hit.columns.end - used.start];
        add_scaled(&mut excess, &sums[hit.columns.start - used.start], -1.0);
        // Here HMMER's scores count an inserted residue as one more use of the match state before it,
        // and leave a hit's first residue out.
        ensemble
            .gaps(hit)
            .for_each(|(column, uses)| add_scaled(&mut excess, &columns[column - used.start], uses));
        add_scaled(&mut changes[hit.residues.start + 1], &excess, weight);
        add_scaled(&mut changes[hit.residues.end], &excess, -weight);
    }
    let mut excess = Excess::default();
    for ((odds, &code), change) in log_odds.iter_mut().zip(codes).zip(&changes) {
        add_scaled(&mut excess, change, 1.0);
        *odds = log_odds_of(profile.alphabet, &excess, code);
    }
}

/// Three parts of the bases' own composition to one part uniform.
pub(super) fn own_background(codes: &[u8]) -> [f32; 4] {
    let mut counts = [0.0; 4];
    for members in codes.iter().map(|&code| Alphabet::Dna.members(code)) {
        members.iter().for_each(|&base| counts[usize::from(base)] += 1.0 / members.len() as f32);
    }
    counts.map(|count| 0.75 * count / codes.len() as f32 + 0.25 * 0.25)
}

fn column_excess(profile: &Profile, column: usize) -> Excess {
    let mut excess = Excess::default();
    let odds = profile.match_emissions(column + 1).iter().zip(profile.alphabet.background());
    excess
        .iter_mut()
        .zip(odds)
        .for_each(|(excess, (emission, background))| *excess = emission / background - 1.0);
    excess
}

fn add_scaled(sum: &mut Excess, terms: &Excess, factor: f32) {
    sum.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term * factor);
}

fn log_odds_of(alphabet: Alphabet, excess: &Excess, code: u8) -> f32 {
    let members = alphabet.members(code);
    let mean =
        members.iter().map(|&member| excess[usize::from(member)]).sum::<f32>() / members.len().max(1) as f32;
    (1.0 + mean).max(1e-6).ln()
}
