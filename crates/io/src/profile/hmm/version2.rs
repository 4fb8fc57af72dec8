//! The nodes of HMMER2 profiles, whose numbers are scores in thousandths of a bit.
//!
//! As in HMMER3's conversion, inserts emit the background, and the entry and exit scores are dropped.

use super::read::Body;
use crate::lines::{split_word, words};
use crate::number::parse_real;
use crate::profile::{check, seven_transitions};

/// What a profile's first line starts with.
pub(super) const MARKER: &[u8] = b"HMMER2";

/// Stands for HMMER2 among HMMER3's version letters.
pub(super) const VERSION: u8 = b'2';

/// The odds that the scores on a line stand for.
pub(super) fn odds(text: &[u8]) -> impl Iterator<Item = Result<f32, String>> {
    words(text).map(|word| if word == b"*" { Ok(0.0) } else { Ok((parse_real(word)? / 1000.0).exp2()) })
}

fn first_odds<const N: usize>(text: &[u8]) -> Result<[f32; N], String> {
    let found = odds(text).take(N).collect::<Result<Vec<_>, _>>()?;
    found.try_into().map_err(|_| "a number is missing".into())
}

pub(super) fn node(body: &mut Body, node: usize) -> Result<(), String> {
    let mut seven = if node == 0 {
        let [mm, _, md] = first_odds(body.line()?)?;
        [mm, 0.0, md, 1.0, 0.0, 1.0, 0.0]
    } else {
        column(body, node)?
    };
    // In a profile set up for local search, the exit has taken a share.
    let staying: f32 = seven[..3].iter().sum();
    if (0.25..1.0).contains(&staying) {
        seven[..3].iter_mut().for_each(|probability| *probability /= staying);
    }
    let profile = &mut body.header.profile;
    profile.inserts.extend_from_slice(profile.alphabet.background());
    body.push_transitions(node, seven_transitions(seven))
}

/// Reads a node's three lines, and returns its transitions.
fn column(body: &mut Body, node: usize) -> Result<[f32; 7], String> {
    let scores = body.numbered_line(node)?;
    let (null, profile) = (&body.header.null_odds, &mut body.header.profile);
    let size = profile.alphabet.size();
    for (odds, null) in odds(scores).zip(null) {
        profile.matches.push(odds? * null / size as f32);
    }
    if profile.matches.len() < node * size {
        return Err("a number is missing".into());
    }
    check::distribution("match emissions", profile.match_emissions(node))?;
    let (reference, _inserts) = split_word(body.line()?);
    let (structure, transitions) = split_word(body.line()?);
    body.annotate(words(scores).nth(size), Some(reference), Some(structure))?;
    // The last node has no insert state, and leads only to the end.
    let is_last = body.lines.rest().trim_ascii_start().starts_with(b"//");
    if is_last { Ok([1.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0]) } else { first_odds(transitions) }
}
