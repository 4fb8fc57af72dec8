//! Writes an alignment that was read from a file, instead of one that we made.

use std::io::Write;
use std::ops::Range;

use malleus_core::{Aligned, Alignment, Op, Path, Profile, Reading, Row};

use super::grid::{Grid, INSERT_PAD, MATCH_GAP, cased};
use super::heading::Heading;
use super::{AlignmentFormat, AlignmentStyle, AlignmentWriter};
use crate::{Error, Result};

/// Writes an alignment whose `match_columns` are the columns of `profile`.
///
/// Unless the style leaves residues out, the padded formats keep every column and gap where it was.
pub fn write_alignment(
    out: &mut dyn Write,
    alignment: &Alignment,
    match_columns: &[bool],
    profile: &Profile,
    format: AlignmentFormat,
    style: AlignmentStyle,
) -> Result<()> {
    let marked = match_columns.iter().filter(|&&is_match| is_match).count();
    if match_columns.len() != alignment.width() || marked != profile.len() {
        return Err(Error::Unrepresentable("the alignment's match columns are not the profile's".into()));
    }
    let writer = AlignmentWriter::new(profile, format, style)?;
    if writer.streams() || style.trim || style.match_only {
        return writer.write_all(out, aligned_rows(alignment, match_columns));
    }
    let blank_row =
        match_columns.iter().map(|&is_match| if is_match { MATCH_GAP } else { INSERT_PAD }).collect();
    writer.write_grid(out, &TextGrid { rows: &alignment.rows, blank_row })
}

/// The rows of an alignment as paths over its match columns. What lies outside a row's first and last
/// match is flank.
pub fn aligned_rows(alignment: &Alignment, match_columns: &[bool]) -> Vec<Aligned> {
    let aligned = |row: &Row| Aligned {
        name: row.name.clone(),
        description: row.description.clone(),
        length: row.text.iter().filter(|&&cell| cell != Row::GAP).count(),
        residues: row.text.iter().copied().filter(|&cell| cell != Row::GAP).collect(),
        path: path(&row.text, match_columns),
        ..Aligned::default()
    };
    alignment.rows.iter().map(aligned).collect()
}

fn path(cells: &[u8], match_columns: &[bool]) -> Path {
    let step = |(&cell, &is_match)| match (cell != Row::GAP, is_match) {
        (true, true) => Some(Op::Match),
        (true, false) => Some(Op::Insert),
        (false, true) => Some(Op::Delete),
        (false, false) => None,
    };
    let steps: Vec<Op> = cells.iter().zip(match_columns).filter_map(step).collect();
    let start = steps.iter().position(|&op| op == Op::Match).unwrap_or(steps.len());
    let end = steps.iter().rposition(|&op| op == Op::Match).map_or(start, |last| last + 1);
    let count = |steps: &[Op], wanted| steps.iter().filter(|&&op| op == wanted).count();
    let (before, after) = (&steps[..start], &steps[end..]);
    [(Op::Flank, count(before, Op::Insert)), (Op::Skip, count(before, Op::Delete))]
        .into_iter()
        .chain(steps[start..end].iter().map(|&op| (op, 1)))
        .chain([(Op::Skip, count(after, Op::Delete)), (Op::Flank, count(after, Op::Insert))])
        .collect()
}

struct TextGrid<'a> {
    rows: &'a [Row],
    blank_row: Vec<u8>,
}

impl Grid for TextGrid<'_> {
    fn blank_row(&self) -> &[u8] {
        &self.blank_row
    }

    fn rows(&self) -> usize {
        self.rows.len()
    }

    fn heading(&self, row: usize) -> Heading<'_> {
        let Row { name, description, .. } = &self.rows[row];
        Heading { name, description, reading: Reading::default() }
    }

    fn push_residues(&self, row: usize, columns: Range<usize>, out: &mut Vec<u8>) {
        let cells = self.rows[row].text[columns.clone()].iter().zip(&self.blank_row[columns]);
        out.extend(
            cells.map(
                |(&cell, &blank)| if cell == Row::GAP { blank } else { cased(cell, blank == MATCH_GAP) },
            ),
        );
    }
}
