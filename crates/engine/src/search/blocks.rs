//! Targets in blocks, each of which is digitised once and then shared by every bank.

use std::sync::{Arc, Mutex, OnceLock};

use malleus_io::Batch;

use super::cutting::{Cutting, Segment};
use super::targets::{Hand, Targets};
use crate::Result;
use crate::sequences::Portion;

/// Some targets, which the first thread to need them digitises.
pub(super) struct Block {
    pub number: usize,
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
    let sources = portions.flat_map(move |portion| match portion.and_then(sources) {
        Ok(sources) => sources.into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error)],
    });
    numbered(sources)
}

/// A block for each hand.
pub(super) fn of_hands(hands: impl Iterator<Item = Result<Hand>>) -> impl Iterator<Item = Result<Block>> {
    numbered(hands.map(|hand| hand.map(Source::Dealt)))
}

fn numbered(sources: impl Iterator<Item = Result<Source>>) -> impl Iterator<Item = Result<Block>> {
    sources.enumerate().map(|(number, source)| {
        let group = if let Ok(Source::Dealt(hand)) = &source { hand.group } else { 0 };
        Ok(Block { number, group, source: Mutex::new(Some(source?)), targets: OnceLock::new() })
    })
}

impl Block {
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
