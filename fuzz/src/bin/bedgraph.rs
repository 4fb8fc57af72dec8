//! bedGraph tracks: sorted wherever the file is cut, and covered by their segments.
#![no_main]

use malleus_engine::{Result, Sequences, learn_segments, segment};
use malleus_fuzz::open;
use malleus_io::{BedGraphReader, Format, Interval};

fn read(bytes: &[u8], piece_bytes: usize) -> Result<Vec<Interval>> {
    let (mut reader, mut all) = (BedGraphReader::new(open(bytes)?)?, Vec::new());
    while let Some(intervals) = reader.next_intervals(piece_bytes)? {
        all.extend(intervals);
    }
    Ok(all)
}

fn check(bytes: &[u8]) -> Result<()> {
    let whole = read(bytes, usize::MAX);
    assert_eq!(read(bytes, 1).as_ref().ok(), whole.as_ref().ok());
    let whole = whole?;
    assert!(whole.iter().all(|interval| !interval.span.is_empty() && interval.value.is_finite()));
    assert!(whole.windows(2).all(|pair| pair[1].opens.is_some() || pair[0].span.end <= pair[1].span.start));
    // Time goes with the positions, of which one short line can claim billions.
    let positions: u64 = whole.iter().map(|interval| interval.span.end - interval.span.start).sum();
    if positions < 1_000_000 {
        let (mut track, mut covered) = (Sequences::from_input(open(bytes)?), 0);
        segment(&learn_segments(&mut track, &Default::default())?, track, |segment| {
            covered += segment.span.end - segment.span.start;
            Ok(())
        })?;
        assert!(covered >= positions);
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| -> libfuzzer_sys::Corpus {
    malleus_fuzz::run(bytes, |format| format == Format::BedGraph, check)
});
