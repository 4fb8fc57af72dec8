//! The index file: a [`Container`] of each profile's ungapped scores, then each profile, then the catalogue
//! in postcard's encoding.

use std::io::Write;

use malleus_core::{Profile, Provenance, Transitions};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Library, Place, Summary};
use crate::Result;
use crate::container::{Container, HEADER, serialised};
use crate::input::LIBRARY_MAGIC;
use crate::profile::check;

const INDEX: Container = Container { noun: "index", magic: LIBRARY_MAGIC, version: 1 };

/// What the summary lacks. Numbers are little-endian floats, which need no parsing.
#[derive(Serialize, Deserialize)]
struct Body<'a> {
    provenance: Provenance,
    composition: Option<Vec<f32>>,
    matches: &'a [u8],
    transitions: &'a [u8],
    /// Insert states mostly emit alike: each distinct run's emissions, and its number of nodes.
    inserts: &'a [u8],
    insert_runs: Vec<u32>,
}

pub(super) fn write(library: &Library, out: &mut dyn Write) -> Result<()> {
    let numbers = || (0..library.summaries.len()).into_par_iter();
    let mut parts: Vec<Vec<u8>> =
        numbers().map(|index| bytemuck::cast_slice(library.ungapped(index).thirds).to_vec()).collect();
    parts.extend(numbers().map(|index| Ok(library.body(index)?.into_owned())).collect::<Result<Vec<_>>>()?);
    let mut end = HEADER;
    let next_range = |part: &Vec<u8>| {
        end += part.len();
        end - part.len()..end
    };
    let ranges: Vec<_> = parts.iter().map(next_range).collect();
    let (ungapped, profiles) = ranges.split_at(library.summaries.len());
    let places = ungapped
        .iter()
        .cloned()
        .zip(profiles.iter().cloned())
        .map(|(ungapped, profile)| Place { ungapped, profile });
    parts.push(serialised(&library.summaries.iter().zip(places).collect::<Vec<_>>()));
    Ok(INDEX.write(out, &parts)?)
}

/// Checks the whole file, and lists its profiles.
pub(super) fn catalogue(bytes: &[u8]) -> std::result::Result<Vec<(Summary, Place)>, String> {
    let is_sound = |(summary, place): &(Summary, Place)| {
        let cells = bytes.get(place.ungapped.clone()).map(<[u8]>::len);
        check::length(summary.columns).is_ok()
            && cells == Some(summary.columns * summary.alphabet.codes())
            && bytes.get(place.profile.clone()).is_some()
    };
    let listed = postcard::from_bytes::<Vec<_>>(INDEX.last_part(bytes)?).ok();
    listed
        .filter(|listed| !listed.is_empty() && listed.iter().all(is_sound))
        .ok_or_else(|| "the index's catalogue is damaged".into())
}

pub(super) fn encode(profile: &Profile) -> Vec<u8> {
    let bytes = |floats: &[f32]| floats.iter().flat_map(|float| float.to_le_bytes()).collect::<Vec<_>>();
    let nodes: Vec<_> = profile.inserts.chunks(profile.alphabet.size()).collect();
    let runs = || nodes.chunk_by(|a, b| a == b);
    let transitions: Vec<_> = profile.transitions.iter().flat_map(Transitions::in_order).collect();
    serialised(&Body {
        provenance: profile.provenance.clone(),
        composition: profile.composition.clone(),
        matches: &bytes(&profile.matches),
        transitions: &bytes(&transitions),
        inserts: &runs().flat_map(|run| bytes(run[0])).collect::<Vec<_>>(),
        insert_runs: runs().map(|run| run.len() as u32).collect(),
    })
}

pub(super) fn decode(summary: &Summary, bytes: &[u8]) -> std::result::Result<Profile, String> {
    let nodes = |body: &Body| body.insert_runs.iter().map(|&run| run as usize).sum::<usize>();
    let body = postcard::from_bytes(bytes).ok().filter(|body| nodes(body) == summary.columns + 1);
    let body: Body = body.ok_or("a profile of the index is damaged")?;
    let floats =
        |bytes: &[u8]| bytes.as_chunks().0.iter().map(|&float| f32::from_le_bytes(float)).collect::<Vec<_>>();
    let mut inserts = Vec::with_capacity((summary.columns + 1) * summary.alphabet.size());
    for (emissions, &run) in floats(body.inserts).chunks(summary.alphabet.size()).zip(&body.insert_runs) {
        (0..run).for_each(|_| inserts.extend_from_slice(emissions));
    }
    let node =
        |&[mm, mi, md, im, ii, id, dm, di, dd]: &[f32; 9]| Transitions { mm, mi, md, im, ii, id, dm, di, dd };
    let profile = Profile {
        label: summary.label.clone(),
        alphabet: summary.alphabet,
        matches: floats(body.matches),
        inserts,
        transitions: floats(body.transitions).as_chunks().0.iter().map(node).collect(),
        composition: body.composition,
        calibration: Some(summary.calibration),
        max_length: summary.max_length,
        provenance: body.provenance,
    };
    check::profile(&profile).map(|()| profile)
}
