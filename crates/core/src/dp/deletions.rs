//! Runs of delete states along a row, as a prefix scan.
//!
//! Each delete state depends on its neighbour, which would be one step per column. Instead, every lane
//! gathers the runs of 1, 2, 4 and 8 columns before it, and then the finished block before it. Only that
//! last step makes one block wait for another.

use fearless_simd::prelude::*;

use super::model::{LEAPS, Leaps};
use super::semiring::Semiring;
use crate::lanes::Vector;

/// What the scan remembers of the block before.
pub(super) struct Scan<S: Simd>([Vector<S>; LEAPS]);

impl<S: Simd> Scan<S> {
    #[inline(always)]
    pub fn new(zero: Vector<S>) -> Self {
        Self([zero; LEAPS])
    }

    /// From the weights that open a deletion in each column, those of the block's delete states.
    #[inline(always)]
    pub fn rightward<R: Semiring>(&mut self, opened: Vector<S>, leaps: &Leaps) -> Vector<S> {
        let (simd, earlier) = (opened.simd, self.0);
        let two = R::times_plus(earlier[0].slide::<15>(opened), leaps[0].load(simd), opened);
        let four = R::times_plus(earlier[1].slide::<14>(two), leaps[1].load(simd), two);
        let eight = R::times_plus(earlier[2].slide::<12>(four), leaps[2].load(simd), four);
        let sixteen = R::times_plus(earlier[3].slide::<8>(eight), leaps[3].load(simd), eight);
        let all = R::times_plus(earlier[4], leaps[4].load(simd), sixteen);
        self.0 = [opened, two, four, eight, all];
        earlier[4].slide::<15>(all)
    }

    /// From the weights that close a deletion in each column, those of the block's delete states and
    /// of the ones a column to their right.
    #[inline(always)]
    pub fn leftward<R: Semiring>(&mut self, closed: Vector<S>, leaps: &Leaps) -> [Vector<S>; 2] {
        let (simd, later) = (closed.simd, self.0);
        let two = R::times_plus(closed.slide::<1>(later[0]), leaps[0].load(simd), closed);
        let four = R::times_plus(two.slide::<2>(later[1]), leaps[1].load(simd), two);
        let eight = R::times_plus(four.slide::<4>(later[2]), leaps[2].load(simd), four);
        let sixteen = R::times_plus(eight.slide::<8>(later[3]), leaps[3].load(simd), eight);
        let all = R::times_plus(later[4], leaps[4].load(simd), sixteen);
        self.0 = [closed, two, four, eight, all];
        [all, all.slide::<1>(later[4])]
    }
}
