//! PSI-BLAST's input: blocks of named rows, with no title and no annotation.

use malleus_core::Alignment;

use super::blocks::Blocks;
use super::case::assemble_by_case;
use crate::error::Parsed;
use crate::lines::{Line, Lines, split_word};

/// Whether all rows of a block are unbroken, equally long, and set off from their names in the same way.
pub(super) fn is_block(rows: &[Line]) -> bool {
    let width = |row: &Line| split_word(row.text).1.len();
    let is_even = |pair: &[Line]| width(&pair[0]) == width(&pair[1]);
    let is_flush = |pair: &[Line]| pair[0].text.len() == pair[1].text.len();
    let has_one_space = |row: &Line| split_word(row.text).0.len() + 1 + width(row) == row.text.len();
    rows.iter().all(|row| !split_word(row.text).1.contains(&b' '))
        && rows.windows(2).all(is_even)
        && (rows.windows(2).all(is_flush) || rows.iter().all(has_one_space))
}

pub(super) fn read(lines: Lines) -> Parsed<Alignment> {
    let mut blocks = Blocks::new(true);
    for line in lines {
        if line.text.is_empty() {
            blocks.end_block()?;
        } else if !line.is_preamble() {
            let (name, text) = split_word(line.text);
            blocks.add(line, name, text)?;
        }
    }
    assemble_by_case(blocks.finish()?)
}
