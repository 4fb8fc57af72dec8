//! `hmmstat`

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use malleus_core::Profile;
use malleus_io::{Entry, Input, map_entries, text};

use super::Call;
use super::common::{self, Threads};

const HEADER: &str = "#
# idx  name                 accession        nseq eff_nseq      M relent   info p relE compKL
# ---- -------------------- ------------ -------- -------- ------ ------ ------ ------ ------";

/// The probability that the null model emits another residue, at its usual mean length.
const NULL_LOOP: f32 = 350.0 / 351.0;

#[derive(clap::Args)]
pub struct Arguments {
    /// Profiles
    hmmfile: PathBuf,
}

pub fn run(arguments: &Arguments, call: &Call) -> Result<()> {
    let path = common::library_path(&arguments.hmmfile);
    let mut output = common::session(None, None, &Threads::default())?.create(&[&path])?;
    let (input, mut number) = (Input::open(path)?, 0);
    writeln!(output, "{}{HEADER}", call.banner())?;
    let describe = |entry: Entry| anyhow::Ok(row(&entry.profile));
    map_entries(input, describe, |row| {
        number += 1;
        Ok(writeln!(output, "{number:<6} {row}")?)
    })?;
    Ok(output.finish()?)
}

fn row(profile: &Profile) -> String {
    let Profile { label, provenance, alphabet, .. } = profile;
    let (columns, information) = (profile.len(), profile.information().collect::<Vec<_>>());
    let mean_entropy = profile.matches.chunks(alphabet.size()).map(entropy).sum::<f32>() / columns as f32;
    format!(
        "{:<20} {:<12} {:>8} {:8.2} {columns:>6} {:6.2} {:6.2} {:6.2} {:6.2}",
        text::word(&label.name),
        text::word(label.accession.as_deref().unwrap_or("-")),
        provenance.sequences.map_or(-1, |count| count as i64),
        provenance.effective_sequences.unwrap_or(-1.0),
        information.iter().sum::<f32>() / columns as f32,
        entropy(alphabet.background()) - mean_entropy,
        bits_per_match(profile, &information),
        composition_divergence(profile),
    )
}

/// `weight` times the logarithm of `odds`, where something that never happens costs nothing.
fn weighted_bits(weight: f32, odds: f32) -> f32 {
    if weight > 0.0 { weight * odds.log2() } else { 0.0 }
}

fn entropy(probabilities: &[f32]) -> f32 {
    -probabilities.iter().map(|&p| weighted_bits(p, p)).sum::<f32>()
}

/// The expected score of a matched residue, with the transitions that lead to it.
fn bits_per_match(profile: &Profile, information: &[f32]) -> f32 {
    let occupancy = profile.occupancy();
    let emissions: f32 = occupancy.iter().zip(information).map(|(used, bits)| used * bits).sum();
    let steps = occupancy.iter().zip(&profile.transitions[1..profile.len()]).map(|(&used, t)| {
        weighted_bits(used * t.mm, t.mm / NULL_LOOP)
            + weighted_bits(used * t.mi, t.mm / NULL_LOOP * t.im / NULL_LOOP)
            + weighted_bits((1.0 - used) * t.dm, t.dm / NULL_LOOP)
    });
    let arrivals = occupancy[1..].iter().sum::<f32>().max(f32::MIN_POSITIVE);
    emissions / occupancy.iter().sum::<f32>() + steps.sum::<f32>() / arrivals
}

/// The relative entropy of the match states' mean emission to the background.
fn composition_divergence(profile: &Profile) -> f32 {
    let (occupancy, background) = (profile.occupancy(), profile.alphabet.background());
    let term = |(residue, frequency): (usize, &f32)| {
        let emissions = profile.matches[residue..].iter().step_by(background.len());
        let mean =
            emissions.zip(&occupancy).map(|(p, used)| p * used).sum::<f32>() / occupancy.iter().sum::<f32>();
        weighted_bits(mean, mean / frequency)
    };
    background.iter().enumerate().map(term).sum()
}
