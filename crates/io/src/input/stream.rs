//! A reader that can look ahead any distance, and hands over its buffer instead of copying it.

use std::io::{self, Cursor, Read};
use std::mem;

use crate::compression::Reader;

pub(super) struct Stream {
    reader: Reader,
    /// Bytes that have been read; those from `start` on have not been taken.
    buffer: Vec<u8>,
    start: usize,
    ended: bool,
}

impl Stream {
    pub fn new(reader: Reader) -> Self {
        Self { reader, buffer: Vec::new(), start: 0, ended: false }
    }

    /// The next `count` bytes, or fewer at the end.
    pub fn peek(&mut self, count: usize) -> io::Result<&[u8]> {
        /// A larger request is likely to mean "everything", which may be little.
        const MOST_RESERVED: usize = 1 << 24;
        let missing = count.saturating_sub(self.buffer.len() - self.start);
        if missing > 0 && !self.ended {
            self.forget_taken();
            if missing <= MOST_RESERVED {
                self.buffer.try_reserve(missing)?;
            }
            self.ended = self.reader.by_ref().take(missing as u64).read_to_end(&mut self.buffer)? < missing;
        }
        let ahead = &self.buffer[self.start..];
        Ok(&ahead[..count.min(ahead.len())])
    }

    /// Removes `count` bytes that have been peeked at. Only the smaller side of the cut is copied.
    pub fn take(&mut self, count: usize) -> Vec<u8> {
        let end = self.start + count;
        if count < self.buffer.len() - end {
            let start = mem::replace(&mut self.start, end);
            return self.buffer[start..end].to_vec();
        }
        self.forget_taken();
        let rest = self.buffer.split_off(count);
        mem::replace(&mut self.buffer, rest)
    }

    /// A plain reader of everything that has not been taken.
    pub fn into_reader(mut self) -> Reader {
        self.forget_taken();
        let ahead = Cursor::new(self.buffer);
        if self.ended { Box::new(ahead) } else { Box::new(ahead.chain(self.reader)) }
    }

    fn forget_taken(&mut self) {
        self.buffer.drain(..mem::take(&mut self.start));
    }
}
