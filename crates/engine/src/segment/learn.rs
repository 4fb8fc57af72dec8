//! Learns a model from a track that has no labels.

use std::num::NonZeroU64;

use malleus_io::{Kind, LAST_POSITION, Observer, SegmentModel, general};
use malleus_markov::{Chain, Gaussian, Smoothing, Student};

use super::composition::Composition;
use super::grow::Grower;
use super::sample;
use crate::tracks::{levels, residues};
use crate::{Error, Result, Sequences};

/// The most states that can be learned.
pub const MOST_STATES: usize = 32;
/// The most words of a state's chain. A sample could not fill more.
const MOST_WORDS: usize = 1 << 13;
/// The observations that are learned from. The bins are those of a whole mammal, so that no change is missed.
const SAMPLED_RESIDUES: usize = 1 << 21;
const SAMPLED_BINS: usize = 1 << 22;

/// How to learn a model for [`segment`](super::segment).
#[derive(Clone, Debug)]
pub struct SegmentOptions {
    /// The number of states. Without it, states are added while each explains enough, up to five.
    pub states: Option<usize>,
    /// The bits that a change of state costs, from 1 to 50.
    pub penalty: f64,
    /// For sequences, the residues of context. The default is 1 for nucleotides and 0 for proteins.
    pub order: Option<usize>,
    /// Whether a state may differ from its reverse complement.
    pub stranded: bool,
    /// For bedGraph, the positions in one observation. The default suits the track.
    pub bin: Option<NonZeroU64>,
    /// The seed for the sample of a long track.
    pub seed: u64,
}

impl Default for SegmentOptions {
    fn default() -> Self {
        Self { states: None, penalty: 20.0, order: None, stranded: false, bin: None, seed: 42 }
    }
}

/// Learns from sequences or from bedGraph tracks, which can then be read once more.
pub fn learn_segments(tracks: &mut Sequences, options: &SegmentOptions) -> Result<SegmentModel> {
    let first = tracks.first_input()?;
    let (file, is_track) = (first.name().to_owned(), first.kind() == Kind::Track);
    let refuse = |cause: &str| Err(Error::unusable(&file, cause));
    match options {
        _ if options.states.is_some_and(|states| !(1..=MOST_STATES).contains(&states)) => {
            Err(Error::Refused(format!("the number of states must be from 1 to {MOST_STATES}")))
        }
        _ if !(1.0..=50.0).contains(&options.penalty) => {
            Err(Error::Refused("the penalty must be from 1 to 50 bits".into()))
        }
        _ if first.kind() == Kind::Empty => refuse("it is empty, so there is nothing to segment"),
        _ if first.kind() == Kind::Unknown => Err(first.mismatch("sequences or a bedGraph track").into()),
        SegmentOptions { order: Some(_), .. } | SegmentOptions { stranded: true, .. } if is_track => {
            refuse("it is a bedGraph track, which has neither an order nor strands")
        }
        SegmentOptions { bin: Some(bin), .. } if is_track => {
            from_levels(tracks, bin.get().min(LAST_POSITION), options)
        }
        SegmentOptions { bin: Some(_), .. } => refuse("only a bedGraph track has bins"),
        _ if is_track => from_levels(tracks, levels::choose_bin(first)?, options),
        _ => from_residues(tracks, options),
    }
}

fn from_residues(sequences: &mut Sequences, options: &SegmentOptions) -> Result<SegmentModel> {
    let alphabet = residues::alphabet(sequences)?;
    let order = options.order.unwrap_or(alphabet.is_nucleotide().into());
    let highest = MOST_WORDS.ilog(alphabet.size()) as usize - 1;
    if order > highest {
        return Err(Error::Refused(format!(
            "for {alphabet} the order can be at most {highest}, not {order}"
        )));
    }
    let chain = Chain::uniform(alphabet.size(), order)?;
    let is_symmetric = alphabet.is_nucleotide() && !options.stranded;
    let parameters = alphabet.size().pow(order as u32) * (alphabet.size() - 1);
    let grower = Grower {
        options,
        parameters: if is_symmetric { parameters / 2 } else { parameters },
        sample: sample::draw(
            residues::read(sequences.again()?, alphabet, &chain),
            SAMPLED_RESIDUES,
            options.seed,
        )?,
        window: if alphabet.is_nucleotide() { 512 } else { 64 },
        smoothing: Smoothing { pseudocount: 1.0, ..Smoothing::default() },
        key: Composition::richness,
        least_difference: 0.0,
    };
    let states = grower.grow(Composition::new(chain, is_symmetric))?;
    let names = numbered(states.iter().map(|state| state.describe(alphabet)));
    let hmm = grower.model(states.into_iter().map(|state| state.chain).collect())?;
    Ok(SegmentModel { names, observer: Observer::Residues { alphabet, hmm } })
}

fn from_levels(tracks: &mut Sequences, bin: u64, options: &SegmentOptions) -> Result<SegmentModel> {
    let sample = sample::draw(levels::read(tracks.again()?, bin), SAMPLED_BINS, options.seed)?;
    // Coverage drifts by about a tenth with the bases under it, which is no change of copy number.
    let drift = usual_size(&sample) / 10.0;
    let grower = Grower {
        options,
        sample,
        window: 8,
        parameters: 2,
        smoothing: Smoothing { least_variance: drift * drift, ..Smoothing::default() },
        key: |state: &Student| state.0.mean(),
        least_difference: 2.0 * drift,
    };
    let states = grower.grow(Student(Gaussian::new(0.0, (10.0 * drift).powi(2))?))?;
    let names = numbered(states.iter().map(|state| format!("level{}", general(state.0.mean(), 3))));
    Ok(SegmentModel { names, observer: Observer::Levels { bin, hmm: grower.model(states)? } })
}

/// The median magnitude of the values that are not zero.
fn usual_size(sample: &[Vec<f64>]) -> f64 {
    let mut sizes: Vec<_> =
        sample.iter().flatten().map(|value| value.abs() as f32).filter(|&size| size > 0.0).collect();
    let middle = sizes.len() / 2;
    if sizes.is_empty() { 1.0 } else { f64::from(*sizes.select_nth_unstable_by(middle, f32::total_cmp).1) }
}

fn numbered(descriptions: impl Iterator<Item = String>) -> Vec<String> {
    descriptions.zip(1..).map(|(description, number)| format!("s{number}_{description}")).collect()
}
