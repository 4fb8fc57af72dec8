//! Clustal, as Clustal itself, MUSCLE, MAFFT, T-Coffee, ProbCons and Kalign write it.

use std::io::{self, Write};

use malleus_core::Alignment;

use super::blocks::Blocks;
use super::case::assemble_by_case;
use super::grid::{Grid, INSERT_PAD, MATCH_GAP};
use super::heading::{longest, unique_names, write_line};
use crate::error::Parsed;
use crate::lines::{Lines, split_word};

const BLOCK_COLUMNS: usize = 60;
/// The words that other programs take for the start of a new alignment.
const TITLES: &[&str] = &["CLUSTAL", "MUSCLE", "PROBCONS", "MSAPROBS", "Kalign", "Biopython"];

pub(super) fn read(mut lines: Lines) -> Parsed<Alignment> {
    let _title = lines.find(|line| !line.is_preamble());
    // Programs cut long names short, which can make them equal.
    let mut blocks = Blocks::new(true);
    for line in lines {
        let is_conservation = line.text.iter().all(|cell| b" \t*:.".contains(cell));
        if is_conservation {
            blocks.end_block()?;
        } else {
            let (name, text) = split_word(line.text);
            blocks.add(line, name, text)?;
        }
    }
    assemble_by_case(blocks.finish()?)
}

pub(super) fn write(out: &mut dyn Write, grid: &dyn Grid) -> io::Result<()> {
    // HMMER lines the rows up by bytes and Biopython by characters, which agree only in ASCII.
    let names = unique_names(grid, TITLES, |c| !c.is_ascii());
    let margin = longest(&names) + 4;
    writeln!(out, "CLUSTAL multiple sequence alignment\n")?;
    let mut cells = Vec::new();
    for columns in grid.blocks(BLOCK_COLUMNS).filter(|_| !names.is_empty()) {
        writeln!(out)?;
        // For each column, the residue that all rows so far have in it, or a gap.
        let mut shared = Vec::new();
        for (row, name) in names.iter().enumerate() {
            cells.clear();
            grid.push_residues(row, columns.clone(), &mut cells);
            cells.iter_mut().filter(|cell| **cell == INSERT_PAD).for_each(|cell| *cell = MATCH_GAP);
            if row == 0 {
                shared.clone_from(&cells);
            }
            shared.iter_mut().zip(&cells).filter(|(a, b)| a != b).for_each(|(cell, _)| *cell = MATCH_GAP);
            write_line(out, name, margin, &cells)?;
        }
        let stars: Vec<_> = shared.iter().map(|&cell| if cell == MATCH_GAP { b' ' } else { b'*' }).collect();
        write_line(out, "", margin, &stars)?;
    }
    Ok(())
}
