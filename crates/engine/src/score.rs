//! The `score` job: every sequence against every profile, without filters.

use malleus_core::statistics::bits;
use malleus_core::{Flanks, Mode, Profile, Reading, Scorer, Subject, Workspace};
use malleus_io::Record;

use crate::profiles::common_alphabet;
use crate::readings::Readings;
use crate::sequences::Portion;
use crate::{Error, ReadingOptions, Result, Sequences, pipeline};

/// The cells of one task: some milliseconds of work.
const TASK_CELLS: usize = 10_000_000;

/// How to score.
#[derive(Clone, Copy, Debug, Default)]
pub struct ScoreOptions {
    /// Whether to keep only each sequence's best profile.
    pub best_only: bool,
    /// Strands and genetic code.
    pub reading: ReadingOptions,
}

/// One sequence against one profile, on its better strand or in its best frame.
#[derive(Clone, Copy, Debug)]
pub struct Score<'a> {
    /// The sequence.
    pub sequence: Record<'a>,
    /// The profile.
    pub profile: &'a Profile,
    /// The strand and frame.
    pub reading: Reading,
    /// The local, multi-hit Forward score, before any bias correction.
    pub bits: f64,
    /// The chance of as many bits from a random sequence, if the profile is calibrated.
    pub pvalue: Option<f64>,
    /// The score of the best single path.
    pub viterbi_bits: f64,
}

/// Scores sequences in batches. `prepare` gets each score on a worker thread, with its batch's
/// accumulator, and `sink` gets the accumulators in input order on the calling thread.
///
/// ```
/// use malleus_engine::{Score, ScoreOptions, Sequences, load_profiles, score};
/// use malleus_io::Input;
///
/// let family = ">a\nMKVLAAGIWHEDPCYRTNQF\n>b\nMKV-ASGLWHEDPCYKTNQF\n>c\nMRVLAAGIWHDDPCFRTNQY\n";
/// let profiles = load_profiles(Input::from_bytes("family", family.into())?, &Default::default())?;
/// let text = ">member\nMKVLASGIWHEDPCYRTNQF\n>stranger\nPGSTEELLKKSAGNNPDLEE\n";
/// let sequences = Sequences::from_input(Input::from_bytes("new", text.into())?);
///
/// let mut bits = Vec::new();
/// let note = |batch: &mut Vec<f64>, score: Score| batch.push(score.bits);
/// score(&profiles, sequences, &ScoreOptions::default(), note, |batch| Ok(bits.extend(batch)))?;
/// assert!(bits[0] > 20.0 && bits[1] < 5.0);
/// # Ok::<(), malleus_engine::Error>(())
/// ```
pub fn score<T: Default + Send>(
    profiles: &[Profile],
    sequences: Sequences,
    options: &ScoreOptions,
    prepare: impl Fn(&mut T, Score) + Sync,
    sink: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let alphabet = common_alphabet(profiles.iter().map(|profile| (&*profile.label.name, profile.alphabet)))?;
    let scorers: Vec<_> = profiles.iter().map(|profile| Scorer::new(profile, Mode::Local)).collect();
    let work = |portion: Portion, (readings, work): &mut (Readings, Workspace)| {
        let ((batch, file), mut prepared) = (portion.parse()?, T::default());
        for sequence in batch.iter() {
            let (name, length) = (sequence.name, sequence.residues.len());
            readings.reserve(length, batch.alphabet(), alphabet).map_err(|_| {
                let advice = "`search` holds them only once";
                Error::unusable(
                    &file,
                    format!("sequence {name}: its {length} residues do not fit in memory; {advice}"),
                )
            })?;
            readings.read(sequence.residues, batch.alphabet(), alphabet, &options.reading);
            let mut pairs: Vec<_> =
                scorers.iter().map(|scorer| best_reading(scorer, readings, work)).collect();
            if options.best_only {
                pairs = pairs.into_iter().reduce(better).into_iter().collect();
            }
            for Pair { scorer, reading, forward } in pairs {
                let (profile, codes) = (scorer.profile(), &readings.codes[reading]);
                let pvalue =
                    profile.calibration.map(|fitted| fitted.forward.exponential_log_p(forward).exp());
                let viterbi_bits = bits(scorer.viterbi(subject(codes), work), codes.len());
                let reading = readings.kinds[reading];
                prepare(
                    &mut prepared,
                    Score { sequence, profile, reading, bits: forward, pvalue, viterbi_bits },
                );
            }
        }
        Ok(prepared)
    };
    let bytes = (TASK_CELLS / profiles.iter().map(Profile::len).sum::<usize>()).min(1 << 16);
    pipeline::run(sequences.portions(|_| bytes.max(1), alphabet), work, sink)
}

struct Pair<'a> {
    scorer: &'a Scorer<'a>,
    reading: usize,
    forward: f64,
}

/// Of two equals, the first.
fn better<'a>(first: Pair<'a>, second: Pair<'a>) -> Pair<'a> {
    if second.forward > first.forward { second } else { first }
}

fn best_reading<'a>(scorer: &'a Scorer, readings: &Readings, work: &mut Workspace) -> Pair<'a> {
    let scored = readings.codes.iter().enumerate().map(|(reading, codes)| Pair {
        scorer,
        reading,
        forward: bits(scorer.forward(subject(codes), work), codes.len()),
    });
    scored.fold(Pair { scorer, reading: 0, forward: f64::NEG_INFINITY }, better)
}

fn subject(codes: &[u8]) -> Subject<'_> {
    Subject { codes, band: None, flanks: Flanks::multi_hit(codes.len()) }
}
