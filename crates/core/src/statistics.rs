//! The null model, and how scores are distributed on random sequences.

use std::f64::consts::LN_2;

use crate::Tail;

/// The log probability that the null model gives to a length. Its residues cancel in every odds ratio.
pub fn null_nats(length: usize) -> f64 {
    let length = length as f64;
    if length == 0.0 { 0.0 } else { -length * length.recip().ln_1p() - length.ln_1p() }
}

/// A local score in nats as bits over the null model.
pub fn bits(nats: f64, length: usize) -> f64 {
    (nats - null_nats(length)) / LN_2
}

impl Tail {
    /// The log of the chance of at least these bits, under an exponential tail.
    pub fn exponential_log_p(self, bits: f64) -> f64 {
        (-f64::from(self.slope) * (bits - f64::from(self.location))).min(0.0)
    }

    /// The bits that an exponential tail exceeds with chance `p`.
    pub fn exponential_bits(self, p: f64) -> f64 {
        if p >= 1.0 { f64::NEG_INFINITY } else { f64::from(self.location) - p.ln() / f64::from(self.slope) }
    }

    /// The bits that a Gumbel distribution exceeds with chance `p`.
    pub fn gumbel_bits(self, p: f64) -> f64 {
        f64::from(self.location) - (-(-p.min(1.0)).ln_1p()).ln() / f64::from(self.slope)
    }

    /// The likeliest Gumbel distribution with a given slope.
    pub(crate) fn fit_gumbel_location(scores: &[f64], slope: f64) -> Self {
        let least = scores.iter().copied().fold(f64::INFINITY, f64::min);
        let mean =
            scores.iter().map(|score| (-slope * (score - least)).exp()).sum::<f64>() / scores.len() as f64;
        Self { location: (least - mean.ln() / slope) as f32, slope: slope as f32 }
    }

    /// The likeliest Gumbel distribution.
    pub(crate) fn fit_gumbel(scores: &[f64]) -> Self {
        let least = scores.iter().copied().fold(f64::INFINITY, f64::min);
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        // At the best slope, its inverse is the mean less the mean under weights exp(-slope * score).
        let is_too_steep = |slope: f64| {
            let weighted = scores.iter().map(|&score| (score, (-slope * (score - least)).exp()));
            let (sum, total) = weighted.fold((0.0, 0.0), |(sum, total), (x, w)| (sum + x * w, total + w));
            slope.recip() < mean - sum / total
        };
        Self::fit_gumbel_location(scores, bisect(0.01, 100.0, 18, is_too_steep))
    }
}

/// Where `is_above` turns true between two positive bounds, found by halving their ratio `steps` times.
pub(crate) fn bisect(
    mut low: f64,
    mut high: f64,
    steps: usize,
    mut is_above: impl FnMut(f64) -> bool,
) -> f64 {
    for _ in 0..steps {
        let middle = (low * high).sqrt();
        *(if is_above(middle) { &mut high } else { &mut low }) = middle;
    }
    (low * high).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gumbel_is_recovered_from_its_quantiles() {
        let source = Tail { location: -9.5, slope: 0.71 };
        let scores: Vec<_> = (0..2000).map(|n| source.gumbel_bits((f64::from(n) + 0.5) / 2000.0)).collect();
        let fitted = Tail::fit_gumbel(&scores);
        assert!((fitted.location - source.location).abs() < 0.01, "{fitted:?}");
        assert!((fitted.slope - source.slope).abs() < 0.005, "{fitted:?}");
    }

    #[test]
    fn the_null_length_is_geometric() {
        assert!((null_nats(3) - (0.75_f64.powi(3) * 0.25).ln()).abs() < 1e-12);
    }
}
