//! Deals the targets out among the shards, in one pass and without knowing how many are to come.
//!
//! A piece is a whole sequence, or one strand of one segment of a long one. Each goes to the shard that has
//! had the fewest residues, so no two shares differ by more than one piece, and a stretch of the file that is
//! rich in hits is spread over all. The deal depends only on the records: every shard works it out alike.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use malleus_core::{Alphabet, Strand};
use malleus_io::{Batch, Record};

use super::{Fingerprint, Part};
use crate::Result;
use crate::search::Space;
use crate::search::blocks::{Cutting, Hand, Segment, known_stretches};
use crate::sequences::Portion;

/// Longer nucleotide sequences are dealt by segment and strand. No segment is shorter than this.
const LONGEST_WHOLE: usize = 1 << 16;
/// What a piece costs beside its residues, counted in residues.
const OVERHEAD: usize = 8;

/// Follows all targets for one shard.
pub(in crate::search) struct Dealer {
    shares: Shares,
    fingerprint: Fingerprint,
    /// All that has been read.
    space: Space,
    /// What has been read since the last hand.
    untold: Space,
    /// This shard's whole sequences that wait to fill a hand, and their places among all targets.
    waiting: (Batch, Vec<u64>),
}

impl Dealer {
    pub(super) fn new(part: Part) -> Self {
        let (fingerprint, space, untold) = Default::default();
        let waiting = (Batch::new(Alphabet::Protein), Vec::new());
        Self { shares: Shares { part, loads: BinaryHeap::new() }, fingerprint, space, untold, waiting }
    }

    /// The number of shards.
    pub fn shards(&self) -> u64 {
        self.shares.part.count().into()
    }

    /// This shard's pieces, gathered into hands of about `bytes`.
    pub fn hands(
        &mut self,
        portions: impl Iterator<Item = Result<Portion>> + Send,
        bytes: usize,
        cutting: Cutting,
    ) -> impl Iterator<Item = Result<Hand>> + Send {
        portions.map(Some).chain([None]).flat_map(move |portion| {
            match portion.map(|portion| portion?.parse()) {
                Some(Ok((batch, _))) => {
                    self.deal(&Arc::new(batch), bytes, cutting).into_iter().map(Ok).collect()
                }
                Some(Err(error)) => vec![Err(error)],
                None => self.close_hand().into_iter().map(Ok).collect(),
            }
        })
    }

    /// The size and the fingerprint of all targets.
    pub(super) fn finish(self) -> (Space, u128) {
        (self.space, self.fingerprint.finish())
    }

    fn deal(&mut self, batch: &Arc<Batch>, bytes: usize, cutting: Cutting) -> Vec<Hand> {
        let (alphabet, mut hands) = (batch.alphabet(), Vec::new());
        if alphabet != self.waiting.0.alphabet() {
            hands.extend(self.close_hand());
            self.waiting.0 = Batch::new(alphabet);
        }
        for (record, Record { name, description, residues, .. }) in batch.iter().enumerate() {
            self.fingerprint.add([&[alphabet as u8], name.as_bytes(), description.as_bytes(), residues]);
            let (index, space) = (self.space.targets, cutting.space_of(alphabet, residues.len()));
            self.space += space;
            self.untold += space;
            if cutting.cuts(alphabet) && residues.len() > LONGEST_WHOLE {
                for segment in cutting.segments_of(record, residues.len()) {
                    self.deal_strands(batch, segment, index, cutting, &mut hands);
                }
            } else if self.shares.takes(space.residues.max(space.bases) as usize) {
                let (waiting, indexes) = &mut self.waiting;
                waiting.push(Record { name, description, residues, qualities: None });
                indexes.push(index);
                if waiting.residue_count() + OVERHEAD * waiting.len() >= bytes {
                    hands.extend(self.close_hand());
                }
            }
        }
        hands
    }

    fn deal_strands(
        &mut self,
        batch: &Arc<Batch>,
        segment: Segment,
        index: u64,
        cutting: Cutting,
        hands: &mut Vec<Hand>,
    ) {
        let known = known_stretches(batch.get(segment.record).residues, segment.bases.clone());
        let bases = known.iter().map(ExactSizeIterator::len).sum();
        for strand in [Strand::Plus, Strand::Minus] {
            if cutting.reads(strand) && self.shares.takes(bases) {
                let (only, read) = (Some((segment.clone(), strand)), std::mem::take(&mut self.untold));
                hands.push(Hand { batch: batch.clone(), only, indexes: vec![index], read });
            }
        }
    }

    fn close_hand(&mut self) -> Option<Hand> {
        let fresh = (Batch::new(self.waiting.0.alphabet()), Vec::new());
        let (batch, indexes) = std::mem::replace(&mut self.waiting, fresh);
        (!batch.is_empty()).then(|| Hand {
            batch: Arc::new(batch),
            only: None,
            indexes,
            read: std::mem::take(&mut self.untold),
        })
    }
}

/// How much each shard has had.
struct Shares {
    part: Part,
    /// The residues and the number of each shard that has had any, the lightest on top.
    loads: BinaryHeap<Reverse<(u64, u32)>>,
}

impl Shares {
    /// Gives the next piece to the lightest shard, and tells whether that is ours.
    fn takes(&mut self, residues: usize) -> bool {
        let (cost, started) = ((residues + OVERHEAD) as u64, self.loads.len() as u32);
        if started < self.part.count() {
            self.loads.push(Reverse((cost, started + 1)));
            return started + 1 == self.part.number();
        }
        self.loads.peek_mut().is_some_and(|mut lightest| {
            let Reverse((load, number)) = &mut *lightest;
            *load += cost;
            *number == self.part.number()
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn each_piece_goes_to_one_shard_and_shares_differ_by_at_most_a_piece() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        // Long and short in turn would defeat dealing by number.
        let lengths: Vec<usize> = (0..2000).map(|at| random.random_range(0..[5000, 50][at % 2])).collect();
        for count in [1, 2, 7, 64] {
            let (mut owners, mut loads) = (vec![0; lengths.len()], Vec::new());
            for number in 1..=count {
                let mut shares = Shares { part: Part::new(number, count).unwrap(), loads: BinaryHeap::new() };
                let own: Vec<_> = (0..lengths.len()).filter(|&at| shares.takes(lengths[at])).collect();
                own.iter().for_each(|&at| owners[at] += 1);
                loads.push(own.iter().map(|&at| lengths[at] + OVERHEAD).sum::<usize>());
            }
            assert!(owners.iter().all(|&owners| owners == 1));
            assert!(
                loads.iter().max().unwrap() - loads.iter().min().unwrap() <= 5000 + OVERHEAD,
                "{loads:?}"
            );
        }
    }
}
