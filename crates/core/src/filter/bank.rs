//! The best ungapped match of a target to each of many profiles, in saturating bytes.
//!
//! Profiles lie end to end across the lanes of a *tile*, each lane holding a few consecutive columns. A
//! whole row of the tile stays in registers and its scores in the first cache, so a vector of cells costs
//! one addition and one maximum. The byte -128 stands for a score of zero, where saturation restarts a match.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use super::Ungapped;
use super::bytes::LineAligned;

/// The numbers of columns that a lane may hold; the last is what the registers allow.
const DEPTHS: [usize; 5] = [2, 4, 6, 8, 12];
/// Columns of -128 after each profile, enough to end any match.
const SPACER: usize = 2;

/// A match that reached its profile's threshold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Peak {
    /// The profile, by its place in the bank.
    pub member: usize,
    /// The residues among which the match ends.
    pub rows: Range<usize>,
    /// The columns, from 0, among which it ends.
    pub columns: Range<usize>,
    /// Its score, where 255 means at least that.
    pub thirds: u8,
}

/// Profiles that are scanned together: one tile of them, or several tiles linked by a long profile.
pub struct Bank {
    level: Level,
    depth: usize,
    /// The columns of the longest member.
    longest: usize,
    /// For each tile and code, `depth` vectors.
    scores: LineAligned<i8>,
    /// For each lane, the byte at which its profile's matches are reported.
    thresholds: Vec<i8>,
    /// For each lane, its member and first column.
    owners: Vec<(usize, usize)>,
}

impl Bank {
    /// Groups profiles of the given lengths into banks, with little room left over. The fullest come first.
    pub fn group(level: Level, lengths: &[usize]) -> Vec<Vec<usize>> {
        let width = vector_width(level);
        let lanes = |profile: usize| lanes_for(lengths[profile], DEPTHS[DEPTHS.len() - 1]);
        let mut longest_first: Vec<_> = (0..lengths.len()).collect();
        longest_first.sort_by_key(|&profile| std::cmp::Reverse(lengths[profile]));
        // The banks with each number of lanes still free.
        let (mut banks, mut with_room) = (Vec::<Vec<usize>>::new(), vec![Vec::new(); width]);
        for profile in longest_first {
            let needed = lanes(profile);
            let tightest = (needed..width).find_map(|room| Some((with_room[room].pop()?, room)));
            let (bank, room) = tightest.unwrap_or_else(|| {
                banks.push(Vec::new());
                (banks.len() - 1, needed.next_multiple_of(width))
            });
            banks[bank].push(profile);
            with_room[room - needed].push(bank);
        }
        banks
    }

    /// Lays out profiles of one alphabet, each with the thirds of a bit at which its matches are reported.
    pub fn new(level: Level, members: &[(Ungapped, i32)]) -> Self {
        let width = vector_width(level);
        let tiles_at =
            |depth| members.iter().map(|(m, _)| lanes_for(m.columns, depth)).sum::<usize>().div_ceil(width);
        // A row of a tile costs about two vectors more than it has.
        let depth =
            DEPTHS.into_iter().min_by_key(|&depth| tiles_at(depth) * (depth + 2)).unwrap_or(DEPTHS[0]);
        let codes = members.first().map_or(0, |(member, _)| member.thirds.len() / member.columns);
        let mut scores = LineAligned::default();
        scores.refill(tiles_at(depth) * codes * depth * width, i8::MIN);
        let (mut thresholds, mut owners) = (Vec::new(), Vec::new());
        for (index, (member, threshold)) in members.iter().enumerate() {
            let first_lane = owners.len();
            for lane in 0..lanes_for(member.columns, depth) {
                owners.push((index, lane * depth));
                thresholds.push((threshold - 128).clamp(-128, 127) as i8);
            }
            for (code, row) in member.thirds.chunks(member.columns).enumerate() {
                for (lane, columns) in (first_lane..).zip(row.chunks(depth)) {
                    let vectors =
                        &mut scores[(lane / width * codes + code) * depth * width..][..depth * width];
                    columns
                        .iter()
                        .zip(vectors.chunks_exact_mut(width))
                        .for_each(|(&s, vector)| vector[lane % width] = s);
                }
            }
        }
        thresholds.resize(owners.len().next_multiple_of(width), i8::MAX);
        let longest = members.iter().map(|(member, _)| member.columns).max().unwrap_or(0);
        Self { level, depth, longest, scores, thresholds, owners }
    }

    /// Appends the best match of each lane in each `stride` residues, if it reaches its threshold plus
    /// `extra`. `carry` is working memory.
    pub fn scan(&self, codes: &[u8], stride: usize, extra: i8, carry: &mut Vec<i8>, peaks: &mut Vec<Peak>) {
        let scan = Scan { bank: self, codes, stride, extra, peaks };
        dispatch!(self.level, simd => match self.depth {
            2 => scan.run::<_, 2>(simd, carry),
            4 => scan.run::<_, 4>(simd, carry),
            6 => scan.run::<_, 6>(simd, carry),
            8 => scan.run::<_, 8>(simd, carry),
            _ => scan.run::<_, 12>(simd, carry),
        });
    }
}

fn lanes_for(columns: usize, depth: usize) -> usize {
    (columns + SPACER).div_ceil(depth)
}

/// The number of bytes in one of the CPU's vectors.
pub(super) fn vector_width(level: Level) -> usize {
    fn width<S: Simd>(_: S) -> usize {
        S::i8s::LEN
    }
    dispatch!(level, simd => width(simd))
}

struct Scan<'a> {
    bank: &'a Bank,
    codes: &'a [u8],
    stride: usize,
    extra: i8,
    peaks: &'a mut Vec<Peak>,
}

impl Scan<'_> {
    #[inline(always)]
    fn run<S: Simd, const DEPTH: usize>(self, simd: S, carry: &mut Vec<i8>) {
        let (bank, width) = (self.bank, S::i8s::LEN);
        let tiles = bank.thresholds.len() / width;
        if tiles > 1 {
            carry.clear();
            carry.resize(self.codes.len(), i8::MIN);
        }
        for tile in 0..tiles {
            let scores = &bank.scores[tile * (bank.scores.len() / tiles)..];
            let thresholds = S::i8s::from_slice(simd, &bank.thresholds[tile * width..][..width])
                .saturating_add(self.extra);
            let (mut row, mut start) = ([S::i8s::splat(simd, i8::MIN); DEPTH], 0);
            for codes in self.codes.chunks(self.stride) {
                let rows = start..start + codes.len();
                let best = if tiles > 1 {
                    sweep::<S, DEPTH, 1, true>(simd, scores, [codes], &mut row, &mut carry[rows.clone()])
                } else if DEPTH == DEPTHS[0] && codes.len() > 2 * bank.longest {
                    // So shallow a row only waits for the one above. Two halves that share every match
                    // across the middle go side by side in the same time.
                    let half = (codes.len() + bank.longest).div_ceil(2);
                    let halves = [&codes[..half], &codes[codes.len() - half..]];
                    sweep::<S, DEPTH, 2, false>(simd, scores, halves, &mut row, &mut [])
                } else {
                    sweep::<S, DEPTH, 1, false>(simd, scores, [codes], &mut row, &mut [])
                };
                let mut reached = best.simd_ge(thresholds).to_bitmask();
                while reached != 0 {
                    let lane = reached.trailing_zeros() as usize;
                    reached &= reached - 1;
                    if let Some(&(member, column)) = bank.owners.get(tile * width + lane) {
                        let thirds = best[lane].abs_diff(i8::MIN);
                        self.peaks.push(Peak {
                            member,
                            rows: rows.clone(),
                            columns: column..column + DEPTH,
                            thirds,
                        });
                    }
                }
                start = rows.end;
            }
        }
    }
}

/// Runs equally long parts of a target over one tile. The first goes on from `row`, and the last ends in it.
/// With `LINKED`, `carry` holds the last column of the tile before, and then this tile's.
#[inline(always)]
fn sweep<S: Simd, const DEPTH: usize, const PARTS: usize, const LINKED: bool>(
    simd: S,
    scores: &[i8],
    parts: [&[u8]; PARTS],
    row: &mut [S::i8s; DEPTH],
    carry: &mut [i8],
) -> S::i8s {
    let (width, zero, length) = (S::i8s::LEN, S::i8s::splat(simd, i8::MIN), parts[0].len());
    // Several maxima, so that none waits for the one before.
    let (mut rows, mut best) = ([[zero; DEPTH]; PARTS], [zero; 4]);
    rows[0] = *row;
    let carry = if LINKED { &mut carry[..length] } else { carry };
    for at in 0..length {
        for (part, cells) in rows.iter_mut().enumerate() {
            let scores = &scores[usize::from(parts[part][at]) * DEPTH * width..][..DEPTH * width];
            let last = cells[DEPTH - 1];
            let entering = if LINKED { std::mem::replace(&mut carry[at], last[width - 1]) } else { i8::MIN };
            for column in (0..DEPTH).rev() {
                let diagonal =
                    if column == 0 { last.shift_elements_right::<1>(entering) } else { cells[column - 1] };
                cells[column] =
                    diagonal.saturating_add(S::i8s::from_slice(simd, &scores[column * width..][..width]));
                let slot = (part * DEPTH + column) % if width == 64 { 4 } else { 2 };
                best[slot] = best[slot].max(cells[column]);
            }
        }
    }
    *row = rows[PARTS - 1];
    best[0].max(best[1]).max(best[2].max(best[3]))
}
