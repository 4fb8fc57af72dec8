//! The results of `align` and `score` as rows of a table.

use malleus_core::Aligned;
use malleus_io::Cell;

use crate::Score;

/// The columns of [`aligned_cells`].
#[rustfmt::skip]
pub const ALIGNED_COLUMNS: &[&str] =
    &["sequence", "length", "status", "strand", "frame", "bits", "start", "end", "profile_start", "profile_end"];

/// The columns of [`score_cells`].
pub const SCORE_COLUMNS: &[&str] =
    &["sequence", "profile", "length", "strand", "bits", "pvalue", "viterbi_bits"];

/// What became of a sequence. Positions are on the strand given in the file, and in bases even for a
/// translation.
pub fn aligned_cells(row: &Aligned, is_kept: bool, as_codons: bool) -> [Cell<'_>; 10] {
    let status = match (is_kept, row.path.is_mapped()) {
        (false, _) => "dropped",
        (true, true) => "aligned",
        (true, false) => "unmapped",
    };
    let (strand, frame, [start, end, first, last]) = match row.path.span() {
        None => ('.', None, [Cell::Missing; 4]),
        Some((residues, columns)) => {
            let (reading, per_column) =
                if as_codons { (row.reading.untranslated(), 3) } else { (row.reading, 1) };
            let span = reading.in_source(residues, row.length);
            let positions =
                [span.start + 1, span.end, columns.start / per_column + 1, columns.end / per_column];
            let positions = positions.map(|position| Cell::Int(position as i64));
            (row.reading.strand_symbol(), row.reading.signed_frame(), positions)
        }
    };
    [
        Cell::Text(&row.name),
        Cell::Int(row.length as i64),
        Cell::Text(status),
        Cell::Symbol(strand),
        frame.map_or(Cell::Missing, |frame| Cell::Int(frame.into())),
        row.bits.map_or(Cell::Missing, |bits| Cell::Fixed(bits.into(), 2)),
        start,
        end,
        first,
        last,
    ]
}

/// One sequence's scores on one profile.
pub fn score_cells<'a>(score: &Score<'a>) -> [Cell<'a>; 7] {
    [
        Cell::Text(score.sequence.name),
        Cell::Text(&score.profile.label.name),
        Cell::Int(score.sequence.residues.len() as i64),
        Cell::Symbol(score.reading.strand_symbol()),
        Cell::Fixed(score.bits, 2),
        score.pvalue.map_or(Cell::Missing, Cell::Exponent),
        Cell::Fixed(score.viterbi_bits, 2),
    ]
}
