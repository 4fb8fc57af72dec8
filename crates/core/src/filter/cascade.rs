//! The filters after the ungapped one, in turn, for one profile and a batch of targets.
//!
//! A target's verdict never depends on the others in its batch.

use std::sync::OnceLock;

use fearless_simd::Level;

use super::composition::Composition;
use super::series::Series;
use super::{Gapped, GappedWorkspace, Ungapped, move_bits};
use crate::domains::padded_bits;
use crate::{Band, Calibration, Flanks, Mode, Profile, Scorer, Subject, Workspace};

/// The gapped filter sees only a target's best match, and gives it the benefit of this many more.
const REPEATS: f64 = 3.0;
/// The bits that its rounding may have lost.
const ROUNDING: f64 = 0.5;
/// The bits by which rounding and an even entry may flatter an ungapped match.
const FLATTERY: f64 = 3.0;
/// A target to which the composition null gives more than this is searched for a series of matches.
const SKEWED_BITS: f64 = 1.5;

/// How much each of the three filters lets through: ungapped, gapped and Forward.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stringency {
    /// The P-values at which they pass.
    pub pvalues: [f64; 3],
    /// The residues whose composition is held against a target; a longer one's is scaled down to these.
    pub bias_reach: [f64; 3],
}

impl Stringency {
    /// HMMER's, for whole targets.
    pub const WHOLE: Self = Self { pvalues: [0.02, 1e-3, 1e-5], bias_reach: [f64::INFINITY; 3] };
    /// nhmmer's, for windows of long nucleotide sequences.
    pub const WINDOWS: Self = Self { pvalues: [0.02, 3e-3, 3e-5], bias_reach: [110.0, 240.0, 1000.0] };
    /// No filters.
    pub const NONE: Self = Self { pvalues: [1.0; 3], bias_reach: [0.0; 3] };
}

/// A target, or a part of one, that has passed the ungapped filter against the plain null.
#[derive(Clone, Copy, Debug)]
pub struct Candidate<'a> {
    /// Its residues.
    pub codes: &'a [u8],
    /// The length that the models take it to have; no less than its own.
    pub length: usize,
    /// The cells that Forward visits, if not all.
    pub band: Option<&'a Band>,
    /// Its best ungapped match, where 255 means at least that.
    pub thirds: u8,
    /// Whether it is spared the byte filters.
    pub skips_bytes: bool,
}

/// How many candidates have passed each filter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Passes {
    /// The ungapped filter.
    pub ungapped: u64,
    /// The same against the composition null.
    pub composition: u64,
    /// The gapped filter, without those that needed it and failed Forward: the two run in either order.
    pub gapped: u64,
    /// All filters.
    pub forward: u64,
}

impl std::ops::AddAssign for Passes {
    fn add_assign(&mut self, other: Self) {
        self.ungapped += other.ungapped;
        self.composition += other.composition;
        self.gapped += other.gapped;
        self.forward += other.forward;
    }
}

/// One thread's memory for a [`Cascade`].
#[derive(Default)]
pub struct CascadeWorkspace {
    dp: Workspace,
    gapped: GappedWorkspace,
}

/// One profile's filters. Threads share it.
pub struct Cascade<'p> {
    scorer: Scorer<'p>,
    stringency: Stringency,
    /// Whether the byte filters give a doubtful target every chance.
    is_lenient: bool,
    /// The bits at which each filter passes.
    thresholds: [f64; 3],
    /// The ungapped bits that make the gapped filter needless.
    sure_bits: f64,
    /// How far Forward can lie below the best ungapped match, which pays for no step. A target that
    /// passes even so needs no Forward.
    shortfall: f64,
    composition: Composition,
    ungapped: Ungapped<'p>,
    series: OnceLock<Series>,
    gapped: OnceLock<Gapped>,
}

/// A candidate on its way.
struct Runner<'a> {
    index: usize,
    candidate: Candidate<'a>,
    /// The bits that each filter holds against it.
    bias: [f64; 3],
    needs_gapped: bool,
    /// The least that it scores in Forward. It only rises, so running Forward never changes a verdict.
    bits: f64,
    has_forward: bool,
}

impl<'p> Cascade<'p> {
    /// The filters of a profile with the given ungapped scores and statistics.
    pub fn new(
        profile: &'p Profile,
        ungapped: Ungapped<'p>,
        calibration: Calibration,
        stringency: Stringency,
    ) -> Self {
        let (Calibration { viterbi, forward, .. }, pvalues) = (calibration, stringency.pvalues);
        let straight_through: f64 =
            profile.transitions[1..profile.len()].iter().map(|t| f64::from(t.mm)).product();
        Self {
            scorer: Scorer::new(profile, Mode::Local),
            stringency,
            is_lenient: false,
            thresholds: [
                calibration.ungapped.gumbel_bits(pvalues[0]),
                viterbi.gumbel_bits(pvalues[1]),
                forward.exponential_bits(pvalues[2]),
            ],
            sure_bits: calibration.ungapped.gumbel_bits(pvalues[1]),
            shortfall: FLATTERY - straight_through.log2(),
            composition: Composition::new(profile),
            ungapped,
            series: OnceLock::new(),
            gapped: OnceLock::new(),
        }
    }

    /// The same for a search whose later stages are less strict than usual, and so report more of the
    /// targets at the gapped filter's edge.
    pub fn lenient(self) -> Self {
        Self { is_lenient: true, ..self }
    }

    /// The profile, in local mode.
    pub fn scorer(&self) -> &Scorer<'p> {
        &self.scorer
    }

    /// The numbers of the candidates that pass every filter and whose Forward score may reach `least_bits`.
    pub fn sift(
        &self,
        candidates: &[Candidate],
        least_bits: f64,
        work: &mut CascadeWorkspace,
        passes: &mut Passes,
    ) -> Vec<usize> {
        let mut runners: Vec<_> =
            candidates.iter().enumerate().filter_map(|(index, &c)| self.ungapped(index, c, passes)).collect();
        passes.composition += runners.len() as u64;
        passes.gapped += runners.iter().filter(|runner| !runner.needs_gapped).count() as u64;

        // The order of filters changes no verdict, so Forward goes first where lanes would stand empty.
        runners.sort_unstable_by_key(|runner| {
            (!runner.needs_gapped, std::cmp::Reverse(runner.candidate.codes.len()))
        });
        let lengths =
            runners.iter().filter(|runner| runner.needs_gapped).map(|runner| runner.candidate.codes.len());
        let early = stragglers(&lengths.collect::<Vec<_>>(), self.scorer.profile().len());
        let later = runners.split_off(early);
        self.run_forward(&mut runners, least_bits, work);
        runners.extend(later);

        self.run_gapped(&mut runners, work);
        self.run_forward(&mut runners, least_bits, work);
        passes.gapped += runners.iter().filter(|runner| runner.needs_gapped).count() as u64;
        passes.forward += runners.len() as u64;
        let reportable = runners.iter().filter(|runner| runner.bits >= least_bits);
        let mut survivors: Vec<_> = reportable.map(|runner| runner.index).collect();
        survivors.sort_unstable();
        survivors
    }

    /// The numbers of the candidates that pass every filter but Forward, in order.
    pub fn screen(&self, candidates: &[Candidate], work: &mut CascadeWorkspace) -> Vec<usize> {
        let ungapped = |(index, &candidate)| self.ungapped(index, candidate, &mut Passes::default());
        let mut runners = candidates.iter().enumerate().filter_map(ungapped).collect();
        self.run_gapped(&mut runners, work);
        runners.iter().map(|runner| runner.index).collect()
    }

    fn run_gapped(&self, runners: &mut Vec<Runner>, work: &mut CascadeWorkspace) {
        let waiting: Vec<_> = runners
            .iter()
            .filter(|runner| runner.needs_gapped)
            .map(|runner| runner.candidate.codes)
            .collect();
        if !waiting.is_empty() {
            let filter = self.gapped.get_or_init(|| Gapped::new(Level::new(), self.scorer.profile()));
            let mut scores = filter.scores(&waiting, &mut work.gapped).into_iter();
            runners.retain(|runner| {
                !runner.needs_gapped || scores.next().is_some_and(|bits| self.passes_gapped(runner, bits))
            });
        }
    }

    fn ungapped<'a>(
        &self,
        index: usize,
        candidate: Candidate<'a>,
        passes: &mut Passes,
    ) -> Option<Runner<'a>> {
        let Candidate { codes, length, thirds, skips_bytes, .. } = candidate;
        let columns = self.ungapped.columns;
        let matched = if skips_bytes || thirds == u8::MAX { f64::INFINITY } else { f64::from(thirds) / 3.0 };
        let fixed = Ungapped::entry_bits(columns) + Ungapped::flank_bits(length);
        let (mut bits, may_repeat) = (matched + fixed, matched + Ungapped::again_bits(columns, length) > 0.0);
        if codes.is_empty() || (bits < self.thresholds[0] && !may_repeat) {
            return None;
        }
        let is_wary = self.stringency.bias_reach != [0.0; 3];
        let bias = if is_wary { self.composition.bits(codes, length) } else { 0.0 };
        let bias = self.stringency.bias_reach.map(|reach| bias * (reach / codes.len() as f64).min(1.0));
        // Many weak matches come with a skewed composition, and the gapped filter allows for a few.
        let is_suspect = bias[0] > SKEWED_BITS || self.is_lenient || bits - bias[0] < self.thresholds[0];
        if may_repeat && is_suspect && bits < (self.thresholds[0] + bias[0]).max(self.sure_bits + bias[1]) {
            bits = self.series.get_or_init(|| Series::new(self.ungapped)).bits(codes, length) + fixed;
        }
        if bits < self.thresholds[0] {
            return None;
        }
        passes.ungapped += 1;
        let needs_gapped = bits - bias[1] < self.sure_bits;
        (bits - bias[0] >= self.thresholds[0]).then_some(Runner {
            index,
            candidate,
            bias,
            needs_gapped,
            bits: f64::from(thirds) / 3.0 + fixed - self.shortfall,
            has_forward: false,
        })
    }

    fn passes_gapped(&self, runner: &Runner, entered: f64) -> bool {
        let length = runner.candidate.length;
        let slack = if self.is_lenient { ROUNDING } else { 0.0 };
        let hoped = REPEATS * (entered + move_bits(length) - 1.0).max(0.0) + slack;
        entered + Gapped::flank_bits(length) + hoped >= self.thresholds[1] + runner.bias[1]
    }

    fn run_forward(&self, runners: &mut Vec<Runner>, least_bits: f64, work: &mut CascadeWorkspace) {
        let threshold = |runner: &Runner| self.thresholds[2] + runner.bias[2];
        let is_waiting =
            |runner: &Runner| !runner.has_forward && runner.bits < least_bits.max(threshold(runner));
        let waiting = runners.iter().filter(|runner| is_waiting(runner)).map(|runner| {
            let Candidate { codes, band, length, .. } = runner.candidate;
            Subject { codes, band, flanks: Flanks::multi_hit(length) }
        });
        let scores = self.scorer.forward_all(&waiting.collect::<Vec<_>>(), &mut work.dp);
        for (runner, nats) in runners.iter_mut().filter(|runner| is_waiting(runner)).zip(scores) {
            let Candidate { codes, length, .. } = runner.candidate;
            (runner.bits, runner.has_forward) =
                (runner.bits.max(padded_bits(nats, codes.len(), length)), true);
        }
        runners.retain(|runner| runner.bits >= threshold(runner));
    }
}

/// How many of the longest targets cost less in Forward than they would add to the gapped filter.
fn stragglers(longest_first: &[usize], columns: usize) -> usize {
    // The time of a row, in that of Forward on one column. Forward's has a large fixed part.
    let (forward_row, gapped_row) = (80 + columns, 40 + 8 * columns);
    let (lanes, all) = (super::bank::vector_width(Level::new()), longest_first.iter().sum::<usize>());
    let mut taken = 0;
    let costs = longest_first.iter().chain([&0]).map(|&next| {
        let cost = forward_row * taken
            + gapped_row * next.min(Gapped::cutting(columns).0).max((all - taken) / lanes);
        taken += next;
        cost
    });
    costs.enumerate().min_by_key(|&(_, cost)| cost).map_or(0, |(count, _)| count)
}
