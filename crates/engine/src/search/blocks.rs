//! Targets as the kernels take them: digitised once, then shared by every bank.
//!
//! A protein is searched whole. A nucleotide sequence is cut into overlapping segments at fixed positions,
//! so that results do not depend on the size of a block, and each is read on its strands or in its frames.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use malleus_core::filter::Ungapped;
use malleus_core::{Alphabet, Reading, Strand, Target, reverse_complement_onto};
use malleus_io::{Batch, Record, Summary};

use super::{SearchOptions, Space, TRANSLATED_LENGTH};
use crate::sequences::Portion;
use crate::{ReadingOptions, Result};

/// The bases of a segment, unless the profiles are so long that the overlap would be a large share.
const SEGMENT: usize = 1 << 18;
/// Runs of `N` that fill an aligned stretch of this many bases are not searched.
const UNKNOWN_RUN: usize = 256;
/// Open reading frames shorter than this cannot score enough to start a hit.
const SHORTEST_FRAME: usize = 12;

/// How nucleotide targets are cut and read.
#[derive(Clone, Copy)]
pub(super) struct Cutting {
    /// The bases that neighbouring segments share: every hit lies whole in one.
    overlap: usize,
    step: usize,
    translates: bool,
    keeps_whole: bool,
    reading: ReadingOptions,
}

impl Cutting {
    pub fn new(profiles: &[Summary], options: &SearchOptions) -> Self {
        let longest = |profile: &Summary| options.window_of(profile).unwrap_or(6 * profile.columns + 600);
        let overlap = profiles.iter().map(longest).max().unwrap_or(0);
        let translates = profiles.iter().any(|profile| !profile.alphabet.is_nucleotide());
        let (keeps_whole, reading) = (options.keeps_whole && !translates, options.reading);
        Self { overlap, step: SEGMENT.max(8 * overlap), translates, keeps_whole, reading }
    }

    pub fn cuts(self, targets: Alphabet) -> bool {
        targets.is_nucleotide() && !self.keeps_whole
    }

    pub fn reads(self, strand: Strand) -> bool {
        self.reading.strand.is_none_or(|only| only == strand)
    }

    /// What one sequence adds to the size of the search.
    pub fn space_of(self, alphabet: Alphabet, length: usize) -> Space {
        let (residues, strands) = (length as u64, if self.reading.strand.is_some() { 1 } else { 2 });
        match self.cuts(alphabet) {
            true => Space { targets: 1, whole: 0, residues, bases: strands * residues },
            false => Space { targets: 1, whole: 1, residues, bases: 0 },
        }
    }

    pub fn segments_of(self, record: usize, length: usize) -> impl Iterator<Item = Segment> {
        let starts = (0..length.saturating_sub(self.overlap).max(1)).step_by(self.step);
        starts
            .map(move |start| Segment { record, bases: start..length.min(start + self.step + self.overlap) })
    }

    fn segments(self, batch: &Batch) -> impl Iterator<Item = Segment> {
        batch
            .iter()
            .enumerate()
            .flat_map(move |(record, sequence)| self.segments_of(record, sequence.residues.len()))
    }
}

#[derive(Clone)]
pub(super) struct Segment {
    pub record: usize,
    pub bases: Range<usize>,
}

/// Some of the targets that fall to one shard.
pub(super) struct Hand {
    pub batch: Arc<Batch>,
    /// The one strand of one segment that is meant, if not the whole batch.
    pub only: Option<(Segment, Strand)>,
    /// The places of its sequences among all targets.
    pub indexes: Vec<u64>,
    /// The group of queries that is to search them.
    pub group: usize,
    /// What has been read since the hand before, for whichever shard.
    pub read: Space,
}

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
    /// The places of its sequences among all targets, if they were dealt to a shard.
    indexes: Option<Vec<u64>>,
    pub codes: Vec<u8>,
    /// The three frames of a stretch follow one another, each starting a base later.
    pub tracks: Vec<Track>,
    pub units: Vec<Unit>,
    /// What ends in this block.
    pub space: Space,
}

impl Targets {
    fn new(batch: Arc<Batch>, only: Option<Segment>, cutting: &Cutting) -> Self {
        let first_record = only.as_ref().map_or(0, |segment| segment.record);
        let (indexes, codes, tracks, units, space) = Default::default();
        let are_whole = !cutting.cuts(batch.alphabet());
        let mut targets =
            Self { batch: batch.clone(), are_whole, first_record, indexes, codes, tracks, units, space };
        if are_whole {
            targets.codes.reserve(batch.residue_count());
            for (record, sequence) in batch.iter().enumerate() {
                targets.add_whole(record, sequence.residues);
                targets.space += cutting.space_of(batch.alphabet(), sequence.residues.len());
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

    fn dealt(Hand { batch, only, indexes, read, .. }: Hand, mut cutting: Cutting) -> Self {
        let (segment, strand) = only.unzip();
        cutting.reading.strand = strand.or(cutting.reading.strand);
        Self { indexes: Some(indexes), space: read, ..Self::new(batch, segment, &cutting) }
    }

    /// One of the batch's records, numbered from the start of the block unless it was dealt.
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

    fn add_whole(&mut self, record: usize, letters: &[u8]) {
        let start = self.codes.len();
        self.batch.alphabet().encode_onto(letters, &mut self.codes);
        self.add_track(record, Reading::default(), 0, start);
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
            if !cutting.reads(strand) {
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
                        start,
                    );
                } else {
                    self.codes.extend_from_slice(codes);
                    self.add_track(record, Reading { strand, frame: None }, first, start);
                }
            }
        }
    }

    /// Makes a track, and its units, of the codes from `start` on.
    fn add_track(&mut self, record: usize, reading: Reading, offset: usize, start: usize) {
        let (track, codes) = (self.tracks.len(), start..self.codes.len());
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
    (-3.0 * Ungapped::flank_bits(length)).floor() as i8
}

/// The stretches between stop codons.
pub(super) fn open_frames(codes: &[u8], within: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let stops = memchr::memchr_iter(Alphabet::Protein.stop(), &codes[within.clone()])
        .map(move |stop| within.start + stop);
    stops.chain([within.end]).scan(within.start, |start, stop| Some(std::mem::replace(start, stop + 1)..stop))
}

/// What is left of `bases` without the long runs of `N`.
pub(super) fn known_stretches(letters: &[u8], bases: Range<usize>) -> Vec<Range<usize>> {
    let mut stretches: Vec<Range<usize>> = Vec::new();
    for start in bases.clone().step_by(UNKNOWN_RUN) {
        let end = bases.end.min(start + UNKNOWN_RUN);
        match stretches.last_mut() {
            _ if letters[start..end].iter().all(|letter| letter.eq_ignore_ascii_case(&b'N')) => {}
            Some(last) if last.end == start => last.end = end,
            _ => stretches.push(start..end),
        }
    }
    stretches
}
