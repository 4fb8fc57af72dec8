//! bedGraph: a number for each interval of a sequence.

use std::collections::HashSet;
use std::ops::Range;

use crate::error::Parsed;
use crate::input::Format;
use crate::lines::{Line, Lines, split_word, string, words};
use crate::number::{parse_count, parse_real};
use crate::text::quoted;
use crate::{Input, Result};

/// The furthest position, about twice the longest chromosome known.
pub const LAST_POSITION: u64 = 10_000_000_000;

/// One line of a track.
#[derive(Clone, Debug, PartialEq)]
pub struct Interval {
    /// The name of the sequence, if this is its first interval.
    pub opens: Option<String>,
    /// The positions, from 0. They are never empty, and lie past those of the sequence's earlier intervals.
    pub span: Range<u64>,
    /// A finite number.
    pub value: f32,
}

/// Reads a sorted track, and holds only a piece of it at a time.
pub struct BedGraphReader {
    input: Input,
    order: Order,
}

/// Where the track has got to.
#[derive(Default)]
struct Order {
    seen: HashSet<Vec<u8>>,
    name: Vec<u8>,
    end: u64,
}

fn is_header(line: &Line) -> bool {
    line.is_preamble() || matches!(split_word(line.text).0, b"track" | b"browser")
}

/// Whether whole lines start a track.
pub(crate) fn is_start(mut lines: Lines) -> bool {
    let says_so = |line: &Line| words(line.text).any(|word| word.eq_ignore_ascii_case(b"type=bedGraph"));
    lines.find(|line| !is_header(line) || says_so(line)).is_some_and(|line| {
        let is_count = |word: &[u8]| word.iter().all(u8::is_ascii_digit);
        let fields: Vec<_> = words(line.text).take(4).collect();
        is_header(&line) || matches!(fields[..], [_, start, end, _] if is_count(start) && is_count(end))
    })
}

impl BedGraphReader {
    /// Starts reading.
    pub fn new(input: Input) -> Result<Self> {
        match input.format() {
            Format::BedGraph | Format::Empty => Ok(Self { input, order: Order::default() }),
            _ => Err(input.mismatch("a bedGraph track")),
        }
    }

    /// The intervals of about so many bytes of text.
    pub fn next_intervals(&mut self, about_bytes: usize) -> Result<Option<Vec<Interval>>> {
        let Some(piece) = self.input.next_piece_before(b"", about_bytes)? else { return Ok(None) };
        piece.parse(|piece| self.order.parse(piece.lines())).map(Some)
    }
}

impl Order {
    fn parse(&mut self, lines: Lines) -> Parsed<Vec<Interval>> {
        let rows = lines.filter(|line| !is_header(line));
        rows.map(|line| self.interval(line.text).map_err(|cause| line.fault(cause))).collect()
    }

    fn interval(&mut self, line: &[u8]) -> std::result::Result<Interval, String> {
        let mut fields = words(line);
        let [Some(name), Some(start), Some(end), Some(value), None] = std::array::from_fn(|_| fields.next())
        else {
            let count = words(line).count();
            return Err(format!(
                "bedGraph has four columns (name, start, end and value), but this line has {count}"
            ));
        };
        let (start, end, value): (u64, u64, _) = (parse_count(start)?, parse_count(end)?, parse_real(value)?);
        let is_first = name != self.name;
        if end <= start {
            Err(format!("the interval ends at {end}, which is not past its start at {start}"))
        } else if end > LAST_POSITION {
            Err(format!("the position {end} passes the limit of {LAST_POSITION}"))
        } else if is_first && !self.seen.insert(name.to_vec()) {
            Err(format!("{} comes back after other sequences; sort with `sort -k1,1 -k2,2n`", quoted(name)))
        } else if !is_first && start < self.end {
            let cause = format!("the interval starts at {start}, before the one above ends at {}", self.end);
            Err(cause + "; a track must be sorted and have no overlaps")
        } else {
            name.clone_into(&mut self.name);
            self.end = end;
            Ok(Interval { opens: is_first.then(|| string(name)), span: start..end, value })
        }
    }
}
