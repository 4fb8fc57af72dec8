//! SELEX alignments, which annotation tells from PSI-BLAST.
#![no_main]

use malleus_io::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| -> libfuzzer_sys::Corpus {
    malleus_fuzz::run(
        bytes,
        |format| format == Format::Selex && bytes.contains(&b'='),
        malleus_fuzz::alignments,
    )
});
