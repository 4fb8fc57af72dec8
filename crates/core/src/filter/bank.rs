//! Profiles laid out for the ungapped filter, which finds a target's best match without gaps to each.
//!
//! They lie end to end across the lanes of a *tile*, each lane holding a few consecutive columns.

use fearless_simd::{Level, dispatch, prelude::*};

use super::Ungapped;
use super::bytes::LineAligned;

/// The numbers of columns that a lane may hold; the last is what the registers allow.
const DEPTHS: [usize; 8] = [2, 3, 4, 5, 6, 8, 10, 12];
/// The least of them in tiles that are linked.
const LINKED_DEPTH: usize = 8;
/// Columns of -128 after each profile, enough to end any match.
const SPACER: usize = 2;

/// Profiles that are scanned together: one tile of them, or several tiles linked by a long profile.
pub struct Bank {
    pub(super) level: Level,
    pub(super) depth: usize,
    pub(super) tiles: usize,
    tile_bytes: usize,
    /// For each tile and code, `depth` vectors.
    scores: LineAligned<i8>,
    /// For each lane, the byte at which its profile's matches are reported.
    pub(super) thresholds: Vec<i8>,
    /// For each lane, its member and first column.
    pub(super) owners: Vec<(usize, usize)>,
    /// For each lane of a tile, the one before. The compiler makes slower code of a constant.
    pub(super) rotation: Vec<u8>,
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
        let tiles_at = |depth| {
            members.iter().map(|(m, _)| lanes_for(m.columns, depth)).sum::<usize>().div_ceil(width).max(1)
        };
        let possible = DEPTHS.into_iter().filter(|&depth| depth >= LINKED_DEPTH || tiles_at(depth) == 1);
        // A row of a tile costs about two vectors more than it has.
        let depth = possible.min_by_key(|&depth| tiles_at(depth) * (depth + 2)).unwrap_or(LINKED_DEPTH);
        let tiles = tiles_at(depth);
        let codes = members.first().map_or(0, |(member, _)| member.thirds.len() / member.columns);
        let mut scores = LineAligned::default();
        let tile_bytes = codes * depth * width;
        scores.refill(tiles * tile_bytes, i8::MIN);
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
        thresholds.resize(tiles * width, i8::MAX);
        let rotation = (0..width).map(|lane| ((lane + width - 1) % width) as u8).collect();
        Self { level, depth, tiles, tile_bytes, scores, thresholds, owners, rotation }
    }

    /// The scores from a tile on.
    #[inline(always)]
    pub(super) fn tile(&self, tile: usize) -> &[i8] {
        &self.scores[tile * self.tile_bytes..]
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
