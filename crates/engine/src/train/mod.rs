//! The `train` job: a profile, and an alignment, from unaligned sequences.
//!
//! The [`start`] grows several profiles outward from single sequences and keeps the best. Rounds of
//! surgery, which choose the columns, then alternate with [`steps`] at a fixed length. Only the last steps
//! see every sequence, so the cost is linear in their number.

mod start;
mod steps;

use malleus_core::estimate::{Dilution, PathRows};
use malleus_core::{Aligned, Alphabet, Label, Profile, Reading, Strand, limits};
use malleus_io::Batch;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use self::steps::{Member, Trainer};
use crate::readings::placed_row;
use crate::{Error, Result, Sequences};

/// The most sequences that choose the start, and the columns.
const STARTING_SAMPLE: usize = 200;
const SHAPING_SAMPLE: usize = 2000;
/// The most rounds of surgery, and the most steps after each and after the last.
const ROUNDS: usize = 4;
const STEPS_PER_ROUND: usize = 2;
const LAST_STEPS: usize = 12;
/// The share of the weight that keeps a column, and that makes one of an insert. Residues in inserts are
/// not aligned to each other, so columns are worth having even when most rows lack them.
const KEEP: f64 = 0.15;
const GROW: f64 = 0.25;

/// What is counted in each step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// All paths of each sequence, by their probability.
    #[default]
    BaumWelch,
    /// Only its best path.
    Viterbi,
}

/// How to train.
#[derive(Clone, Debug, Default)]
pub struct TrainOptions {
    /// What is counted.
    pub method: Method,
    /// A profile to refine, whose columns are kept.
    pub from: Option<Profile>,
    /// Whether insertions and deletions may adjoin.
    pub nine_transitions: bool,
    /// The seed for the choice of starts and samples.
    pub seed: u64,
}

/// What training gives.
pub struct Trained {
    /// The calibrated profile. It has no name, unless it refines one that had.
    pub profile: Profile,
    /// Every sequence on its columns, in input order.
    pub rows: Vec<Aligned>,
    /// The log posterior, in bits for each sequence, after each of the last steps, which share one length.
    pub objective: Vec<f64>,
}

/// Learns a profile from unaligned members of one family, and aligns them to it.
///
/// ```
/// use malleus_engine::{Sequences, TrainOptions, train};
/// use malleus_io::Input;
///
/// let text = ">a\nMKVLAAGIWHEDPCYRTNQF\n>b\nMKVASGLWHEDPCYKTNQF\n>c\nMRVLAAGIWHDDPCFRTNQY\n";
/// let members = Sequences::from_input(Input::from_bytes("members", text.into())?);
/// let trained = train(members, &TrainOptions::default())?;
/// assert_eq!(trained.profile.len(), 20);
/// assert_eq!(trained.rows[1].path.matches().count(), 19);
/// # Ok::<(), malleus_engine::Error>(())
/// ```
pub fn train(sequences: Sequences, options: &TrainOptions) -> Result<Trained> {
    let monitor = sequences.monitor.clone();
    // With no profile to start from, any sequence may become one.
    let longest = if options.from.is_some() { limits::ALIGNED_RESIDUES } else { limits::PROFILE_COLUMNS };
    let batch = sequences.read_all(options.from.as_ref().map(|profile| profile.alphabet), longest)?;
    let members: Vec<_> = batch.iter().map(|record| Member::new(record.residues, batch.alphabet())).collect();
    let mut order: Vec<_> = (0..members.len()).filter(|&at| !members[at].letters[0].is_empty()).collect();
    if order.is_empty() {
        return Err(Error::Refused("there are no sequences to train on".into()));
    }
    order.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(options.seed));
    let shuffled: Vec<_> = order.iter().map(|&at| &members[at]).collect();
    let sample = |most: usize| &shuffled[..most.min(shuffled.len())];
    let alphabet = options.from.as_ref().map_or(batch.alphabet(), |profile| profile.alphabet);
    let trainer = Trainer {
        alphabet,
        method: options.method,
        nine: options.nine_transitions,
        dilution: Dilution::default(),
    };

    let mut profile = match &options.from {
        Some(profile) => profile.clone(),
        None => {
            let mut profile = start::best(&trainer, sample(STARTING_SAMPLE))?;
            for round in 1..=ROUNDS {
                let members = sample(SHAPING_SAMPLE);
                let reshaped =
                    trainer.reshape(&profile, members, &trainer.place(&profile, members)?, KEEP, GROW)?;
                let refined = trainer.refine(reshaped, members, STEPS_PER_ROUND)?.0;
                let has_settled = refined.len() == profile.len() && round > 1;
                monitor.note(&format!("round {round}: {} columns", refined.len()));
                profile = refined;
                if has_settled {
                    break;
                }
            }
            profile
        }
    };
    let objective;
    (profile, objective) = trainer.refine(profile, &shuffled, LAST_STEPS)?;
    // Diluted counts align remote members better, but whole ones describe the family as it is.
    let rows = rows_of(&batch, &members, &trainer, &profile)?;
    monitor.note(&format!("aligned {} sequences after {} steps on all of them", rows.len(), objective.len()));
    let paths = order.iter().map(|&at| (&rows[at].residues[..], &rows[at].path));
    let paths = PathRows { rows: paths.collect(), alphabet, columns: profile.len() };
    profile = Trainer { dilution: Dilution::None, ..trainer }.reestimate(&profile, &shuffled, &paths)?;
    profile.label = options
        .from
        .as_ref()
        .map_or_else(Label::default, |from| Label { cutoffs: Default::default(), ..from.label.clone() });
    profile.provenance.sequences = Some(shuffled.len() as u64);
    profile.provenance.columns = None;
    profile.complete_statistics();
    Ok(Trained { profile, rows, objective })
}

fn rows_of(batch: &Batch, members: &[Member], trainer: &Trainer, profile: &Profile) -> Result<Vec<Aligned>> {
    let placed = trainer.place_with_confidence(profile, &members.iter().collect::<Vec<_>>())?;
    let row = |(record, (placement, confidence)): (malleus_io::Record, (malleus_core::Placement, _))| {
        let strand = (batch.alphabet() != Alphabet::Protein)
            .then_some([Strand::Plus, Strand::Minus][placement.reading]);
        placed_row(record, batch.alphabet(), Reading { strand, frame: None }, placement, confidence)
    };
    Ok(batch.iter().zip(placed).map(row).collect())
}

#[cfg(test)]
mod tests {
    use malleus_io::Input;

    use super::*;

    #[test]
    fn at_a_fixed_length_the_objective_never_falls() {
        let read = |text: &str| Input::from_bytes("globins", text.into()).unwrap();
        let family = include_str!("../../../../fixtures/globins.afa");
        let first: String =
            include_str!("../../../../fixtures/hemoglobins.fa").split_inclusive("\n>").take(1).collect();
        let from =
            crate::load_profiles(read(first.trim_end_matches('>')), &Default::default()).unwrap().pop();
        let options = TrainOptions { from, ..TrainOptions::default() };
        let objective = train(Sequences::from_input(read(family)), &options).unwrap().objective;
        let gains: Vec<_> = objective.windows(2).map(|pair| pair[1] - pair[0]).collect();
        assert!(gains.len() >= 2 && gains.iter().all(|&gain| gain >= 0.0), "{objective:?}");
        // A step that lost would have ended training before the gains had died away.
        assert!(gains[gains.len() - 1] < 0.05, "{objective:?}");
    }
}
