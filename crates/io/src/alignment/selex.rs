//! SELEX, Stockholm's forerunner. A residue's column is its place on the line, and a space is a gap.

use std::ops::Range;

use malleus_core::{Alignment, Label};

use super::blocks::{Blocks, check_padding};
use super::case::{assemble, match_columns};
use super::psiblast;
use super::stockholm::continue_track;
use crate::cutoffs;
use crate::error::Parsed;
use crate::letters::{GAPS, Letters};
use crate::lines::{Line, Lines, optional_string, split_word, string, words};

/// The tags of the lines that have a character for each column.
const TRACKS: [&[u8]; 5] = [b"#=RF", b"#=CS", b"#=MM", b"#=SS", b"#=SA"];

fn is_track(line: &Line) -> bool {
    TRACKS.contains(&split_word(line.text).0)
}

fn is_row(line: &Line) -> bool {
    !line.is_preamble()
}

fn is_annotated(mut lines: Lines) -> bool {
    lines.any(|line| is_track(&line) || line.text.starts_with(b"#=SQ "))
}

fn first_rows(lines: Lines) -> Vec<Line> {
    lines.skip_while(Line::is_preamble).take_while(|line| !line.text.is_empty()).filter(is_row).collect()
}

/// Whether whole lines start a SELEX or PSI-BLAST alignment.
///
/// Neither has a signature, and any word spells a protein. So without annotation, the rows must be longer
/// than words are, or else resemble each other.
pub(crate) fn is_start(lines: Lines) -> bool {
    const BEYOND_WORDS: usize = 20;
    const SHORTEST: usize = 10;
    let (rows, letters) = (first_rows(lines.clone()), Letters::aligned());
    let texts = || rows.iter().map(|row| split_word(row.text).1);
    let longest = texts().flat_map(words).map(<[u8]>::len).max().unwrap_or(0);
    if is_annotated(lines) {
        return longest > 0;
    }
    rows.len() > 1
        && rows.iter().all(|row| !row.text.contains(&b'\t'))
        && texts().flat_map(words).all(|word| letters.keeps_all(word))
        && ((longest >= BEYOND_WORDS && psiblast::is_block(&rows))
            || (longest >= SHORTEST && are_alike(&rows)))
}

/// Whether at least half of the letters are capitals that the row above has in the same place.
fn are_alike(rows: &[Line]) -> bool {
    let (mut same, mut all) = (0, 0);
    for pair in rows.windows(2) {
        for at in span(&pair[1]).filter(|&at| pair[1].text[at].is_ascii_alphabetic()) {
            let letter = pair[1].text[at];
            same += usize::from(letter.is_ascii_uppercase() && pair[0].text.get(at) == Some(&letter));
            all += 1;
        }
    }
    same > 0 && 2 * same >= all
}

/// Where on its line the text after the name stands.
fn span(line: &Line) -> Range<usize> {
    line.text.len() - split_word(line.text).1.len()..line.text.len()
}

/// Reads SELEX, or what is plain enough as PSI-BLAST, whose stricter rules show up a truncated file.
pub(super) fn read(lines: Lines) -> Parsed<Alignment> {
    if !is_annotated(lines.clone()) && psiblast::is_block(&first_rows(lines.clone())) {
        return psiblast::read(lines);
    }
    let file_bytes = lines.rest().len();
    let lines: Vec<Line> = lines.collect();
    let (mut label, mut blocks) = (Label::default(), Blocks::new(true));
    let (mut reference, mut structure) = (None, None);
    for block in lines.split(|line| line.text.is_empty()) {
        let columns = extent(block);
        let height = block.iter().filter(|line| is_row(line) || is_track(line)).count();
        check_padding(height, blocks.width() + columns.len(), file_bytes)?;
        let width = blocks.width();
        for &line in block {
            let cells = || cells(&line, columns.clone());
            let track = match split_word(line.text) {
                (b"//", _) => return Err(line.fault("'//' ends Stockholm, but '# STOCKHOLM 1.0' is missing")),
                (b"#=RF", _) => &mut reference,
                (b"#=CS", _) => &mut structure,
                (name, _) if is_row(&line) => {
                    blocks.add(line, name, &cells())?;
                    continue;
                }
                (tag, value) => {
                    set_label(&mut label, tag, value).map_err(|cause| line.fault(cause))?;
                    continue;
                }
            };
            // A block may leave a track out.
            fit(track.get_or_insert_default(), width);
            continue_track(track, &cells(), line)?;
        }
        blocks.end_block()?;
    }
    let width = blocks.width();
    let [reference, structure] = [reference, structure].map(|track| {
        let mut track = track?;
        fit(&mut track, width);
        track.iter().any(|mark| !GAPS.contains(mark)).then_some(track)
    });
    let rows = blocks.finish()?;
    let marked = match_columns(reference.as_deref(), &rows);
    Ok(Alignment { label, reference, structure, ..assemble(rows, marked)? })
}

fn fit(track: &mut Vec<u8>, width: usize) {
    track.resize(width, b'.');
}

/// The places on a line that a block's columns take up.
fn extent(block: &[Line]) -> Range<usize> {
    let spans = block.iter().filter(|line| is_row(line) || is_track(line)).map(span);
    spans
        .filter(|span| !span.is_empty())
        .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
        .unwrap_or(0..0)
}

/// One character a column. A long name may reach into the first columns, which are then gaps.
fn cells(line: &Line, columns: Range<usize>) -> Vec<u8> {
    let span = span(line);
    columns.map(|at| if span.contains(&at) && line.text[at] != b' ' { line.text[at] } else { b'.' }).collect()
}

fn set_label(label: &mut Label, tag: &[u8], value: &[u8]) -> Result<(), String> {
    match tag.strip_prefix(b"#=").unwrap_or_default() {
        b"ID" => label.name = string(value),
        b"AC" => label.accession = optional_string(value),
        b"DE" => label.description = optional_string(value),
        tag => cutoffs::read(&mut label.cutoffs, tag, value)?,
    }
    Ok(())
}
