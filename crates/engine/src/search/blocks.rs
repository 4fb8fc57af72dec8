//! Targets in blocks, each of which is digitised once and then shared by every bank.

use std::sync::{Arc, Mutex, OnceLock};

use malleus_core::Alphabet;
use malleus_io::Batch;

use super::cutting::{Cutting, Segment};
use super::targets::{Hand, Targets};
use crate::Result;
use crate::sequences::Portion;

/// Some targets, which the first thread to need them digitises.
pub(super) struct Block {
    /// The group of queries that is to search it.
    pub group: usize,
    source: Mutex<Option<Source>>,
    targets: OnceLock<Option<Targets>>,
}

enum Source {
    Text(Portion),
    /// A part of a sequence that is too long for one block.
    Parsed(Arc<Batch>, Segment),
    Dealt(Hand),
}

/// Large blocks fill the gapped filter's lanes; small ones stay in the cache and keep all threads busy.
pub(super) fn bytes_for(stored: Option<u64>, banks: usize, alphabet: Alphabet, is_filtered: bool) -> usize {
    let largest = if banks < 4 { 1 << 20 } else { most_bytes(alphabet) };
    let tasks = rayon::current_num_threads() * if is_filtered { 8 } else { 32 };
    stored.map_or(1 << 20, |stored| (stored as usize).saturating_mul(banks) / tasks).clamp(1 << 15, largest)
}

pub(super) fn most_bytes(alphabet: Alphabet) -> usize {
    if alphabet.is_nucleotide() { 1 << 20 } else { 4 << 20 }
}

/// The blocks of portions that were asked to have about `bytes`.
pub(super) fn of(
    portions: impl Iterator<Item = Result<Portion>>,
    bytes: usize,
    cutting: Cutting,
) -> impl Iterator<Item = Result<Block>> {
    let sources = move |portion: Portion| {
        if portion.size() <= bytes + cutting.step || !cutting.cuts(portion.alphabet) {
            return Ok(vec![Source::Text(portion)]);
        }
        let batch = Arc::new(portion.parse()?.0);
        Ok(cutting.segments(&batch).map(|segment| Source::Parsed(batch.clone(), segment)).collect())
    };
    portions.flat_map(move |portion| match portion.and_then(sources) {
        Ok(sources) => sources.into_iter().map(|source| Ok(Block::new(0, source))).collect(),
        Err(error) => vec![Err(error)],
    })
}

impl From<Hand> for Block {
    fn from(hand: Hand) -> Self {
        Self::new(hand.group, Source::Dealt(hand))
    }
}

impl Block {
    fn new(group: usize, source: Source) -> Self {
        Self { group, source: Mutex::new(Some(source)), targets: OnceLock::new() }
    }

    /// The targets. If they cannot be parsed, one caller gets the error and the others get `None`.
    pub fn targets(&self, cutting: &Cutting) -> Result<Option<&Targets>> {
        let mut failure = Ok(());
        let targets = self.targets.get_or_init(|| match self.source.lock().ok()?.take()? {
            Source::Parsed(batch, segment) => Some(Targets::new(batch, Some(segment), cutting)),
            Source::Dealt(hand) => Some(Targets::dealt(hand, *cutting)),
            Source::Text(portion) => {
                let parsed = portion.parse().map_err(|error| failure = Err(error));
                Some(Targets::new(Arc::new(parsed.ok()?.0), None, cutting))
            }
        });
        failure.map(|()| targets.as_ref())
    }
}
