//! What the fuzz targets ask of a parser: an error that explains itself, or a result that can be used.

mod alignments;
mod profiles;
mod sequences;

use libfuzzer_sys::Corpus;
use malleus_io::{Format, Input, Result};
use tempfile::NamedTempFile;

pub use alignments::alignments;
pub use profiles::{library, profiles};
pub use sequences::sequences;

const NAME: &str = "fuzzed";

/// Checks bytes that go to the wanted parser. Others are kept out of the corpus, so that it cannot drift.
pub fn run(bytes: &[u8], is_wanted: impl Fn(Format) -> bool, check: fn(&[u8]) -> Result<()>) -> Corpus {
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

pub fn open(bytes: &[u8]) -> Result<Input> {
    Input::from_bytes(NAME, bytes.to_vec())
}

/// The bytes on disk, for the readers that seek.
pub fn file(bytes: &[u8]) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

/// An error must name the file, and be safe to show on a terminal.
pub fn expect_explained(result: Result<()>) {
    if let Err(message) = result.map_err(|error| error.to_string()) {
        assert!(message.contains(NAME) && !message.contains(char::is_control), "{message:?}");
    }
}
