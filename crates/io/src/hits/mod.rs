//! The results of a search.

mod features;
pub mod hmmer;
mod html;
mod table;

use std::io::Write;
use std::path::Path;

use malleus_core::{Domain, Hit};

pub use self::table::{HIT_COLUMNS, hit_cells};
use crate::parallel::write_in_parallel;
use crate::{AlignmentStyle, Numbering, Pairs, Result, TableFormat, format_extension, text};

/// How hits are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HitFormat {
    /// A row for each domain.
    Table(TableFormat),
    /// Each domain under its profile's consensus.
    Pairs,
    /// GFF3.
    Gff,
    /// BED, with six columns.
    Bed,
    /// The aligned residues of each domain.
    Fasta,
    /// A page with a table of the hits, their domains to scale, and their alignments.
    Html,
}

impl Default for HitFormat {
    fn default() -> Self {
        Self::Table(TableFormat::Tsv)
    }
}

impl HitFormat {
    /// The format that a file's name asks for.
    pub fn from_extension(path: &Path) -> Option<Self> {
        Some(match format_extension(path)?.as_str() {
            "pairs" => Self::Pairs,
            "gff" | "gff3" => Self::Gff,
            "bed" => Self::Bed,
            "html" | "htm" => Self::Html,
            "fa" | "fasta" | "faa" | "fna" => Self::Fasta,
            _ => Self::Table(TableFormat::from_extension(path)?),
        })
    }
}

/// Writes the reported domains: GFF and BED along the targets, and the others in the order of `hits`.
pub fn write_hits(out: &mut dyn Write, hits: &[Hit], format: HitFormat, style: AlignmentStyle) -> Result<()> {
    let mut rows: Vec<_> = hits.iter().flat_map(rows_of).collect();
    if matches!(format, HitFormat::Gff | HitFormat::Bed) {
        rows.sort_by_key(|row| (row.hit.target.index, row.domain.span.start));
    }
    match format {
        HitFormat::Table(format) => {
            let layout = table::layout(format);
            out.write_all(&layout.header())?;
            write_rows(out, &rows, |text, row| table::push_row(text, &layout, row))
        }
        HitFormat::Gff => {
            out.write_all(b"##gff-version 3\n")?;
            write_rows(out, &rows, features::push_gff)
        }
        HitFormat::Bed => write_rows(out, &rows, features::push_bed),
        HitFormat::Fasta => write_rows(out, &rows, push_fasta),
        HitFormat::Pairs => write_in_parallel(out, &rows, |text, rows| {
            rows.chunk_by(|a, b| a.hit.query == b.hit.query).for_each(|rows| push_pairs(text, rows, style))
        }),
        HitFormat::Html => html::write(out, &rows),
    }
}

fn write_rows(out: &mut dyn Write, rows: &[Row], push: impl Fn(&mut Vec<u8>, &Row) + Sync) -> Result<()> {
    write_in_parallel(out, rows, |text, rows| rows.iter().for_each(|row| push(text, row)))
}

/// One reported domain.
struct Row<'a> {
    hit: &'a Hit,
    domain: &'a Domain,
    /// Its place among its hit's reported domains, from 1, and how many those are.
    number: usize,
    of: usize,
}

fn rows_of(hit: &Hit) -> impl Iterator<Item = Row<'_>> {
    let of = hit.reported().count();
    hit.reported().zip(1..).map(move |(domain, number)| Row { hit, domain, number, of })
}

fn push_fasta(out: &mut Vec<u8>, Row { hit, domain, .. }: &Row) {
    let [from, to] = hit.directed(&domain.span);
    let (target, profile) = (text::word(&hit.target.name), text::word(&hit.profile.label.name));
    let heading = format!(">{target}/{from}-{to} {profile} {}", text::line(&hit.target.description));
    out.extend([heading.trim_end().as_bytes(), b"\n", &domain.residues, b"\n"].concat());
}

fn push_pairs(out: &mut Vec<u8>, rows: &[Row], style: AlignmentStyle) {
    let pairs = Pairs::new(&rows[0].hit.profile, style);
    for Row { hit, domain, number, of } in rows {
        let (target, profile) = (text::word(&hit.target.name), text::word(&hit.profile.label.name));
        let mut heading =
            format!(">> {target}  {profile}  domain {number} of {of}  {:.1} bits  E ", domain.bits)
                .into_bytes();
        crate::number::push_significant(&mut heading, domain.evalue);
        out.extend([&heading[..], b"\n\n"].concat());
        let step =
            if hit.reading.frame.is_some() { 3 } else { 1 } * if hit.reading.is_reversed() { -1 } else { 1 };
        let aligned = malleus_core::Aligned { name: hit.target.name.clone(), ..hit.row(domain) };
        pairs.push_block(out, &aligned, Numbering { first: hit.directed(&domain.span)[0] as i64, step });
    }
}
