//! One task: a bank of profiles over a block of targets.

use std::sync::{Arc, Mutex, OnceLock};

use malleus_core::domains::{Domains, Finder, Scoring};
use malleus_core::filter::{Bank, Candidate, Cascade, CascadeWorkspace, Passes, Peak, Ungapped};
use malleus_core::{Band, Domain, Hit, Level, Profile, Survey, Target};
use malleus_io::{Library, Summary};

use super::blocks::{Targets, Track};
use super::frameshifts::Joiner;
use super::windows::{self, STRIDE, Window};
use super::{SearchOptions, Space, report};
use crate::Result;

/// Libraries of up to this many columns keep their tables between blocks; larger ones make them anew,
/// which costs little beside scanning so many.
const CACHED_COLUMNS: usize = 50_000;

/// The length that a translated target is taken to have: that of a typical protein.
pub(super) const TRANSLATED_LENGTH: usize = 350;

/// The profiles that stay loaded for the whole search: all or none.
pub(super) fn cache(library: &Library) -> Vec<OnceLock<Arc<Profile>>> {
    let is_small = library.summaries().iter().map(|summary| summary.columns).sum::<usize>() <= CACHED_COLUMNS;
    library.summaries().iter().filter(|_| is_small).map(|_| OnceLock::new()).collect()
}

/// One thread's memory.
#[derive(Default)]
pub(super) struct State {
    carry: Vec<i8>,
    peaks: Vec<Peak>,
    cascade: CascadeWorkspace,
    finder: Finder,
}

/// What all tasks share.
pub(super) struct Scanner<'a> {
    library: &'a Library,
    options: &'a SearchOptions,
    /// Each bank's queries, and its tiles once they are needed.
    banks: Vec<(Vec<usize>, OnceLock<Bank>)>,
    profiles: &'a [OnceLock<Arc<Profile>>],
    cascades: Vec<OnceLock<Cascade<'a>>>,
    /// What has been read so far, which bounds the E-values from below.
    seen: Mutex<Space>,
}

/// A task's hits, and what passed the filters of each query.
pub(super) type Scanned = (Vec<Hit>, Vec<(usize, Passes)>);

impl<'a> Scanner<'a> {
    pub fn new(
        library: &'a Library,
        profiles: &'a [OnceLock<Arc<Profile>>],
        options: &'a SearchOptions,
    ) -> Self {
        let lengths: Vec<_> = library.summaries().iter().map(|summary| summary.columns).collect();
        let groups = match options.is_filtered() {
            true => Bank::group(Level::new(), &lengths),
            false => (0..lengths.len()).map(|query| vec![query]).collect(),
        };
        let banks = groups.into_iter().map(|queries| (queries, OnceLock::new())).collect();
        let cascades = profiles.iter().map(|_| OnceLock::new()).collect();
        Self { library, options, banks, profiles, cascades, seen: Mutex::default() }
    }

    pub fn banks(&self) -> usize {
        self.banks.len()
    }

    pub fn count(&self, space: Space) {
        self.seen.lock().into_iter().for_each(|mut seen| *seen += space);
    }

    pub fn scan(&self, bank: usize, targets: &Targets, state: &mut State) -> Result<Scanned> {
        let (mut hits, mut all_passes) = (Vec::new(), Vec::new());
        for (&query, mut windows) in self.banks[bank].0.iter().zip(self.windows(bank, targets, state)) {
            if windows.is_empty() {
                continue;
            }
            windows::gather(&mut windows);
            let summary = &self.library.summaries()[query];
            let (calibration, stringency) = (summary.calibration, self.options.stringency_for(summary));
            let kept = self.profiles.get(query);
            let profile = kept
                .and_then(OnceLock::get)
                .map_or_else(|| self.library.profile(query), |kept| Ok(kept.clone()))?;
            let cascade = match kept.map(|kept| kept.get_or_init(|| profile.clone())) {
                Some(kept) => {
                    self.cascades[query].get_or_init(|| Cascade::new(kept, calibration, stringency))
                }
                None => &Cascade::new(&profile, calibration, stringency),
            };
            let (seen, options) = (self.seen.lock().map(|seen| *seen).unwrap_or_default(), self.options);
            let is_protein = !targets.batch.alphabet().is_nucleotide();
            let least_bits =
                report::least_bits(summary, is_protein, seen, self.library.summaries().len(), options);
            let pursuit =
                Pursuit { options, query, summary, profile: &profile, cascade, targets, least_bits };
            all_passes.push((query, pursuit.run(windows, state, &mut hits)));
        }
        Ok((hits, all_passes))
    }

    /// For each of a bank's profiles, where the ungapped filter passes.
    fn windows(&self, bank: usize, targets: &Targets, state: &mut State) -> Vec<Vec<Window>> {
        let ((queries, tiles), summaries) = (&self.banks[bank], self.library.summaries());
        let whole = |unit: usize, thirds| Window::whole(unit, &targets.units[unit].codes, thirds);
        if !self.options.is_filtered() {
            return vec![(0..targets.units.len()).map(|unit| whole(unit, u8::MAX)).collect()];
        }
        let tiles = tiles.get_or_init(|| {
            let member =
                |&query: &usize| (self.library.ungapped(query), self.least_thirds(&summaries[query]));
            Bank::new(Level::new(), &queries.iter().map(member).collect::<Vec<_>>())
        });
        let stride = if summaries[queries[0]].alphabet.is_nucleotide() { STRIDE } else { usize::MAX };
        let mut windows: Vec<Vec<Window>> = queries.iter().map(|_| Vec::new()).collect();
        for (index, unit) in targets.units.iter().enumerate() {
            tiles.scan(
                &targets.codes[unit.codes.clone()],
                stride,
                unit.extra_thirds,
                &mut state.carry,
                &mut state.peaks,
            );
            for peak in state.peaks.drain(..) {
                let (summary, windows) = (&summaries[queries[peak.member]], &mut windows[peak.member]);
                let window = match summary.max_length.filter(|_| stride == STRIDE) {
                    Some(longest) => {
                        Window::around(&peak, index, &unit.codes, summary.columns, longest as usize)
                    }
                    None => whole(index, peak.thirds),
                };
                match windows.last_mut() {
                    Some(last) if stride != STRIDE && last.unit == index => {
                        last.thirds = last.thirds.max(window.thirds)
                    }
                    _ => windows.push(window),
                }
            }
        }
        windows
    }

    /// The ungapped score that passes, before the part that depends on a protein target's length.
    fn least_thirds(&self, profile: &Summary) -> i32 {
        let bits = profile.calibration.ungapped.gumbel_bits(self.options.stringency_for(profile).pvalues[0]);
        let flanks = profile
            .max_length
            .filter(|_| profile.alphabet.is_nucleotide())
            .map(|longest| Ungapped::flank_bits(longest as usize));
        let thirds = 3.0 * (bits - Ungapped::entry_bits(profile.columns) - flanks.unwrap_or(0.0));
        (if flanks.is_some() { thirds.ceil() } else { thirds.floor() }) as i32
    }
}

/// One profile on its way through one block.
struct Pursuit<'a> {
    options: &'a SearchOptions,
    /// No hit below these bits can be reported.
    least_bits: f64,
    query: usize,
    summary: &'a Summary,
    profile: &'a Arc<Profile>,
    cascade: &'a Cascade<'a>,
    targets: &'a Targets,
}

impl Pursuit<'_> {
    /// The windows of a nucleotide profile that pass the byte filters near their peaks, joined where they overlap.
    fn screen(
        &self,
        windows: &[Window],
        max_length: usize,
        state: &mut State,
    ) -> Vec<(Window, Option<Band>)> {
        let near = |window: &Window| {
            let length = window.near.len().max(max_length);
            Candidate {
                codes: &self.targets.codes[window.near.clone()],
                band: None,
                length,
                thirds: window.thirds,
            }
        };
        let survivors =
            self.cascade.screen(&windows.iter().map(near).collect::<Vec<_>>(), &mut state.cascade);
        let mut windows: Vec<_> = survivors.into_iter().map(|at| windows[at].clone()).collect();
        // The highest score spares them those filters a second time.
        windows.iter_mut().for_each(|window| window.thirds = u8::MAX);
        windows::merge(windows, self.summary.columns)
    }

    fn run(&self, windows: Vec<Window>, state: &mut State, hits: &mut Vec<Hit>) -> Passes {
        let &Self { targets, summary, options, least_bits, .. } = self;
        let is_protein = !targets.batch.alphabet().is_nucleotide();
        let is_translated = !is_protein && !summary.alphabet.is_nucleotide();
        let windows =
            match summary.max_length.filter(|_| summary.alphabet.is_nucleotide() && options.is_filtered()) {
                Some(max_length) => self.screen(&windows, max_length as usize, state),
                None => windows.into_iter().map(|window| (window, None)).collect(),
            };
        let candidates = windows.iter().map(|(window, band)| {
            let length = window.codes.len().max(if is_translated { TRANSLATED_LENGTH } else { 0 });
            Candidate {
                codes: &targets.codes[window.codes.clone()],
                band: band.as_ref(),
                length,
                thirds: window.thirds,
            }
        });
        let candidates: Vec<_> = candidates.collect();
        // A protein scores no more than its Forward score, but pieces and windows are scored anew.
        let least_forward = if is_protein { least_bits - 0.5 } else { f64::NEG_INFINITY };

        let (mut passes, mut pieces) = (Passes::default(), Vec::new());
        let scoring = |length| Scoring { length, corrects_bias: options.corrects_bias, seed: options.seed };
        for survivor in self.cascade.sift(&candidates, least_forward, &mut state.cascade, &mut passes) {
            let (window, Candidate { codes, band, .. }) = (&windows[survivor].0, candidates[survivor]);
            let index = targets.units[window.unit].track;
            let length = if is_translated {
                TRANSLATED_LENGTH
            } else {
                summary.max_length.filter(|_| !is_protein).map_or(codes.len(), |l| l as usize)
            };
            let mut found = state.finder.find(self.cascade.scorer(), codes, band, scoring(length));
            found
                .domains
                .iter_mut()
                .for_each(|domain| domain.shift(targets.tracks[index].position(window.codes.start)));
            if is_translated {
                pieces.extend(found.domains.into_iter().map(|domain| (index, domain)));
            } else if is_protein {
                hits.extend((!found.domains.is_empty()).then(|| self.hit(&targets.tracks[index], found)));
            } else {
                hits.extend(
                    found.domains.into_iter().map(|domain| self.lone_hit(&targets.tracks[index], domain)),
                );
            }
        }
        let mut joiner = Joiner {
            scorer: self.cascade.scorer(),
            targets,
            finder: &mut state.finder,
            scoring: scoring(TRANSLATED_LENGTH),
        };
        hits.extend(
            joiner
                .join(pieces)
                .into_iter()
                .map(|(track, domain)| self.lone_hit(&targets.tracks[track], domain)),
        );
        hits.retain(|hit| hit.query != self.query || f64::from(hit.bits) >= least_bits - 0.01);
        passes
    }

    /// The hit of a domain in nucleotides, whose positions count the residues of its track's reading; or
    /// the bases of its strand, if it was translated.
    fn lone_hit(&self, track: &Track, mut domain: Domain) -> Hit {
        let (record, strand) = (self.targets.batch.get(track.record), track.reading.untranslated());
        domain.span = strand.in_source(domain.span, record.residues.len());
        domain.envelope = strand.in_source(domain.envelope, record.residues.len());
        let survey = Survey { expected: 1.0, regions: 1, ..Survey::default() };
        self.hit(track, Domains { bits: domain.bits, bias: domain.bias, domains: vec![domain], survey })
    }

    fn hit(&self, track: &Track, Domains { bits, bias, survey, mut domains }: Domains) -> Hit {
        let (batch, reading) = (&self.targets.batch, track.reading);
        let record = batch.get(track.record);
        for domain in &mut domains {
            domain.residues = match reading.frame {
                None => crate::readings::letters_on_strand(
                    &record.residues[domain.span.clone()],
                    batch.alphabet(),
                    reading,
                ),
                Some(_) => self.summary.alphabet.decode(&domain.residues),
            };
        }
        let target = Target {
            index: (track.record - self.targets.first_record) as u64,
            name: record.name.to_owned(),
            description: record.description.to_owned(),
            length: record.residues.len(),
        };
        let (query, profile) = (self.query, self.profile.clone());
        Hit { query, profile, target, reading, bits, bias, evalue: 0.0, is_included: false, survey, domains }
    }
}
