//! From sequences to a profile: weights, counts, priors and calibration.

mod calibrate;
mod columns;
mod counts;
mod max_length;
mod mixture;
mod priors;
mod rows;
mod settle;
mod single;
mod surgery;
mod weights;

pub use counts::{Counts, Dilution, Prior};
pub(crate) use counts::{DELETE, INSERT, MATCH};
pub use priors::Pseudocounts;
pub use rows::{PathRows, Placed, Rows};
pub use settle::Settled;
pub use single::Substitutions;
pub use surgery::Spread;
pub use weights::position_weights;

use self::rows::TextRows;
use crate::limits::{ALIGNMENT_COLUMNS, PROFILE_COLUMNS};
use crate::{Alignment, Alphabet, Profile};

/// How an alignment's match columns are chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MatchColumns {
    /// Those in which residues have at least this share of the weight.
    Share(f32),
    /// Those that the alignment marks.
    Marked,
}

/// How to build a profile from an alignment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recipe {
    /// Which columns become match states.
    pub match_columns: MatchColumns,
    /// Whether insertions and deletions may adjoin, which makes nine transitions of seven.
    pub nine_transitions: bool,
    /// How far the counts are scaled down.
    pub dilution: Dilution,
    /// Whether similar rows share their weight. If not, each has the weight that it comes with, or 1.
    pub is_weighted: bool,
    /// A row with residues in at most this share of the columns is a fragment.
    pub fragment_share: f32,
    /// The bits that dilution leaves even a short profile, beyond what a local match costs.
    pub least_bits: f32,
    /// What is added to the counts.
    pub pseudocounts: Pseudocounts,
    /// The most that the inserts of a node are counted to go on, on average.
    pub longest_insert: Option<u32>,
}

impl Default for Recipe {
    fn default() -> Self {
        let (match_columns, dilution) = (MatchColumns::Share(0.5), Dilution::default());
        Self {
            match_columns,
            nine_transitions: false,
            dilution,
            is_weighted: true,
            fragment_share: 0.5,
            least_bits: 45.0,
            pseudocounts: Pseudocounts::Trained,
            longest_insert: None,
        }
    }
}

/// Why an alignment makes no profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BuildError {
    /// No column is full enough, or none is marked.
    #[error("it has no match columns")]
    NoMatchColumns,
    /// Marked columns were asked for.
    #[error("it marks no columns, by an RF line, by letter case or by a ruler")]
    NotMarked,
    /// The profile would pass [`PROFILE_COLUMNS`].
    #[error("its {0} match columns pass the limit of {PROFILE_COLUMNS}")]
    TooLong(usize),
    /// The alignment passes [`ALIGNMENT_COLUMNS`].
    #[error("its {0} columns pass the limit of {ALIGNMENT_COLUMNS}")]
    TooWide(usize),
}

impl Recipe {
    /// The profile of an alignment, not yet calibrated.
    pub fn build(&self, alignment: &Alignment, alphabet: Alphabet) -> Result<Profile, BuildError> {
        let mut profile = self.build_from(&TextRows { alignment, alphabet }, self.marked(alignment)?)?;
        let columns = profile.provenance.columns.as_deref().unwrap_or_default();
        let annotation = |line: &Option<Vec<u8>>| {
            let line = line.as_ref()?;
            columns
                .iter()
                .map(|&column| line.get(column as usize - 1).map(|&mark| char::from(mark)))
                .collect()
        };
        (profile.provenance.reference, profile.provenance.structure) =
            (annotation(&alignment.reference), annotation(&alignment.structure));
        profile.label = alignment.label.clone();
        Ok(profile)
    }

    /// The unnamed, uncalibrated profile of any rows. `marked` overrides the choice of match columns.
    pub fn build_from(&self, rows: &dyn Rows, marked: Option<&[bool]>) -> Result<Profile, BuildError> {
        if rows.width() > ALIGNMENT_COLUMNS {
            return Err(BuildError::TooWide(rows.width()));
        }
        let weights = self.weights(rows, marked);
        let is_match = match (marked, self.match_columns) {
            (Some(marked), _) => marked.to_vec(),
            (None, MatchColumns::Share(least)) => {
                columns::full_enough(rows, &weights, least, self.fragment_share)
            }
            (None, MatchColumns::Marked) => return Err(BuildError::NotMarked),
        };
        let columns: Vec<u32> =
            (1..).zip(&is_match).filter(|&(_, &is)| is).map(|(column, _)| column).collect();
        match columns.len() {
            0 => return Err(BuildError::NoMatchColumns),
            length if length > PROFILE_COLUMNS => return Err(BuildError::TooLong(length)),
            _ => {}
        }
        let mut counts = columns::count(rows, &weights, &is_match, self);
        if let Some(longest) = self.longest_insert {
            for node in &mut counts.transitions[1..columns.len()] {
                node[INSERT][INSERT] = node[INSERT][INSERT].min(f64::from(longest) * node[MATCH][INSERT]);
            }
        }
        let mut profile = counts.estimate(&counts.prior_by(rows.count() as f64, self));
        profile.provenance.sequences = Some(rows.count() as u64);
        profile.provenance.columns = Some(columns);
        Ok(profile)
    }

    fn marked<'a>(&self, alignment: &'a Alignment) -> Result<Option<&'a [bool]>, BuildError> {
        match self.match_columns {
            MatchColumns::Marked => alignment.marked.as_deref().ok_or(BuildError::NotMarked).map(Some),
            MatchColumns::Share(_) => Ok(None),
        }
    }

    fn weights(&self, rows: &dyn Rows, marked: Option<&[bool]>) -> Vec<f64> {
        match self.is_weighted {
            true => position_weights(rows, marked),
            false => rows.weights().map_or_else(|| vec![1.0; rows.count()], Vec::from),
        }
    }
}
