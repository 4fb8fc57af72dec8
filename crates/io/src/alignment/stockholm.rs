//! Stockholm, the format of Pfam, Rfam and Dfam.

use std::collections::HashMap;
use std::io::{self, Write};

use malleus_core::{Alignment, Label};

use super::blocks::Blocks;
use super::case::{assemble, match_columns};
use super::grid::{Grid, INSERT_PAD, MATCH_GAP};
use super::heading::{longest, unique_names};
use crate::error::Parsed;
use crate::lines::{Line, Lines, append_words, optional_string, split_word, string};
use crate::number::parse_real;
use crate::{cutoffs, text};

/// What an alignment's first line starts with.
pub(super) const MARKER: &[u8] = b"# STOCKHOLM";

/// Reads whole alignments until the lines run out.
pub(super) fn read(mut lines: Lines) -> Parsed<Vec<Alignment>> {
    const TRUNCATED: &str = "the alignment is truncated before its closing '//'";
    let mut alignments = Vec::new();
    let mut open: Option<Draft> = None;
    for line in lines.by_ref() {
        match split_word(line.text) {
            _ if line.text.starts_with(MARKER) => {
                if open.replace(Draft::new()).is_some_and(|earlier| earlier.blocks.width() > 0) {
                    return Err(line.fault(TRUNCATED));
                }
            }
            (b"", _) => open.iter_mut().try_for_each(|draft| draft.blocks.end_block())?,
            (b"//", _) => alignments.push(open.take().unwrap_or_else(Draft::new).finish(line)?),
            ([b'#', rest @ ..], _) if !rest.starts_with(b"=G") => {}
            (word, rest) => open.get_or_insert_with(Draft::new).add(line, word, rest)?,
        }
    }
    if open.is_some() { Err(lines.fault(TRUNCATED)) } else { Ok(alignments) }
}

/// An alignment whose `//` is still to come.
struct Draft<'a> {
    label: Label,
    blocks: Blocks<'a>,
    /// Row names with their descriptions, which usually come before the rows.
    descriptions: Vec<(&'a [u8], &'a [u8])>,
    weights: HashMap<&'a [u8], f64>,
    reference: Option<Vec<u8>>,
    structure: Option<Vec<u8>>,
}

impl<'a> Draft<'a> {
    fn new() -> Self {
        let (label, descriptions, weights, reference, structure) = Default::default();
        Self { label, blocks: Blocks::new(false), descriptions, weights, reference, structure }
    }

    fn add(&mut self, line: Line, word: &'a [u8], rest: &'a [u8]) -> Parsed<()> {
        if !word.starts_with(b"#") {
            return self.blocks.add(line, word, rest).map(drop);
        }
        match (word, split_word(rest)) {
            (b"#=GF", (b"ID", name)) => self.label.name = string(name),
            (b"#=GF", (b"AC", accession)) => self.label.accession = optional_string(accession),
            (b"#=GF", (b"DE", [])) => {}
            (b"#=GF", (b"DE", more)) => append_words(self.label.description.get_or_insert_default(), more),
            (b"#=GF", (tag, value)) => {
                cutoffs::read(&mut self.label.cutoffs, tag, value).map_err(|cause| line.fault(cause))?;
            }
            (b"#=GS", (name, rest)) => match split_word(rest) {
                (b"DE", description) => self.descriptions.push((name, description)),
                (b"WT", weight) => self.weights.extend(
                    parse_real(weight)
                        .ok()
                        .filter(|&weight| weight >= 0.0)
                        .map(|weight| (name, weight.into())),
                ),
                _ => {}
            },
            (b"#=GC", (b"RF", marks)) => continue_track(&mut self.reference, marks, line)?,
            (b"#=GC", (b"SS_cons", marks)) => continue_track(&mut self.structure, marks, line)?,
            _ => {}
        }
        Ok(())
    }

    fn finish(mut self, end: Line) -> Parsed<Alignment> {
        for (name, description) in self.descriptions {
            if let Some(row) = self.blocks.row_named(name) {
                append_words(&mut row.description, description);
            }
        }
        let width = self.blocks.width();
        if width == 0 {
            return Err(end.fault("the alignment that ends here is empty"));
        }
        let rows = self.blocks.finish()?;
        for (tag, track) in [("RF", &self.reference), ("SS_cons", &self.structure)] {
            if let Some(length) = track.as_ref().map(Vec::len).filter(|&length| length != width) {
                return Err(
                    end.fault(format!("#=GC {tag} has length {length}, but there are {width} columns"))
                );
            }
        }
        let marked = match_columns(self.reference.as_deref(), &rows);
        let weights = rows.iter().map(|row| self.weights.get(row.name.as_bytes()).copied()).collect();
        let Self { label, reference, structure, .. } = self;
        Ok(Alignment { label, reference, structure, weights, ..assemble(rows, marked)? })
    }
}

pub(super) fn continue_track(track: &mut Option<Vec<u8>>, marks: &[u8], line: Line) -> Parsed<()> {
    if !marks.iter().all(u8::is_ascii_graphic) {
        return Err(line.fault("column annotation must be one visible ASCII character a column"));
    }
    track.get_or_insert_default().extend_from_slice(marks);
    Ok(())
}

/// Writes one block. `structure` has a character for each match column.
pub(super) fn write(
    out: &mut dyn Write,
    grid: &dyn Grid,
    name: &str,
    structure: Option<&str>,
) -> io::Result<()> {
    let names = unique_names(grid, &[], |_| false);
    writeln!(out, "# STOCKHOLM 1.0\n#=GF ID {}", text::word(name))?;
    for (row, name) in names.iter().enumerate() {
        let description = grid.heading(row).description();
        if !description.trim().is_empty() {
            writeln!(out, "#=GS {name} DE {description}")?;
        }
    }
    writeln!(out)?;

    let margin = (longest(&names) + "#=GR  PP".len()).max("#=GC SS_cons".len()) + 1;
    let mut write_line = |label: &str, cells: &[u8]| {
        let padding = " ".repeat(margin - label.chars().count());
        [label.as_bytes(), padding.as_bytes(), cells, b"\n"].iter().try_for_each(|part| out.write_all(part))
    };
    let mut cells = Vec::new();
    for (row, name) in names.iter().enumerate() {
        cells.clear();
        grid.push_residues(row, 0..grid.width(), &mut cells);
        write_line(name, &cells)?;
        if let Some(confidence) = grid.confidence(row) {
            write_line(&format!("#=GR {name} PP"), &confidence)?;
        }
    }
    if let Some(structure) = structure {
        write_line("#=GC SS_cons", &spread(structure.bytes(), grid))?;
    }
    write_line("#=GC RF", &spread(std::iter::repeat(b'x'), grid))?;
    writeln!(out, "//")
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
