//! HMMER3's text profiles.
#![no_main]

use malleus_io::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| -> libfuzzer_sys::Corpus {
    malleus_fuzz::run(
        bytes,
        |format| format == Format::Hmm && bytes.starts_with(b"HMMER3"),
        malleus_fuzz::profiles,
    )
});
