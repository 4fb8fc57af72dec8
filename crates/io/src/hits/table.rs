//! Hits as a table, with a row for each domain.

use super::Row;
use crate::{Cell, Table, TableFormat};

#[rustfmt::skip]
const COLUMNS: &[&str] = &[
    "target", "profile", "accession", "strand", "evalue", "bits", "bias", "domain", "domains", "domain_evalue",
    "domain_bits", "profile_start", "profile_end", "profile_length", "target_start", "target_end",
    "target_length", "envelope_start", "envelope_end", "coverage", "identity", "description", "frame",
    "frameshifts",
];

pub(super) fn layout(format: TableFormat) -> Table {
    Table::new(format, COLUMNS)
}

pub(super) fn push_row(out: &mut Vec<u8>, table: &Table, &Row { hit, domain, number, of }: &Row) {
    let (label, columns) = (&hit.profile.label, domain.columns());
    let (count, bits) = (|count: usize| Cell::Int(count as i64), |bits: f32| Cell::Fixed(bits.into(), 2));
    let frame = hit.reading.signed_frame();
    let cells = [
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
    ];
    table.row(out, &cells);
}
