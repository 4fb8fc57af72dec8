//! What the fuzz targets ask of a parser: an error that explains itself, or a result that can be used.

mod alignments;
mod profiles;
mod sequences;

use std::fmt::Display;

use libfuzzer_sys::Corpus;
use malleus_io::{Format, Input};
use tempfile::NamedTempFile;

pub use alignments::alignments;
pub use profiles::{library, profiles};
pub use sequences::sequences;

const NAME: &str = "fuzzed";

/// Checks bytes that go to the wanted parser. Others are kept out of the corpus, so that it cannot drift.
pub fn run<E: Display>(
    bytes: &[u8],
    is_wanted: impl Fn(Format) -> bool,
    check: fn(&[u8]) -> Result<(), E>,
) -> Corpus {
    // Coverage is repeatable only on one thread. Every call but the first finds the pool there.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().ok();
    // Decompression has its own target.
    let is_plain = |input: Input| input.into_bytes().is_ok_and(|content| content.len() <= 3 * bytes.len());
    if !open(bytes).is_ok_and(|input| is_wanted(input.format()) && is_plain(input)) {
        return Corpus::Reject;
    }
    expect_explained(check(bytes));
    Corpus::Keep
}

pub fn open(bytes: &[u8]) -> malleus_io::Result<Input> {
    Input::from_bytes(NAME, bytes.to_vec())
}

/// One of our binary files with its checksum and length mended, or no change would get past them.
pub fn resealed(bytes: &[u8]) -> Vec<u8> {
    let mut mended = bytes.to_vec();
    if let Some((header, body)) = mended.split_at_mut_checked(32) {
        header[12..16].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
        header[24..].copy_from_slice(&(bytes.len() as u64).to_le_bytes());
    }
    mended
}

/// The bytes on disk, for the readers that seek.
pub fn file(bytes: &[u8]) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

/// An error must name the file, and be safe to show on a terminal.
pub fn expect_explained(result: Result<(), impl Display>) {
    if let Err(message) = result.map_err(|error| error.to_string()) {
        assert!(message.contains(NAME) && !message.contains(char::is_control), "{message:?}");
    }
}
