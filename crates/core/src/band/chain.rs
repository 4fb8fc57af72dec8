//! Joins seeds into chains, and covers every chain that is nearly as good as the best.
//!
//! Seeds' scores are rough, so no choice is made here that the full recursion could make better: a seed
//! that adds little is both followed and bypassed, and two copies of a domain are both covered.

use super::Band;
use super::seeds::{Seed, SeedIndex};

/// Chains within this many bits of the best are covered.
const SLACK: f32 = 20.0;
/// The number of earlier seeds that a seed may follow.
const LOOKBACK: usize = 48;
/// A seed's ends are often wrong, so this many residues of each count as unseeded.
const TRIM: isize = 8;
/// The columns on each side of a seed.
const MARGIN: isize = 8;
/// The most rows that are covered beyond a chain's end before the alignment shows a need for more.
const REACH: isize = 400;

/// The seeds of one sequence, and the best chains through each.
#[derive(Default)]
pub(crate) struct Chains {
    seeds: Vec<Seed>,
    /// For each seed, the bits of the best chain that ends with it.
    ending: Vec<f32>,
    /// For each seed, the bits of the best chain that starts with it.
    starting: Vec<f32>,
    best: f32,
}

impl Chains {
    /// Seeds and chains a sequence, and returns the best chain's bits.
    pub fn find(&mut self, index: &SeedIndex, codes: &[u8]) -> f32 {
        index.find(codes, &mut self.seeds);
        let Self { seeds, ending, starting, .. } = self;
        ending.clear();
        ending.extend(seeds.iter().map(|seed| seed.bits));
        starting.clone_from(ending);
        for (from, to, cost) in links(seeds) {
            ending[to] = ending[to].max(ending[from] - cost + seeds[to].bits);
        }
        for (from, to, cost) in links(seeds).rev() {
            starting[from] = starting[from].max(starting[to] - cost + seeds[from].bits);
        }
        self.best = ending.iter().copied().fold(0.0, f32::max);
        self.best
    }

    /// The best chain's bits.
    pub fn best(&self) -> f32 {
        self.best
    }

    /// Makes `band` the cells that the good chains may use.
    pub fn cover(&self, residues: usize, columns: usize, band: &mut Band) {
        band.reset(residues, columns);
        // The rounding of a long chain's sum, and the roughness of its seeds, grow with its score.
        let good = self.best - SLACK - self.best.sqrt() / 2.0;
        for (at, seed) in self.seeds.iter().enumerate() {
            if self.ending[at] + self.starting[at] - seed.bits >= good {
                band.cover_diagonal(seed.row..seed.end_row(), seed.diagonal(), MARGIN);
            }
            let trim = TRIM.min(seed.length);
            if self.starting[at] >= good {
                let (rows, width) = beyond(seed.row, seed.column);
                band.cover(
                    seed.row - rows..seed.row + trim,
                    seed.column - width..seed.column + trim + MARGIN,
                );
            }
            if self.ending[at] >= good {
                let (row, column) = (seed.end_row(), seed.end_column());
                let (rows, width) = beyond(residues as isize - row, columns as isize - column);
                band.cover(row - trim..row + rows, column - trim - MARGIN..column + width);
            }
        }
        for (from, to, cost) in links(&self.seeds) {
            if self.ending[from] - cost + self.starting[to] >= good {
                let (from, to) = (&self.seeds[from], &self.seeds[to]);
                // Where two seeds claim the same residues or columns, the gap may lie anywhere among them.
                let [back, on] = [from, to].map(|seed| (overlap(from, to) + TRIM).min(seed.length));
                band.cover(
                    from.end_row() - back..to.row + on,
                    from.end_column() - back - MARGIN..to.column + on + MARGIN,
                );
            }
        }
    }
}

/// How many rows and columns to cover past a chain's end, given how many there are.
fn beyond(rows: isize, columns: isize) -> (isize, isize) {
    let diagonal = rows.min(columns).min(REACH);
    (2 * diagonal + 3 * MARGIN, 2 * diagonal + 2 * MARGIN)
}

fn overlap(from: &Seed, to: &Seed) -> isize {
    (from.end_row() - to.row).max(from.end_column() - to.column).max(0)
}

/// Each pair of seeds that may follow one another, with the bits that it costs, by the second seed.
fn links(seeds: &[Seed]) -> impl DoubleEndedIterator<Item = (usize, usize, f32)> {
    let pairs = (0..seeds.len()).flat_map(|to| (to.saturating_sub(LOOKBACK)..to).map(move |from| (from, to)));
    pairs.filter_map(|(from, to)| Some((from, to, link_cost(&seeds[from], &seeds[to])?)))
}

/// Cheaper than a profile's real gaps, so that the band errs on the wide side.
fn link_cost(from: &Seed, to: &Seed) -> Option<f32> {
    let shared = overlap(from, to);
    (shared < from.length.min(to.length)).then(|| {
        let gap = (to.diagonal() - from.diagonal()).abs() as f32;
        let unseeded = (to.row - from.end_row()).min(to.column - from.end_column()).max(0) as f32;
        let density = (from.bits / from.length as f32).min(to.bits / to.length as f32);
        4.0 + 0.3 * gap + 0.01 * unseeded + shared as f32 * density
    })
}
