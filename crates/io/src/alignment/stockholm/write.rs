//! Writes Stockholm, in our own layout or in HMMER's.

use std::io::{self, Write};

use malleus_core::Label;

use crate::alignment::grid::{Grid, INSERT_PAD, MATCH_GAP};
use crate::alignment::heading::{confidence_symbol, longest, push_padded, unique_names, write_line};
use crate::text;

/// What is written beside the rows, and how they are laid out.
#[derive(Default)]
pub(in crate::alignment) struct Stockholm<'a> {
    pub label: Option<&'a Label>,
    /// Each row's weight, or none.
    pub weights: &'a [f64],
    /// A character for each match column.
    pub structure: Option<&'a str>,
    /// The columns of a block, if there is to be more than one.
    pub wrap: Option<usize>,
    /// HMMER lines up the tags after the names, parts the heading by blank lines, and gives each column its
    /// mean confidence.
    pub as_hmmer: bool,
}

impl Stockholm<'_> {
    pub fn write(&self, out: &mut dyn Write, grid: &dyn Grid) -> io::Result<()> {
        let names = unique_names(grid, &[], |_| false);
        let longest = longest(&names);
        let name_width = if self.as_hmmer { longest } else { 0 };
        self.write_heading(out, grid, &names, name_width)?;

        let has_means = self.as_hmmer && (0..grid.rows()).any(|row| grid.has_confidence(row));
        let margin = match self.as_hmmer && !has_means {
            true => longest.max("#=GC RF".len()) + 1,
            false => (longest + "#=GR  PP".len()).max("#=GC PP_cons".len()) + 1,
        };
        let structure = self.structure.map(|marks| spread(marks.bytes(), grid));
        let (reference, mut line) = (reference(grid), Vec::new());
        for columns in grid.blocks(self.wrap.unwrap_or(usize::MAX)) {
            if columns.start > 0 {
                writeln!(out)?;
            }
            let mut means = has_means.then(|| Means::new(&grid.blank_row()[columns.clone()]));
            for (row, name) in names.iter().enumerate() {
                line.clear();
                push_padded(&mut line, name, margin);
                grid.push_residues(row, columns.clone(), &mut line);
                line.push(b'\n');
                if grid.has_confidence(row) {
                    line.extend(b"#=GR ");
                    let taken = "#=GR ".len() + push_padded(&mut line, name, name_width);
                    push_padded(&mut line, " PP", margin - taken);
                    let start = line.len();
                    grid.push_confidence(row, columns.clone(), &mut line);
                    means.iter_mut().for_each(|means| means.add(&line[start..]));
                    line.push(b'\n');
                }
                out.write_all(&line)?;
            }
            if let Some(means) = means {
                write_line(out, "#=GC PP_cons", margin, &means.symbols(columns.len()))?;
            }
            if let Some(structure) = &structure {
                write_line(out, "#=GC SS_cons", margin, &structure[columns.clone()])?;
            }
            write_line(out, "#=GC RF", margin, &reference[columns])?;
        }
        writeln!(out, "//")
    }

    fn write_heading(
        &self,
        out: &mut dyn Write,
        grid: &dyn Grid,
        names: &[String],
        name_width: usize,
    ) -> io::Result<()> {
        writeln!(out, "# STOCKHOLM 1.0")?;
        if let Some(Label { name, accession, description, .. }) = self.label {
            writeln!(out, "#=GF ID {}", text::word(name))?;
            accession.iter().try_for_each(|accession| writeln!(out, "#=GF AC {}", text::word(accession)))?;
            description.iter().try_for_each(|line| writeln!(out, "#=GF DE {}", text::line(line)))?;
        }
        let weights: Vec<_> = self.weights.iter().map(|weight| format!("{weight:.2}").into()).collect();
        let descriptions = (0..names.len()).map(|row| grid.heading(row).description()).collect();
        for (tag, values) in [("WT", weights), ("DE", descriptions)] {
            let given = names.iter().zip(&values).filter(|(_, value)| !value.trim().is_empty());
            for (at, (name, value)) in given.enumerate() {
                out.write_all(if self.as_hmmer && at == 0 { b"\n#=GS " } else { b"#=GS " })?;
                write_line(out, name, name_width, format!(" {tag} {value}").as_bytes())?;
            }
        }
        writeln!(out)
    }
}

/// For each match column of a block: its place, the sum of its confidences in hundredths, and their number.
struct Means(Vec<(usize, u64, u64)>);

impl Means {
    fn new(blanks: &[u8]) -> Self {
        Self((0..blanks.len()).filter(|&at| blanks[at] == MATCH_GAP).map(|at| (at, 0, 0)).collect())
    }

    fn add(&mut self, symbols: &[u8]) {
        for (at, sum, count) in &mut self.0 {
            *sum += match symbols[*at] {
                INSERT_PAD => continue,
                digit @ b'0'..=b'9' => 10 * u64::from(digit - b'0'),
                _ => 99,
            };
            *count += 1;
        }
    }

    fn symbols(self, width: usize) -> Vec<u8> {
        let mut symbols = vec![INSERT_PAD; width];
        for (at, sum, count) in self.0.into_iter().filter(|&(.., count)| count > 0) {
            symbols[at] = confidence_symbol(((sum / count) as u8 + 5) / 10);
        }
        symbols
    }
}

/// `x` in the match columns, and `.` in the others.
pub(in crate::alignment) fn reference(grid: &dyn Grid) -> Vec<u8> {
    spread(std::iter::repeat(b'x'), grid)
}

/// Puts one mark in each match column.
fn spread(marks: impl Iterator<Item = u8>, grid: &dyn Grid) -> Vec<u8> {
    let mut track = vec![INSERT_PAD; grid.width()];
    let match_cells = track.iter_mut().zip(grid.blank_row()).filter(|&(_, &blank)| blank == MATCH_GAP);
    match_cells
        .zip(marks)
        .filter(|(_, mark)| mark.is_ascii_graphic())
        .for_each(|((cell, _), mark)| *cell = mark);
    track
}
