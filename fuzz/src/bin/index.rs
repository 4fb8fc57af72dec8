//! The index.
#![no_main]

use malleus_io::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| -> libfuzzer_sys::Corpus {
    malleus_fuzz::run(
        &malleus_fuzz::resealed(bytes),
        |format| format == Format::Library,
        malleus_fuzz::library,
    )
});
