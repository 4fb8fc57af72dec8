//! Chooses a profile's columns anew from the paths of its sequences.
//!
//! Each insert is laid out from its left, and a leading flank from its right, so that it offers columns
//! of its own. Every column, old or new, stays if enough of the weight has a residue in it.

use super::columns::Coverage;
use super::rows::{PathRows, Placed, Rows};
use crate::{Alphabet, Op};

/// The most columns that one insert can offer at a time.
const OFFERED: usize = 40;

/// Rows in which inserts and flanks have columns.
pub struct Spread<'a> {
    rows: &'a PathRows<'a>,
    /// For each node, where its insert's columns start. The next node's match column follows them.
    starts: Vec<usize>,
}

impl<'a> Spread<'a> {
    /// Lays out the rows.
    pub fn new(rows: &'a PathRows<'a>) -> Self {
        let mut widths = vec![0; rows.columns + 1];
        for (run, _, node) in rows.rows.iter().flat_map(|row| row.1.placed_runs()) {
            if matches!(run.op, Op::Insert | Op::Flank) {
                widths[node] = widths[node].max((run.len as usize).min(OFFERED + 1));
            }
        }
        let ends =
            widths.iter().scan(0, |start, width| Some(*start + width + 1).inspect(|&end| *start = end));
        Self { rows, starts: [0].into_iter().chain(ends).collect() }
    }

    /// Which columns have residues in at least `keep` of the weight if they are old, or `grow` if new.
    pub fn full_columns(&self, weights: &[f64], keep: f64, grow: f64) -> Vec<bool> {
        let (mut filled, mut coverage) = (vec![0.0; self.width()], Coverage::new(self.width()));
        (self as &dyn Rows).for_each(|row, residues| {
            let span = residues[0].column as usize..residues[residues.len() - 1].column as usize + 1;
            let is_fragment = 3 * residues.len() < 2 * self.rows.columns;
            coverage.add(if is_fragment { span } else { 0..filled.len() }, weights[row]);
            residues
                .chunk_by(|a, b| a.column == b.column)
                .for_each(|run| filled[run[0].column as usize] += weights[row]);
        });
        let mut least = vec![grow; self.width()];
        for (node, bounds) in self.starts.windows(2).enumerate() {
            least.get_mut(bounds[1] - 1).into_iter().for_each(|least| *least = keep);
            if bounds[1] - bounds[0] > OFFERED + 1 {
                // What is past the offer shares one column, which can be no match state.
                least[if node == 0 { 0 } else { bounds[1] - 2 }] = f64::INFINITY;
            }
        }
        let is_full = |((&filled, depth), least): ((&f64, f64), f64)| filled > 0.0 && filled >= least * depth;
        filled.iter().zip(coverage.depths()).zip(least).map(is_full).collect()
    }
}

impl Rows for Spread<'_> {
    fn alphabet(&self) -> Alphabet {
        self.rows.alphabet
    }

    fn count(&self) -> usize {
        self.rows.rows.len()
    }

    fn width(&self) -> usize {
        self.starts[self.rows.columns + 1] - 1
    }

    fn residues(&self, row: usize, residues: &mut Vec<Placed>) {
        let (letters, path) = self.rows.rows[row];
        residues.clear();
        for (run, residue, node) in
            path.placed_runs().filter(|(run, ..)| run.op.takes_residue() && path.is_mapped())
        {
            let length = run.len as usize;
            let column = |step: usize| match run.op {
                Op::Match => self.starts[node + step + 1] - 1,
                _ if node == 0 => (self.starts[1] - 1).saturating_sub(length - step),
                _ => self.starts[node] + step.min(OFFERED),
            };
            let placed =
                |(step, &letter)| Placed { column: column(step) as u32, code: self.alphabet().code(letter) };
            residues.extend(letters[residue..][..length].iter().enumerate().map(placed));
        }
    }
}
