//! One task: a bank of profiles over a block of targets.

use std::sync::{Arc, Mutex, OnceLock};

use malleus_core::filter::{Bank, Cascade, Passes, Ungapped};
use malleus_core::{Hit, Level, Profile};
use malleus_io::{Library, Summary};

use super::pursuit::{Memory, Pursuit};
use super::targets::Targets;
use super::windows::{self, STRIDE, Window};
use super::{SearchOptions, Space, report};
use crate::Result;

/// Libraries of up to this many columns keep their tables between blocks; larger ones make them anew,
/// which costs little beside scanning so many.
const CACHED_COLUMNS: usize = 50_000;

/// The profiles that stay loaded for the whole search: all or none.
pub(super) fn cache(library: &Library) -> Vec<OnceLock<Arc<Profile>>> {
    let is_small = library.summaries().iter().map(|summary| summary.columns).sum::<usize>() <= CACHED_COLUMNS;
    library.summaries().iter().filter(|_| is_small).map(|_| OnceLock::new()).collect()
}

/// What all tasks share.
pub(super) struct Scanner<'a> {
    library: &'a Library,
    options: &'a SearchOptions,
    /// The banks of each group of queries.
    banks: Vec<Vec<LazyBank>>,
    profiles: &'a [OnceLock<Arc<Profile>>],
    cascades: Vec<OnceLock<Cascade<'a>>>,
    /// What has been read so far, which bounds the E-values from below.
    seen: Mutex<Space>,
}

/// A bank's queries, and its tiles once they are needed.
type LazyBank = (Vec<usize>, OnceLock<Bank>);

/// A task's hits, and what passed the filters of each query.
pub(super) type Scanned = (Vec<Hit>, Vec<(usize, Passes)>);

impl<'a> Scanner<'a> {
    pub fn new(
        library: &'a Library,
        profiles: &'a [OnceLock<Arc<Profile>>],
        options: &'a SearchOptions,
        groups: &[Vec<usize>],
    ) -> Self {
        let banks_of = |group: &Vec<usize>| {
            let lengths: Vec<_> = group.iter().map(|&query| library.summaries()[query].columns).collect();
            let banks = match options.is_filtered() {
                true => Bank::group(Level::new(), &lengths),
                false => (0..lengths.len()).map(|member| vec![member]).collect(),
            };
            let queries = |members: Vec<usize>| members.into_iter().map(|member| group[member]).collect();
            banks.into_iter().map(|members| (queries(members), OnceLock::new())).collect()
        };
        let banks = groups.iter().map(banks_of).collect();
        let cascades = profiles.iter().map(|_| OnceLock::new()).collect();
        Self { library, options, banks, profiles, cascades, seen: Mutex::default() }
    }

    pub fn banks(&self, group: usize) -> usize {
        self.banks[group].len()
    }

    pub fn count(&self, space: Space) {
        self.seen.lock().into_iter().for_each(|mut seen| *seen += space);
    }

    pub fn scan(&self, group: usize, bank: usize, targets: &Targets, memory: &mut Memory) -> Result<Scanned> {
        let (bank, mut hits, mut all_passes) = (&self.banks[group][bank], Vec::new(), Vec::new());
        for (&query, mut windows) in bank.0.iter().zip(self.windows(bank, targets)) {
            if windows.is_empty() {
                continue;
            }
            windows::gather(&mut windows);
            let summary = &self.library.summaries()[query];
            let kept = self.profiles.get(query);
            let profile = kept
                .and_then(OnceLock::get)
                .map_or_else(|| self.library.profile(query), |kept| Ok(kept.clone()))?;
            let cascade = match kept.map(|kept| kept.get_or_init(|| profile.clone())) {
                Some(kept) => {
                    self.cascades[query].get_or_init(|| self.options.cascade_for(self.library, query, kept))
                }
                None => &self.options.cascade_for(self.library, query, &profile),
            };
            let (seen, options) = (self.seen.lock().map(|seen| *seen).unwrap_or_default(), self.options);
            let least_bits =
                report::least_bits(summary, targets.are_whole, seen, self.library.summaries().len(), options);
            let pursuit =
                Pursuit { options, query, summary, profile: &profile, cascade, targets, least_bits };
            all_passes.push((query, pursuit.run(windows, memory, &mut hits)));
        }
        Ok((hits, all_passes))
    }

    /// The records in which the first bank finds anything, in order.
    pub fn promising(&self, targets: &Targets) -> Vec<usize> {
        let windows = self.windows(&self.banks[0][0], targets).into_iter().flatten();
        let mut records: Vec<_> =
            windows.map(|window| targets.tracks[targets.units[window.unit].track].record).collect();
        records.sort_unstable();
        records.dedup();
        records
    }

    /// For each of a bank's profiles, where the ungapped filter passes.
    fn windows(&self, (queries, tiles): &LazyBank, targets: &Targets) -> Vec<Vec<Window>> {
        let summaries = self.library.summaries();
        let whole = |unit: usize, thirds| Window::whole(unit, &targets.units[unit].codes, thirds);
        if !self.options.is_filtered() {
            return vec![(0..targets.units.len()).map(|unit| whole(unit, 0)).collect()];
        }
        let tiles = tiles.get_or_init(|| {
            let member =
                |&query: &usize| (self.library.ungapped(query), self.least_thirds(&summaries[query]));
            Bank::new(Level::new(), &queries.iter().map(member).collect::<Vec<_>>())
        });
        let stride =
            if self.options.window_of(&summaries[queries[0]]).is_some() { STRIDE } else { usize::MAX };
        let mut windows: Vec<Vec<Window>> = queries.iter().map(|_| Vec::new()).collect();
        let mut units =
            targets.units.iter().map(|unit| (&targets.codes[unit.codes.clone()], unit.extra_thirds));
        tiles.scan(&mut units, stride, &mut |peak| {
            let (summary, windows) = (&summaries[queries[peak.member]], &mut windows[peak.member]);
            let window = match self.options.window_of(summary) {
                Some(longest) => {
                    Window::around(&peak, &targets.units[peak.target].codes, summary.columns, longest)
                }
                None => whole(peak.target, peak.thirds),
            };
            match windows.last_mut() {
                Some(last) if stride != STRIDE && last.unit == peak.target => {
                    last.thirds = last.thirds.max(window.thirds)
                }
                _ => windows.push(window),
            }
        });
        windows
    }

    /// The ungapped score that passes, before the part that depends on a protein target's length.
    fn least_thirds(&self, profile: &Summary) -> i32 {
        let bits = profile.calibration.ungapped.gumbel_bits(self.options.stringency_for(profile).pvalues[0]);
        let flanks = self.options.window_of(profile).map(Ungapped::flank_bits);
        let thirds = 3.0 * (bits - Ungapped::entry_bits(profile.columns) - flanks.unwrap_or(0.0));
        (if flanks.is_some() { thirds.ceil() } else { thirds.floor() }) as i32
    }
}
