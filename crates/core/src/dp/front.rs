//! The one row that Forward or Backward carries from each residue to the next.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::semiring::Semiring;
use crate::lanes::Lanes;

/// Weights are brought back to about one after this many rows, before they can overflow.
pub(super) const RESCALE_EVERY: usize = 8;

/// What a block hands on to the match and insert states of the adjacent row.
#[derive(Clone, Copy)]
pub(super) struct Handed {
    pub matched: Lanes,
    pub inserted: Lanes,
}

/// A whole row, which is zero outside `live`.
#[derive(Clone, Default)]
// Side by side, the flanks would be stored one by one and loaded as a pair, which stalls the CPU.
#[repr(C)]
pub(super) struct Front {
    /// In stripes, the deletions that come into each lane from the left, which `blocks` does not yet count.
    pub crossed: Lanes,
    /// The flank before the profile.
    pub before: f32,
    pub blocks: Vec<Handed>,
    pub live: Range<usize>,
    /// The flank after the profile.
    pub after: f32,
    zero: f32,
}

impl Front {
    /// Starts afresh, in time that does not grow with a long profile that was used before.
    pub fn reset<R: Semiring>(&mut self, blocks: usize, before: f32, after: f32) {
        if self.zero != R::ZERO {
            (self.zero, self.live) = (R::ZERO, 0..0);
            self.blocks.clear();
        }
        self.narrow(0..0);
        self.blocks.resize(blocks, self.nothing());
        (self.before, self.after, self.crossed) = (before, after, Lanes::splat(R::ZERO));
    }

    /// Makes `live` the live blocks, and clears those that no longer are.
    #[inline(always)]
    pub fn narrow(&mut self, live: Range<usize>) {
        if live != self.live {
            let (nothing, Range { start, end }) = (self.nothing(), self.live.clone());
            self.blocks[start..live.start.clamp(start, end)].fill(nothing);
            self.blocks[live.end.clamp(start, end)..end].fill(nothing);
            self.live = live;
        }
    }

    /// The largest weight.
    #[inline(always)]
    pub fn peak<S: Simd>(&self, simd: S) -> f32 {
        let mut peak = self.crossed.load(simd).max(self.before.max(self.after));
        for block in &self.blocks[self.live.clone()] {
            peak = peak.max(block.matched.load(simd).max(block.inserted.load(simd)));
        }
        peak.reduce_max()
    }

    #[inline(always)]
    pub fn rescale<S: Simd, R: Semiring>(&mut self, simd: S, factor: f32) {
        for block in &mut self.blocks[self.live.clone()] {
            block.matched = R::rescale(block.matched.load(simd), factor).into();
            block.inserted = R::rescale(block.inserted.load(simd), factor).into();
        }
        self.crossed = R::rescale(self.crossed.load(simd), factor).into();
        self.before = R::multiply(self.before, factor).max(R::FLOOR);
        self.after = R::multiply(self.after, factor).max(R::FLOOR);
    }

    #[inline(always)]
    fn nothing(&self) -> Handed {
        Handed { matched: Lanes::splat(self.zero), inserted: Lanes::splat(self.zero) }
    }
}
