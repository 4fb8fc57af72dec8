//! HMMER's index of names and accessions. Whatever it says, it may lead only to the right profile.
#![no_main]

use std::path::Path;

const PROFILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/formats/toy.hmm");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let index = malleus_fuzz::file(bytes);
    let fetch = |key: &str| malleus_io::fetch_by_index(Path::new(PROFILE), index.path(), &[key.into()]);
    assert!(fetch("toy").is_none_or(|found| found[0].name == "toy"));
    assert!(fetch("absent").is_none());
});
