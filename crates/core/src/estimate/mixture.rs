//! Match emissions under a mixture of Dirichlet priors, sixteen columns at a time.

use std::f32::consts::LOG2_E;

use fearless_simd::{Level, dispatch, prelude::*};

use super::priors::Priors;
use crate::Alphabet;
use crate::lanes::{Lanes, Vector, WIDTH, exp, ln, ln_gamma};

/// The counts of all match columns, and their latest estimate.
pub(super) struct Mixture {
    components: Vec<Component>,
    background: &'static [f32],
    columns: usize,
    /// For each block of columns, a vector for each residue.
    counts: Vec<Lanes>,
    /// The latest estimate is the scaled counts plus these, normalised.
    pseudocounts: Vec<Lanes>,
}

struct Component {
    alphas: &'static [f32],
    total: f32,
    /// The part of the log evidence that does not depend on the counts.
    constant: f32,
}

impl Mixture {
    pub fn new(priors: &Priors, alphabet: Alphabet, matches: &[f64]) -> Self {
        let component = |&(weight, alphas): &(f32, &'static [f32])| {
            let total = alphas.iter().sum();
            let constant =
                weight.ln() + libm::lgammaf(total) - alphas.iter().map(|&a| libm::lgammaf(a)).sum::<f32>();
            Component { alphas, total, constant }
        };
        let size = alphabet.size();
        let transposed = |block: &[f64], residue| {
            Lanes::from_fn(|lane| block.get(lane * size + residue).map_or(0.0, |&count| count as f32))
        };
        let blocks = matches.chunks(WIDTH * size);
        let counts: Vec<_> =
            blocks.flat_map(|block| (0..size).map(move |residue| transposed(block, residue))).collect();
        Self {
            components: priors.matches.iter().map(component).collect(),
            background: alphabet.background(),
            columns: matches.len() / size,
            pseudocounts: counts.clone(),
            counts,
        }
    }

    /// Estimates from the counts times `scale`, and returns the mean information per column in bits.
    pub fn estimate(&mut self, scale: f32) -> f32 {
        dispatch!(Level::new(), simd => self.estimate_blocks(simd, scale))
    }

    /// The pseudocounts of the latest estimate, a column after another.
    pub fn pseudocounts(&self) -> Vec<f32> {
        let size = self.background.len();
        let column = |at: usize| {
            self.pseudocounts[at / WIDTH * size..][..size].iter().map(move |lanes| lanes.0[at % WIDTH])
        };
        (0..self.columns).flat_map(column).collect()
    }

    #[inline(always)]
    fn estimate_blocks<S: Simd>(&mut self, simd: S, scale: f32) -> f32 {
        let (size, zero) = (self.background.len(), Vector::splat(simd, 0.0));
        let (mut evidence, mut information) = (vec![Lanes::default(); self.components.len()], 0.0);
        for (block, (counts, pseudocounts)) in
            self.counts.chunks(size).zip(self.pseudocounts.chunks_mut(size)).enumerate()
        {
            let (mut seen, mut best) = (zero, Vector::splat(simd, f32::MIN));
            for count in counts {
                seen += count.load(simd) * scale;
            }
            for (evidence, component) in evidence.iter_mut().zip(&self.components) {
                let mut sum = -ln_gamma(seen + component.total) + component.constant;
                for (count, &alpha) in counts.iter().zip(component.alphas) {
                    sum += ln_gamma(count.load(simd).mul_add(scale, alpha));
                }
                (*evidence, best) = (sum.into(), best.max(sum));
            }

            // The mean of the components' posterior means is that of one Dirichlet, with these parameters.
            pseudocounts.fill(Lanes::default());
            let (mut total, mut per_count) = (zero, zero);
            for (evidence, component) in evidence.iter().zip(&self.components) {
                let weight = exp(evidence.load(simd) - best);
                let share = weight / (seen + component.total);
                for (pseudocount, &alpha) in pseudocounts.iter_mut().zip(component.alphas) {
                    *pseudocount = share.mul_add(alpha, pseudocount.load(simd)).into();
                }
                (total, per_count) = (total + weight, per_count + share);
            }

            let mut nats = zero;
            for ((pseudocount, count), &background) in
                pseudocounts.iter_mut().zip(counts).zip(self.background)
            {
                let alpha = pseudocount.load(simd) / per_count;
                let probability = count.load(simd).mul_add(scale, alpha) * per_count / total;
                nats = probability.mul_add(ln(probability / background), nats);
                *pseudocount = alpha.into();
            }
            information +=
                nats.iter().take(self.columns - block * WIDTH).map(|&nats| f64::from(nats)).sum::<f64>();
        }
        (information / self.columns as f64) as f32 * LOG2_E
    }
}
