//! Reads Stockholm.

use std::collections::HashMap;

use malleus_core::{Alignment, Label};

use crate::alignment::blocks::Blocks;
use crate::alignment::case::{assemble, match_columns};
use crate::cutoffs;
use crate::error::Parsed;
use crate::lines::{Line, Lines, append_words, optional_string, split_word, string};
use crate::number::parse_real;

/// What an alignment's first line starts with.
pub(crate) const MARKER: &[u8] = b"# STOCKHOLM";

/// Reads whole alignments until the lines run out.
pub(crate) fn read(mut lines: Lines) -> Parsed<Vec<Alignment>> {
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

pub(crate) fn continue_track(track: &mut Option<Vec<u8>>, marks: &[u8], line: Line) -> Parsed<()> {
    if !marks.iter().all(u8::is_ascii_graphic) {
        return Err(line.fault("column annotation must be one visible ASCII character a column"));
    }
    track.get_or_insert_default().extend_from_slice(marks);
    Ok(())
}
