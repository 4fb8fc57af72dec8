//! A block's targets as the kernels take them: as codes of proteins, strands or open reading frames.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use malleus_core::filter::Ungapped;
use malleus_core::{Alphabet, Reading, Strand, Target, reverse_complement_onto};
use malleus_io::{Batch, Record};

use super::cutting::{Cutting, Segment, known_stretches};
use super::{Space, TRANSLATED_LENGTH};

/// Open reading frames shorter than this cannot score enough to start a hit.
const SHORTEST_FRAME: usize = 12;

/// Some of the targets that fall to one shard, or that the sieve has kept.
pub(super) struct Hand {
    pub batch: Arc<Batch>,
    /// The one strand of one segment that is meant, if not the whole batch.
    pub only: Option<(Segment, Strand)>,
    /// The places of its sequences: among all targets for a shard, or among those in `read` for the sieve.
    pub indexes: Vec<u64>,
    /// The group of queries that is to search them.
    pub group: usize,
    /// What has been read since the hand before, for whichever shard.
    pub read: Space,
}

/// One reading of one stretch of a sequence.
pub(super) struct Track {
    pub record: usize,
    pub reading: Reading,
    /// Where the stretch starts among the residues of the whole sequence's reading.
    pub offset: usize,
    /// Where it lies in [`Targets::codes`].
    pub codes: Range<usize>,
}

impl Track {
    /// Where one of the block's codes lies among the residues of the whole sequence's reading.
    pub fn position(&self, code: usize) -> usize {
        self.offset + code - self.codes.start
    }
}

/// What the ungapped filter scans as one: a protein, a stretch of one strand, or an open reading frame.
pub(super) struct Unit {
    pub track: usize,
    pub codes: Range<usize>,
    /// What its length adds to the ungapped filter's threshold.
    pub extra_thirds: i8,
}

pub(super) struct Targets {
    pub batch: Arc<Batch>,
    /// Whether each sequence is one target, and not cut into segments.
    pub are_whole: bool,
    /// The first of the batch's records that lies in this block.
    pub first_record: usize,
    /// The places of its sequences as its [`Hand`] gave them, if it came from one.
    indexes: Option<Vec<u64>>,
    pub codes: Vec<u8>,
    /// The three frames of a stretch follow one another, each starting a base later.
    pub tracks: Vec<Track>,
    pub units: Vec<Unit>,
    /// What ends in this block.
    pub space: Space,
}

impl Targets {
    pub fn new(batch: Arc<Batch>, only: Option<Segment>, cutting: &Cutting) -> Self {
        let first_record = only.as_ref().map_or(0, |segment| segment.record);
        let (indexes, codes, tracks, units, space) = Default::default();
        let are_whole = !cutting.cuts(batch.alphabet());
        let mut targets =
            Self { batch: batch.clone(), are_whole, first_record, indexes, codes, tracks, units, space };
        if are_whole {
            let (letters, places) = batch.joined();
            targets.codes = batch.alphabet().encode(letters);
            targets.tracks.reserve(batch.len());
            targets.units.reserve(batch.len());
            for (record, codes) in places.enumerate() {
                targets.space += cutting.space_of(batch.alphabet(), codes.len());
                targets.add_track(record, Reading::default(), 0, codes);
            }
            return targets;
        }
        let mut strands = [Vec::new(), Vec::new()];
        for segment in only.map_or_else(|| cutting.segments(&batch).collect(), |segment| vec![segment]) {
            let letters = batch.get(segment.record).residues;
            for bases in known_stretches(letters, segment.bases.clone()) {
                targets.add_stretch(Segment { bases, ..segment }, letters, cutting, &mut strands);
            }
            if segment.bases.end == letters.len() {
                targets.space += cutting.space_of(batch.alphabet(), letters.len());
            }
        }
        targets
    }

    pub fn dealt(Hand { batch, only, indexes, read, .. }: Hand, mut cutting: Cutting) -> Self {
        let (segment, strand) = only.unzip();
        cutting.reading.strand = strand.or(cutting.reading.strand);
        Self { indexes: Some(indexes), space: read, ..Self::new(batch, segment, &cutting) }
    }

    /// One of the batch's records, numbered from the start of the block unless its hand gave it a place.
    pub fn target(&self, record: usize) -> Target {
        let Record { name, description, residues, .. } = self.batch.get(record);
        let (place, length) = (record - self.first_record, residues.len());
        let index = self.indexes.as_ref().map_or(place as u64, |indexes| indexes[place]);
        Target { index, name: name.to_owned(), description: description.to_owned(), length }
    }

    /// The sequences that end in this block.
    pub fn ended(&self) -> impl Iterator<Item = Target> {
        (self.first_record..).take(self.space.targets as usize).map(|record| self.target(record))
    }

    fn add_stretch(
        &mut self,
        Segment { record, bases }: Segment,
        letters: &[u8],
        cutting: &Cutting,
        strands: &mut [Vec<u8>; 2],
    ) {
        strands.iter_mut().for_each(Vec::clear);
        let [plus, minus] = strands;
        Alphabet::Dna.encode_onto(&letters[bases.clone()], plus);
        reverse_complement_onto(plus, minus);
        for (strand, codes, offset) in
            [(Strand::Plus, plus, bases.start), (Strand::Minus, minus, letters.len() - bases.end)]
        {
            if !cutting.reading.reads(strand) {
                continue;
            }
            let strand = Some(strand);
            for skipped in 0..if cutting.translates { 3 } else { 1 } {
                let (start, first) = (self.codes.len(), offset + skipped);
                if cutting.translates {
                    cutting
                        .reading
                        .genetic_code
                        .translate_onto(codes.get(skipped..).unwrap_or_default(), &mut self.codes);
                    self.add_track(
                        record,
                        Reading { strand, frame: Some((first % 3) as u8) },
                        first / 3,
                        start..self.codes.len(),
                    );
                } else {
                    self.codes.extend_from_slice(codes);
                    self.add_track(record, Reading { strand, frame: None }, first, start..self.codes.len());
                }
            }
        }
    }

    /// Makes a track, and its units, of some of the codes.
    fn add_track(&mut self, record: usize, reading: Reading, offset: usize, codes: Range<usize>) {
        let track = self.tracks.len();
        if reading.frame.is_some() {
            let frames =
                open_frames(&self.codes, codes.clone()).filter(|frame| frame.len() >= SHORTEST_FRAME);
            let typical = extra_thirds(TRANSLATED_LENGTH);
            self.units.extend(frames.map(|codes| Unit { track, codes, extra_thirds: typical }));
        } else if !codes.is_empty() {
            let extra_thirds = if reading.strand.is_some() { 0 } else { extra_thirds(codes.len()) };
            self.units.push(Unit { track, codes: codes.clone(), extra_thirds });
        }
        self.tracks.push(Track { record, reading, offset, codes });
    }
}

fn extra_thirds(length: usize) -> i8 {
    // Its logarithms take as long as scanning a tenth of a protein.
    static KNOWN: [OnceLock<i8>; 1024] = [const { OnceLock::new() }; 1024];
    let compute = || (-3.0 * Ungapped::flank_bits(length)).floor() as i8;
    KNOWN.get(length).map_or_else(compute, |known| *known.get_or_init(compute))
}

/// The stretches between stop codons.
pub(super) fn open_frames(codes: &[u8], within: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let stops = memchr::memchr_iter(Alphabet::Protein.stop(), &codes[within.clone()])
        .map(move |stop| within.start + stop);
    stops.chain([within.end]).scan(within.start, |start, stop| Some(std::mem::replace(start, stop + 1)..stop))
}
