//! Alignments laid out as HMMER's programs write them, for the clients that parse those.

use std::io::{self, Write};

use malleus_core::{Aligned, Label};

use super::grid::{Grid, INSERT_PAD, MATCH_GAP, PathGrid};
use super::heading::{longest, unique_names, write_line};
use super::stockholm::{Stockholm, reference};
use super::{AlignmentStyle, clustal, phylip};
use crate::Result;

/// The columns of a line in Stockholm, and in the other formats that wrap.
const STOCKHOLM_COLUMNS: usize = 200;
const LINE_COLUMNS: usize = 60;

/// The formats of HMMER's `--outformat`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HmmerLayout {
    /// Stockholm in blocks.
    Stockholm,
    /// Stockholm with each row on one line.
    Pfam,
    /// A2M without its dots.
    A2m,
    /// Aligned FASTA.
    Fasta,
    /// Clustal.
    Clustal,
    /// PSI-BLAST's input.
    PsiBlast,
    /// SELEX.
    Selex,
    /// Interleaved PHYLIP.
    Phylip,
    /// Sequential PHYLIP.
    PhylipSequential,
}

/// Rows over one profile. An insert is split in the middle, and the flanks lean against the profile.
#[derive(Clone, Copy, Default)]
pub struct HmmerAlignment<'a> {
    /// The sequences.
    pub rows: &'a [Aligned],
    /// The profile's length.
    pub columns: usize,
    /// Whether to leave out the flanks.
    pub trim: bool,
    /// The family, for Stockholm's heading.
    pub label: Option<&'a Label>,
    /// Each row's weight, for Stockholm; or none.
    pub weights: &'a [f64],
    /// Which rows are fragments, whose outer gaps Stockholm shows as missing; or none.
    pub fragments: &'a [bool],
}

impl HmmerAlignment<'_> {
    /// Writes the alignment.
    pub fn write(&self, out: &mut dyn Write, layout: HmmerLayout) -> Result<()> {
        let style = AlignmentStyle { trim: self.trim, ..AlignmentStyle::default() };
        let grid = PathGrid::new(self.rows, self.columns, style).with_split_inserts();
        Ok(match layout {
            HmmerLayout::Stockholm | HmmerLayout::Pfam => {
                let wrap = (layout == HmmerLayout::Stockholm).then_some(STOCKHOLM_COLUMNS);
                Stockholm { label: self.label, weights: self.weights, structure: None, wrap, as_hmmer: true }
                    .write(out, &grid.with_fragments(self.fragments))
            }
            HmmerLayout::A2m | HmmerLayout::Fasta => write_records(out, &grid, layout == HmmerLayout::A2m),
            HmmerLayout::Clustal => clustal::write(out, &grid),
            HmmerLayout::PsiBlast | HmmerLayout::Selex => {
                write_blocks(out, &grid, layout == HmmerLayout::Selex)
            }
            HmmerLayout::Phylip => phylip::write(out, &grid, true),
            HmmerLayout::PhylipSequential => phylip::write(out, &grid, false),
        }?)
    }
}

fn write_records(out: &mut dyn Write, grid: &dyn Grid, is_dotless: bool) -> io::Result<()> {
    let (mut heading, mut cells) = (Vec::new(), Vec::new());
    for row in 0..grid.rows() {
        heading.clear();
        cells.clear();
        grid.heading(row).push_fasta_line(&mut heading);
        grid.push_residues(row, 0..grid.width(), &mut cells);
        if is_dotless {
            cells.retain(|&cell| cell != INSERT_PAD && cell != b'*');
        }
        out.write_all(&heading)?;
        cells.chunks(LINE_COLUMNS).try_for_each(|line| write_line(out, "", 0, line))?;
    }
    Ok(())
}

/// SELEX has a reference line, and PSI-BLAST only one kind of gap.
fn write_blocks(out: &mut dyn Write, grid: &dyn Grid, is_selex: bool) -> io::Result<()> {
    let (names, reference) = (unique_names(grid, &[], |_| false), reference(grid));
    let margin = if is_selex { longest(&names).max("#=RF".len()) + 1 } else { longest(&names) + 2 };
    for columns in grid.blocks(LINE_COLUMNS) {
        if columns.start > 0 {
            writeln!(out)?;
        }
        if is_selex {
            write_line(out, "#=RF", margin, &reference[columns.clone()])?;
        }
        for (row, name) in names.iter().enumerate() {
            let mut cells = Vec::new();
            grid.push_residues(row, columns.clone(), &mut cells);
            let gaps = cells.iter_mut().filter(|cell| !is_selex && !cell.is_ascii_alphabetic());
            gaps.for_each(|cell| *cell = MATCH_GAP);
            write_line(out, name, margin, &cells)?;
        }
    }
    Ok(())
}
