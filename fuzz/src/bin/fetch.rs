//! The skimming of profile files by which `hmmfetch` finds and indexes them.
#![no_main]

use std::ops::ControlFlow;

use malleus_fuzz::{file, open};
use malleus_io::{Format, Result, fetch_by_index, fetch_in_order, index_profiles};

fn check(bytes: &[u8]) -> Result<()> {
    let (profiles, mut names) = (file(bytes), Vec::new());
    let fetched = fetch_in_order(
        open(bytes)?,
        |_| true,
        |found| {
            names.push(found.name);
            ControlFlow::Continue(())
        },
    );
    if let Ok(index) = index_profiles(profiles.path()) {
        let mut written = Vec::new();
        index.write(&mut written, "profiles").unwrap();
        let found = fetch_by_index(profiles.path(), file(&written).path(), &names).unwrap_or_default();
        assert!(found.iter().zip(&names).all(|(found, name)| found.keys().any(|key| key == name)));
    }
    fetched
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| -> libfuzzer_sys::Corpus {
    malleus_fuzz::run(bytes, |format| matches!(format, Format::Hmm | Format::H3m), check)
});
