//! The best gapped local match of many targets to one profile, in saturating bytes: a target to a lane.
//!
//! Lanes never talk to each other, so deletions need no scan. Targets are queued in the lanes so that all
//! finish at about the same time. Scores are in sixths of a bit, and the byte -128 stands for zero.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::{Level, dispatch, i8x16, prelude::*};

use super::bank::vector_width;
use super::bytes::LineAligned;
use super::{flank_bits, move_bits, to_byte};
use crate::Profile;
use crate::dp::MatchScores;

const UNITS_PER_BIT: f32 = 6.0;
/// Rows computed in one pass over the profile, which loads each column's scores once for all of them.
const SWEEP: usize = 4;
/// The code that fills a lane between targets.
const PAD: u8 = 31;

/// One column's scores. Match-to-match is folded into the emissions, and the other moves make up for it.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Column {
    /// Only 32 are used; the rest make it one whole vector on the widest CPUs.
    emissions: [i8; 64],
}

/// One column's moves, each as four equal bytes, which a CPU spreads over a vector while loading them.
#[derive(Clone, Copy)]
struct Moves {
    open_insert: u32,
    extend_insert: u32,
    open_delete: u32,
    extend_delete: u32,
    close_delete: u32,
}

/// A profile's gapped filter.
pub struct Gapped {
    level: Level,
    columns: Vec<Column>,
    moves: Vec<Moves>,
    entry_bits: f64,
}

/// One thread's memory for [`Gapped::scores`].
#[derive(Default)]
pub struct GappedWorkspace {
    /// The targets' codes, a vector to a row.
    rows: LineAligned<u8>,
    /// A vector to a sweep. Going in, -128 where a new target starts; coming out, the best score.
    sweeps: LineAligned<i8>,
    /// Two vectors to a column: the best state, and the insert state of the next row.
    front: LineAligned<i8>,
}

impl Gapped {
    /// Scores at or above this many bits, before entry and flanks, come out as infinity.
    const CEILING: u8 = u8::MAX;

    /// Tabulates a profile for an instruction set.
    pub fn new(level: Level, profile: &Profile) -> Self {
        let scores = MatchScores::new(profile.alphabet, &profile.matches);
        let spread = |odds: f32| u32::from_ne_bytes([to_byte(UNITS_PER_BIT * odds.log2()) as u8; 4]);
        let (mut columns, mut moves) = (Vec::new(), Vec::new());
        for (column, t) in profile.transitions[1..].iter().enumerate() {
            let onward = t.mm.max(0.01);
            let (mut emissions, folded) = ([i8::MIN; 64], onward.log2());
            for code in 0..profile.alphabet.codes() as u8 {
                emissions[usize::from(code)] = to_byte(UNITS_PER_BIT * (scores.bits(column, code) + folded));
            }
            columns.push(Column { emissions });
            moves.push(Moves {
                open_insert: spread(t.mi * t.im / onward),
                extend_insert: spread(t.ii),
                open_delete: spread(t.md / onward),
                extend_delete: spread(t.dd),
                close_delete: spread(t.dm),
            });
        }
        Self { level, columns, moves, entry_bits: -f64::from(profile.local_stretches()).log2() }
    }

    /// The number of targets that are scored side by side.
    pub fn lanes(&self) -> usize {
        vector_width(self.level)
    }

    /// What the flanks of a target of this length add to a match's bits.
    pub fn flank_bits(length: usize) -> f64 {
        flank_bits(length, move_bits(length))
    }

    /// The bits of each target's best match with its entry, without flanks; infinity past 42 bits.
    pub fn scores(&self, targets: &[&[u8]], work: &mut GappedWorkspace) -> Vec<f64> {
        let (longest, overlap) = Self::cutting(self.columns.len());
        let starts =
            |codes: &[u8]| (0..codes.len().saturating_sub(overlap).max(1)).step_by(longest - overlap);
        let pieces = targets
            .iter()
            .flat_map(|codes| starts(codes).map(|start| &codes[start..codes.len().min(start + longest)]));
        let mut scores = self.score_pieces(&pieces.collect::<Vec<_>>(), work).into_iter();
        let best =
            |codes: &&[u8]| scores.by_ref().take(starts(codes).len()).fold(f64::NEG_INFINITY, f64::max);
        targets.iter().map(best).collect()
    }

    /// The length of the pieces of a long target, which would keep the other lanes waiting, and their overlap.
    /// That holds any match that is too weak for a part of it to pass.
    pub(super) fn cutting(columns: usize) -> (usize, usize) {
        let overlap = 64 + columns + columns / 2;
        (4 * overlap, overlap)
    }

    fn score_pieces(&self, targets: &[&[u8]], work: &mut GappedWorkspace) -> Vec<f64> {
        let width = self.lanes();
        let sweeps_of = |target: usize| targets[target].len().div_ceil(SWEEP);
        let mut longest_first: Vec<_> = (0..targets.len()).collect();
        longest_first.sort_unstable_by_key(|&target| Reverse(targets[target].len()));
        let mut queues: BinaryHeap<_> = (0..width).map(|lane| Reverse((0, lane))).collect();
        let (mut places, mut height) = (vec![(0, 0); targets.len()], 0);
        for target in longest_first {
            if let Some(mut shortest) = queues.peek_mut() {
                places[target] = shortest.0;
                shortest.0.0 += sweeps_of(target);
                height = height.max(shortest.0.0);
            }
        }

        work.rows.refill(height * SWEEP * width, PAD);
        work.sweeps.refill((height + 1) * width, i8::MAX);
        work.front.refill(2 * self.columns.len() * width, i8::MIN);
        for (target, &(sweep, lane)) in targets.iter().zip(&places) {
            work.sweeps[sweep * width + lane] = i8::MIN;
            let rows = work.rows[sweep * SWEEP * width..].chunks_exact_mut(width);
            rows.zip(*target).for_each(|(row, &code)| row[lane] = code);
        }
        dispatch!(self.level, simd => self.fill(simd, work));

        let score = |(target, &(sweep, lane)): (usize, &(usize, usize))| {
            let best =
                (sweep..sweep + sweeps_of(target)).map(|sweep| work.sweeps[sweep * width + lane]).max();
            match best.unwrap_or(i8::MIN).abs_diff(i8::MIN) {
                Self::CEILING => f64::INFINITY,
                units => f64::from(units) / f64::from(UNITS_PER_BIT) + self.entry_bits,
            }
        };
        places.iter().enumerate().map(score).collect()
    }

    #[inline(always)]
    fn fill<S: Simd>(&self, simd: S, work: &mut GappedWorkspace) {
        let (width, zero) = (S::i8s::LEN, S::i8s::splat(simd, i8::MIN));
        for (rows, sweep) in work.rows.chunks_exact(SWEEP * width).zip(work.sweeps.chunks_exact_mut(width)) {
            let ceiling = S::i8s::from_slice(simd, sweep);
            let mut codes = [Lookup::new(simd, &rows[..width]); SWEEP];
            for row in 1..SWEEP {
                codes[row] = Lookup::new(simd, &rows[row * width..][..width]);
            }
            let (mut diagonal, mut deleted, mut best) = ([zero; SWEEP], [zero; SWEEP], zero);
            let fronts = work.front.chunks_exact_mut(2 * width);
            for ((column, moves), front) in self.columns.iter().zip(&self.moves).zip(fronts) {
                let (front_best, front_insert) = front.split_at_mut(width);
                let mut above = S::i8s::from_slice(simd, front_best).min(ceiling);
                let mut inserted = S::i8s::from_slice(simd, front_insert).min(ceiling);
                for row in 0..SWEEP {
                    let matched = diagonal[row].saturating_add(codes[row].emission(simd, column));
                    best = best.max(matched);
                    diagonal[row] = above;
                    above = matched.max(inserted).max(step(simd, deleted[row], moves.close_delete));
                    inserted =
                        step(simd, matched, moves.open_insert).max(step(simd, inserted, moves.extend_insert));
                    deleted[row] = step(simd, matched, moves.open_delete).max(step(
                        simd,
                        deleted[row],
                        moves.extend_delete,
                    ));
                }
                above.store_slice(front_best);
                inserted.store_slice(front_insert);
            }
            best.store_slice(sweep);
        }
    }
}

#[inline(always)]
fn step<S: Simd>(simd: S, from: S::i8s, cost: u32) -> S::i8s {
    from.saturating_add(S::u32s::splat(simd, cost).bitcast::<S::i8s>())
}

/// A row of codes, ready to pick from a table of 32 bytes.
#[derive(Clone, Copy)]
struct Lookup<S: Simd> {
    codes: S::u8s,
    /// Indices into each half of the table. Those of the other half are out of range, and pick zero.
    halves: [S::u8s; 2],
}

impl<S: Simd> Lookup<S> {
    #[inline(always)]
    fn new(simd: S, codes: &[u8]) -> Self {
        let (codes, neither) = (S::u8s::from_slice(simd, codes), S::u8s::splat(simd, u8::MAX));
        let is_low = codes.simd_lt(16);
        Self { codes, halves: [is_low.select(codes, neither), is_low.select(neither, codes - 16)] }
    }

    #[inline(always)]
    fn emission(&self, simd: S, column: &Column) -> S::i8s {
        if S::i8s::LEN == column.emissions.len() {
            return S::i8s::from_slice(simd, &column.emissions).swizzle_dyn(self.codes);
        }
        let low = S::i8s::block_splat(i8x16::from_slice(simd, &column.emissions[..16]));
        let high = S::i8s::block_splat(i8x16::from_slice(simd, &column.emissions[16..32]));
        if S::i8s::LEN == 16 {
            return low.swizzle_dyn_precise(self.halves[0]) | high.swizzle_dyn_precise(self.halves[1]);
        }
        // Only AVX2 has this width, and its shuffle gives zero for an index with the top bit set.
        low.swizzle_dyn_within_blocks(self.halves[0]) | high.swizzle_dyn_within_blocks(self.halves[1])
    }
}
