//! Joins small blocks of whole targets into one, without those that the ungapped filter rules out.
//!
//! With few profiles, few targets reach the gapped filter, and only a large block would fill its lanes. But
//! touching that much fresh memory takes a short job longer than its search, while small blocks pass through
//! the same memory one after another.

use std::sync::Arc;

use malleus_io::Batch;

use super::Space;
use super::blocks::Block;
use super::cutting::Cutting;
use super::scan::Scanner;
use super::targets::{Hand, Targets};
use crate::Result;

/// The text of a block that is to be sifted.
pub(super) const BLOCK_BYTES: usize = 1 << 16;
/// A joined block is full when it has this many residues, or stands for this many that were read.
const MOST_KEPT: usize = 1 << 17;
const MOST_READ: u64 = 1 << 24;

/// Blocks that give the same hits, for a scanner with one bank.
pub(super) fn sift(
    blocks: impl Iterator<Item = Result<Block>>,
    scanner: &Scanner,
    cutting: &Cutting,
) -> impl Iterator<Item = Result<Block>> {
    let mut kept: Option<Kept> = None;
    let mut take = move |block: Option<Result<Block>>| {
        let Some(block) = block.transpose()? else { return Ok([kept.take().map(Kept::into_block), None]) };
        let targets = block.targets(cutting)?.filter(|targets| targets.are_whole);
        let finished = kept.take_if(|kept| !targets.is_some_and(|targets| kept.has_room_for(targets)));
        let Some(targets) = targets else { return Ok([finished.map(Kept::into_block), Some(block)]) };
        kept.get_or_insert_with(|| Kept::new(targets)).add(targets, scanner);
        Ok([finished.map(Kept::into_block), None])
    };
    blocks
        .map(Some)
        .chain([None])
        .flat_map(move |block| match take(block) {
            Ok(blocks) => blocks.map(|block| block.map(Ok)),
            Err(error) => [Some(Err(error)), None],
        })
        .flatten()
}

/// What is left of some blocks.
struct Kept {
    batch: Batch,
    /// The places of its sequences among those that were read.
    indexes: Vec<u64>,
    read: Space,
}

impl Kept {
    fn new(like: &Targets) -> Self {
        Self { batch: Batch::new(like.batch.alphabet()), indexes: Vec::new(), read: Space::default() }
    }

    fn has_room_for(&self, targets: &Targets) -> bool {
        let is_full = self.batch.residue_count() >= MOST_KEPT || self.read.residues >= MOST_READ;
        !is_full && self.batch.alphabet() == targets.batch.alphabet()
    }

    fn add(&mut self, targets: &Targets, scanner: &Scanner) {
        for record in scanner.promising(targets) {
            self.batch.push(targets.batch.get(record));
            self.indexes.push(self.read.targets + record as u64);
        }
        self.read += targets.space;
    }

    fn into_block(self) -> Block {
        let Self { batch, indexes, read } = self;
        Hand { batch: Arc::new(batch), only: None, indexes, group: 0, read }.into()
    }
}
