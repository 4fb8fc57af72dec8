//! Writes aligned sequences in two steps: any thread prepares them, and one thread writes them in order.

use std::io::Write;

use malleus_core::{Aligned, Label, Profile};

use super::fit::Fits;
use super::grid::{Grid, PathGrid};
use super::html::Html;
use super::sam::Sam;
use super::stockholm::Stockholm;
use super::{AlignmentFormat, AlignmentStyle, Pairs, a3m, clustal, fasta, stack};
use crate::{Error, Result};

/// Writes sequences that were aligned to one profile.
///
/// ```
/// use malleus_core::{Aligned, Alphabet, Op, estimate::Recipe};
/// use malleus_io::{AlignmentFormat, AlignmentStyle, AlignmentWriter, Input, read_alignments};
///
/// let family = read_alignments(Input::from_bytes("family", ">a\nACGT\n".into())?)?;
/// let profile = Recipe::default().build(&family[0], Alphabet::Dna)?;
/// let path = [(Op::Match, 2), (Op::Insert, 1), (Op::Match, 2)].into_iter().collect();
/// let row = Aligned { name: "b".into(), length: 5, residues: b"ACTGT".into(), path, ..Aligned::default() };
///
/// let mut text = Vec::new();
/// let writer = AlignmentWriter::new(&profile, AlignmentFormat::A3m, AlignmentStyle::default())?;
/// writer.write_all(&mut text, vec![row])?;
/// assert_eq!(text, b">b\nACtGT\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct AlignmentWriter {
    layout: Layout,
    columns: usize,
    style: AlignmentStyle,
}

enum Layout {
    Streamed(Streamed),
    Padded(Padded),
}

/// Formats in which a record does not depend on the others.
enum Streamed {
    A3m,
    Pairs(Pairs),
    Sam(Sam),
}

/// Formats that must wait for the longest insert or the longest name.
enum Padded {
    Fasta,
    Clustal,
    Stack(Fits),
    Html(Box<Html>),
    Stockholm { label: Label, structure: Option<String> },
}

/// Sequences that are ready for a [`Sink`] of the writer that prepared them.
#[derive(Debug, Default)]
pub struct Prepared {
    text: Vec<u8>,
    rows: Vec<Aligned>,
}

impl AlignmentWriter {
    /// Fails if the format cannot show this profile, or not in this style.
    pub fn new(profile: &Profile, format: AlignmentFormat, style: AlignmentStyle) -> Result<Self> {
        use AlignmentFormat as Format;
        let layout = match format {
            Format::Sam | Format::Pairs if style.match_only => {
                let advice =
                    "SAM and pairs always show inserts; leave out --match-only or use another format";
                return Err(Error::Unrepresentable(advice.into()));
            }
            Format::Sam => Layout::Streamed(Streamed::Sam(Sam::new(profile, &style)?)),
            Format::Pairs => Layout::Streamed(Streamed::Pairs(Pairs::new(profile, style))),
            Format::A3m => Layout::Streamed(Streamed::A3m),
            Format::Fasta | Format::A2m if style.match_only => Layout::Streamed(Streamed::A3m),
            Format::Fasta | Format::A2m => Layout::Padded(Padded::Fasta),
            Format::Clustal => Layout::Padded(Padded::Clustal),
            Format::Stack => Layout::Padded(Padded::Stack(Fits::new(profile))),
            Format::Html => Layout::Padded(Padded::Html(Html::new(profile, style.names).into())),
            Format::Stockholm => Layout::Padded(Padded::Stockholm {
                label: Label { name: profile.label.name.clone(), ..Label::default() },
                structure: profile.provenance.structure.clone(),
            }),
        };
        Ok(Self { layout, columns: profile.len(), style })
    }

    /// Whether records are written as they come, in memory that does not grow with their number.
    pub(super) fn streams(&self) -> bool {
        matches!(self.layout, Layout::Streamed(_))
    }

    /// Whether the format shows [`Aligned::confidence`], which is otherwise not worth computing.
    pub fn shows_confidence(&self) -> bool {
        matches!(
            self.layout,
            Layout::Streamed(Streamed::Pairs(_)) | Layout::Padded(Padded::Stockholm { .. } | Padded::Html(_))
        )
    }

    /// Does all the work that needs no other sequences. The paths must run over this writer's profile.
    pub fn prepare(&self, mut rows: Vec<Aligned>) -> Prepared {
        let Layout::Streamed(format) = &self.layout else {
            for row in &mut rows {
                row.qualities = None;
                row.confidence.take_if(|_| !self.shows_confidence());
            }
            return Prepared { text: Vec::new(), rows };
        };
        let size = |row: &Aligned| match format {
            Streamed::A3m => row.residues.len().max(self.columns),
            _ => 2 * row.residues.len(),
        };
        let mut text = Vec::with_capacity(rows.iter().map(|row| size(row) + 160).sum());
        for row in &rows {
            match format {
                Streamed::A3m => a3m::push_record(&mut text, row, &self.style),
                Streamed::Pairs(pairs) => pairs.push_record(&mut text, row),
                Streamed::Sam(sam) => sam.push_record(&mut text, row),
            }
        }
        Prepared { text, rows: Vec::new() }
    }

    /// Writes a whole alignment at once.
    pub fn write_all(&self, out: &mut dyn Write, rows: Vec<Aligned>) -> Result<()> {
        let mut sink = self.begin(out)?;
        sink.write(self.prepare(rows))?;
        sink.finish()
    }

    /// Starts the output.
    pub fn begin<'a>(&'a self, out: &'a mut dyn Write) -> Result<Sink<'a>> {
        if let Layout::Streamed(Streamed::Sam(sam)) = &self.layout {
            sam.write_header(out)?;
        }
        Ok(Sink { writer: self, out, rows: Vec::new() })
    }

    /// Writes a padded format; the others have nothing left to write.
    pub(super) fn write_grid(&self, out: &mut dyn Write, grid: &dyn Grid) -> Result<()> {
        let Layout::Padded(format) = &self.layout else { return Ok(()) };
        Ok(match format {
            Padded::Fasta => fasta::write(out, grid),
            Padded::Html(html) => return html.write(out, grid),
            Padded::Clustal => clustal::write(out, grid),
            Padded::Stack(fits) => stack::write(out, grid, fits, &self.style),
            Padded::Stockholm { label, structure } => {
                Stockholm { label: Some(label), structure: structure.as_deref(), ..Stockholm::default() }
                    .write(out, grid)
            }
        }?)
    }
}

/// An alignment being written. Padded formats appear only in [`finish`](Self::finish).
#[must_use = "call `finish` to complete the alignment"]
pub struct Sink<'a> {
    writer: &'a AlignmentWriter,
    out: &'a mut dyn Write,
    rows: Vec<Aligned>,
}

impl Sink<'_> {
    /// Adds the next sequences.
    pub fn write(&mut self, prepared: Prepared) -> Result<()> {
        self.rows.extend(prepared.rows);
        Ok(self.out.write_all(&prepared.text)?)
    }

    /// Completes the alignment.
    pub fn finish(self) -> Result<()> {
        self.writer.write_grid(self.out, &PathGrid::new(&self.rows, self.writer.columns, self.writer.style))
    }
}
