//! The `search` job: one driver for every kind of query and target.
//!
//! [`load_queries`] takes whatever a file holds, and [`search`] finds its hits. [`search_in_rounds`] rebuilds
//! the profiles from those and searches again. [`search_shard`] does one part of a search, for [`merge`] to join.
//!
//! Targets are read once, in blocks. Profiles are grouped into banks, which the ungapped filter scans together.
//! A task is one bank on one block: it scans the block, and takes each of the bank's profiles through the
//! other filters to its domains. E-values and thresholds come last, when the size of the search is known.

mod best;
mod blocks;
mod cutting;
mod findings;
mod frameshifts;
mod options;
mod pursuit;
mod queries;
mod report;
mod rounds;
mod scan;
mod shards;
mod sieve;
mod targets;
mod tasks;
mod windows;

use malleus_core::filter::Passes;
use malleus_core::{Hit, Target};
use malleus_io::Library;
use serde::{Deserialize, Serialize};

pub use findings::{Findings, alignments, find};
pub use options::{CutoffKind, GivenThresholds, SearchOptions, Threshold, Thresholds};
pub use queries::{Matrix, Queries, QueryKind, QueryOptions, load_queries};
pub use rounds::{Round, Rounds, search_in_rounds};
pub use shards::{Merged, Part, Shard, merge, search_shard};

use self::blocks::Block;
use self::cutting::Cutting;
use self::scan::Scanner;
use self::shards::Dealer;
use self::tasks::{Task, tasks};
use crate::profiles::common_alphabet;
use crate::{Result, Sequences, pipeline};

/// The length that a translated target is taken to have: that of a typical protein.
const TRANSLATED_LENGTH: usize = 350;

/// How much was searched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Space {
    /// The number of target sequences.
    pub targets: u64,
    /// Those of them that were searched whole, as proteins are.
    pub whole: u64,
    /// Their residues.
    pub residues: u64,
    /// The bases of nucleotide targets, once for each strand that was searched.
    pub bases: u64,
}

/// What a search found.
#[derive(Clone, Debug, Default)]
pub struct Found {
    /// The reported hits: by query and then best first, or with `best_only` along the targets.
    pub hits: Vec<Hit>,
    /// How much was searched.
    pub space: Space,
    /// For each query, what passed each filter.
    pub passes: Vec<Passes>,
    /// Every target, if [`SearchOptions::lists_targets`] asks for them.
    pub targets: Vec<Target>,
}

/// Searches sequences with every profile of a library.
///
/// ```
/// use malleus_engine::search::{SearchOptions, search};
/// use malleus_engine::{Sequences, load_profiles};
/// use malleus_io::{Input, Library};
///
/// let family = ">a\nMKVLAAGIWHEDPCYRTNQF\n>b\nMKV-ASGLWHEDPCYKTNQF\n>c\nMRVLAAGIWHDDPCFRTNQY\n";
/// let profiles = load_profiles(Input::from_bytes("family", family.into())?, &Default::default())?;
/// let text = ">stranger\nPGSTEELLKKSAGNNPDLEE\n>host\nGGSPEMKVLAAGIWHEDPCYRTNQFKKESA\n";
/// let targets = Sequences::from_input(Input::from_bytes("proteins", text.into())?);
///
/// let found = search(&Library::new(profiles), targets, &SearchOptions::default())?;
/// let [hit] = &found.hits[..] else { panic!("one target has the domain") };
/// assert_eq!((&*hit.target.name, hit.domains[0].span.clone()), ("host", 5..25));
/// assert!(hit.evalue < 1e-6);
/// # Ok::<(), malleus_engine::Error>(())
/// ```
pub fn search(library: &Library, sequences: Sequences, options: &SearchOptions) -> Result<Found> {
    let mut found = gather(library, sequences, options, None)?;
    report::finish(&mut found, library.summaries(), options);
    Ok(found)
}

/// What a task returns: its block, what ends in that block if it is the first task there, and its finds.
type Done = (usize, Option<(Space, Vec<Target>)>, scan::Scanned);

/// The hits that may be reported, in all targets or in those that a dealer gives out.
fn gather(
    library: &Library,
    sequences: Sequences,
    options: &SearchOptions,
    dealer: Option<&mut Dealer>,
) -> Result<Found> {
    let summaries = library.summaries();
    let alphabet = common_alphabet(summaries.iter().map(|summary| (&*summary.label.name, summary.alphabet)))?;
    summaries.iter().try_for_each(|summary| options.check(summary))?;
    let cached = scan::cache(library);
    let groups =
        dealer.as_ref().map_or_else(|| vec![(0..summaries.len()).collect()], |dealer| dealer.groups.clone());
    let scanner = Scanner::new(library, &cached, options, &groups);
    let cutting = Cutting::new(summaries, options);

    let is_dealt = dealer.is_some();
    // Sifting comes before the tasks, so it would keep other threads waiting.
    let is_lone = rayon::current_num_threads() == 1 && scanner.banks(0) == 1;
    let sifts = is_lone && options.is_filtered() && !is_dealt && !options.lists_targets;
    let share =
        sequences.stored_size().map(|size| size / dealer.as_ref().map_or(1, |dealer| dealer.teams as u64));
    let bytes = match groups.len() {
        1 => blocks::bytes_for(share, scanner.banks(0), alphabet, options.is_filtered()),
        // Shards that share targets must cut them alike, whatever their threads and CPU.
        _ => blocks::most_bytes(alphabet),
    };
    let has_reader = sequences.has_reader;
    let size = |targets| if sifts && !cutting.cuts(targets) { sieve::BLOCK_BYTES } else { bytes };
    let portions = sequences.portions(size, alphabet);
    let blocks: Box<dyn Iterator<Item = _> + Send> = match dealer {
        Some(dealer) => Box::new(dealer.hands(portions, bytes, cutting).map(|hand| hand.map(Block::from))),
        None => Box::new(blocks::of(portions, bytes, cutting)),
    };
    let work = |Task { number, block, bank }, memory: &mut pursuit::Memory| {
        let Some(targets) = block.targets(&cutting)? else { return Ok(None) };
        if bank == 0 {
            scanner.count(targets.space);
        }
        let listed = || if options.lists_targets { targets.ended().collect() } else { Vec::new() };
        Ok(Some((
            number,
            (bank == 0).then(|| (targets.space, listed())),
            scanner.scan(block.group, bank, targets, memory)?,
        )))
    };
    let mut found = Found { passes: vec![Passes::default(); summaries.len()], ..Found::default() };
    // For each block, the number of targets that have ended before it. A dealer has counted them in.
    let mut firsts = Vec::new();
    let sink = |done: Option<Done>| {
        let Some((block, ended, (mut hits, passes))) = done else { return Ok(()) };
        if let Some((space, listed)) = ended {
            let first = if is_dealt { 0 } else { found.space.targets };
            firsts.push(first);
            found
                .targets
                .extend(listed.into_iter().map(|target| Target { index: first + target.index, ..target }));
            found.space += space;
        }
        // A block that failed to parse has no entry, and its error is still to come.
        hits.iter_mut().for_each(|hit| hit.target.index += firsts.get(block).unwrap_or(&0));
        found.hits.append(&mut hits);
        passes.into_iter().for_each(|(query, passes)| found.passes[query] += passes);
        Ok(())
    };
    let digitise = |block: &Block| block.targets(&cutting).map(drop);
    pipeline::ahead(has_reader, blocks, digitise, |blocks| {
        let blocks: &mut (dyn Iterator<Item = _> + Send) =
            if sifts { &mut sieve::sift(blocks, &scanner, &cutting) } else { blocks };
        pipeline::run(tasks(blocks, &scanner), work, sink)
    })?;
    Ok(found)
}

impl std::ops::AddAssign for Space {
    fn add_assign(&mut self, other: Self) {
        self.targets += other.targets;
        self.whole += other.whole;
        self.residues += other.residues;
        self.bases += other.bases;
    }
}
