//! HMMER3's binary profiles as a search skims them, to decode each one later.
#![no_main]

use malleus_io::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| -> libfuzzer_sys::Corpus {
    malleus_fuzz::run(bytes, |format| format == Format::H3m, malleus_fuzz::library)
});
