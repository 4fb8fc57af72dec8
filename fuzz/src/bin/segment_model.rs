//! JSON models for `segment`: read back from what is written of them, and applied.
#![no_main]

use malleus_engine::{Result, Sequences, segment};
use malleus_fuzz::open;
use malleus_io::{Format, Observer, read_segment_model, write_segment_model};

fn check(bytes: &[u8]) -> Result<()> {
    let (model, mut written) = (read_segment_model(open(bytes)?)?, Vec::new());
    write_segment_model(&mut written, &model).unwrap();
    assert_eq!(read_segment_model(open(&written)?).unwrap().names.len(), model.names.len());
    let track: &[u8] = match model.observer {
        Observer::Levels { .. } => b"a 0 40 1\na 40 50 -3e38\na 90 99 0\nb 5 6 30\n",
        Observer::Residues { alphabet, .. } if alphabet.is_nucleotide() => b">a\nACGTNNCGCGAT\n>b\n>c\nT\n",
        Observer::Residues { .. } => b">a\nMKWXXEFQQ\n>b\n>c\nL\n",
    };
    let mut bed = Vec::new();
    segment(&model, Sequences::from_input(open(track)?), |segment| Ok(model.write_bed(&mut bed, &segment)?))?;
    assert!(String::from_utf8(bed).unwrap().lines().all(|line| line.split('\t').count() == 4));
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| -> libfuzzer_sys::Corpus {
    malleus_fuzz::run(bytes, |format| format == Format::Json, check)
});
