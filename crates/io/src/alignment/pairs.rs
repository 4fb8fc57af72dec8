//! One sequence under the profile's consensus, with positions and confidence.
//!
//! ```text
//! globin     3 vlsaaektkvka..vWgKv 19
//!              vls+a+kt+vka  +WgKv
//! HBA_HUMAN  2 VLSPADKTNVKAgsAWGKV 20
//!              89********9865*****
//! ```

use malleus_core::{Aligned, Op, Path, Profile};

use super::AlignmentStyle;
use super::fit::{Fit, Fits};
use super::heading::{Heading, confidence_symbol, shortened};
use super::paint::{Ink, Painter};
use crate::text;

const DEFAULT_WIDTH: usize = 120;
const LONGEST_NAME: usize = 24;

/// How the residues of an [`Aligned`] are numbered in the sequence that they came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbering {
    /// The 1-based position of its first residue, or of the first base of that residue's codon.
    pub first: i64,
    /// The distance to the next residue: 1, or 3 in a translation; negative on the minus strand.
    pub step: i64,
}

impl Numbering {
    /// Counts along the strand given in the file; a translation is counted in amino acids.
    fn of_whole(aligned: &Aligned) -> Self {
        if aligned.reading.is_reversed() && aligned.reading.frame.is_none() {
            Self { first: aligned.residues.len() as i64, step: -1 }
        } else {
            Self { first: 1, step: 1 }
        }
    }

    /// The first and last position of the residues `from..to`, or `None` if there are none.
    fn ends(self, from: usize, to: usize) -> Option<[i64; 2]> {
        let start = |residue: usize| self.first + self.step * residue as i64;
        (from < to).then(|| [start(from), start(to) - self.step.signum()])
    }
}

/// Draws sequences against one profile.
pub struct Pairs {
    name: String,
    consensus: Vec<u8>,
    fits: Fits,
    style: AlignmentStyle,
}

/// One column of the display: a step, and the 0-based residue and match column that it is at.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub op: Op,
    pub residue: usize,
    pub column: usize,
}

/// The widths of the two fields to the left of the residues.
#[derive(Clone, Copy)]
struct Margin {
    name: usize,
    number: usize,
}

impl Pairs {
    /// Prepares for a profile. Of the style, `colour` and `wrap` apply; the width defaults to 120.
    pub fn new(profile: &Profile, style: AlignmentStyle) -> Self {
        let name = shortened(&text::word(&profile.label.name), LONGEST_NAME);
        Self { name, consensus: profile.consensus(), fits: Fits::new(profile), style }
    }

    /// Appends a heading with the score, and then the block.
    pub(super) fn push_record(&self, out: &mut Vec<u8>, aligned: &Aligned) {
        let heading = Heading::of(aligned);
        let mut painter = Painter::new(out, self.style.colour);
        painter.text(Ink::Strong, &format!(">> {}", heading.name()));
        let score = match aligned.bits {
            _ if !aligned.path.is_mapped() => "unmapped".into(),
            Some(bits) => format!("{bits:.1} bits"),
            None => String::new(),
        };
        for part in [&score, &*heading.description()].into_iter().filter(|part| !part.is_empty()) {
            painter.text(Ink::Plain, &format!("  {part}"));
        }
        painter.end_line();
        painter.end_line();
        self.push_block(out, aligned, Numbering::of_whole(aligned));
    }

    /// Appends the aligned part of a sequence in groups of lines, each followed by a blank line:
    /// the consensus, the match line, the sequence, and its confidence if it has any.
    pub fn push_block(&self, out: &mut Vec<u8>, aligned: &Aligned, numbering: Numbering) {
        let name = shortened(&text::word(&aligned.name), LONGEST_NAME);
        let positions = numbering.ends(0, aligned.residues.len()).into_iter().flatten();
        let largest = positions.fold(self.consensus.len() as i64, i64::max);
        let margin = Margin {
            name: name.chars().count().max(self.name.chars().count()),
            number: largest.to_string().len(),
        };
        let room =
            self.style.wrap.unwrap_or(DEFAULT_WIDTH).saturating_sub(margin.name + 2 * margin.number + 3);

        let mut painter = Painter::new(out, self.style.colour);
        for steps in steps(&aligned.path).chunks((room / 10).max(1) * 10) {
            let (first, last) = (steps[0], steps[steps.len() - 1]);
            let column_end = last.column + usize::from(last.op.takes_column());
            let columns = Numbering { first: 1, step: 1 }.ends(first.column, column_end);
            let residues = numbering.ends(first.residue, last.residue + usize::from(last.op.takes_residue()));
            let mut line = |name: &str, ends, cell: &dyn Fn(Step) -> (Ink, u8)| {
                paint_line(&mut painter, margin, name, ends, steps.iter().map(|&step| cell(step)));
            };
            line(&self.name, columns, &|step| self.consensus_cell(step));
            line("", None, &|step| self.match_cell(step, aligned));
            line(&name, residues, &|step| self.residue_cell(step, aligned));
            if aligned.confidence.is_some() {
                line("", None, &|step| confidence_cell(step, aligned));
            }
            painter.end_line();
        }
    }

    /// The four lines of a block, unwrapped and without their margins.
    pub(crate) fn lines(&self, aligned: &Aligned) -> [String; 4] {
        let steps = steps(&aligned.path);
        let line =
            |cell: &dyn Fn(Step) -> (Ink, u8)| steps.iter().map(|&step| char::from(cell(step).1)).collect();
        [
            line(&|step| self.consensus_cell(step)),
            line(&|step| self.match_cell(step, aligned)),
            line(&|step| self.residue_cell(step, aligned)),
            line(&|step| confidence_cell(step, aligned)),
        ]
    }

    fn consensus_cell(&self, step: Step) -> (Ink, u8) {
        if step.op == Op::Insert { (Ink::Faint, b'.') } else { (Ink::Plain, self.consensus[step.column]) }
    }

    fn match_cell(&self, step: Step, aligned: &Aligned) -> (Ink, u8) {
        match (step.op == Op::Match).then(|| self.fits.of(step.column, aligned.residues[step.residue])) {
            Some(Fit::Consensus) => (Ink::Consensus, self.consensus[step.column]),
            Some(Fit::Favoured) => (Ink::Consensus, b'+'),
            _ => (Ink::Consensus, b' '),
        }
    }

    fn residue_cell(&self, step: Step, aligned: &Aligned) -> (Ink, u8) {
        let letter = || aligned.residues[step.residue];
        match step.op {
            Op::Match => (self.fits.of(step.column, letter()).ink(), letter().to_ascii_uppercase()),
            Op::Insert => (Ink::Inserted, letter().to_ascii_lowercase()),
            _ => (Ink::Faint, b'-'),
        }
    }
}

fn confidence_cell(step: Step, aligned: &Aligned) -> (Ink, u8) {
    let tenths = aligned.confidence.as_ref().filter(|_| step.op != Op::Delete);
    (Ink::Faint, tenths.map_or(b'.', |tenths| confidence_symbol(tenths[step.residue])))
}

/// The steps of a path's aligned part.
pub(crate) fn steps(path: &Path) -> Vec<Step> {
    let runs = path.placed_runs().filter(|(run, ..)| !matches!(run.op, Op::Flank | Op::Skip));
    let steps = runs.flat_map(|(run, residue, column)| {
        (0..run.len as usize).map(move |n| Step {
            op: run.op,
            residue: residue + n * usize::from(run.op.takes_residue()),
            column: column + n * usize::from(run.op.takes_column()),
        })
    });
    steps.collect()
}

fn paint_line(
    painter: &mut Painter,
    margin: Margin,
    name: &str,
    ends: Option<[i64; 2]>,
    cells: impl Iterator<Item = (Ink, u8)>,
) {
    let start = ends.map(|[start, _]| start.to_string()).unwrap_or_default();
    painter.padded(Ink::Plain, name, margin.name);
    painter.text(Ink::Faint, &format!(" {start:>0$} ", margin.number));
    cells.for_each(|(ink, cell)| painter.put(ink, cell));
    if let Some([_, end]) = ends {
        painter.text(Ink::Faint, &format!(" {end}"));
    }
    painter.end_line();
}
