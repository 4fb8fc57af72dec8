//! Alignments laid out as HMMER's programs write them, for the clients that parse those.

use std::io::{self, Write};
use std::ops::Range;

use malleus_core::{Aligned, Label};

use super::grid::{Grid, INSERT_PAD, MATCH_GAP, PathGrid};
use super::heading::{confidence_symbol, longest, unique_names};
use super::{AlignmentStyle, clustal};
use crate::{Result, text};

/// The columns of a line in Stockholm, and in the other formats that wrap.
const STOCKHOLM_COLUMNS: usize = 200;
const LINE_COLUMNS: usize = 60;
const PHYLIP_NAME: usize = 10;
/// What stands beyond the ends of a fragment.
const MISSING: u8 = b'~';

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
        let grid = &PathGrid::new(self.rows, self.columns, style).with_split_inserts();
        Ok(match layout {
            HmmerLayout::Stockholm => self.write_stockholm(out, grid, STOCKHOLM_COLUMNS),
            HmmerLayout::Pfam => self.write_stockholm(out, grid, usize::MAX),
            HmmerLayout::A2m | HmmerLayout::Fasta => write_records(out, grid, layout == HmmerLayout::A2m),
            HmmerLayout::Clustal => clustal::write(out, grid),
            HmmerLayout::PsiBlast | HmmerLayout::Selex => {
                write_blocks(out, grid, layout == HmmerLayout::Selex)
            }
            HmmerLayout::Phylip => write_phylip(out, grid, true),
            HmmerLayout::PhylipSequential => write_phylip(out, grid, false),
        }?)
    }

    fn write_stockholm(&self, out: &mut dyn Write, grid: &PathGrid, size: usize) -> io::Result<()> {
        let names = unique_names(grid, &[], |_| false);
        self.write_heading(out, grid, &names)?;
        let width = longest(&names);
        let is_confident = self.rows.iter().any(|row| row.confidence.is_some());
        let margin = match is_confident {
            true => (width + "#=GR  PP".len()).max("#=GC PP_cons".len()) + 1,
            false => width.max("#=GC RF".len()) + 1,
        };
        let labels: Vec<_> = names
            .iter()
            .map(|name| {
                [name, &format!("#=GR {} PP", padded(name, width))].map(|label| padded(label, margin))
            })
            .collect();
        let mut cells = Vec::new();
        for columns in (grid as &dyn Grid).blocks(size) {
            if columns.start > 0 {
                writeln!(out)?;
            }
            // For each column, the sum of its confidences in hundredths, and their number.
            let mut sums = vec![(0_u64, 0_u64); columns.len()];
            for (row, [name, confidence_label]) in labels.iter().enumerate() {
                cells.clear();
                grid.push_residues(row, columns.clone(), &mut cells);
                if self.fragments.get(row) == Some(&true) {
                    mark_missing(grid, row, columns.start, &mut cells);
                }
                write_line(out, name, &cells)?;
                let Some(tenths) = &self.rows[row].confidence else { continue };
                cells.fill(INSERT_PAD);
                grid.place(row, columns.clone(), |at, residue, matched| {
                    cells[at] = confidence_symbol(tenths[residue]);
                    if matched {
                        sums[at] = (sums[at].0 + u64::from(10 * tenths[residue]).min(99), sums[at].1 + 1);
                    }
                });
                write_line(out, confidence_label, &cells)?;
            }
            if is_confident {
                let mean = |&(sum, count): &(u64, u64)| {
                    sum.checked_div(count).map_or(INSERT_PAD, |mean| confidence_symbol((mean as u8 + 5) / 10))
                };
                let means: Vec<_> = sums.iter().map(mean).collect();
                write_line(out, &padded("#=GC PP_cons", margin), &means)?;
            }
            write_line(out, &padded("#=GC RF", margin), &reference(grid, columns))?;
        }
        writeln!(out, "//")
    }

    fn write_heading(&self, out: &mut dyn Write, grid: &dyn Grid, names: &[String]) -> io::Result<()> {
        writeln!(out, "# STOCKHOLM 1.0")?;
        if let Some(Label { name, accession, description, .. }) = self.label {
            writeln!(out, "#=GF ID {}", text::word(name))?;
            accession.iter().try_for_each(|accession| writeln!(out, "#=GF AC {}", text::word(accession)))?;
            description.iter().try_for_each(|line| writeln!(out, "#=GF DE {}", text::line(line)))?;
        }
        writeln!(out)?;
        let weights: Vec<_> = self.weights.iter().map(|weight| format!("{weight:.2}").into()).collect();
        let descriptions = (0..names.len()).map(|row| grid.heading(row).description()).collect();
        let width = longest(names);
        for (tag, values) in [("WT", weights), ("DE", descriptions)] {
            let given: Vec<_> =
                names.iter().zip(&values).filter(|(_, value)| !value.trim().is_empty()).collect();
            for (name, value) in &given {
                writeln!(out, "#=GS {} {tag} {value}", padded(name, width))?;
            }
            if !given.is_empty() {
                writeln!(out)?;
            }
        }
        Ok(())
    }
}

/// Formatting can pad only to 65,535 characters, and a name may be longer.
fn padded(label: &str, width: usize) -> String {
    label.to_owned() + &" ".repeat(width.saturating_sub(label.chars().count()))
}

fn write_line(out: &mut dyn Write, label: &str, cells: &[u8]) -> io::Result<()> {
    [label.as_bytes(), cells, b"\n"].iter().try_for_each(|part| out.write_all(part))
}

/// `x` in the match columns, and `.` in the others.
fn reference(grid: &dyn Grid, columns: Range<usize>) -> Vec<u8> {
    grid.blank_row()[columns]
        .iter()
        .map(|&blank| if blank == MATCH_GAP { b'x' } else { INSERT_PAD })
        .collect()
}

/// Marks those cells, from column `start` on, that lie outside a row's residues.
fn mark_missing(grid: &PathGrid, row: usize, start: usize, cells: &mut [u8]) {
    let mut known = None::<Range<usize>>;
    grid.place(row, 0..grid.blank_row().len(), |at, _, _| known.get_or_insert(at..at).end = at + 1);
    let known = known.unwrap_or_default();
    (start..).zip(cells).filter(|(at, _)| !known.contains(at)).for_each(|(_, cell)| *cell = MISSING);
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
        cells.chunks(LINE_COLUMNS).try_for_each(|line| write_line(out, "", line))?;
    }
    Ok(())
}

/// SELEX has a reference line, and PSI-BLAST only one kind of gap.
fn write_blocks(out: &mut dyn Write, grid: &dyn Grid, is_selex: bool) -> io::Result<()> {
    let names = unique_names(grid, &[], |_| false);
    let margin = if is_selex { longest(&names).max("#=RF".len()) + 1 } else { longest(&names) + 2 };
    for columns in grid.blocks(LINE_COLUMNS) {
        if columns.start > 0 {
            writeln!(out)?;
        }
        if is_selex {
            write_line(out, &padded("#=RF", margin), &reference(grid, columns.clone()))?;
        }
        for (row, name) in names.iter().enumerate() {
            let mut cells = Vec::new();
            grid.push_residues(row, columns.clone(), &mut cells);
            let gaps = cells.iter_mut().filter(|cell| !is_selex && !cell.is_ascii_alphabetic());
            gaps.for_each(|cell| *cell = MATCH_GAP);
            write_line(out, &padded(name, margin), &cells)?;
        }
    }
    Ok(())
}

fn write_phylip(out: &mut dyn Write, grid: &dyn Grid, is_interleaved: bool) -> io::Result<()> {
    writeln!(out, " {} {}", grid.rows(), grid.width())?;
    let mut write_part = |row: usize, columns: Range<usize>| {
        let label = match columns.start {
            0 => format!("{:PHYLIP_NAME$.PHYLIP_NAME$} ", grid.heading(row).name()),
            _ if is_interleaved && row == 0 => "\n".into(),
            _ => String::new(),
        };
        let mut cells = Vec::new();
        grid.push_residues(row, columns, &mut cells);
        for cell in &mut cells {
            *cell = if *cell == INSERT_PAD { MATCH_GAP } else { cell.to_ascii_uppercase() };
        }
        write_line(out, &label, &cells)
    };
    let (mut rows, blocks) = (0..grid.rows(), || grid.blocks(LINE_COLUMNS));
    match is_interleaved {
        true => {
            blocks().try_for_each(|columns| rows.clone().try_for_each(|row| write_part(row, columns.clone())))
        }
        false => rows.try_for_each(|row| blocks().try_for_each(|columns| write_part(row, columns))),
    }
}
