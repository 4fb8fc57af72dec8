//! The index. Its checksum and length are mended first, or no change would get past them.
#![no_main]

use malleus_io::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| -> libfuzzer_sys::Corpus {
    let mut mended = bytes.to_vec();
    if let Some((header, body)) = mended.split_at_mut_checked(32) {
        header[12..16].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
        header[24..].copy_from_slice(&(bytes.len() as u64).to_le_bytes());
    }
    malleus_fuzz::run(&mended, |format| format == Format::Library, malleus_fuzz::library)
});
