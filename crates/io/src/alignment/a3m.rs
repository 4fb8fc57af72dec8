//! A3M: upper case and `-` in match columns, lower case for inserts, and no padding.

use malleus_core::{Aligned, Op, Row, limits};

use super::AlignmentStyle;
use super::heading::Heading;
use crate::error::{Fault, Parsed};

/// Where a `*`, which has no case, belongs. No match state emits it, but other programs align it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stops {
    Inserted,
    Matched,
}

impl Stops {
    fn is_match(self, cell: u8) -> bool {
        cell.is_ascii_uppercase() || cell == b'-' || (cell == b'*' && self == Self::Matched)
    }
}

/// What a row has before, between and after its match columns.
fn inserts(row: &Row, stops: Stops) -> impl Iterator<Item = impl Iterator<Item = &u8>> {
    row.text
        .split(move |&cell| stops.is_match(cell))
        .map(|insert| insert.iter().filter(|&&cell| cell.is_ascii_lowercase() || cell == b'*'))
}

/// The reading, if any, in which all rows have as many match columns, with a residue in at least one.
pub(super) fn reading(rows: &[Row]) -> Option<Stops> {
    [Stops::Inserted, Stops::Matched].into_iter().find(|stops| {
        let mut counts = rows.iter().map(|row| row.text.iter().filter(|&&cell| stops.is_match(cell)).count());
        let first = counts.next();
        counts.all(|count| Some(count) == first)
            && rows.iter().flat_map(|row| &row.text).any(u8::is_ascii_uppercase)
    })
}

/// Pads the inserts of rows in their [`reading`], and returns which columns are match columns.
pub(super) fn pad(rows: &mut [Row], stops: Stops) -> Parsed<Vec<bool>> {
    let mut widths = vec![0; inserts(&rows[0], stops).count()];
    for row in rows.iter() {
        widths
            .iter_mut()
            .zip(inserts(row, stops))
            .for_each(|(width, insert)| *width = insert.count().max(*width));
    }
    let mut marked: Vec<bool> =
        widths.iter().flat_map(|&width| (0..=width).map(move |at| at == width)).collect();
    marked.pop();

    let (height, width) = (rows.len(), marked.len());
    let too_large =
        || Fault::new(format!("padded, the {height} rows of {width} columns are too large to hold"));
    if (height as u64).saturating_mul(width as u64) > limits::PADDED_CELLS {
        return Err(too_large());
    }
    for row in rows {
        let mut padded = Vec::new();
        padded.try_reserve_exact(width).map_err(|_| too_large())?;
        let mut matches = row.text.iter().filter(|&&cell| stops.is_match(cell));
        for (insert, width) in inserts(row, stops).zip(&widths) {
            let end = padded.len() + width;
            padded.extend(insert);
            padded.resize(end, Row::GAP);
            padded.extend(matches.next());
        }
        row.text = padded;
    }
    Ok(marked)
}

pub(super) fn push_record(out: &mut Vec<u8>, aligned: &Aligned, style: &AlignmentStyle) {
    Heading::of(aligned).push_fasta_line(out);
    for (run, residue, _) in aligned.path.placed_runs().filter(|(run, ..)| style.shows(run.op)) {
        let residues = || aligned.residues[residue..][..run.len as usize].iter();
        match run.op {
            Op::Match => out.extend(residues().map(u8::to_ascii_uppercase)),
            Op::Insert | Op::Flank => out.extend(residues().map(u8::to_ascii_lowercase)),
            Op::Delete | Op::Skip => out.resize(out.len() + run.len as usize, b'-'),
        }
    }
    out.push(b'\n');
}
