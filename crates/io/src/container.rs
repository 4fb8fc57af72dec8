//! The frame of our binary files, which tells whether one is whole. Nothing in it depends on the CPU.
//!
//! | Bytes | Content |
//! | --- | --- |
//! | 8 | the magic |
//! | 4 | the format version |
//! | 4 | the CRC-32 of everything after the header |
//! | 8 | where the last part starts |
//! | 8 | the file's length |
//! | | the parts |

use std::io::{self, Write};

use rayon::prelude::*;
use serde::Serialize;

/// Where the first part starts.
pub(crate) const HEADER: usize = 32;

/// One kind of file.
pub(crate) struct Container {
    /// What messages call it.
    pub noun: &'static str,
    pub magic: &'static [u8; 8],
    pub version: u32,
}

impl Container {
    pub fn write(&self, out: &mut dyn Write, parts: &[Vec<u8>]) -> io::Result<()> {
        let mut checksum = crc32fast::Hasher::new();
        parts.iter().for_each(|part| checksum.update(part));
        let length = HEADER + parts.iter().map(Vec::len).sum::<usize>();
        let last = length - parts.last().map_or(0, Vec::len);
        out.write_all(self.magic)?;
        out.write_all([self.version, checksum.finalize()].map(u32::to_le_bytes).as_flattened())?;
        out.write_all([last as u64, length as u64].map(u64::to_le_bytes).as_flattened())?;
        parts.iter().try_for_each(|part| out.write_all(part))
    }

    /// Checks a whole file that starts with the magic, and gives its last part.
    pub fn last_part<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8], String> {
        let &Self { noun, version: known, .. } = self;
        let (header, body) =
            bytes.split_at_checked(HEADER).ok_or_else(|| format!("the {noun} is truncated"))?;
        let field = |start: usize, size: usize| {
            header[start..][..size].iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
        };
        let (version, checksum, start, length) = (field(8, 4), field(12, 4), field(16, 8), field(24, 8));
        if version != u64::from(known) {
            return Err(format!("the {noun} has format version {version}, and this Malleus reads {known}"));
        }
        if length != bytes.len() as u64 {
            return Err(format!(
                "the {noun} is truncated or damaged: it has {} bytes, and should have {length}",
                bytes.len()
            ));
        }
        let hash = |part: &[u8]| {
            let mut hasher = crc32fast::Hasher::new();
            hasher.update(part);
            hasher
        };
        let join = |mut first: crc32fast::Hasher, second| {
            first.combine(&second);
            first
        };
        if u64::from(body.par_chunks(1 << 20).map(hash).reduce(Default::default, join).finalize()) != checksum
        {
            return Err(format!("the {noun} is damaged: its checksum does not match"));
        }
        bytes.get(start as usize..).ok_or_else(|| format!("the {noun}'s header is damaged"))
    }
}

pub(crate) fn serialised(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data can always be encoded")
}
