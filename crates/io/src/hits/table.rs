//! Hits as a table, with a row for each domain.

use malleus_core::Hit;

use super::{Row, rows_of};
use crate::{Cell, Table, TableFormat};

/// The columns of [`hit_cells`].
#[rustfmt::skip]
pub const HIT_COLUMNS: &[&str] = &[
    "target", "profile", "accession", "strand", "evalue", "bits", "bias", "domain", "domains", "domain_evalue",
    "domain_bits", "profile_start", "profile_end", "profile_length", "target_start", "target_end",
    "target_length", "envelope_start", "envelope_end", "coverage", "identity", "description", "frame",
    "frameshifts",
];

pub(super) fn layout(format: TableFormat) -> Table {
    Table::new(format, HIT_COLUMNS)
}

pub(super) fn push_row(out: &mut Vec<u8>, table: &Table, row: &Row) {
    table.row(out, &cells(row));
}

/// The table's row for each of a hit's reported domains.
pub fn hit_cells(hit: &Hit) -> impl Iterator<Item = [Cell<'_>; HIT_COLUMNS.len()]> {
    rows_of(hit).map(|row| cells(&row))
}

fn cells<'a>(&Row { hit, domain, number, of }: &Row<'a>) -> [Cell<'a>; HIT_COLUMNS.len()] {
    let (label, columns) = (&hit.profile.label, domain.columns());
    let (count, bits) = (|count: usize| Cell::Int(count as i64), |bits: f32| Cell::Fixed(bits.into(), 2));
    let frame = hit.reading.signed_frame();
    [
        Cell::Text(&hit.target.name),
        Cell::Text(&label.name),
        label.accession.as_deref().map_or(Cell::Missing, Cell::Text),
        Cell::Symbol(hit.reading.strand_symbol()),
        Cell::Exponent(hit.evalue),
        bits(hit.bits),
        bits(hit.bias),
        count(number),
        count(of),
        Cell::Exponent(domain.evalue),
        bits(domain.bits),
        count(columns.start + 1),
        count(columns.end),
        count(hit.profile.len()),
        count(domain.span.start + 1),
        count(domain.span.end),
        count(hit.target.length),
        count(domain.envelope.start + 1),
        count(domain.envelope.end),
        Cell::Fixed(columns.len() as f64 / hit.profile.len() as f64, 3),
        Cell::Fixed(domain.identity.into(), 3),
        Cell::Text(&hit.target.description),
        frame.map_or(Cell::Missing, |frame| Cell::Int(frame.into())),
        frame.map_or(Cell::Missing, |_| Cell::Int(domain.frameshifts.into())),
    ]
}
