//! A bedGraph track as its means in bins.

use std::collections::VecDeque;
use std::ops::Range;

use malleus_io::{BedGraphReader, Input, Interval};

use super::{PIECE_BYTES, Piece, Run, Span, pieces};
use crate::{Result, Sequences};

/// The bins of one piece, since a single interval may hold any number.
const PIECE_BINS: usize = 1 << 12;

/// A bin for a track, judged by its beginning. Depths a read's length apart are not independent, as an HMM
/// takes them to be, so it is wide unless the track is short. It never splits the track's own windows.
pub(crate) fn choose_bin(input: Input) -> Result<u64> {
    const WIDE: u64 = 1000;
    const FEWEST_BINS: u64 = 200;
    let (mut reader, mut lengths) = (BedGraphReader::new(input)?, Vec::new());
    while (lengths.len() as u64) < WIDE * FEWEST_BINS
        && let Some(intervals) = reader.next_intervals(PIECE_BYTES)?
    {
        lengths.extend(intervals.iter().map(|interval| interval.span.end - interval.span.start));
    }
    lengths.sort_unstable();
    let wanted = (lengths.iter().sum::<u64>() / FEWEST_BINS).clamp(1, WIDE);
    let is_usual = |same: &&[u64]| same.len() >= 10 && 2 * same.len() > lengths.len();
    Ok(wanted.next_multiple_of(lengths.chunk_by(u64::eq).find(is_usual).map_or(1, |same| same[0])))
}

/// The mean of each bin that has any interval, over the positions that have one.
pub(crate) fn read(tracks: Sequences, size: u64) -> impl Iterator<Item = Result<Piece<f64>>> + Send {
    let open = move |input: Input, _: &Sequences| {
        let mut binner = Binner { reader: BedGraphReader::new(input)?, waiting: VecDeque::new(), size };
        Ok(move || binner.next_runs())
    };
    pieces(tracks, "intervals", open)
}

struct Binner {
    reader: BedGraphReader,
    waiting: VecDeque<Interval>,
    size: u64,
}

impl Binner {
    fn next_runs(&mut self) -> Result<Option<Vec<Run<f64>>>> {
        let mut runs = Vec::new();
        for _ in 0..PIECE_BINS {
            let Some(first) = self.peek()? else { break };
            let (opens, start) = (first.opens.take(), first.span.start);
            if opens.is_some() || runs.is_empty() {
                runs.push(Run::new(opens));
            }
            let (mean, end) = self.take_mean(start..(start / self.size + 1) * self.size)?;
            let run = runs.last_mut().expect("there is one by now");
            run.observations.push(mean);
            run.spans.push(Span { start, count: 1, each: end - start });
            run.reach = end;
        }
        Ok((!runs.is_empty()).then_some(runs))
    }

    /// Uses up what lies in a bin. Returns its mean, and where it ends.
    fn take_mean(&mut self, bin: Range<u64>) -> Result<(f64, u64)> {
        let (mut sum, mut covered, mut end) = (0.0, 0.0, bin.start);
        while let Some(next) = self.peek()?.filter(|next| next.opens.is_none() && next.span.start < bin.end) {
            end = next.span.end.min(bin.end);
            let length = (end - std::mem::replace(&mut next.span.start, end)) as f64;
            (sum, covered) = (sum + length * f64::from(next.value), covered + length);
            if next.span.is_empty() {
                self.waiting.pop_front();
            }
        }
        Ok((sum / covered, end))
    }

    fn peek(&mut self) -> Result<Option<&mut Interval>> {
        while self.waiting.is_empty()
            && let Some(intervals) = self.reader.next_intervals(PIECE_BYTES)?
        {
            self.waiting = intervals.into();
        }
        Ok(self.waiting.front_mut())
    }
}
