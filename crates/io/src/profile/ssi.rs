//! Easel's SSI index of one file: where the record of each name starts, and the name of each accession.
//!
//! A header comes first, then the file's name, then the two sorted tables. Numbers are big-endian, and each
//! key is padded with zeros to the width of its column.

use std::collections::BTreeMap;
use std::io::Write;

use crate::text::quoted;
use crate::{Error, Result};

/// The magic number, no flags, offsets of eight bytes, and one file.
const START: &[u8] = b"\xd3\xd3\xc9\xb3\0\0\0\0\0\0\0\x08\0\x01";
const HEADER_BYTES: usize = 78;
/// After a file's name: its format, flags and line sizes, none of which a profile file has.
const FILE_BYTES: usize = 16;
/// After a name: its file's number, the offset, and a sequence's data offset and length.
const PLACE_BYTES: usize = 26;

/// An index that is being made.
#[derive(Default)]
pub struct SsiIndex {
    offsets: BTreeMap<String, u64>,
    names: BTreeMap<String, String>,
}

impl SsiIndex {
    /// Adds a profile. Fails if another has its name or its accession.
    pub fn add(&mut self, name: &str, accession: Option<&str>, offset: u64) -> Result<()> {
        let repeated = |kind, key| {
            Err(Error::Unrepresentable(format!(
                "two profiles have the {kind} {}, and an index needs each to be unique",
                quoted(key)
            )))
        };
        if self.offsets.insert(name.into(), offset).is_some() {
            return repeated("name", name);
        }
        match accession {
            Some(key) if self.names.insert(key.into(), name.into()).is_some() => repeated("accession", key),
            _ => Ok(()),
        }
    }

    /// The numbers of names and of accessions.
    pub fn counts(&self) -> (usize, usize) {
        (self.offsets.len(), self.names.len())
    }

    /// Writes the index of the file called `file`.
    pub fn write(&self, out: &mut dyn Write, file: &str) -> Result<()> {
        let room = |longest: Option<usize>| longest.map_or(0, |length| length + 1);
        let name = room(self.offsets.keys().map(String::len).max());
        let accession = room(self.names.keys().map(String::len).max());
        let widths = [file.len() + 1, name, accession];
        let sizes = [widths[0] + FILE_BYTES, name + PLACE_BYTES, accession + name];
        let first_name = HEADER_BYTES + sizes[0];
        let starts = [HEADER_BYTES, first_name, first_name + sizes[1] * self.offsets.len()];

        let long = |number: usize| (number as u64).to_be_bytes();
        let padded = |key: &str, width: usize| [key.as_bytes(), &vec![0; width - key.len()]].concat();
        let mut bytes = START.to_vec();
        bytes.extend([self.offsets.len(), self.names.len()].into_iter().flat_map(long));
        bytes.extend(widths.into_iter().chain(sizes).flat_map(|size| (size as u32).to_be_bytes()));
        bytes.extend(starts.into_iter().flat_map(long));
        bytes.extend(padded(file.rsplit('/').next().unwrap_or(file), sizes[0]));
        for (key, offset) in &self.offsets {
            bytes.extend([&padded(key, name + 2)[..], &offset.to_be_bytes(), &[0; 16]].concat());
        }
        for (key, target) in &self.names {
            bytes.extend([padded(key, accession), padded(target, name)].concat());
        }
        Ok(out.write_all(&bytes)?)
    }
}

/// Where an index says that the record of a name or accession starts.
pub(super) fn find(index: &[u8], key: &[u8]) -> Option<u64> {
    let header = index.get(..HEADER_BYTES).filter(|header| header.starts_with(START))?;
    let big_endian = |bytes: &[u8]| bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte));
    let field = |at: usize, size: usize| big_endian(&header[at..][..size]) as usize;
    // What follows a key in the table of names (0) or of accessions (1).
    let after = |table: usize, key: &[u8]| {
        let (count, start) = (field(14 + 8 * table, 8), field(62 + 8 * table, 8));
        let (width, size) = (field(34 + 4 * table, 4), field(46 + 4 * table, 4));
        let mut range = 0..count;
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            let record = index.get(start..)?.get(middle.checked_mul(size)?..)?.get(..size)?;
            let (found, rest) = record.split_at_checked(width)?;
            match unpadded(found).cmp(key) {
                std::cmp::Ordering::Less => range.start = middle + 1,
                std::cmp::Ordering::Equal => return Some(rest),
                std::cmp::Ordering::Greater => range.end = middle,
            }
        }
        None
    };
    let place = after(0, key).or_else(|| after(0, unpadded(after(1, key)?)))?;
    place.get(2..10).map(big_endian)
}

fn unpadded(key: &[u8]) -> &[u8] {
    &key[..memchr::memchr(0, key).unwrap_or(key.len())]
}
