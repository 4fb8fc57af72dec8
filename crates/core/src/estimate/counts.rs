//! Weighted counts of a profile's events, and the probabilities that they and the priors give.

use super::Recipe;
use super::mixture::Mixture;
use super::priors::{NEGLIGIBLE, Priors};
use super::rows::PathRows;
use crate::statistics::bisect;
use crate::{Alphabet, Label, Profile, Provenance, Transitions};

pub(crate) const MATCH: usize = 0;
pub(crate) const INSERT: usize = 1;
pub(crate) const DELETE: usize = 2;

/// How far counts are scaled down, which lets the priors widen a profile toward remote relatives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dilution {
    /// Until the mean information per column is at most these bits, or by default the alphabet's target.
    /// Short profiles keep more, so that they can still reach a significant score.
    Entropy(Option<f32>),
    /// To this total weight.
    Total(f32),
    /// Not at all.
    None,
}

impl Default for Dilution {
    fn default() -> Self {
        Self::Entropy(None)
    }
}

/// How often each emission and transition was seen, or is expected to be.
#[derive(Clone, Debug)]
pub struct Counts {
    alphabet: Alphabet,
    nine: bool,
    /// Laid out like [`Profile::matches`].
    pub matches: Vec<f64>,
    /// Laid out like [`Profile::inserts`].
    pub inserts: Vec<f64>,
    /// For each node, from and to match, insert and delete.
    pub transitions: Vec<[[f64; 3]; 3]>,
}

impl Counts {
    /// No counts, for a profile of `columns` columns and seven or nine transitions.
    pub fn new(alphabet: Alphabet, columns: usize, nine: bool) -> Self {
        let zeros = |nodes: usize| vec![0.0; nodes * alphabet.size()];
        let transitions = vec![[[0.0; 3]; 3]; columns + 1];
        Self { alphabet, nine, matches: zeros(columns), inserts: zeros(columns + 1), transitions }
    }

    /// Counts a residue in a node's match or insert state. An ambiguous one is shared among its members.
    #[inline]
    pub(crate) fn add_emission(&mut self, node: usize, is_insert: bool, code: u8, weight: f64) {
        let size = self.alphabet.size();
        let counts =
            if is_insert { &mut self.inserts[node * size..] } else { &mut self.matches[(node - 1) * size..] };
        if usize::from(code) < size {
            counts[usize::from(code)] += weight;
        } else {
            let members = self.alphabet.members(code);
            members.iter().for_each(|&member| counts[usize::from(member)] += weight / members.len() as f64);
        }
    }

    /// The counts of weighted paths.
    pub fn of_paths(rows: &PathRows, weights: &[f64], nine: bool) -> Self {
        super::columns::count(
            rows,
            weights,
            &rows.marked(),
            &Recipe { nine_transitions: nine, ..Recipe::default() },
        )
    }

    /// Adds the counts of other sequences on the same profile.
    pub fn add(&mut self, other: &Self) {
        let own = [
            &mut self.matches[..],
            &mut self.inserts,
            self.transitions.as_flattened_mut().as_flattened_mut(),
        ];
        for (own, other) in own.into_iter().zip([
            &other.matches[..],
            &other.inserts,
            other.transitions.as_flattened().as_flattened(),
        ]) {
            own.iter_mut().zip(other).for_each(|(own, other)| *own += other);
        }
    }

    /// The prior that suits these counts, given the total weight of the sequences that were counted.
    pub fn prior(&self, total: f64, dilution: Dilution) -> Prior {
        self.prior_by(total, &Recipe { dilution, ..Recipe::default() })
    }

    pub(super) fn prior_by(&self, total: f64, recipe: &Recipe) -> Prior {
        let priors = &Priors::of(self.alphabet, recipe.pseudocounts);
        let mut mixture = Mixture::new(priors, self.alphabet, &self.matches);
        let scale = match recipe.dilution {
            Dilution::None => 1.0,
            Dilution::Total(weight) => f64::from(weight) / total,
            Dilution::Entropy(target) => {
                let columns = (self.transitions.len() - 1) as f32;
                let for_significance =
                    (recipe.least_bits - (2.0 / (columns * (columns + 1.0))).log2()) / columns;
                let target = target.unwrap_or(priors.target_bits).max(for_significance);
                let mut is_too_sharp = |scale| mixture.estimate(scale as f32) > target;
                if is_too_sharp(1.0) { bisect(0.02 / total.max(1.0), 1.0, 12, is_too_sharp) } else { 1.0 }
            }
        };
        mixture.estimate(scale as f32);
        // Dilution is HMMER's recipe for searching. Nine transitions are chosen to follow an alignment's
        // gaps faithfully, so their counts stay whole.
        let scales = [scale, if self.nine { 1.0 } else { scale }];
        let transitions =
            (0..self.transitions.len()).map(|node| self.transition_alphas(node, priors)).collect();
        Prior {
            scales,
            effective_sequences: (scale * total) as f32,
            matches: mixture.pseudocounts(),
            inserts: priors.inserts,
            transitions,
        }
    }

    /// The unnamed, uncalibrated profile that maximises the counts' likelihood times the prior.
    pub fn estimate(&self, prior: &Prior) -> Profile {
        let (size, [scale, transition_scale]) = (self.alphabet.size(), prior.scales);
        let (mut matches, mut inserts) = (vec![0.0; self.matches.len()], vec![0.0; self.inserts.len()]);
        for ((means, counts), alphas) in
            matches.chunks_mut(size).zip(self.matches.chunks(size)).zip(prior.matches.chunks(size))
        {
            posterior_mean(counts, scale, alphas, means);
        }
        for (means, counts) in inserts.chunks_mut(size).zip(self.inserts.chunks(size)) {
            posterior_mean(counts, scale, prior.inserts, means);
        }
        let node = |(counts, alphas): (&[[f64; 3]; 3], &[[f32; 3]; 3])| {
            let mut means = [[0.0; 3]; 3];
            (0..3).for_each(|from| {
                posterior_mean(&counts[from], transition_scale, &alphas[from], &mut means[from])
            });
            let [[mm, mi, md], [im, ii, id], [dm, di, dd]] = means;
            Transitions { mm, mi, md, im, ii, id, dm, di, dd }
        };
        let mut profile = Profile {
            label: Label::default(),
            alphabet: self.alphabet,
            matches,
            inserts,
            transitions: self.transitions.iter().zip(&prior.transitions).map(node).collect(),
            composition: None,
            calibration: None,
            max_length: None,
            provenance: Provenance {
                effective_sequences: Some(prior.effective_sequences),
                ..Provenance::default()
            },
        };
        profile.composition = Some(profile.mean_composition());
        profile
    }

    fn transition_alphas(&self, node: usize, priors: &Priors) -> [[f32; 3]; 3] {
        let mut alphas = priors.transitions;
        if !self.nine {
            (alphas[INSERT][DELETE], alphas[DELETE][INSERT]) = (0.0, 0.0);
        }
        if node == 0 {
            alphas[DELETE] = [1.0, 0.0, 0.0];
        }
        if node + 1 == self.transitions.len() {
            alphas.iter_mut().for_each(|from| from[DELETE] = 0.0);
        }
        alphas
    }
}

/// Pseudocounts, and how far real counts are scaled down beside them.
#[derive(Clone, Debug)]
pub struct Prior {
    /// For emissions, and for transitions.
    scales: [f64; 2],
    effective_sequences: f32,
    matches: Vec<f32>,
    inserts: &'static [f32],
    transitions: Vec<[[f32; 3]; 3]>,
}

impl Prior {
    /// The log density of a profile, up to a constant, on the scale of the unscaled counts' likelihood.
    pub fn bits(&self, profile: &Profile) -> f64 {
        let term =
            |(&alpha, p): (&f32, f32)| if alpha > 0.0 { f64::from(alpha) * f64::from(p).log2() } else { 0.0 };
        let emissions = self.matches.iter().zip(profile.matches.iter().copied()).map(term);
        let transitions = profile.transitions.iter().flat_map(Transitions::in_order);
        let transitions = self.transitions.iter().flatten().flatten().zip(transitions).map(term);
        emissions.sum::<f64>() / self.scales[0] + transitions.sum::<f64>() / self.scales[1]
    }
}

/// The mean of a Dirichlet distribution after seeing the scaled counts. What the prior rules out stays out.
fn posterior_mean(counts: &[f64], scale: f64, alphas: &[f32], means: &mut [f32]) {
    for ((mean, count), &alpha) in means.iter_mut().zip(counts).zip(alphas) {
        *mean = if alpha > 0.0 { (count * scale) as f32 + alpha } else { 0.0 };
    }
    let total: f32 = means.iter().sum();
    means.iter_mut().for_each(|mean| *mean = if *mean < NEGLIGIBLE * total { 0.0 } else { *mean / total });
}
