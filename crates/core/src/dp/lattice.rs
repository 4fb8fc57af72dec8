//! One sequence against one model, within a band: what every kernel takes.

use std::ops::Range;

use super::mode::Flanks;
use super::model::Model;
use super::semiring::Semiring;
use crate::Band;

/// A sequence to run a profile over.
#[derive(Clone, Copy, Debug)]
pub struct Subject<'a> {
    /// Its residue codes.
    pub codes: &'a [u8],
    /// The cells to visit, or `None` for the widest band: all of them.
    pub band: Option<&'a Band>,
    /// The states outside the profile.
    pub flanks: Flanks,
}

/// Row `i` of a lattice holds the states that emit residue `i`, and the deletions after them.
pub(super) struct Lattice<'a, R> {
    pub model: &'a Model<R>,
    pub codes: &'a [u8],
    band: Option<&'a Band>,
    /// In the semiring's weights.
    pub flanks: Flanks,
    /// A weight up to which a row needs no rescaling.
    pub roomy: f32,
}

impl<'a, R: Semiring> Lattice<'a, R> {
    pub fn new(model: &'a Model<R>, subject: Subject<'a>) -> Self {
        let Subject { codes, band, flanks } = subject;
        Self { model, codes, band, flanks: flanks.weighed::<R>(), roomy: R::weight(1024.0) }
    }

    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.codes.len()
    }

    #[inline(always)]
    pub fn blocks(&self, row: usize) -> Range<usize> {
        self.band.map_or(0..self.model.blocks(), |band| band.blocks(row))
    }

    /// The weights of this row's residue in the flank before the profile, and in the flank after it.
    #[inline(always)]
    pub fn loops(&self, row: usize) -> (f32, f32) {
        (self.flanks.before.at(row), self.flanks.after.at(self.rows() - 1 - row))
    }
}
