//! PHYLIP. A file does not say how its rows are laid out, so each layout is tried against the sizes on its
//! first line.

use std::io::{self, Write};
use std::ops::Range;

use malleus_core::{Alignment, Row};

use super::blocks::unequal_lengths;
use super::case::assemble_by_case;
use super::grid::{Grid, INSERT_PAD, MATCH_GAP};
use super::heading::write_line;
use crate::error::{Fault, Parsed};
use crate::letters::Letters;
use crate::lines::{Line, Lines, split_word, string, words};
use crate::number::parse_count;

/// The characters of a name, and the columns of a line, in the files that we write.
const WRITTEN_NAME: usize = 10;
const WRITTEN_COLUMNS: usize = 60;

/// Whether a line is the two sizes, perhaps with option letters after them.
pub(crate) fn is_header(line: &[u8]) -> bool {
    let mut words = words(line);
    words.by_ref().take(2).filter(|word| word.iter().all(u8::is_ascii_digit)).count() == 2
        && words.all(|word| matches!(word, [b'A'..=b'Z' | b'i' | b's']))
}

/// Reads every data set; bootstrapping writes many to a file.
pub(super) fn read(lines: Lines) -> Parsed<Vec<Alignment>> {
    let lines: Vec<Line> = lines.skip_while(Line::is_preamble).filter(|line| !line.text.is_empty()).collect();
    lines.chunk_by(|_, next| !is_header(next.text)).map(|set| read_set(set[0], &set[1..])).collect()
}

fn read_set(header: Line, lines: &[Line]) -> Parsed<Alignment> {
    let mut fields = words(header.text);
    let mut size = || parse_count(fields.next().unwrap_or_default()).map_err(|cause| header.fault(cause));
    let set = DataSet { height: size()?, width: size()?, lines, letters: Letters::aligned() };
    if !(1..=lines.len()).contains(&set.height) {
        return Err(header.fault(format!(
            "the PHYLIP header promises {} rows, but {} lines follow",
            set.height,
            lines.len()
        )));
    }
    let either_naming = |layout: Layout| {
        layout(&set, long_name)
            .or_else(|long| layout(&set, strict_name).map_err(|strict| long.or_later(strict)))
    };
    let asks_for_sequential = fields.find_map(|option| match option {
        b"S" | b"s" => Some(true),
        b"I" | b"i" => Some(false),
        _ => None,
    });
    let mut rows = match (either_naming(interleaved), either_naming(sequential)) {
        (Ok(one), Ok(other)) if one != other => match asks_for_sequential {
            Some(true) => other,
            Some(false) => one,
            None => {
                return Err(
                    header.fault("the rows may be interleaved or sequential; add I or S to this line")
                );
            }
        },
        (Ok(rows), _) | (_, Ok(rows)) => rows,
        (Err(one), Err(other)) => return Err(one.or_later(other).fault),
    };
    fill_dots(&mut rows);
    assemble_by_case(rows)
}

struct DataSet<'a> {
    height: usize,
    width: usize,
    /// The lines that are not blank; there are at least `height`.
    lines: &'a [Line<'a>],
    letters: &'static Letters,
}

/// Splits a row's first line into its name and its residues.
type Naming = fn(&[u8]) -> (&[u8], &[u8]);
type Layout = fn(&DataSet, Naming) -> Result<Vec<Row>, Misfit>;

fn long_name(line: &[u8]) -> (&[u8], &[u8]) {
    split_word(line)
}

fn strict_name(line: &[u8]) -> (&[u8], &[u8]) {
    let (name, text) = line.split_at(line.len().min(10));
    (name.trim_ascii(), text)
}

/// Why a layout does not fit, and how far it got.
struct Misfit {
    line: u64,
    fault: Fault,
}

impl Misfit {
    fn new(line: Line, row: &Row, cause: impl Into<String>) -> Self {
        Self { line: line.number, fault: line.fault(cause).within("row", &row.name) }
    }

    /// The layout that got further is likelier to be the file's, so its fault is the one to report.
    fn or_later(self, other: Self) -> Self {
        if other.line > self.line { other } else { self }
    }
}

impl DataSet<'_> {
    fn begin(&self, line: Line, naming: Naming) -> Result<Row, Misfit> {
        let (name, text) = naming(line.text);
        let mut row = Row { name: string(name).replace([' ', '\t'], "_"), ..Row::default() };
        if name.is_empty() {
            return Err(Misfit { line: line.number, fault: line.fault("the row has no name") });
        }
        self.extend(&mut row, Line { text, ..line })?;
        Ok(row)
    }

    fn extend(&self, row: &mut Row, line: Line) -> Result<(), Misfit> {
        // Without its spaces, a number that belongs to a name cannot pass for a position.
        let cells = words(line.text).flatten().map(|&cell| if cell == b'?' { Row::GAP } else { cell });
        let appended = self.letters.append(&cells.collect::<Vec<_>>(), &mut row.text);
        appended.map_err(|cause| Misfit::new(line, row, cause))?;
        if row.text.len() > self.width { Err(self.wrong_width(line, row)) } else { Ok(()) }
    }

    fn wrong_width(&self, line: Line, row: &Row) -> Misfit {
        let (width, found) = (self.width, row.text.len());
        let hint = if found < width { "; the file may be truncated" } else { "" };
        Misfit::new(line, row, format!("the PHYLIP header promises {width} columns, not {found}{hint}"))
    }

    fn last_line(&self) -> Line<'_> {
        self.lines[self.lines.len() - 1]
    }
}

fn interleaved(set: &DataSet, naming: Naming) -> Result<Vec<Row>, Misfit> {
    let mut rows: Vec<Row> = Vec::new();
    for (&line, at) in set.lines.iter().zip((0..set.height).cycle()) {
        match rows.get_mut(at) {
            Some(row) => set.extend(row, line)?,
            None => rows.push(set.begin(line, naming)?),
        }
        if rows[at].text.len() != rows[0].text.len() {
            let fault = line.fault(unequal_lengths(&rows[0], &rows[at]));
            return Err(Misfit { line: line.number, fault });
        }
    }
    match rows.iter().find(|row| row.text.len() < set.width) {
        Some(short) => Err(set.wrong_width(set.last_line(), short)),
        None => Ok(rows),
    }
}

fn sequential(set: &DataSet, naming: Naming) -> Result<Vec<Row>, Misfit> {
    let (mut rows, mut lines) = (Vec::new(), set.lines.iter().copied());
    let wrong_height = |line: Line, found: &str| {
        let cause = format!("the PHYLIP header promises {} rows, but there are {found}", set.height);
        Misfit { line: line.number, fault: line.fault(cause) }
    };
    while rows.len() < set.height {
        let mut line = lines.next().ok_or_else(|| wrong_height(set.last_line(), "fewer"))?;
        let mut row = set.begin(line, naming)?;
        while row.text.len() < set.width {
            // Blank lines part interleaved blocks, and so tell the layouts apart.
            let next = lines.next().filter(|next| next.number == line.number + 1 || row.text.is_empty());
            line = next.ok_or_else(|| set.wrong_width(line, &row))?;
            set.extend(&mut row, line)?;
        }
        rows.push(row);
    }
    lines.next().map_or(Ok(rows), |extra| Err(wrong_height(extra, "more")))
}

/// A dot stands for the first row's residue, unless that row has dots too, which can only be gaps.
fn fill_dots(rows: &mut [Row]) {
    let Some((first, others)) = rows.split_first_mut().filter(|(first, _)| !first.text.contains(&b'.'))
    else {
        return;
    };
    for (cell, &above) in others.iter_mut().flat_map(|row| row.text.iter_mut().zip(&first.text)) {
        *cell = if *cell == b'.' { above } else { *cell };
    }
}

pub(super) fn write(out: &mut dyn Write, grid: &dyn Grid, is_interleaved: bool) -> io::Result<()> {
    writeln!(out, " {} {}", grid.rows(), grid.width())?;
    let mut write_part = |row: usize, columns: Range<usize>| {
        let label = match columns.start {
            0 => format!("{:WRITTEN_NAME$.WRITTEN_NAME$} ", grid.heading(row).name()),
            _ if is_interleaved && row == 0 => "\n".into(),
            _ => String::new(),
        };
        let mut cells = Vec::new();
        grid.push_residues(row, columns, &mut cells);
        for cell in &mut cells {
            *cell = if *cell == INSERT_PAD { MATCH_GAP } else { cell.to_ascii_uppercase() };
        }
        write_line(out, &label, 0, &cells)
    };
    let (mut rows, blocks) = (0..grid.rows(), || grid.blocks(WRITTEN_COLUMNS));
    match is_interleaved {
        true => {
            blocks().try_for_each(|columns| rows.clone().try_for_each(|row| write_part(row, columns.clone())))
        }
        false => rows.try_for_each(|row| blocks().try_for_each(|columns| write_part(row, columns))),
    }
}
