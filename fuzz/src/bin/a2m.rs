//! Aligned FASTA, A2M and A3M, which share a parser.
#![no_main]

use malleus_io::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| -> libfuzzer_sys::Corpus {
    malleus_fuzz::run(bytes, |format| format == Format::Fasta, malleus_fuzz::alignments)
});
