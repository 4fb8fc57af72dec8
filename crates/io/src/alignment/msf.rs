//! GCG's MSF: free text, a list of names and lengths, `//`, and blocks. A row may stop before the others.

use std::collections::HashMap;

use malleus_core::{Alignment, Row};

use super::blocks::check_padding;
use super::case::assemble_by_case;
use crate::error::Parsed;
use crate::letters::{GAPS, Letters};
use crate::lines::{Line, Lines, split_word, string, words};
use crate::number::parse_count;

/// Whether this is the line that ends the free text, such as `x.msf  MSF: 99  Type: P  Check: 0 ..`.
pub(crate) fn is_header(line: &[u8]) -> bool {
    words(line).any(|word| word.starts_with(b"MSF:"))
        && (line.ends_with(b"..") || words(line).any(|word| word == b"Check:"))
}

/// A row, with the line that announces it and the length given there.
struct Listed<'a> {
    line: Line<'a>,
    length: usize,
    row: Row,
}

pub(super) fn read(mut lines: Lines) -> Parsed<Alignment> {
    let file_bytes = lines.rest().len();
    let _header = lines.find(|line| is_header(line.text));
    let (mut listed, mut by_name) = (Vec::new(), HashMap::new());
    loop {
        let line = lines.next().ok_or_else(|| lines.fault("the file is truncated before its '//' line"))?;
        match split_word(line.text) {
            (b"//", _) => break,
            (b"Name:", rest) => {
                let (name, rest) = split_word(rest);
                let blame = |cause: String| line.fault(cause).within("row", name);
                if by_name.insert(name, listed.len()).is_some() {
                    return Err(blame("duplicate name; rename one".into()));
                }
                let row = Row { name: string(name), ..Row::default() };
                listed.push(Listed { line, length: listed_length(rest).map_err(blame)?, row });
            }
            _ => {}
        }
    }

    let letters = Letters::aligned();
    let is_ruler = |line: &Line| words(line.text).flatten().all(u8::is_ascii_digit);
    for line in lines.filter(|line| !is_ruler(line)) {
        let (name, text) = split_word(line.text);
        let blame = |cause: &str| line.fault(cause).within("row", name);
        let &at = by_name.get(name).ok_or_else(|| blame("the header lists no row of this name"))?;
        letters.append(text, &mut listed[at].row.text).map_err(|cause| blame(&cause))?;
    }

    let mut rows = listed.into_iter().map(Listed::finish).collect::<Parsed<Vec<_>>>()?;
    let width = rows.iter().map(|row| row.text.len()).max().unwrap_or(0);
    check_padding(rows.len(), width, file_bytes)?;
    rows.iter_mut().for_each(|row| row.text.resize(width, b'.'));
    assemble_by_case(rows)
}

fn listed_length(text: &[u8]) -> Result<usize, String> {
    let at = memchr::memmem::find(text, b"Len:").ok_or("'Len:' is missing")?;
    parse_count(split_word(&text[at + "Len:".len()..]).0)
}

impl Listed<'_> {
    /// The row, if it has its length. Programs differ on whether final gaps count.
    fn finish(self) -> Parsed<Row> {
        let Self { line, length, row } = self;
        let hint = match row.text.get(length..) {
            Some(beyond) if beyond.iter().all(|cell| GAPS.contains(cell)) => return Ok(row),
            Some(_) => "",
            None => "; the file may be truncated",
        };
        let cause = format!("Len is {length}, but there are {} columns{hint}", row.text.len());
        Err(line.fault(cause).within("row", &row.name))
    }
}
