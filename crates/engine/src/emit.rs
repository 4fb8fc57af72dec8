//! The `emit` job: sequences drawn from one profile.

use malleus_core::{Aligned, Profile, Reading, Strand, TargetModel};
use malleus_io::text;

use crate::random::keyed_random;
use crate::{Result, pipeline};

/// The residues and columns of one task: about a millisecond of work.
const PORTION_STEPS: f32 = 32_768.0;

/// Draws `count` sequences with their true paths, in batches. `prepare` gets each batch on a worker thread,
/// and `sink` gets what it returns, in order, on the calling thread.
///
/// A sequence depends only on the profile, the seed and its own name, which is the profile's with a number.
///
/// ```
/// use malleus_engine::{emit, load_profiles};
/// use malleus_io::Input;
///
/// let family = ">a\nMKVLAAGIWHEDPCYRTNQF\n>b\nMKV-ASGLWHEDPCYKTNQF\n>c\nMRVLAAGIWHDDPCFRTNQY\n";
/// let profiles = load_profiles(Input::from_bytes("family", family.into())?, &Default::default())?;
///
/// let mut rows = Vec::new();
/// emit(&profiles[0], 3, 42, |batch| batch, |batch| Ok(rows.extend(batch)))?;
/// assert_eq!(rows.iter().map(|row| &row.name).collect::<Vec<_>>(), ["family-1", "family-2", "family-3"]);
/// # Ok::<(), malleus_engine::Error>(())
/// ```
pub fn emit<T: Send>(
    profile: &Profile,
    count: u64,
    seed: u64,
    prepare: impl Fn(Vec<Aligned>) -> T + Sync,
    sink: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let family = text::word(&profile.label.name);
    let reading = Reading { strand: profile.alphabet.is_nucleotide().then_some(Strand::Plus), frame: None };
    let one = |number: u64| {
        let name = format!("{family}-{number}");
        let (codes, path) = profile.emit(&mut keyed_random(seed, &[name.as_bytes()]));
        let residues = profile.alphabet.decode(&codes);
        Aligned { name, length: codes.len(), residues, path, reading, ..Aligned::default() }
    };
    let steps = profile.len() as f32 + profile.expected_inserts().iter().sum::<f32>();
    let size = ((PORTION_STEPS / steps) as usize).max(1);
    let work = |first: u64, (): &mut ()| Ok(prepare((first..=count).take(size).map(one).collect()));
    pipeline::run((1..=count).step_by(size).map(Ok), work, sink)
}

/// The letters of `count` whole targets. Each depends only on the profile, the seed and its number.
pub fn emit_targets(
    profile: &Profile,
    model: TargetModel,
    count: u64,
    seed: u64,
) -> impl Iterator<Item = Vec<u8>> {
    (1..=count).map(move |number| {
        let mut random = keyed_random(seed, &[profile.label.name.as_bytes(), &number.to_le_bytes()]);
        profile.alphabet.decode(&profile.emit_target(model, &mut random))
    })
}
