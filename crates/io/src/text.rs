//! Keeps users' names and descriptions from breaking a file or commanding a terminal or a spreadsheet.
//!
//! Ordinary text, in any script, passes through unchanged and without a copy.

use std::borrow::Cow;

/// Text that fits on one line: tabs, line breaks and other control characters become spaces.
pub fn line(text: &str) -> Cow<'_, str> {
    if all_within(text, b' ') { text.into() } else { replace(text, is_control, " ") }
}

/// Text that is one word: spaces and control characters become `_`, and no text becomes `unnamed`.
pub fn word(text: &str) -> Cow<'_, str> {
    match text {
        "" => "unnamed".into(),
        _ if all_within(text, b'!') => text.into(),
        _ => replace(text, |c| c.is_whitespace() || is_control(c), "_"),
    }
}

/// A [`word()`] that can start a line without turning it into a comment.
pub(crate) fn first_field(text: &str) -> Cow<'_, str> {
    if text.starts_with('#') { format!("_{}", word(text)).into() } else { word(text) }
}

/// A [`first_field()`] that does not make a line of BED a header either.
pub(crate) fn bed_sequence(text: &str) -> Cow<'_, str> {
    if matches!(text, "track" | "browser") { format!("_{text}").into() } else { first_field(text) }
}

/// A [`line()`] that is one TSV field. What a spreadsheet would run as a formula gets a leading `'`, and
/// text with a `"` is quoted as in CSV.
pub fn field(text: &str) -> Cow<'_, str> {
    let mut field = line(text);
    if field.len() > 1 && field.trim_start().starts_with(['=', '+', '-', '@']) {
        field = format!("'{field}").into();
    }
    if field.contains('"') {
        field = format!("\"{}\"", field.replace('"', "\"\"")).into();
    }
    field
}

/// A short excerpt in quotes, for a message.
pub(crate) fn quoted(text: impl AsRef<[u8]>) -> String {
    const LONGEST: usize = 80;
    let text = text.as_ref();
    let excerpt = String::from_utf8_lossy(&text[..text.len().min(LONGEST)]);
    format!("'{excerpt}{}'", if text.len() > LONGEST { "…" } else { "" })
}

pub(crate) fn replace<'a>(text: &'a str, unwanted: impl Fn(char) -> bool + Copy, with: &str) -> Cow<'a, str> {
    if text.contains(unwanted) { text.replace(unwanted, with).into() } else { text.into() }
}

/// Whether every byte is ASCII from `lowest` to `~`. With no early exit, the loop is vectorised.
fn all_within(text: &str, lowest: u8) -> bool {
    text.bytes().fold(true, |all, byte| all & (lowest..=b'~').contains(&byte))
}

/// Control characters, with Unicode's line separators, its overrides of the writing direction, and the
/// byte order mark, which readers drop from the start of a line.
pub(crate) fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_names_are_untouched() {
        for name in ["sp|P69905|HBA_HUMAN", "β-protéine2", "read:1/2#0", "5'UTR", "a=b", "-"] {
            assert_eq!([line(name), word(name), field(name)], [name; 3]);
        }
    }

    #[test]
    fn control_characters_are_replaced() {
        assert_eq!(line("a\tb\x1b[31m\u{9b}c\n"), "a b [31m c ");
        assert_eq!(word("a b\u{a0}c\x07"), "a_b_c_");
        assert_eq!(word(""), "unnamed");
    }

    #[test]
    fn fields_are_neither_formulas_nor_open_quotes() {
        assert_eq!(field("=1+1"), "'=1+1");
        assert_eq!(field("\t@SUM(A1)"), "' @SUM(A1)");
        assert_eq!(field("\"putative"), "\"\"\"putative\"");
    }
}
