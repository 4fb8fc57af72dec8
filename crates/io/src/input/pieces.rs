//! Cuts an input between records, which is cheap, so that other threads can do the parsing.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::Input;
use crate::Result;
use crate::error::Parsed;
use crate::lines::Lines;

/// Whole records, and where they are from.
pub(crate) struct Piece {
    pub bytes: Vec<u8>,
    pub first_line: u64,
    file: Arc<str>,
}

impl Piece {
    pub fn lines(&self) -> Lines<'_> {
        Lines::new(&self.bytes, self.first_line)
    }

    /// Runs a parser, and names the file in its faults.
    pub fn parse<T>(self, parser: impl FnOnce(Self) -> Parsed<T>) -> Result<T> {
        let file = Arc::clone(&self.file);
        parser(self).map_err(|fault| fault.in_file(&file))
    }
}

impl Input {
    /// All that is left, as one piece.
    pub(crate) fn whole(&mut self) -> Result<Piece> {
        let length = self.peek(usize::MAX)?.len();
        Ok(self.take(length))
    }

    /// The next piece, up to the place that `find_cut` gives, which should be near `about` bytes in.
    ///
    /// While `find_cut` finds none it is shown the same text again, with more at the end.
    pub(crate) fn next_piece(
        &mut self,
        about: usize,
        mut find_cut: impl FnMut(&[u8]) -> Option<usize>,
    ) -> Result<Option<Piece>> {
        let mut beyond = 1 << 12;
        loop {
            let wanted = about.saturating_add(beyond);
            let text = self.peek(wanted)?;
            if let Some(length) = find_cut(text).or((text.len() < wanted).then_some(text.len())) {
                return Ok((length > 0).then(|| self.take(length)));
            }
            // Slow growth, so that little of what follows a chromosome is held along with it.
            beyond += (beyond / 16).max(1 << 14);
        }
    }

    /// The next piece, which ends before the first line past `about` bytes that starts with `marker`.
    pub(crate) fn next_piece_before(&mut self, marker: &[u8], about: usize) -> Result<Option<Piece>> {
        let needle = [b"\n", marker].concat();
        let mut from = about.saturating_sub(1);
        self.next_piece(about, |text| {
            let cut = memchr::memmem::find(text.get(from..)?, &needle).map(|at| from + at + 1);
            from = from.max(text.len().saturating_sub(marker.len()));
            cut
        })
    }

    /// Parses records that start with `marker` on all threads, holding only the text being worked on.
    ///
    /// The results are in the file's order, and so the error is the file's first.
    pub(crate) fn parse_in_parallel<T: Send>(
        &mut self,
        marker: &[u8],
        parser: impl Fn(Piece) -> Parsed<Vec<T>> + Sync,
    ) -> Result<Vec<T>> {
        const PIECE_BYTES: usize = 1 << 18;
        if self.peek(PIECE_BYTES)?.len() < PIECE_BYTES {
            return self.whole()?.parse(parser);
        }
        let failed = AtomicBool::new(false);
        let fail = |_: &crate::Error| failed.store(true, Ordering::Relaxed);
        let pieces = std::iter::from_fn(|| match failed.load(Ordering::Relaxed) {
            true => None,
            false => self.next_piece_before(marker, PIECE_BYTES).inspect_err(fail).transpose(),
        });
        let parse = |piece: Result<Piece>| piece?.parse(&parser).inspect_err(fail);
        let mut parts: Vec<_> =
            pieces.enumerate().par_bridge().map(|(at, piece)| (at, parse(piece))).collect();
        parts.sort_unstable_by_key(|&(at, _)| at);
        let mut all = Vec::new();
        for (_, part) in parts {
            all.extend(part?);
        }
        Ok(all)
    }

    fn take(&mut self, length: usize) -> Piece {
        let (bytes, first_line) = (self.stream.take(length), self.next_line);
        self.next_line += memchr::memchr_iter(b'\n', &bytes).count() as u64;
        Piece { bytes, first_line, file: Arc::clone(&self.name) }
    }
}
