//! What each match state makes of each residue code.

use std::f32::consts::LOG2_E;

use fearless_simd::{Level, dispatch, prelude::*};

use super::model::Layout;
use super::semiring::{Best, Semiring};
use crate::Alphabet;
use crate::lanes::{Lanes, Vector, WIDTH, exp, ln};

/// A profile's log-odds match scores.
pub(crate) struct MatchScores {
    nats: Vec<Lanes>,
    blocks: usize,
}

impl MatchScores {
    /// From the emissions of all columns, laid out as in a profile.
    pub fn new(alphabet: Alphabet, matches: &[f32]) -> Self {
        let nats = match_weights::<Best>(alphabet, matches, alphabet.background(), Layout::Blocked);
        Self { blocks: nats.len() / alphabet.codes(), nats }
    }

    /// For each code, its scores in nats along the columns, and then some padding.
    pub fn rows(&self) -> impl Iterator<Item = &[Lanes]> {
        self.nats.chunks(self.blocks)
    }

    /// The score of a code in a column, which counts from 0.
    #[inline]
    pub fn bits(&self, column: usize, code: u8) -> f32 {
        self.nats[usize::from(code) * self.blocks + column / WIDTH].0[column % WIDTH] * LOG2_E
    }
}

/// The odds of the match states, as a row of blocks for each code.
///
/// An ambiguity code takes the background-weighted mean of its members' log scores.
pub(super) fn match_weights<R: Semiring>(
    alphabet: Alphabet,
    matches: &[f32],
    background: &[f32],
    layout: Layout,
) -> Vec<Lanes> {
    dispatch!(Level::new(), simd => tabulate::<_, R>(simd, alphabet, matches, background, layout))
}

#[inline(always)]
fn tabulate<S: Simd, R: Semiring>(
    simd: S,
    alphabet: Alphabet,
    matches: &[f32],
    background: &[f32],
    layout: Layout,
) -> Vec<Lanes> {
    let columns = matches.len() / alphabet.size();
    let blocks = columns.div_ceil(WIDTH);
    let mut table = vec![Lanes::splat(R::ZERO); alphabet.codes() * blocks];
    let mut scores = vec![Lanes::default(); alphabet.size()];
    for block in 0..blocks {
        for (code, score) in scores.iter_mut().enumerate() {
            let emissions =
                layout.deal(columns, block, 0.0, |column| matches[column * alphabet.size() + code]);
            let odds = emissions.load(simd) / background[code];
            table[code * blocks + block] = R::from_odds(odds).into();
            *score = odds.simd_gt(f32::MIN_POSITIVE).select(ln(odds), Vector::splat(simd, -1e6)).into();
        }
        for code in alphabet.size() as u8..alphabet.stop() {
            let (mut sum, mut weight) = (Vector::splat(simd, 0.0), 0.0);
            for &member in alphabet.members(code) {
                sum = scores[usize::from(member)].load(simd).mul_add(background[usize::from(member)], sum);
                weight += background[usize::from(member)];
            }
            table[usize::from(code) * blocks + block] = R::from_odds(exp(sum / weight)).into();
        }
    }
    table
}
