//! Turns the line ends of Windows (`\r\n`) and of old Macs (`\r`) into `\n`, so that no parser sees them.

use std::io::{self, Read};

pub(super) struct Newlines<R> {
    reader: R,
    after_return: bool,
}

impl<R> Newlines<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, after_return: false }
    }

    /// Rewrites `text` in place, and returns its new length.
    fn unify(&mut self, text: &mut [u8]) -> usize {
        let (mut from, mut to) = (0, 0);
        while from < text.len() {
            from += usize::from(self.after_return && text[from] == b'\n');
            let found = memchr::memchr(b'\r', &text[from..]);
            let end = found.map_or(text.len(), |at| from + at + 1);
            self.after_return = found.is_some();
            if self.after_return {
                text[end - 1] = b'\n';
            }
            if from > to {
                text.copy_within(from..end, to);
            }
            (from, to) = (end, to + end - from);
        }
        to
    }
}

impl<R: Read> Read for Newlines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.reader.read(buffer)?;
            let kept = self.unify(&mut buffer[..count]);
            // Returning nothing after dropping a lone `\n` would look like the end.
            if kept > 0 || count == 0 {
                return Ok(kept);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn line_ends_are_unified_wherever_a_read_stops() {
        let text = b"a\r\nb\rc\n\r\n\r\rd\r";
        for cut in 0..=text.len() {
            let mut unified = String::new();
            Newlines::new(text[..cut].chain(&text[cut..])).read_to_string(&mut unified).unwrap();
            assert_eq!(unified, "a\nb\nc\n\n\n\nd\n", "cut at {cut}");
        }
    }
}
