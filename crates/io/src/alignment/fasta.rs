//! Aligned FASTA, and A2M with its dots, which is the same with a meaning to letter case.

use std::io::{self, Write};

use malleus_core::estimate::BuildError;
use malleus_core::limits::ALIGNMENT_COLUMNS;
use malleus_core::{Alignment, Row};

use super::a3m;
use super::blocks::unequal_lengths;
use super::case::{Cases, assemble};
use super::grid::Grid;
use crate::error::{Fault, Parsed};
use crate::input::Piece;
use crate::sequence::fasta;
use crate::{Input, Result};

/// Records in which HH-suite keeps secondary structure and the like.
const ANNOTATION_NAMES: [&str; 5] = ["ss_pred", "ss_conf", "ss_dssp", "sa_dssp", "aa_dssp"];

/// Reads aligned FASTA, A2M or A3M, whichever the rows turn out to be.
pub(super) fn read(mut input: Input) -> Result<Alignment> {
    let (rows, lines): (_, Vec<u64>) = input.parse_in_parallel(fasta::MARKER, read_rows)?.into_iter().unzip();
    interpret(rows, &lines).map_err(|fault| input.blame(fault))
}

fn read_rows(piece: Piece) -> Parsed<Vec<(Row, u64)>> {
    let (records, lines) = fasta::parse_aligned(piece)?;
    // A genome in the place of an alignment is refused before it is copied.
    if let Some((row, &line)) =
        records.iter().zip(&lines).find(|(row, _)| row.residues.len() > ALIGNMENT_COLUMNS)
    {
        return Err(
            Fault::at(line, BuildError::TooWide(row.residues.len()).to_string()).within("row", row.name)
        );
    }
    let rows = records.iter().map(|record| Row {
        name: record.name.into(),
        description: record.description.into(),
        text: record.residues.into(),
    });
    Ok(rows.zip(lines).filter(|(row, _)| !ANNOTATION_NAMES.contains(&row.name.as_str())).collect())
}

fn interpret(mut rows: Vec<Row>, lines: &[u64]) -> Parsed<Alignment> {
    let odd = rows.iter().position(|row| row.text.len() != rows[0].text.len());
    let cases = odd.is_none().then(|| Cases::of(&rows));
    // The rows of A3M are equally long if all have as many inserts, but then the cases do not line up.
    if cases.as_ref().is_none_or(Cases::are_mixed)
        && let Some(stops) = a3m::reading(&rows)
    {
        let marked = a3m::pad(&mut rows, stops)?;
        return assemble(rows, Some(marked));
    }
    if let Some(odd) = odd {
        let lengths = unequal_lengths(&rows[0], &rows[odd]);
        return Err(Fault::unaligned(
            lines[odd],
            format!("these FASTA sequences are not aligned; {lengths}"),
        ));
    }
    assemble(rows, cases.and_then(|cases| cases.match_columns()))
}

pub(super) fn write(out: &mut dyn Write, grid: &dyn Grid) -> io::Result<()> {
    let mut record = Vec::new();
    for row in 0..grid.rows() {
        record.clear();
        grid.heading(row).push_fasta_line(&mut record);
        grid.push_residues(row, 0..grid.width(), &mut record);
        record.push(b'\n');
        out.write_all(&record)?;
    }
    Ok(())
}
