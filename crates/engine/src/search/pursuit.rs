//! From one profile's windows in a block to its hits: the later filters, then the domains.

use std::sync::Arc;

use malleus_core::domains::{Domains, Finder, Scoring};
use malleus_core::filter::{Candidate, Cascade, CascadeWorkspace, Passes};
use malleus_core::{Band, Domain, Hit, Profile, Survey};
use malleus_io::Summary;

use super::frameshifts::Joiner;
use super::targets::{Targets, Track};
use super::windows::{self, Window};
use super::{SearchOptions, TRANSLATED_LENGTH};

/// One thread's memory for a [`Pursuit`].
#[derive(Default)]
pub(super) struct Memory {
    cascade: CascadeWorkspace,
    finder: Finder,
}

/// One profile on its way through one block.
pub(super) struct Pursuit<'a> {
    pub options: &'a SearchOptions,
    /// No hit below these bits can be reported.
    pub least_bits: f64,
    pub query: usize,
    pub summary: &'a Summary,
    pub profile: &'a Arc<Profile>,
    pub cascade: &'a Cascade<'a>,
    pub targets: &'a Targets,
}

impl Pursuit<'_> {
    /// The windows of a nucleotide profile that pass the byte filters near their peaks, merged.
    fn screen(
        &self,
        windows: &[Window],
        max_length: usize,
        state: &mut Memory,
    ) -> Vec<(Window, Option<Band>)> {
        let near = |window: &Window| {
            let length = window.near.len().max(max_length);
            Candidate {
                codes: &self.targets.codes[window.near.clone()],
                band: None,
                length,
                thirds: window.thirds,
                skips_bytes: false,
            }
        };
        let survivors =
            self.cascade.screen(&windows.iter().map(near).collect::<Vec<_>>(), &mut state.cascade);
        windows::merge(survivors.into_iter().map(|at| windows[at].clone()).collect(), self.summary.columns)
    }

    pub fn run(&self, windows: Vec<Window>, state: &mut Memory, hits: &mut Vec<Hit>) -> Passes {
        let &Self { targets, summary, options, least_bits, .. } = self;
        let (is_whole, longest) = (targets.are_whole, options.window_of(summary));
        let is_translated = !is_whole && longest.is_none();
        let windows = match longest.filter(|_| options.is_filtered()) {
            Some(max_length) => self.screen(&windows, max_length, state),
            None => windows.into_iter().map(|window| (window, None)).collect(),
        };
        let candidates = windows.iter().map(|(window, band)| {
            let length = window.codes.len().max(if is_translated { TRANSLATED_LENGTH } else { 0 });
            Candidate {
                codes: &targets.codes[window.codes.clone()],
                band: band.as_ref(),
                length,
                thirds: window.thirds,
                skips_bytes: longest.is_some() || !options.is_filtered(),
            }
        });
        let candidates: Vec<_> = candidates.collect();
        // A whole target scores no more than its Forward score, but pieces and windows are scored anew.
        let least_forward = if is_whole { least_bits - 0.5 } else { f64::NEG_INFINITY };

        let (mut passes, mut pieces) = (Passes::default(), Vec::new());
        let scoring = |length| Scoring {
            length,
            is_window: longest.is_some(),
            corrects_bias: options.corrects_bias,
            seed: options.seed,
        };
        for survivor in self.cascade.sift(&candidates, least_forward, &mut state.cascade, &mut passes) {
            let (window, Candidate { codes, band, .. }) = (&windows[survivor].0, candidates[survivor]);
            let index = targets.units[window.unit].track;
            let length = if is_translated { TRANSLATED_LENGTH } else { longest.unwrap_or(codes.len()) };
            let mut found = state.finder.find(self.cascade.scorer(), codes, band, scoring(length));
            found
                .domains
                .iter_mut()
                .for_each(|domain| domain.shift(targets.tracks[index].position(window.codes.start)));
            if is_translated {
                pieces.extend(found.domains.into_iter().map(|domain| (index, domain)));
            } else if is_whole {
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
        let target = self.targets.target(track.record);
        let (query, profile) = (self.query, self.profile.clone());
        Hit { query, profile, target, reading, bits, bias, evalue: 0.0, is_included: false, survey, domains }
    }
}
