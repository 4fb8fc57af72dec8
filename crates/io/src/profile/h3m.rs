//! HMMER3's binary format, versions 3/b to 3/f, as `hmmpress` and `hmmconvert -b` write it.
//!
//! Profiles follow each other, each with its magic number. Numbers are little-endian and four bytes long.

use malleus_core::{Alphabet, Calibration, Cutoff, Cutoffs, Label, Profile, Provenance, Tail};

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

pub(super) fn read(bytes: &[u8]) -> Parsed<Vec<Profile>> {
    Ok(read_entries(bytes)?.into_iter().map(|entry| entry.profile).collect())
}

/// The entry that `bytes` starts with, and its size.
pub(super) fn read_first(bytes: &[u8]) -> Result<(Entry, usize), String> {
    let mut fields = Fields { rest: bytes };
    Ok((entry(&mut fields)?, bytes.len() - fields.rest.len()))
}

pub(super) fn read_entries(bytes: &[u8]) -> Parsed<Vec<Entry>> {
    let (mut fields, mut profiles) = (Fields { rest: bytes }, Vec::new());
    while !fields.rest.is_empty() {
        let (number, start) = (profiles.len() + 1, bytes.len() - fields.rest.len());
        let blame = |cause| Fault::new(format!("profile {number}, from byte {start}: {cause}"));
        profiles.push(entry(&mut fields).map_err(blame)?);
    }
    Ok(profiles)
}

fn entry(fields: &mut Fields) -> Result<Entry, String> {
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
    let matches = fields.reals(length * alphabet.size())?;
    let inserts = fields.reals((length + 1) * alphabet.size())?;
    let transitions =
        fields.reals((length + 1) * 7)?.as_chunks().0.iter().copied().map(seven_transitions).collect();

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
        matches,
        inserts,
        transitions,
        composition: has(COMPOSITION).then(|| fields.reals(alphabet.size())).transpose()?,
        calibration: has(STATISTICS).then_some(Calibration { ungapped, viterbi, forward }),
        max_length,
        provenance: Provenance { sequences, effective_sequences, columns, reference, structure },
    };
    check::profile(&profile)
        .map(|()| Entry { profile, notes: Notes { commands, date, checksum, consensus, mask } })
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
        let reals: Vec<f32> = self.integers(count)?.map(f32::from_bits).collect();
        if reals.iter().all(|real| real.is_finite()) {
            Ok(reals)
        } else {
            Err("a number is not finite".into())
        }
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
