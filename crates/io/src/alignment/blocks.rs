//! Gathers the rows of formats that break an alignment into blocks of named lines.

use std::collections::HashMap;

use malleus_core::Row;

use crate::error::{Fault, Parsed};
use crate::letters::Letters;
use crate::lines::{Line, string};
use crate::text::quoted;

pub(super) struct Blocks<'a> {
    letters: &'static Letters,
    rows: Vec<Growing<'a>>,
    /// The first row of each name.
    by_name: HashMap<&'a [u8], usize>,
    /// Whether rows may share a name, and are then told apart by their order.
    allow_repeats: bool,
    /// The number of finished blocks, and of lines in the open one.
    blocks: usize,
    lines: usize,
}

struct Growing<'a> {
    name: &'a [u8],
    row: Row,
    /// The number of blocks that it has appeared in, and its line in the last of them.
    blocks: usize,
    line: u64,
}

impl<'a> Blocks<'a> {
    pub fn new(allow_repeats: bool) -> Self {
        let (rows, by_name) = Default::default();
        Self { letters: Letters::aligned(), rows, by_name, allow_repeats, blocks: 0, lines: 0 }
    }

    /// Adds the part of a row that stands on `line`.
    pub fn add(&mut self, line: Line, name: &'a [u8], text: &[u8]) -> Parsed<&mut Row> {
        let blame = |cause: &str| line.fault(cause).within("row", name);
        let at = self.place(name).ok_or_else(|| blame("the first block has no row of this name"))?;
        let growing = &mut self.rows[at];
        if growing.blocks > self.blocks {
            return Err(blame(&format!("duplicate name, also on line {}; rename one", growing.line)));
        }
        (growing.blocks, growing.line) = (self.blocks + 1, line.number);
        self.lines += 1;
        self.letters.append(text, &mut growing.row.text).map_err(|cause| blame(&cause))?;
        Ok(&mut growing.row)
    }

    fn place(&mut self, name: &'a [u8]) -> Option<usize> {
        if self.rows.get(self.lines).is_some_and(|next| next.name == name) {
            return Some(self.lines);
        }
        if self.blocks > 0 {
            return self.by_name.get(name).copied();
        }
        let new = self.rows.len();
        let first = *self.by_name.entry(name).or_insert(new);
        if first != new && !self.allow_repeats {
            return Some(first);
        }
        self.rows.push(Growing {
            name,
            row: Row { name: string(name), ..Row::default() },
            blocks: 0,
            line: 0,
        });
        Some(new)
    }

    /// Closes the open block, if there is one. All rows must now be equally long.
    pub fn end_block(&mut self) -> Parsed<()> {
        if std::mem::take(&mut self.lines) == 0 {
            return Ok(());
        }
        self.blocks += 1;
        let first = &self.rows[0].row;
        if let Some(missing) = self.rows.iter().find(|growing| growing.blocks < self.blocks) {
            let cause = "the next block lacks this row; the file may be truncated";
            return Err(Fault::at(missing.line, cause).within("row", missing.name));
        }
        match self.rows.iter().find(|growing| growing.row.text.len() != first.text.len()) {
            Some(odd) => Err(Fault::unaligned(odd.line, unequal_lengths(first, &odd.row))),
            None => Ok(()),
        }
    }

    /// The number of columns so far.
    pub fn width(&self) -> usize {
        self.rows.first().map_or(0, |first| first.row.text.len())
    }

    pub fn row_named(&mut self, name: &[u8]) -> Option<&mut Row> {
        self.by_name.get(name).map(|&at| &mut self.rows[at].row)
    }

    pub fn finish(mut self) -> Parsed<Vec<Row>> {
        self.end_block()?;
        Ok(self.rows.into_iter().map(|growing| growing.row).collect())
    }
}

/// Refuses to pad rows out of all proportion to their file, which could take any amount of memory.
pub(super) fn check_padding(rows: usize, width: usize, file_bytes: usize) -> Parsed<()> {
    if rows.saturating_mul(width) <= file_bytes.saturating_mul(64).max(1 << 24) {
        return Ok(());
    }
    Err(Fault::new(format!(
        "{rows} rows of {width} columns would be nearly all padding; a row may be damaged"
    )))
}

pub(super) fn unequal_lengths(first: &Row, odd: &Row) -> String {
    let [first, odd] = [first, odd].map(|row| format!("{} has {}", quoted(&row.name), row.text.len()));
    format!("the rows differ in length: {odd} columns, but {first}")
}
