//! Small models chained into a large one, as words are into speech.

use std::ops::Range;

use super::{Hmm, Transitions};
use crate::error::require;
use crate::{Emission, Result};

/// One model of a [`Network`]. It is entered by its start probabilities, and left from its last state.
#[derive(Clone, Debug)]
pub struct Part<L, E> {
    /// What a passage through the model is read as.
    pub label: L,
    /// The model.
    pub hmm: Hmm<E>,
    /// The probability of leaving, at each step in the last state.
    pub leave: f64,
}

/// One passage through a [`Part`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Labelled<L> {
    /// The part's label.
    pub label: L,
    /// The positions of its observations.
    pub span: Range<usize>,
}

/// A model whose best path reads off a sequence of labels.
#[derive(Clone, Debug)]
pub struct Network<L, E> {
    hmm: Hmm<E>,
    labels: Vec<L>,
    /// The part that each state belongs to.
    owners: Vec<usize>,
    /// For each edge, whether it more probably starts a passage than continues one.
    is_entry: Vec<bool>,
}

impl<L: Clone, E: Emission> Network<L, E> {
    /// Joins parts. `start` says which comes first, and `grammar` which follows which. A sequence ends with
    /// the last state of any part.
    pub fn new(parts: &[Part<L, E>], start: &[f64], grammar: &Transitions) -> Result<Self> {
        let count = parts.len();
        require!(
            start.len() == count && grammar.states() == count,
            "the grammar must be one of {count} parts"
        );
        require!(parts.iter().all(|part| part.leave > 0.0 && part.leave <= 1.0), "every part must be left");
        let (mut firsts, mut lasts, mut owners, mut inner) = (vec![], vec![], vec![], vec![]);
        let (mut starts, mut emissions, mut ties) = (vec![], vec![], vec![]);
        for (index, Part { hmm, leave, .. }) in parts.iter().enumerate() {
            let (first, last) = (owners.len(), owners.len() + hmm.states() - 1);
            inner.extend(hmm.transitions.edges.iter().map(|edge| {
                let stay = if first + edge.from == last { 1.0 - leave } else { 1.0 };
                (first + edge.from, first + edge.to, edge.probability * stay)
            }));
            starts.extend(hmm.start.iter().map(|p| p * start[index]));
            ties.extend(hmm.ties.iter().map(|tie| tie + emissions.len()));
            emissions.extend_from_slice(&hmm.emissions);
            owners.resize(last + 1, index);
            firsts.push(first);
            lasts.push(last);
        }
        let mut links = Vec::new();
        for edge in &grammar.edges {
            let (from, share) = (lasts[edge.from], parts[edge.from].leave * edge.probability);
            let entries = (firsts[edge.to]..).zip(&parts[edge.to].hmm.start).filter(|entry| *entry.1 > 0.0);
            links.extend(entries.map(|(to, p)| (from, to, share * p)));
        }
        let transitions = Transitions::sparse(owners.len(), inner.iter().chain(&links).copied())?;
        let mut is_entry = vec![false; transitions.edges.len()];
        for (index, share) in
            links.iter().filter_map(|link| Some((transitions.find(link.0, link.1)?, link.2)))
        {
            is_entry[index] = 2.0 * share > transitions.edges[index].probability;
        }
        let hmm = Hmm::tied(starts, transitions, emissions, ties)?.ending_in(&lasts)?;
        Ok(Self { hmm, labels: parts.iter().map(|part| part.label.clone()).collect(), owners, is_entry })
    }

    /// The whole as one model, with the states of the parts in their order.
    pub fn hmm(&self) -> &Hmm<E> {
        &self.hmm
    }

    /// The labels along the most probable path. A part that is passed twice in a row is read twice.
    pub fn read(&self, observations: &[E::Observation]) -> Result<Vec<Labelled<L>>> {
        let continues = |&from: &usize, &to: &usize| {
            self.hmm.transitions.find(from, to).is_some_and(|edge| !self.is_entry[edge])
        };
        let mut end = 0;
        let passage = |states: &[usize]| {
            end += states.len();
            Labelled { label: self.labels[self.owners[states[0]]].clone(), span: end - states.len()..end }
        };
        Ok(self.hmm.viterbi(observations)?.states.chunk_by(continues).map(passage).collect())
    }
}
