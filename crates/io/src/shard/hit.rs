//! A hit as a shard holds it: without its profile, and before E-values and thresholds.

use std::ops::Range;
use std::sync::Arc;

use malleus_core::{Domain, Hit, Op, Profile, Reading, Strand, Survey, Target};
use serde::{Deserialize, Serialize};

/// The steps of a domain's path, which has no flanks, by their numbers in the file.
const STEPS: [Op; 4] = [Op::Skip, Op::Match, Op::Insert, Op::Delete];

/// What the search of one target has decided about a [`Hit`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredHit {
    /// The profile's place among the queries, from 0.
    pub query: usize,
    #[serde(with = "StoredTarget")]
    target: Target,
    is_reversed: Option<bool>,
    frame: Option<u8>,
    bits: f32,
    bias: f32,
    #[serde(with = "StoredSurvey")]
    survey: Survey,
    domains: Vec<StoredDomain>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Target")]
struct StoredTarget {
    index: u64,
    name: String,
    description: String,
    length: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Survey")]
struct StoredSurvey {
    expected: f32,
    regions: u32,
    split: u32,
    overlaps: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct StoredDomain {
    /// Bits, bias, accuracy and identity.
    scores: [f32; 4],
    span: Range<usize>,
    envelope: Range<usize>,
    residues: Vec<u8>,
    runs: Vec<(usize, u32)>,
    confidence: Vec<u8>,
    frameshifts: u32,
}

impl From<Hit> for StoredHit {
    fn from(Hit { query, target, reading, bits, bias, survey, domains, .. }: Hit) -> Self {
        let (is_reversed, frame) = (reading.strand.map(|_| reading.is_reversed()), reading.frame);
        let domains = domains.into_iter().map(StoredDomain::from).collect();
        Self { query, target, is_reversed, frame, bits, bias, survey, domains }
    }
}

impl StoredHit {
    /// The hit on its query's profile, unless its parts contradict that or one another.
    pub fn on(self, profile: Arc<Profile>) -> Option<Hit> {
        let Self { query, target, is_reversed, frame, bits, bias, survey, domains } = self;
        let strand = is_reversed.map(|is_reversed| if is_reversed { Strand::Minus } else { Strand::Plus });
        let domains = domains.into_iter().map(|domain| domain.on(&profile, &target));
        let domains = domains.collect::<Option<Vec<_>>>()?;
        let is_sound = !domains.is_empty()
            && bits.is_finite()
            && frame.is_none_or(|frame| frame < 3)
            && isize::try_from(target.length).is_ok();
        let (reading, evalue, is_included) = (Reading { strand, frame }, 0.0, false);
        is_sound.then_some(Hit {
            query,
            profile,
            target,
            reading,
            bits,
            bias,
            evalue,
            is_included,
            survey,
            domains,
        })
    }
}

impl From<Domain> for StoredDomain {
    fn from(domain: Domain) -> Self {
        let Domain {
            bits, bias, accuracy, identity, span, envelope, residues, confidence, frameshifts, ..
        } = domain;
        let number = |op| STEPS.iter().take_while(|&&step| step != op).count();
        let runs = domain.path.runs().iter().map(|run| (number(run.op), run.len)).collect();
        Self {
            scores: [bits, bias, accuracy, identity],
            span,
            envelope,
            residues,
            runs,
            confidence,
            frameshifts,
        }
    }
}

impl StoredDomain {
    fn on(self, profile: &Profile, target: &Target) -> Option<Domain> {
        let Self { scores, span, envelope, residues, runs, confidence, frameshifts } = self;
        let runs = runs.into_iter().map(|(number, len)| Some((*STEPS.get(number)?, len as usize)));
        let runs = runs.collect::<Option<Vec<_>>>()?;
        let steps =
            |takes: fn(Op) -> bool| runs.iter().filter(|run| takes(run.0)).map(|run| run.1).sum::<usize>();
        let is_on_target = |range: &Range<usize>| !range.is_empty() && range.end <= target.length;
        let is_sound = scores.iter().all(|score| score.is_finite())
            && is_on_target(&span)
            && is_on_target(&envelope)
            && steps(|op| op == Op::Match) > 0
            && steps(Op::takes_column) == profile.len()
            && [residues.len(), confidence.len()] == [steps(Op::takes_residue); 2]
            && residues.iter().all(u8::is_ascii_graphic)
            && confidence.iter().all(|&tenths| tenths <= 10);
        let [bits, bias, accuracy, identity] = scores;
        is_sound.then(|| Domain {
            bits,
            bias,
            span,
            envelope,
            residues,
            path: runs.into_iter().collect(),
            confidence,
            accuracy,
            identity,
            frameshifts,
            ..Domain::default()
        })
    }
}
