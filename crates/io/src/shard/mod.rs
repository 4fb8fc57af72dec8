//! The file of one shard of a search.
//!
//! It is a [`Container`] with one part, in postcard's encoding: the version of Malleus that wrote it, and
//! then its content. Scores may change between versions, so no other version reads it.

mod hit;

use std::io::Write;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use hit::StoredHit;

use crate::container::{Container, serialised};
use crate::error::Fault;
use crate::input::Format;
use crate::{Input, Result, text};

pub(crate) const MAGIC: &[u8; 8] = b"MALLEUSS";
const SHARD: Container = Container { noun: "shard", magic: MAGIC, version: 1 };
const WRITER: &str = env!("CARGO_PKG_VERSION");

/// Writes a shard's content with its version and checksum.
pub fn write_shard(out: &mut dyn Write, content: &impl Serialize) -> Result<()> {
    Ok(SHARD.write(out, &[serialised(&(WRITER, content))])?)
}

/// Reads a shard's content, if the file is whole and this version wrote it.
pub fn read_shard<T: DeserializeOwned>(input: Input) -> Result<T> {
    if input.format() != Format::Shard {
        return Err(input.mismatch("a shard from `malleus search --shard`"));
    }
    let file = input.name().to_owned();
    content(&input.into_bytes()?)
        .map_err(|cause| Fault::new(format!("{cause}; search this shard again")).in_file(&file))
}

fn content<T: DeserializeOwned>(bytes: &[u8]) -> std::result::Result<T, String> {
    let part = SHARD.last_part(bytes)?;
    let damaged = || "the shard's content is damaged".to_owned();
    let (writer, rest) = postcard::take_from_bytes::<&str>(part).map_err(|_| damaged())?;
    match postcard::take_from_bytes(rest) {
        _ if part.len() + crate::container::HEADER != bytes.len() => Err(damaged()),
        _ if writer != WRITER => {
            Err(format!("the shard is from Malleus version {}, and this is {WRITER}", text::word(writer)))
        }
        Ok((content, [])) => Ok(content),
        _ => Err(damaged()),
    }
}
