//! GenBank, EMBL and UniProt, which share a parser.
#![no_main]

use malleus_io::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| -> libfuzzer_sys::Corpus {
    malleus_fuzz::run(
        bytes,
        |format| matches!(format, Format::GenBank | Format::Embl),
        malleus_fuzz::sequences,
    )
});
