//! The order in which the banks of profiles meet the blocks of targets.

use std::sync::Arc;

use super::blocks::Block;
use super::scan::Scanner;
use crate::Result;

/// One bank on one block.
#[derive(Clone)]
pub(super) struct Task {
    /// The block's place among all.
    pub number: usize,
    pub block: Arc<Block>,
    pub bank: usize,
}

/// Every block with each bank of its group. A block's first task parses it, so that one goes ahead of the
/// block before, and the others need not wait.
pub(super) fn tasks(
    blocks: impl Iterator<Item = Result<Block>>,
    scanner: &Scanner,
) -> impl Iterator<Item = Result<Task>> {
    let firsts = blocks.enumerate().map(|(number, block)| Ok(Task { number, block: block?.into(), bank: 0 }));
    let mut earlier = None;
    firsts.map(Some).chain([None]).flat_map(move |first| {
        let unfinished = first.iter().flatten().find(|first| scanner.banks(first.block.group) > 1);
        let rest =
            std::mem::replace(&mut earlier, unfinished.cloned()).into_iter().flat_map(move |first: Task| {
                (1..scanner.banks(first.block.group)).map(move |bank| Ok(Task { bank, ..first.clone() }))
            });
        first.into_iter().chain(rest)
    })
}
