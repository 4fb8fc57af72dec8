//! What a profile from any file must satisfy before the kernels may trust it.

use malleus_core::limits::PROFILE_COLUMNS;
use malleus_core::{Alphabet, Profile, Tail, Transitions};

use crate::cutoffs;

/// Files round their numbers, some tools to few digits.
const TOLERANCE: f32 = 0.01;

/// Real slopes are near ln 2. One far below this would be written as zero.
const LEAST_SLOPE: f32 = 0.001;

pub(crate) fn length(columns: usize) -> Result<(), String> {
    match columns {
        1..=PROFILE_COLUMNS => Ok(()),
        _ => Err(format!("a profile has from 1 to {PROFILE_COLUMNS} columns, not {columns}")),
    }
}

pub(super) fn distribution(what: &str, probabilities: &[f32]) -> Result<(), String> {
    let sum: f32 = probabilities.iter().sum();
    if probabilities.iter().fold(false, |any, &probability| any | (probability < 0.0)) {
        Err(format!("the {what} include a negative probability"))
    } else if (sum - 1.0).abs() <= TOLERANCE {
        Ok(())
    } else {
        Err(format!("the {what} sum to {sum:.3}, not to 1"))
    }
}

pub(super) fn matches(alphabet: Alphabet, emissions: &[f32]) -> Result<(), String> {
    (1..).zip(emissions.chunks(alphabet.size())).try_for_each(|(node, emissions)| {
        distribution("match emissions", emissions).map_err(|cause| format!("node {node}: {cause}"))
    })
}

pub(super) fn transitions(node: usize, t: &Transitions) -> Result<(), String> {
    distribution("transitions from the match state", &[t.mm, t.mi, t.md])?;
    distribution("transitions from the insert state", &[t.im, t.ii, t.id])?;
    match [t.dm, t.di, t.dd] {
        // Node 0 has no delete state.
        [0.0, 0.0, 0.0] if node == 0 => Ok(()),
        from_delete => distribution("transitions from the delete state", &from_delete),
    }
}

pub(super) fn tail(tail: Tail) -> Result<(), String> {
    if tail.location.is_finite() && tail.slope.is_finite() && tail.slope >= LEAST_SLOPE {
        Ok(())
    } else {
        Err(format!(
            "a score distribution needs a finite location and a slope of at least {LEAST_SLOPE}, not {} and {}",
            tail.location, tail.slope
        ))
    }
}

/// Whether all parts have the sizes that the number of nodes asks for.
fn sizes(profile: &Profile) -> Result<(), String> {
    let (columns, size) = (profile.transitions.len().saturating_sub(1), profile.alphabet.size());
    length(columns)?;
    let provenance = &profile.provenance;
    let ascii_length = |text: &String| if text.is_ascii() { text.len() } else { 0 };
    let parts = [
        ("matches", Some(profile.matches.len()), columns * size),
        ("inserts", Some(profile.inserts.len()), (columns + 1) * size),
        ("composition", profile.composition.as_ref().map(Vec::len), size),
        ("columns", provenance.columns.as_ref().map(Vec::len), columns),
        ("reference", provenance.reference.as_ref().map(ascii_length), columns),
        ("structure", provenance.structure.as_ref().map(ascii_length), columns),
    ];
    for (part, found, expected) in parts {
        if let Some(found) = found.filter(|&found| found != expected) {
            return Err(format!("'{part}' has length {found}, but {columns} columns need {expected}"));
        }
    }
    Ok(())
}

/// JSON's numbers may overflow an `f32`, and a length of zero would make every E-value infinite.
fn annotation(profile: &Profile) -> Result<(), String> {
    let bits = cutoffs::tagged(&profile.label.cutoffs).flat_map(|(_, cutoff)| [cutoff.target, cutoff.domain]);
    if !bits.chain(profile.provenance.effective_sequences).all(f32::is_finite) {
        Err("a cutoff or the effective number of sequences is not finite".into())
    } else if profile.max_length == Some(0) {
        Err("'max_length' is 0; leave it out if it is unknown".into())
    } else {
        Ok(())
    }
}

/// All of the checks, and that the parts agree in length.
pub(crate) fn profile(profile: &Profile) -> Result<(), String> {
    sizes(profile)?;
    matches(profile.alphabet, &profile.matches)?;
    annotation(profile)?;
    for (node, out) in profile.transitions.iter().enumerate() {
        distribution("insert emissions", profile.insert_emissions(node))
            .and_then(|()| transitions(node, out))
            .map_err(|cause| format!("node {node}: {cause}"))?;
    }
    profile.composition.iter().try_for_each(|mean| distribution("mean emissions", mean))?;
    profile.calibration.iter().flat_map(|c| [c.ungapped, c.viterbi, c.forward]).try_for_each(tail)
}
