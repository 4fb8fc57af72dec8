//! Runs targets over the tiles of a [`Bank`], in saturating bytes.
//!
//! A whole row of a tile stays in registers and its scores in the first cache, so a vector of cells costs one
//! addition and one maximum. The byte -128 stands for a score of zero, where saturation restarts a match.
//! A shallow row would only wait for the one above, so several targets then go side by side.

use std::iter::Enumerate;
use std::ops::Range;

use fearless_simd::{dispatch, prelude::*};

use super::Bank;

/// A match that reached its profile's threshold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Peak {
    /// The target, by its place among those scanned.
    pub target: usize,
    /// The profile, by its place in the bank.
    pub member: usize,
    /// The residues among which the match ends.
    pub rows: Range<usize>,
    /// The columns, from 0, among which it ends.
    pub columns: Range<usize>,
    /// Its score, where 255 means at least that.
    pub thirds: u8,
}

impl Bank {
    /// Reports the best match of each lane in each `stride` residues of each target, if it reaches its
    /// threshold plus the thirds that come with the target. Those of different targets come in no order.
    pub fn scan(
        &self,
        targets: &mut dyn Iterator<Item = (&[u8], i8)>,
        stride: usize,
        report: &mut dyn FnMut(Peak),
    ) {
        let tiles = self.tiles;
        let mut scan = Scan {
            bank: self,
            targets: (targets as &mut dyn Iterator<Item = _>).enumerate(),
            stride,
            report,
        };
        dispatch!(self.level, simd => match self.depth {
            8 if tiles > 1 => scan.run::<_, 8, 1, true>(simd),
            10 if tiles > 1 => scan.run::<_, 10, 1, true>(simd),
            _ if tiles > 1 => scan.run::<_, 12, 1, true>(simd),
            2 => scan.run::<_, 2, 4, false>(simd),
            3 => scan.run::<_, 3, 3, false>(simd),
            4 => scan.run::<_, 4, 2, false>(simd),
            5 => scan.run::<_, 5, 2, false>(simd),
            6 => scan.run::<_, 6, 1, false>(simd),
            8 => scan.run::<_, 8, 1, false>(simd),
            10 => scan.run::<_, 10, 1, false>(simd),
            _ => scan.run::<_, 12, 1, false>(simd),
        });
    }
}

/// One stride of one target over one tile.
struct Lap<'a> {
    target: usize,
    codes: &'a [u8],
    extra: i8,
    tile: usize,
    rows: Range<usize>,
}

struct Scan<'a, 'codes> {
    bank: &'a Bank,
    targets: Enumerate<&'a mut dyn Iterator<Item = (&'codes [u8], i8)>>,
    stride: usize,
    report: &'a mut dyn FnMut(Peak),
}

impl<'codes> Scan<'_, 'codes> {
    #[inline(always)]
    fn run<S: Simd, const DEPTH: usize, const ABREAST: usize, const LINKED: bool>(&mut self, simd: S) {
        let zero = S::i8s::splat(simd, i8::MIN);
        let mut rows = [Row::<S, DEPTH> { cells: [zero; DEPTH], best: zero }; ABREAST];
        let mut laps: [Lap; ABREAST] = std::array::from_fn(|_| self.next_target());
        let (mut ahead, mut carry) = (laps.each_ref().map(|lap| &lap.codes[lap.rows.clone()]), Vec::new());
        loop {
            // Which lap ends first is anyone's guess, so it is found without a branch.
            let left = |place: usize| {
                if laps[place].codes.is_empty() { usize::MAX } else { ahead[place].len() * ABREAST + place }
            };
            let least = (0..ABREAST).map(left).fold(usize::MAX, usize::min);
            if least == usize::MAX {
                return;
            }
            // A place without a target repeats another's, and is not reported.
            let (place, length) = (least % ABREAST, least / ABREAST);
            let mut codes = [ahead[place]; ABREAST];
            for (codes, ahead) in codes.iter_mut().zip(&mut ahead) {
                *codes = ahead.split_off(..length).unwrap_or(codes);
            }
            let lap = &mut laps[place];
            if LINKED && (lap.tile, lap.rows.start) == (0, 0) {
                carry.clear();
                carry.resize(lap.codes.len(), i8::MIN);
            }
            let carry = if LINKED { &mut carry[lap.rows.clone()] } else { &mut [] };
            let is_one_sweep = Self::is_one_sweep::<ABREAST>(lap);
            sweep::<S, DEPTH, ABREAST, LINKED>(
                simd,
                self.bank,
                lap.tile,
                codes,
                &mut rows,
                is_one_sweep,
                carry,
            );

            self.finish::<S>(simd, lap, std::mem::replace(&mut rows[place].best, zero));
            self.advance(lap);
            ahead[place] = &lap.codes[lap.rows.clone()];
            if lap.rows.start == 0 && !Self::is_one_sweep::<ABREAST>(lap) {
                rows[place].cells = [zero; DEPTH];
            }
        }
    }

    /// Whether one sweep takes a target from start to end, so that its cells need not be stored.
    #[inline(always)]
    fn is_one_sweep<const ABREAST: usize>(lap: &Lap) -> bool {
        ABREAST == 1 && lap.rows.len() == lap.codes.len()
    }

    #[inline(always)]
    fn finish<S: Simd>(&mut self, simd: S, lap: &Lap, best: S::i8s) {
        let (bank, first_lane) = (self.bank, lap.tile * S::i8s::LEN);
        let thresholds = S::i8s::from_slice(simd, &bank.thresholds[first_lane..][..S::i8s::LEN]);
        let mut reached = best.simd_ge(thresholds.saturating_add(lap.extra)).to_bitmask();
        while reached != 0 {
            let lane = reached.trailing_zeros() as usize;
            reached &= reached - 1;
            if let Some(&(member, column)) = bank.owners.get(first_lane + lane) {
                let (rows, columns) = (lap.rows.clone(), column..column + bank.depth);
                (self.report)(Peak {
                    target: lap.target,
                    member,
                    rows,
                    columns,
                    thirds: best[lane].abs_diff(i8::MIN),
                });
            }
        }
    }

    /// Goes on to the next stride, tile or target.
    #[inline(always)]
    fn advance(&mut self, lap: &mut Lap<'codes>) {
        if lap.rows.end < lap.codes.len() {
            lap.rows = self.stride_from(lap.rows.end, lap.codes);
        } else if lap.tile + 1 < self.bank.tiles {
            (lap.tile, lap.rows) = (lap.tile + 1, self.stride_from(0, lap.codes));
        } else {
            *lap = self.next_target();
        }
    }

    /// After the last target, a lap has no codes.
    #[inline(always)]
    fn next_target(&mut self) -> Lap<'codes> {
        let (target, (codes, extra)) =
            self.targets.find(|(_, (codes, _))| !codes.is_empty()).unwrap_or_default();
        Lap { target, codes, extra, tile: 0, rows: self.stride_from(0, codes) }
    }

    #[inline(always)]
    fn stride_from(&self, start: usize, codes: &[u8]) -> Range<usize> {
        start..codes.len().min(start.saturating_add(self.stride))
    }
}

/// Where a target stands on a tile.
#[derive(Clone, Copy)]
struct Row<S: Simd, const DEPTH: usize> {
    cells: [S::i8s; DEPTH],
    best: S::i8s,
}

/// Takes rows further, by equally many codes. With `LINKED`, `carry` holds the last column of the tile before,
/// and then this tile's. Inlined, the loop would lose its registers to the caller.
#[inline(never)]
fn sweep<S: Simd, const DEPTH: usize, const ABREAST: usize, const LINKED: bool>(
    simd: S,
    bank: &Bank,
    tile: usize,
    mut codes: [&[u8]; ABREAST],
    rows: &mut [Row<S, DEPTH>; ABREAST],
    is_one_sweep: bool,
    carry: &mut [i8],
) {
    simd.vectorize(
        #[inline(always)]
        move || {
            let (width, scores, length) = (S::i8s::LEN, bank.tile(tile), codes[0].len());
            // A constant where it can be.
            let (zero, keeps_cells) = (S::i8s::splat(simd, i8::MIN), ABREAST > 1 || !is_one_sweep);
            let rotation = S::u8s::from_slice(simd, &bank.rotation[..width]);
            let carry = if LINKED { &mut carry[..length] } else { carry };
            // Several maxima, so that none waits for the one before. Narrower vectors have fewer registers.
            let maxima = (DEPTH / 2).min(if width == 64 { 4 } else { 2 });
            let (mut cells, mut best) = ([[zero; DEPTH]; ABREAST], [[zero; 4]; ABREAST]);
            for place in 0..ABREAST {
                if keeps_cells {
                    (cells[place], best[place][0]) = (rows[place].cells, rows[place].best);
                }
                codes[place] = &codes[place][..length];
            }
            for at in 0..length {
                for (place, cells) in cells.iter_mut().enumerate() {
                    let first = usize::from(codes[place][at]) * DEPTH * width;
                    let (scores, last) = (&scores[first..first + DEPTH * width], cells[DEPTH - 1]);
                    // A lone tile ends in a spacer, which may as well come round.
                    let shifted = if LINKED {
                        last.shift_elements_right::<1>(std::mem::replace(&mut carry[at], last[width - 1]))
                    } else if width == 64 {
                        last.swizzle_dyn(rotation)
                    } else {
                        last.rotate_elements_right::<1>()
                    };
                    for column in (0..DEPTH).rev() {
                        let score = S::i8s::from_slice(simd, &scores[column * width..][..width]);
                        cells[column] =
                            if column == 0 { shifted } else { cells[column - 1] }.saturating_add(score);
                        best[place][column % maxima] = best[place][column % maxima].max(cells[column]);
                    }
                }
            }
            for place in 0..ABREAST {
                let [a, b, c, d] = best[place];
                rows[place].best = a.max(b).max(c.max(d));
                if keeps_cells {
                    rows[place].cells = cells[place];
                }
            }
        },
    )
}
