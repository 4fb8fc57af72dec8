//! The stack: rows between two rulers that have an `x` over each match column.
//!
//! ```text
//!       xxxx  xxxxx
//! seq1  acgtTTacg:t
//! seq2  aTgt--a:gct
//!       xxxx  xxxxx
//! ```
//!
//! Lower case is a residue that its column expects, and upper case one that is inserted or unexpected.
//! `:` is a deleted match column, and `-` pads an insert.

use std::io::{self, Write};

use malleus_core::{Alignment, Row};

use super::AlignmentStyle;
use super::blocks::Blocks;
use super::case::assemble;
use super::fit::{Fit, Fits};
use super::grid::{Grid, INSERT_PAD, MATCH_GAP};
use super::heading::{longest, shortened};
use super::paint::{Ink, Painter};
use crate::error::Parsed;
use crate::lines::{Line, Lines, split_word, string};

const MARK: u8 = b'x';
const DELETED: u8 = b':';
/// The spaces between the longest name and its row.
const GUTTER: usize = 2;

pub(crate) fn is_ruler(line: &[u8]) -> bool {
    line.contains(&MARK) && line.iter().all(|&cell| cell == MARK || cell == b' ')
}

/// Reads a stack with or without names, in one block or wrapped into several.
pub(super) fn read(lines: Lines) -> Parsed<Alignment> {
    let lines: Vec<Line> = lines.skip_while(Line::is_preamble).collect();
    let (mut blocks, mut marked) = (Blocks::new(true), Vec::new());
    for block in lines.split(|line| line.text.is_empty()).filter(|block| !block.is_empty()) {
        let (ruler, rows) = match block {
            [top, rows @ .., bottom] if is_ruler(top.text) && top.text == bottom.text => (top.text, rows),
            [top, ..] if is_ruler(top.text) => {
                return Err(top.fault("this ruler is not repeated below its rows; the file may be truncated"));
            }
            // The rulers of a block of inserts are blank.
            _ => (&[][..], block),
        };
        let mut margin = 0;
        for &line in rows {
            margin = add_row(&mut blocks, line)?;
        }
        blocks.end_block()?;
        let (left, marks) = ruler.split_at(margin.min(ruler.len()));
        marked.extend(marks.iter().map(|&mark| mark == MARK));
        if left.contains(&MARK) || marked.len() > blocks.width() {
            return Err(block[0].fault("the ruler does not stand over the columns of its rows"));
        }
        marked.resize(blocks.width(), false);
    }
    let mut rows = blocks.finish()?;
    for (at, row) in rows.iter_mut().enumerate().filter(|(_, row)| row.name.is_empty()) {
        row.name = format!("row{}", at + 1);
    }
    assemble(rows, Some(marked))
}

/// Adds a line's part of a row, and returns how many characters stand to the left of it.
fn add_row<'a>(blocks: &mut Blocks<'a>, line: Line<'a>) -> Parsed<usize> {
    let (label, cells) = line.text.split_at(memchr::memrchr(b' ', line.text).map_or(0, |at| at + 1));
    let cells: Vec<u8> = cells.iter().map(|&cell| if cell == DELETED { Row::GAP } else { cell }).collect();
    let (name, description) = split_word(label);
    blocks.add(line, name, &cells)?.description = string(description);
    Ok(String::from_utf8_lossy(label).chars().count())
}

pub(super) fn write(
    out: &mut dyn Write,
    grid: &dyn Grid,
    fits: &Fits,
    style: &AlignmentStyle,
) -> io::Result<()> {
    let labels = labels(grid, style);
    let margin = if labels.is_empty() { 0 } else { longest(&labels) + GUTTER };
    let block_columns = style.wrap.map_or(usize::MAX, |width| width.saturating_sub(margin).max(10));
    let (mut line, mut cells) = (Vec::new(), Vec::new());
    let mut first_column = 0;
    for columns in grid.blocks(block_columns).filter(|_| grid.rows() > 0) {
        let blanks = &grid.blank_row()[columns.clone()];
        let ruler = ruler(blanks, margin, style);
        out.write_all(if columns.start > 0 { b"\n" } else { b"" })?;
        out.write_all(&ruler)?;
        for row in 0..grid.rows() {
            line.clear();
            cells.clear();
            grid.push_residues(row, columns.clone(), &mut cells);
            let mut painter = Painter::new(&mut line, style.colour);
            painter.padded(Ink::Plain, labels.get(row).map_or("", String::as_str), margin);
            paint_row(&mut painter, &cells, blanks, first_column, fits);
            painter.end_line();
            out.write_all(&line)?;
        }
        out.write_all(&ruler)?;
        first_column += blanks.iter().filter(|&&blank| blank == MATCH_GAP).count();
    }
    Ok(())
}

/// Each row's name with its strand or frame. On a screen, names get at most a third of the width.
fn labels(grid: &dyn Grid, style: &AlignmentStyle) -> Vec<String> {
    let room = style.wrap.map_or(usize::MAX, |width| (width / 3).max(12));
    let label = |row| {
        let heading = grid.heading(row);
        let reading = heading.short_reading();
        shortened(&heading.name(), room - reading.len()) + &reading
    };
    if style.names { (0..grid.rows()).map(label).collect() } else { Vec::new() }
}

fn ruler(blanks: &[u8], margin: usize, style: &AlignmentStyle) -> Vec<u8> {
    let mut line = Vec::new();
    let mut painter = Painter::new(&mut line, style.colour);
    painter.padded(Ink::Plain, "", margin);
    blanks.iter().for_each(|&blank| painter.put(Ink::Strong, if blank == MATCH_GAP { MARK } else { b' ' }));
    painter.end_line();
    line
}

/// Paints A2M cells, of which the first in a match column is in the 0-based `column`.
fn paint_row(painter: &mut Painter, cells: &[u8], blanks: &[u8], mut column: usize, fits: &Fits) {
    for (&cell, &blank) in cells.iter().zip(blanks) {
        let (ink, shown) = match (blank, cell) {
            (INSERT_PAD, INSERT_PAD) => (Ink::Faint, b'-'),
            (INSERT_PAD, _) => (Ink::Inserted, cell.to_ascii_uppercase()),
            (_, MATCH_GAP) => (Ink::Faint, DELETED),
            _ => match fits.of(column, cell) {
                Fit::Unexpected => (Ink::Unexpected, cell),
                fit => (fit.ink(), cell.to_ascii_lowercase()),
            },
        };
        painter.put(ink, shown);
        column += usize::from(blank == MATCH_GAP);
    }
}
