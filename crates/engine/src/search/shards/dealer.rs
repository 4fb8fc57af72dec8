//! Deals the targets out among the shards, in one pass and without knowing how many are to come.
//!
//! The shards form teams, with a member for each of the queries' [`groups`]. A piece is a whole sequence, or
//! one strand of one segment of a long one. Each goes to the team that has had the fewest residues, so a
//! stretch of the file that is rich in hits is spread over all. A team gathers its pieces into hands, and its
//! members pass the groups round from hand to hand, which spreads the queries that are rich in hits too.
//!
//! The deal depends only on the records and the queries: every shard works it out alike.

use std::sync::Arc;

use malleus_core::{Alphabet, Strand};
use malleus_io::{Batch, Record, Summary};

use super::shares::Shares;
use super::{Fingerprint, Part, groups};
use crate::Result;
use crate::search::Space;
use crate::search::cutting::{Cutting, Segment, known_stretches};
use crate::search::targets::Hand;
use crate::sequences::Portion;

/// Longer nucleotide sequences are dealt by segment and strand. No segment is shorter than this.
const LONGEST_WHOLE: usize = 1 << 16;
/// What a piece costs beside its residues, counted in residues.
const OVERHEAD: usize = 8;

/// Follows all targets for one shard.
pub(in crate::search) struct Dealer {
    /// The queries of each group.
    pub groups: Vec<Vec<usize>>,
    pub teams: usize,
    shares: Shares,
    /// This shard's team, and the group that it takes on the next hand.
    team: usize,
    group: usize,
    fingerprint: Fingerprint,
    /// All that has been read.
    space: Space,
    /// What has been read since the last hand.
    untold: Space,
    /// The team's whole sequences that wait to fill a hand, and their places among all targets.
    waiting: (Batch, Vec<u64>),
}

impl Dealer {
    pub(super) fn new(part: Part, queries: &[Summary]) -> Self {
        let (shards, place) = (part.count() as usize, part.number() as usize - 1);
        let groups = groups::of(queries, shards);
        let (teams, team, group) = (shards / groups.len(), place / groups.len(), place % groups.len());
        let (fingerprint, space, untold) = Default::default();
        let waiting = (Batch::new(Alphabet::Protein), Vec::new());
        Self { groups, teams, shares: Shares::among(teams), team, group, fingerprint, space, untold, waiting }
    }

    /// The team's pieces, gathered into hands of about `bytes`, which must be the same for all its members.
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
        if !batch.is_empty() && alphabet != self.waiting.0.alphabet() {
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
            } else if self.takes(space.residues.max(space.bases) as usize) {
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
        for strand in cutting.reading.strands() {
            if self.takes(bases) {
                hands.push(self.hand(batch.clone(), Some((segment.clone(), strand)), vec![index]));
            }
        }
    }

    fn close_hand(&mut self) -> Option<Hand> {
        let fresh = (Batch::new(self.waiting.0.alphabet()), Vec::new());
        let (batch, indexes) = std::mem::replace(&mut self.waiting, fresh);
        (!batch.is_empty()).then(|| self.hand(Arc::new(batch), None, indexes))
    }

    /// Deals the next piece, and tells whether it falls to our team.
    fn takes(&mut self, residues: usize) -> bool {
        self.shares.give(residues + OVERHEAD) == self.team
    }

    fn hand(&mut self, batch: Arc<Batch>, only: Option<(Segment, Strand)>, indexes: Vec<u64>) -> Hand {
        let group = self.group;
        self.group = (group + 1) % self.groups.len();
        Hand { batch, only, indexes, group, read: std::mem::take(&mut self.untold) }
    }
}
