//! How one sequence lies on a profile, run-length encoded.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// One step of a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Op {
    /// A residue before or after the aligned part.
    Flank,
    /// A column before or after the aligned part.
    Skip,
    /// A residue in a match column.
    Match,
    /// A residue between match columns.
    Insert,
    /// A column without a residue, inside the aligned part.
    Delete,
}

impl Op {
    /// Whether the step uses up a residue of the sequence.
    pub fn takes_residue(self) -> bool {
        matches!(self, Self::Flank | Self::Match | Self::Insert)
    }

    /// Whether the step uses up a column of the profile.
    pub fn takes_column(self) -> bool {
        matches!(self, Self::Skip | Self::Match | Self::Delete)
    }
}

/// The same step, repeated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Run {
    /// The step.
    pub op: Op,
    /// How often; never zero.
    pub len: u32,
}

/// A path over every residue of a sequence and every column of a profile.
///
/// Its shape is `Flank? Skip? (Match | Insert | Delete)* Skip? Flank?`. The aligned part in the middle
/// starts and ends with a residue. An unmapped sequence has none: all flank, then every column skipped.
///
/// ```
/// use malleus_core::{Op, Path};
///
/// let path: Path = [(Op::Flank, 2), (Op::Match, 3), (Op::Delete, 1), (Op::Match, 1)].into_iter().collect();
/// assert_eq!(path.matches().collect::<Vec<_>>(), [(2, 0), (3, 1), (4, 2), (5, 4)]);
/// assert_eq!(path.span(), Some((2..6, 0..5)));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Path {
    runs: Vec<Run>,
}

impl Path {
    /// The path of a sequence that does not belong on the profile.
    pub fn unmapped(residues: usize, columns: usize) -> Self {
        [(Op::Flank, residues), (Op::Skip, columns)].into_iter().collect()
    }

    /// Appends `len` steps, joining them to the last run if it is of the same kind.
    pub fn push(&mut self, op: Op, len: usize) {
        match self.runs.last_mut() {
            _ if len == 0 => {}
            Some(last) if last.op == op => last.len += len as u32,
            _ => self.runs.push(Run { op, len: len as u32 }),
        }
    }

    /// The runs, in order.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// Each run with the 0-based residue and column at which it starts.
    pub fn placed_runs(&self) -> impl Iterator<Item = (Run, usize, usize)> + '_ {
        self.runs.iter().scan((0, 0), |(residue, column), &run| {
            let placed = (run, *residue, *column);
            *residue += if run.op.takes_residue() { run.len as usize } else { 0 };
            *column += if run.op.takes_column() { run.len as usize } else { 0 };
            Some(placed)
        })
    }

    /// The 0-based residue and column of every match.
    pub fn matches(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let runs = self.placed_runs().filter(|(run, ..)| run.op == Op::Match);
        runs.flat_map(|(run, residue, column)| (0..run.len as usize).map(move |n| (residue + n, column + n)))
    }

    /// The same path over the bases of a translation that starts `before` bases in and leaves `after`.
    pub fn in_codons(&self, before: usize, after: usize) -> Self {
        let tripled = self.runs.iter().map(|run| (run.op, 3 * run.len as usize));
        [(Op::Flank, before)].into_iter().chain(tripled).chain([(Op::Flank, after)]).collect()
    }

    /// Whether any residue lies in a match column.
    pub fn is_mapped(&self) -> bool {
        self.runs.iter().any(|run| run.op == Op::Match)
    }

    /// The 0-based residues and columns from the first match to the last, or `None` if unmapped.
    pub fn span(&self) -> Option<(Range<usize>, Range<usize>)> {
        let mut runs = self.placed_runs().filter(|(run, ..)| run.op == Op::Match);
        let first = runs.next()?;
        let (run, residue, column) = runs.last().unwrap_or(first);
        Some((first.1..residue + run.len as usize, first.2..column + run.len as usize))
    }
}

impl FromIterator<(Op, usize)> for Path {
    fn from_iter<I: IntoIterator<Item = (Op, usize)>>(steps: I) -> Self {
        let mut path = Self::default();
        steps.into_iter().for_each(|(op, len)| path.push(op, len));
        path
    }
}
