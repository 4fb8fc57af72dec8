//! What comes before any parser: compression, encodings, line ends and the recognition of formats.
#![no_main]

use malleus_io::{Format, Result};

fn check(bytes: &[u8]) -> Result<()> {
    let input = malleus_fuzz::open(bytes)?;
    let is_binary =
        matches!(input.format(), Format::H3m | Format::Library | Format::Shard | Format::Foreign(_));
    let content = input.into_bytes()?;
    assert!(is_binary || !content.contains(&b'\r'));
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| malleus_fuzz::expect_explained(check(bytes)));
