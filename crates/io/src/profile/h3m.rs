//! HMMER3's binary format, versions 3/b to 3/f, as `hmmpress` and `hmmconvert -b` write it.
//!
//! Profiles follow each other, each with its magic number. Numbers are little-endian and four bytes long.

use std::ops::Range;

use malleus_core::{Alphabet, Calibration, Cutoff, Cutoffs, Label, Profile, Provenance, Tail};
use rayon::prelude::*;

use super::{Entry, Notes, check, seven_transitions};
use crate::error::{Fault, Parsed};
use crate::lines::{optional_string, string};

// The flags that say which optional parts a profile has.
pub(super) const DESCRIPTION: u32 = 1 << 1;
pub(super) const REFERENCE: u32 = 1 << 2;
pub(super) const STRUCTURE: u32 = 1 << 3;
pub(super) const STATISTICS: u32 = 1 << 7;
pub(super) const MAP: u32 = 1 << 8;
pub(super) const ACCESSION: u32 = 1 << 9;
pub(super) const GATHERING: u32 = 1 << 10;
pub(super) const TRUSTED: u32 = 1 << 11;
pub(super) const NOISE: u32 = 1 << 12;
const ACCESSIBILITY: u32 = 1 << 13;
pub(super) const COMPOSITION: u32 = 1 << 14;
pub(super) const CHECKSUM: u32 = 1 << 15;
pub(super) const CONSENSUS: u32 = 1 << 16;
pub(super) const MASK: u32 = 1 << 17;

/// What stands for a cutoff that was never set.
pub(super) const UNSET: f32 = -99999.0;

/// The letter of the version whose magic number `bytes` starts with.
pub(crate) fn version(bytes: &[u8]) -> Option<u8> {
    let [first, 0xed, 0xed, 0xe8, ..] = *bytes else { return None };
    [0xb7, 0xb8, 0xb9, 0xb0, 0xba]
        .into_iter()
        .zip(b'b'..=b'f')
        .find(|&(magic, _)| magic == first)
        .map(|found| found.1)
}

pub(crate) fn read(bytes: &[u8]) -> Parsed<Vec<Profile>> {
    Ok(read_entries(bytes)?.into_iter().map(|entry| entry.profile).collect())
}

/// The entry that `bytes` starts with, and its size.
pub(crate) fn read_first(bytes: &[u8]) -> Result<(Entry, usize), String> {
    let outline = outline(bytes, 0)?;
    let size = outline.place.end;
    Ok((outline.fill()?, size))
}

pub(super) fn read_entries(bytes: &[u8]) -> Parsed<Vec<Entry>> {
    let fill = |(index, outline): (usize, Outline)| {
        let blame = blame(index, outline.place.start);
        outline.fill().map_err(blame)
    };
    // Collected first, so that the earliest error is reported on any number of threads.
    outlines(bytes)?.into_par_iter().enumerate().map(fill).collect::<Vec<_>>().into_iter().collect()
}

/// A profile whose probabilities are still bytes.
pub(crate) struct Outline<'a> {
    /// All else.
    pub entry: Entry,
    /// Where it lies in the file.
    pub place: Range<usize>,
    matches: &'a [u8],
    inserts: &'a [u8],
    transitions: &'a [u8],
}

impl Outline<'_> {
    /// The match emissions, checked.
    pub fn matches(&self) -> Result<Vec<f32>, String> {
        let matches = reals(self.matches)?;
        check::matches(self.entry.profile.alphabet, &matches).map(|()| matches)
    }

    /// The whole entry, checked.
    pub fn fill(self) -> Result<Entry, String> {
        let transitions =
            reals(self.transitions)?.as_chunks().0.iter().copied().map(seven_transitions).collect();
        let (matches, inserts) = (reals(self.matches)?, reals(self.inserts)?);
        let profile = Profile { matches, inserts, transitions, ..self.entry.profile };
        check::profile(&profile).map(|()| Entry { profile, ..self.entry })
    }
}

/// Says which profile of a file is at fault.
pub(crate) fn blame(index: usize, start: usize) -> impl Fn(String) -> Fault {
    move |cause| Fault::new(format!("profile {}, from byte {start}: {cause}", index + 1))
}

pub(crate) fn outlines(bytes: &[u8]) -> Parsed<Vec<Outline<'_>>> {
    let mut outlines = Vec::<Outline>::new();
    while let Some(start) =
        Some(outlines.last().map_or(0, |last| last.place.end)).filter(|&at| at < bytes.len())
    {
        outlines.push(outline(bytes, start).map_err(blame(outlines.len(), start))?);
    }
    Ok(outlines)
}

fn outline(bytes: &[u8], start: usize) -> Result<Outline<'_>, String> {
    let fields = &mut Fields { rest: &bytes[start..] };
    let version = version(fields.bytes(4)?).ok_or("expected the magic number of HMMER3/b to HMMER3/f")?;
    let (flags, length) = (fields.integer()?, fields.integer()? as usize);
    let has = |flag| flags & flag != 0;
    check::length(length)?;
    let alphabet = match fields.integer()? {
        1 => Alphabet::Rna,
        2 => Alphabet::Dna,
        3 => Alphabet::Protein,
        code => return Err(format!("alphabet {code} is not protein, DNA or RNA")),
    };
    let matches = fields.bytes(4 * length * alphabet.size())?;
    let inserts = fields.bytes(4 * (length + 1) * alphabet.size())?;
    let transitions = fields.bytes(4 * (length + 1) * 7)?;

    let name = string(fields.text()?);
    if name.is_empty() {
        return Err("the profile has no name".into());
    }
    let mut text =
        |flag| has(flag).then(|| fields.text()).transpose().map(|text| text.and_then(optional_string));
    let (accession, description) = (text(ACCESSION)?, text(DESCRIPTION)?);
    // A track has a spare byte at either end.
    let mut track =
        |flag| has(flag).then(|| fields.bytes(length + 2).map(|all| &all[1..=length])).transpose();
    let (reference, mask, consensus) = (track(REFERENCE)?, track(MASK)?, track(CONSENSUS)?);
    let (structure, _) = (track(STRUCTURE)?, track(ACCESSIBILITY)?);
    if !reference.into_iter().chain(structure).flatten().all(u8::is_ascii_graphic) {
        return Err("the RF or CS annotation is not visible ASCII".into());
    }

    let commands = optional_string(fields.text()?);
    let sequences = fields.positive()?.map(u64::from);
    let effective_sequences = Some(fields.reals(1)?[0]).filter(|&weight| weight >= 0.0);
    let max_length = if version >= b'c' { fields.positive()? } else { None };
    let date = optional_string(fields.text()?);
    let map = has(MAP).then(|| fields.integers(length + 1)).transpose()?;
    let columns = map.map(|map| map.skip(1).collect());
    let checksum = Some(fields.integer()?).filter(|_| has(CHECKSUM));
    let [consensus, mask] = [consensus, mask]
        .map(|marks| marks.filter(|marks| marks.iter().all(u8::is_ascii_graphic)).map(Vec::from));

    let tails = fields.reals(6)?;
    let [ungapped, viterbi, forward] = [0, 2, 4].map(|at| Tail { location: tails[at], slope: tails[at + 1] });
    let bits = fields.reals(6)?;
    let [gathering, trusted, noise] = [(GATHERING, 0), (TRUSTED, 2), (NOISE, 4)].map(|(flag, at)| {
        let (target, domain) = (bits[at], bits[at + 1]);
        has(flag).then_some(Cutoff { target, domain: if domain == UNSET { target } else { domain } })
    });
    let (reference, structure) = (reference.map(string), structure.map(string));
    let profile = Profile {
        label: Label { name, accession, description, cutoffs: Cutoffs { gathering, trusted, noise } },
        alphabet,
        matches: Vec::new(),
        inserts: Vec::new(),
        transitions: Vec::new(),
        composition: has(COMPOSITION).then(|| fields.reals(alphabet.size())).transpose()?,
        calibration: has(STATISTICS).then_some(Calibration { ungapped, viterbi, forward }),
        max_length,
        provenance: Provenance { sequences, effective_sequences, columns, reference, structure },
    };
    profile.calibration.iter().flat_map(|c| [c.ungapped, c.viterbi, c.forward]).try_for_each(check::tail)?;
    let entry = Entry { profile, notes: Notes { commands, date, checksum, consensus, mask } };
    Ok(Outline { entry, place: start..bytes.len() - fields.rest.len(), matches, inserts, transitions })
}

fn reals(bytes: &[u8]) -> Result<Vec<f32>, String> {
    let reals: Vec<f32> = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    // With no early exit, the loop is vectorised.
    let are_finite = reals.iter().fold(true, |all, real| all & real.is_finite());
    if are_finite { Ok(reals) } else { Err("a number is not finite".into()) }
}

/// The unread bytes. Every size is checked against them before anything is allocated.
struct Fields<'a> {
    rest: &'a [u8],
}

impl<'a> Fields<'a> {
    fn bytes(&mut self, count: usize) -> Result<&'a [u8], String> {
        let left = self.rest.len();
        let truncated =
            || format!("the file is truncated or damaged: a part needs {count} bytes, and {left} are left");
        self.rest.split_off(..count).ok_or_else(truncated)
    }

    fn integers(&mut self, count: usize) -> Result<impl Iterator<Item = u32> + use<'a>, String> {
        Ok(self.bytes(4 * count)?.as_chunks().0.iter().copied().map(u32::from_le_bytes))
    }

    fn integer(&mut self) -> Result<u32, String> {
        Ok(self.integers(1)?.sum())
    }

    /// A count, where 0 or -1 means that it is unknown.
    fn positive(&mut self) -> Result<Option<u32>, String> {
        Ok(Some(self.integer()?).filter(|&count| count as i32 > 0))
    }

    fn reals(&mut self, count: usize) -> Result<Vec<f32>, String> {
        reals(self.bytes(4 * count)?)
    }

    /// A length and that many bytes, of which the last is zero.
    fn text(&mut self) -> Result<&'a [u8], String> {
        let length = self.integer()? as usize;
        match self.bytes(length)? {
            [] => Ok(&[]),
            [text @ .., 0] => Ok(text),
            _ => Err("a text does not end where its length says".into()),
        }
    }
}
