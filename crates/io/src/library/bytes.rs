//! A binary file in memory.

use std::ops::Deref;

use memmap2::Mmap;

use crate::input::Format;
use crate::{Error, Input, Result};

/// Mapped, or read if it came through a pipe or a decompressor.
pub(crate) enum Bytes {
    Mapped(Mmap),
    Read(Vec<u8>),
}

impl Bytes {
    pub fn of(input: Input) -> Result<Self> {
        // SAFETY: a mapping is sound while no one changes the file, and we replace files only by renaming.
        #[expect(unsafe_code)]
        let map = |path| unsafe { Mmap::map(&std::fs::File::open(path)?) };
        let mapped = input
            .path
            .as_ref()
            .map(map)
            .transpose()
            .map_err(|cause| Error::Read { file: input.name().into(), cause })?;
        mapped
            .filter(|bytes| Format::of_binary(bytes) == Some(input.format()))
            .map_or_else(|| input.into_bytes().map(Self::Read), |map| Ok(Self::Mapped(map)))
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Mapped(bytes) => bytes,
            Self::Read(bytes) => bytes,
        }
    }
}
