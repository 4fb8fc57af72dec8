//! Joins seeds into chains, and covers every chain that is nearly as good as the best.
//!
//! Seeds' scores are rough, so no choice is made here that the full recursion could make better: a seed
//! that adds little is both followed and bypassed, and two copies of a domain are both covered.

use super::Band;
use super::seeds::{Seed, SeedIndex};
use crate::Mode;

/// Chains within this many bits of the best are covered.
const SLACK: f32 = 20.0;
/// The number of earlier seeds that a seed may follow.
const LOOKBACK: usize = 48;
/// A seed's ends are often wrong, so this many residues of each count as unseeded.
const TRIM: isize = 8;
/// The most that a long gap adds to that.
const LONGEST_CUT: isize = 64;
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
    pub fn cover(&self, mode: Mode, residues: usize, columns: usize, band: &mut Band) {
        band.reset(residues, columns);
        // The rounding of a long chain's sum, and the roughness of its seeds, grow with its score.
        let good = self.best - SLACK - self.best.sqrt() / 2.0;
        for (at, seed) in self.seeds.iter().enumerate() {
            if self.ending[at] + self.starting[at] - seed.bits >= good {
                band.cover_diagonal(seed.row..seed.end_row(), seed.diagonal(), MARGIN);
            }
            if self.starting[at] >= good {
                let (rows, width, cut) = beyond(mode, seed.row, seed.column);
                band.cover(seed.row - rows..seed.row + cut, seed.column - width..seed.column + cut + MARGIN);
            }
            if self.ending[at] >= good {
                let (row, column) = (seed.end_row(), seed.end_column());
                let (rows, width, cut) = beyond(mode, residues as isize - row, columns as isize - column);
                band.cover(row - cut..row + rows, column - cut - MARGIN..column + width);
            }
        }
        for (from, to, cost) in links(&self.seeds) {
            if self.ending[from] - cost + self.starting[to] >= good {
                let (from, to) = (&self.seeds[from], &self.seeds[to]);
                // The gap may also lie anywhere among the cells that both seeds claim.
                let cut = overlap(from, to) + cut_beside(gap(from, to));
                band.cover(
                    from.end_row() - cut..to.row + cut,
                    from.end_column() - cut - MARGIN..to.column + cut + MARGIN,
                );
            }
        }
    }
}

/// How many rows and columns to cover past a chain's end, given how many there are, and how far into it.
fn beyond(mode: Mode, rows: isize, columns: isize) -> (isize, isize, isize) {
    let near = 2 * rows.min(columns).min(REACH) + 2 * MARGIN;
    // What a mode must align is a long gap, which goes wherever chance offers the best matches.
    let forced = match mode {
        Mode::Global => rows.max(columns),
        Mode::Glocal => columns,
        Mode::Read => rows,
        Mode::Auto | Mode::Local => 0,
    };
    (near + forced + MARGIN, near + forced, cut_beside(forced))
}

/// How far into its neighbours a gap may lie.
fn cut_beside(gap: isize) -> isize {
    TRIM + (gap / 2).min(LONGEST_CUT)
}

fn gap(from: &Seed, to: &Seed) -> isize {
    (to.diagonal() - from.diagonal()).abs()
}

fn overlap(from: &Seed, to: &Seed) -> isize {
    (from.end_row() - to.row).max(from.end_column() - to.column).max(0)
}

/// Each pair of seeds that may follow one another, with the bits that it costs, by the second seed.
fn links(seeds: &[Seed]) -> impl DoubleEndedIterator<Item = (usize, usize, f32)> {
    let pairs = (0..seeds.len()).flat_map(|to| (to.saturating_sub(LOOKBACK)..to).map(move |from| (from, to)));
    pairs.map(|(from, to)| (from, to, link_cost(&seeds[from], &seeds[to])))
}

/// Cheaper than a profile's real gaps, so that the band errs on the wide side.
fn link_cost(from: &Seed, to: &Seed) -> f32 {
    let unseeded = (to.row - from.end_row()).min(to.column - from.end_column()).max(0);
    let (shared, densities) = (overlap(from, to), [from, to].map(|seed| seed.bits / seed.length as f32));
    // Shared cells come off the weaker seed, unless that would leave none of it.
    let density =
        if shared < from.length.min(to.length) { f32::min } else { f32::max }(densities[0], densities[1]);
    4.0 + 0.3 * gap(from, to) as f32 + 0.01 * unseeded as f32 + shared as f32 * density
}
