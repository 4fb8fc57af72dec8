//! Numbered lines of text, and the words on them.

use crate::error::Fault;

/// A line without its trailing whitespace.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    pub number: u64,
    pub text: &'a [u8],
}

impl Line<'_> {
    pub fn fault(&self, cause: impl Into<String>) -> Fault {
        Fault::at(self.number, cause)
    }

    /// Whether this is a blank line or a `#` or `;` comment, such as may stand before any file's content.
    pub fn is_preamble(&self) -> bool {
        matches!(self.text, [] | [b'#' | b';', ..])
    }
}

/// The lines of a text whose line ends are `\n`.
#[derive(Clone, Debug)]
pub(crate) struct Lines<'a> {
    rest: &'a [u8],
    next_number: u64,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8], first_number: u64) -> Self {
        Self { rest: text, next_number: first_number }
    }

    /// The text from the next line on.
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// A fault at the line last returned.
    pub fn fault(&self, cause: impl Into<String>) -> Fault {
        Fault::at(self.next_number - 1, cause)
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    #[inline]
    fn next(&mut self) -> Option<Line<'a>> {
        if self.rest.is_empty() {
            return None;
        }
        let (text, rest) = self.rest.split_at(line_length(self.rest));
        // Files that were joined keep their byte order marks.
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        let line = Line { number: self.next_number, text: text.trim_ascii_end() };
        (self.rest, self.next_number) = (rest, self.next_number + 1);
        Some(line)
    }
}

/// The length of the first line, with its line end.
#[inline]
pub(crate) fn line_length(text: &[u8]) -> usize {
    memchr::memchr(b'\n', text).map_or(text.len(), |at| at + 1)
}

/// The first word and what follows it, both trimmed.
pub(crate) fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    let text = text.trim_ascii();
    let (word, rest) = text.split_at(memchr::memchr2(b' ', b'\t', text).unwrap_or(text.len()));
    (word, rest.trim_ascii_start())
}

pub(crate) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// Free text as a string; bytes that are not UTF-8 become U+FFFD.
pub(crate) fn string(text: &[u8]) -> String {
    String::from_utf8_lossy(text).into_owned()
}

/// Continues free text with what another line holds.
pub(crate) fn append_words(text: &mut String, more: &[u8]) {
    if !text.is_empty() && !more.is_empty() {
        text.push(' ');
    }
    text.push_str(&String::from_utf8_lossy(more));
}

/// Like [`string`], for a value that an empty text leaves unset.
pub(crate) fn optional_string(text: &[u8]) -> Option<String> {
    (!text.is_empty()).then(|| string(text))
}
