//! Profile files.

mod binary;
pub(crate) mod check;
mod entry;
mod fetch;
pub(crate) mod h3m;
mod hmm;
mod json;
mod pressed;
mod ssi;

use std::io::Write;
use std::path::Path;

use malleus_core::{Profile, Transitions};
use rayon::prelude::*;

pub use entry::{Entry, Notes, alignment_checksum, map_entries};
pub use fetch::{Fetched, fetch_by_index, fetch_in_order, index_profiles};
pub use pressed::Pressed;
pub use ssi::SsiIndex;

use crate::input::Format;
use crate::{Input, Kind, Library, Result, format_extension};

/// How profiles are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ProfileFormat {
    /// HMMER3/f text, which holds seven transitions a node.
    #[default]
    Hmm,
    /// JSON, which holds any profile exactly.
    Json,
}

impl ProfileFormat {
    /// The format that a file's name asks for.
    pub fn from_extension(path: &Path) -> Option<Self> {
        match format_extension(path)?.as_str() {
            "hmm" => Some(Self::Hmm),
            "json" => Some(Self::Json),
            _ => None,
        }
    }
}

/// Reads and checks every profile of a file, in order.
pub fn read_profiles(mut input: Input) -> Result<Vec<Profile>> {
    match input.format() {
        Format::Hmm => input.parse_in_parallel(hmm::ANY_MARKER, |piece| hmm::read(piece.lines())),
        Format::H3m => input.whole()?.parse(|piece| h3m::read(&piece.bytes)),
        Format::Json => input.whole()?.parse(|piece| json::read(&piece.bytes)),
        _ if input.kind() == Kind::Library => {
            let library = Library::open(input)?;
            (0..library.summaries().len()).into_par_iter().map(|index| library.decode(index)).collect()
        }
        _ => Err(input.mismatch("profiles")),
    }
}

/// A node's transitions, from the order in which all of HMMER's files give them.
fn seven_transitions([mm, mi, md, im, ii, dm, dd]: [f32; 7]) -> Transitions {
    Transitions { mm, mi, md, im, ii, dm, dd, id: 0.0, di: 0.0 }
}

/// Writes profiles as one file. If the format cannot hold one of them, nothing is written.
pub fn write_profiles(out: &mut dyn Write, profiles: &[Profile], format: ProfileFormat) -> Result<()> {
    match format {
        ProfileFormat::Hmm => {
            profiles.iter().try_for_each(hmm::check_representable)?;
            write_each(out, profiles, "", hmm::render)
        }
        ProfileFormat::Json => json::write(out, profiles),
    }
}

/// Renders profiles on all threads, a few at a time, and writes them in order.
fn write_each(
    out: &mut dyn Write,
    profiles: &[Profile],
    separator: &str,
    render: fn(&Profile) -> Vec<u8>,
) -> Result<()> {
    const AT_A_TIME: usize = 64;
    let mut before = "";
    for group in profiles.chunks(AT_A_TIME) {
        let texts =
            if let [only] = group { vec![render(only)] } else { group.par_iter().map(render).collect() };
        for text in texts {
            out.write_all(std::mem::replace(&mut before, separator).as_bytes())?;
            out.write_all(&text)?;
        }
    }
    Ok(())
}
