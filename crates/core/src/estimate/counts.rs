//! Weighted counts of a profile's events, and the probabilities that they and the priors give.

use super::mixture::Mixture;
use super::priors::Priors;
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
    pub fn add_emission(&mut self, node: usize, is_insert: bool, code: u8, weight: f64) {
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

    /// The unnamed, uncalibrated profile, given the total weight of the sequences that were counted.
    pub fn estimate(&self, total: f64, dilution: Dilution) -> Profile {
        let priors = Priors::of(self.alphabet);
        let mut mixture = Mixture::new(priors, self.alphabet, &self.matches);
        let scale = match dilution {
            Dilution::None => 1.0,
            Dilution::Total(weight) => f64::from(weight) / total,
            Dilution::Entropy(target) => {
                let columns = (self.transitions.len() - 1) as f32;
                let for_significance = (45.0 - (2.0 / (columns * (columns + 1.0))).log2()) / columns;
                let target = target.unwrap_or(priors.target_bits).max(for_significance);
                let mut is_too_sharp = |scale| mixture.estimate(scale as f32) > target;
                if is_too_sharp(1.0) { bisect(0.02 / total.max(1.0), 1.0, 12, is_too_sharp) } else { 1.0 }
            }
        };
        mixture.estimate(scale as f32);
        let mut inserts = vec![0.0; self.inserts.len()];
        for (means, counts) in
            inserts.chunks_mut(self.alphabet.size()).zip(self.inserts.chunks(self.alphabet.size()))
        {
            posterior_mean(counts, scale, priors.inserts, means);
        }
        let mut profile = Profile {
            label: Label::default(),
            alphabet: self.alphabet,
            matches: mixture.emissions(),
            inserts,
            transitions: (0..self.transitions.len())
                .map(|node| self.node_transitions(node, scale, priors))
                .collect(),
            composition: None,
            calibration: None,
            max_length: None,
            provenance: Provenance {
                effective_sequences: Some((scale * total) as f32),
                ..Provenance::default()
            },
        };
        profile.composition = Some(profile.mean_composition());
        profile
    }

    fn node_transitions(&self, node: usize, scale: f64, priors: &Priors) -> Transitions {
        let mut alphas = priors.transitions;
        if !self.nine {
            (alphas[INSERT][DELETE], alphas[DELETE][INSERT]) = (0.0, 0.0);
        }
        // Dilution is HMMER's recipe for searching. Nine transitions are chosen to follow an alignment's
        // gaps faithfully, so their counts stay whole.
        let scale = if self.nine { 1.0 } else { scale };
        if node == 0 {
            alphas[DELETE] = [1.0, 0.0, 0.0];
        }
        if node + 1 == self.transitions.len() {
            alphas.iter_mut().for_each(|from| from[DELETE] = 0.0);
        }
        let [[mm, mi, md], [im, ii, id], [dm, di, dd]] = [MATCH, INSERT, DELETE].map(|from| {
            let mut means = [0.0; 3];
            posterior_mean(&self.transitions[node][from], scale, &alphas[from], &mut means);
            means
        });
        Transitions { mm, mi, md, im, ii, id, dm, di, dd }
    }
}

/// The mean of a Dirichlet distribution after seeing the scaled counts. What the prior rules out stays out.
fn posterior_mean(counts: &[f64], scale: f64, alphas: &[f32], means: &mut [f32]) {
    for ((mean, count), &alpha) in means.iter_mut().zip(counts).zip(alphas) {
        *mean = if alpha > 0.0 { (count * scale) as f32 + alpha } else { 0.0 };
    }
    let total: f32 = means.iter().sum();
    means.iter_mut().for_each(|mean| *mean /= total);
}
