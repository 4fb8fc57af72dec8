//! The profile HMM: its probabilities and what is known about them.

use serde::{Deserialize, Serialize};

use crate::Alphabet;

/// A profile HMM with match, insert and delete states.
///
/// Nodes run from 0 to [`len`](Self::len). Node 0 has the begin state in place of a match state, and an
/// insert state; the last node's way to "the next match state" ends the path. Node `k` is column `k`.
///
/// ```
/// use malleus_core::estimate::Recipe;
/// use malleus_core::{Alignment, Alphabet, Row};
///
/// let rows = ["GATTACA", "GATTACA", "GA-TACA"].map(|text| Row { text: text.into(), ..Row::default() });
/// let alignment = Alignment { rows: rows.into(), ..Alignment::default() };
/// let profile = Recipe::default().build(&alignment, Alphabet::Dna)?;
/// assert_eq!(profile.consensus().to_ascii_uppercase(), b"GATTACA");
/// assert!(profile.match_score(1, Alphabet::Dna.code(b'G')) > 0.0);
/// # Ok::<(), malleus_core::estimate::BuildError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    /// Name, description and cutoffs.
    pub label: Label,
    /// What the states emit.
    pub alphabet: Alphabet,
    /// Match emission probabilities of nodes `1..=len`, `alphabet.size()` values a node.
    pub matches: Vec<f32>,
    /// Insert emission probabilities of nodes `0..=len`, laid out like `matches`.
    pub inserts: Vec<f32>,
    /// The transitions out of nodes `0..=len`.
    pub transitions: Vec<Transitions>,
    /// The mean emission of the whole model, where it is known.
    pub composition: Option<Vec<f32>>,
    /// The score distributions on random sequences, where they have been fitted.
    pub calibration: Option<Calibration>,
    /// For nucleotide profiles, the length that all but 1e-7 of emitted sequences stay within.
    pub max_length: Option<u32>,
    /// Where the profile came from.
    pub provenance: Provenance,
}

/// What a family is called, and its curated score cutoffs. An alignment hands it on to its profile.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Label {
    /// The family's name.
    pub name: String,
    /// Its database accession, such as `PF00042.25`.
    pub accession: Option<String>,
    /// One line of text.
    pub description: Option<String>,
    /// Its curated cutoffs.
    pub cutoffs: Cutoffs,
}

/// The three curated cutoffs of Pfam and its like.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cutoffs {
    /// `GA`: what counts as a member of the family.
    pub gathering: Option<Cutoff>,
    /// `TC`: the lowest score of a known member.
    pub trusted: Option<Cutoff>,
    /// `NC`: the highest score of a known non-member.
    pub noise: Option<Cutoff>,
}

/// Thresholds in bits. Where a file gives one number, it is both.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cutoff {
    /// For a whole target.
    pub target: f32,
    /// For each domain.
    pub domain: f32,
}

/// The probabilities of leaving one node's three states. `mi` is match to insert, and so on.
///
/// An insert state is the same node's; match and delete states are the next node's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names are explained above")]
pub struct Transitions {
    pub mm: f32,
    pub mi: f32,
    pub md: f32,
    pub im: f32,
    pub ii: f32,
    pub id: f32,
    pub dm: f32,
    pub di: f32,
    pub dd: f32,
}

impl Transitions {
    /// All nine, from and to match, insert and delete.
    pub fn in_order(&self) -> [f32; 9] {
        [self.mm, self.mi, self.md, self.im, self.ii, self.id, self.dm, self.di, self.dd]
    }

    /// Applies a function to all nine.
    pub fn map(&self, f: impl Fn(f32) -> f32) -> Self {
        let [mm, mi, md, im, ii, id, dm, di, dd] = self.in_order().map(f);
        Self { mm, mi, md, im, ii, id, dm, di, dd }
    }
}

/// How three scores are distributed on random sequences.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// The Gumbel distribution of the ungapped score (`STATS LOCAL MSV`).
    pub ungapped: Tail,
    /// The Gumbel distribution of the Viterbi score.
    pub viterbi: Tail,
    /// The exponential tail of the Forward score.
    pub forward: Tail,
}

/// The location and slope of a score distribution.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tail {
    /// μ or τ, in bits.
    pub location: f32,
    /// λ, per bit.
    pub slope: f32,
}

/// The alignment behind a profile, and its annotation of the match columns.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    /// The number of sequences (`NSEQ`).
    pub sequences: Option<u64>,
    /// Their total weight after entropy weighting (`EFFN`).
    pub effective_sequences: Option<f32>,
    /// The 1-based alignment column of each match column (`MAP`).
    pub columns: Option<Vec<u32>>,
    /// One ASCII character of reference annotation for each match column (`RF`).
    pub reference: Option<String>,
    /// One ASCII character of consensus structure for each match column (`CS`).
    pub structure: Option<String>,
}

impl Profile {
    /// The number of match columns.
    #[expect(clippy::len_without_is_empty, reason = "a profile has at least one column")]
    pub fn len(&self) -> usize {
        self.transitions.len() - 1
    }

    /// The emission probabilities of the match state of `column`, in `1..=len`.
    pub fn match_emissions(&self, column: usize) -> &[f32] {
        let size = self.alphabet.size();
        &self.matches[(column - 1) * size..][..size]
    }

    /// The emission probabilities of the insert state of `node`, in `0..=len`.
    pub fn insert_emissions(&self, node: usize) -> &[f32] {
        let size = self.alphabet.size();
        &self.inserts[node * size..][..size]
    }

    /// Whether any path leads from insert to delete or back, which HMMER's files cannot hold.
    pub fn has_nine_transitions(&self) -> bool {
        self.transitions.iter().any(|t| t.id > 0.0 || t.di > 0.0)
    }

    /// The log-odds score, in nats, of a residue code in a match column.
    ///
    /// An ambiguity code takes the background-weighted mean of its members' scores.
    pub fn match_score(&self, column: usize, code: u8) -> f32 {
        let (emissions, background) = (self.match_emissions(column), self.alphabet.background());
        let (mut sum, mut weight) = (0.0, 0.0);
        for member in self.alphabet.members(code).iter().map(|&member| usize::from(member)) {
            sum += background[member] * (emissions[member] / background[member]).ln();
            weight += background[member];
        }
        if weight > 0.0 { sum / weight } else { f32::NEG_INFINITY }
    }

    /// Whether a residue code scores above zero in a match column.
    pub fn favours(&self, column: usize, code: u8) -> bool {
        match self.match_emissions(column).get(usize::from(code)) {
            Some(&emission) => emission > self.alphabet.background()[usize::from(code)],
            None => self.match_score(column, code) > 0.0,
        }
    }

    /// For each column, the probability that a path through the whole profile uses its match state.
    pub fn occupancy(&self) -> Vec<f32> {
        let next = |occupied: &mut f32, t: &Transitions| {
            let from_insert = if t.id > 0.0 { t.im / (t.im + t.id) } else { 1.0 };
            *occupied =
                *occupied * (t.mm + t.mi * from_insert) + (1.0 - *occupied) * (t.dm + t.di * from_insert);
            Some(*occupied)
        };
        self.transitions[..self.len()].iter().scan(1.0, next).collect()
    }

    /// The number of stretches of columns that a local match may use, each counted as far as its first
    /// column is occupied.
    pub(crate) fn local_stretches(&self) -> f32 {
        self.occupancy().iter().rev().zip(1..).map(|(&p, ends)| f64::from(p) * f64::from(ends)).sum::<f64>()
            as f32
    }

    /// For each node, the number of residues that its insert state is expected to emit.
    pub fn expected_inserts(&self) -> Vec<f32> {
        let visits = |(occupied, t): (f32, &Transitions)| {
            (occupied * t.mi + (1.0 - occupied) * t.di) / (1.0 - t.ii).max(1e-6)
        };
        [1.0].into_iter().chain(self.occupancy()).zip(&self.transitions).map(visits).collect()
    }

    /// The mean emission of all states, each weighted by its expected use.
    pub(crate) fn mean_composition(&self) -> Vec<f32> {
        let size = self.alphabet.size();
        let matches = self.matches.chunks(size).zip(self.occupancy());
        let mut sums = vec![0.0; size];
        for (emissions, uses) in matches.chain(self.inserts.chunks(size).zip(self.expected_inserts())) {
            sums.iter_mut().zip(emissions).for_each(|(sum, &emission)| *sum += f64::from(uses * emission));
        }
        let total: f64 = sums.iter().sum();
        sums.iter().map(|sum| (sum / total) as f32).collect()
    }

    /// Each match column's relative entropy to the background, in bits.
    pub fn information(&self) -> impl Iterator<Item = f32> {
        let background = self.alphabet.background();
        let term = |(&p, &f): (&f32, &f32)| if p > 0.0 { p * (p / f).log2() } else { 0.0 };
        self.matches.chunks(background.len()).map(move |column| column.iter().zip(background).map(term).sum())
    }

    /// The code of a column's likeliest residue. A single sequence keeps its own, which has the best odds
    /// even where a commoner residue is likelier.
    pub(crate) fn consensus_code(&self, column: usize) -> u8 {
        let (emissions, background) = (self.match_emissions(column), self.alphabet.background());
        let is_single = self.provenance.sequences == Some(1);
        let merit =
            |code: usize| if is_single { emissions[code] / background[code] } else { emissions[code] };
        let better = |best: (usize, f32), code| if merit(code) > best.1 { (code, merit(code)) } else { best };
        (0..emissions.len()).fold((0, 0.0), better).0 as u8
    }

    /// A column's likeliest residue as a letter: upper case where it is well conserved, otherwise lower case.
    pub fn consensus_letter(&self, column: usize) -> u8 {
        let conserved = if self.alphabet.is_nucleotide() { 0.9 } else { 0.5 };
        let code = usize::from(self.consensus_code(column));
        let letter = self.alphabet.letters()[code];
        if self.match_emissions(column)[code] >= conserved { letter } else { letter.to_ascii_lowercase() }
    }

    /// The [`consensus_letter`](Self::consensus_letter) of each column.
    pub fn consensus(&self) -> Vec<u8> {
        (1..=self.len()).map(|column| self.consensus_letter(column)).collect()
    }
}
