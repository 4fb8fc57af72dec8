//! Alignment files. Each format's reader and writer share a file.

mod a3m;
mod blocks;
mod case;
mod clustal;
mod fasta;
mod fit;
mod given;
mod grid;
mod heading;
mod hmmer;
mod html;
pub(crate) mod msf;
mod paint;
mod pairs;
pub(crate) mod phylip;
mod psiblast;
mod sam;
pub(crate) mod selex;
mod stack;
mod stockholm;
mod style;
mod writer;

use malleus_core::Alignment;

pub use given::{aligned_rows, write_alignment};
pub use heading::confidence_symbol;
pub use hmmer::{HmmerAlignment, HmmerLayout};
pub use pairs::{Numbering, Pairs};
pub(crate) use pairs::{Step, steps};
pub(crate) use stack::is_ruler;
pub use style::{AlignmentFormat, AlignmentStyle};
pub use writer::{AlignmentWriter, Prepared, Sink};

use crate::input::Format;
use crate::{Input, Result};

/// Reads every alignment of a file, in order. Each has at least one row and one column.
///
/// Only Stockholm and PHYLIP files can hold more than one.
///
/// ```
/// use malleus_io::{Input, read_alignments};
///
/// let text = "# STOCKHOLM 1.0\n#=GF ID motif\na AC.GT\nb ACtGT\n//\n";
/// let alignment = read_alignments(Input::from_bytes("family", text.into())?)?.remove(0);
/// assert_eq!((&*alignment.label.name, alignment.rows.len()), ("motif", 2));
/// assert_eq!(alignment.marked, Some(vec![true, true, false, true, true]));
/// # Ok::<(), malleus_io::Error>(())
/// ```
pub fn read_alignments(mut input: Input) -> Result<Vec<Alignment>> {
    let alignment = match input.format() {
        Format::Stockholm => {
            return input.parse_in_parallel(stockholm::MARKER, |piece| stockholm::read(piece.lines()));
        }
        Format::Phylip => return input.whole()?.parse(|piece| phylip::read(piece.lines())),
        Format::Msf => input.whole()?.parse(|piece| msf::read(piece.lines()))?,
        Format::Selex => input.whole()?.parse(|piece| selex::read(piece.lines()))?,
        Format::Fasta => fasta::read(input)?,
        Format::Clustal => input.whole()?.parse(|piece| clustal::read(piece.lines()))?,
        Format::Stack => input.whole()?.parse(|piece| stack::read(piece.lines()))?,
        _ => return Err(input.mismatch("an alignment")),
    };
    Ok(vec![alignment])
}
