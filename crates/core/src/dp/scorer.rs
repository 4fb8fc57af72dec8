//! A profile ready for dynamic programming, and the memory that a thread needs for it.

use std::sync::OnceLock;

use fearless_simd::Level;
use rand::{Rng, RngExt};

use super::accuracy::Accuracy;
use super::front::Front;
use super::lattice::{Lattice, Subject};
use super::matrix::Matrix;
use super::mode::Mode;
use super::model::{Layout, Model};
use super::posteriors::{Detail, Posteriors};
use super::semiring::{Best, LogOdds, Odds, Semiring};
use super::{Ensemble, backward, ensemble, forward, traceback};
use crate::{Band, Path, Profile};

/// One thread's memory for dynamic programming. It grows to fit and is then reused.
pub struct Workspace {
    pub(super) matrix: Matrix,
    /// One for each sequence that is scored at a time. Backward takes the first.
    fronts: [Front; 3],
    posteriors: Posteriors,
    accuracy: Accuracy,
    /// Whether the last decoding needed logarithms.
    is_logarithmic: bool,
}

impl Default for Workspace {
    fn default() -> Self {
        Self::with_level(Level::new())
    }
}

impl Workspace {
    /// A workspace whose kernels use the given instruction set, where the default is the CPU's best.
    pub fn with_level(level: Level) -> Self {
        let (fronts, posteriors, accuracy) = Default::default();
        Self { matrix: Matrix::new(level), fronts, posteriors, accuracy, is_logarithmic: false }
    }

    /// Makes decoding also tally transitions, for [`Posteriors::add_counts`], or stops it.
    pub fn set_counting(&mut self, is_counting: bool) {
        self.posteriors.is_counting = is_counting;
    }

    /// What the last [`Scorer::decode`] found.
    pub fn posteriors(&self) -> &Posteriors {
        &self.posteriors
    }
}

/// A profile in one mode. Threads share it; each arithmetic's tables are made when first needed.
///
/// Scores are log-odds in nats, before the null model's charge for the length, and are negative infinity
/// where no path exists.
pub struct Scorer<'p> {
    profile: &'p Profile,
    mode: Mode,
    background: Vec<f32>,
    odds: Models<Odds>,
    log_odds: Models<LogOdds>,
    best: Models<Best>,
}

/// A model in each layout.
type Models<R> = [OnceLock<Model<R>>; 2];

impl<'p> Scorer<'p> {
    /// Scores against the alphabet's background.
    pub fn new(profile: &'p Profile, mode: Mode) -> Self {
        Self::against(profile, mode, profile.alphabet.background())
    }

    /// Scores against other residue frequencies.
    pub fn against(profile: &'p Profile, mode: Mode, background: &[f32]) -> Self {
        let (odds, log_odds, best) = Default::default();
        Self { profile, mode, background: background.to_vec(), odds, log_odds, best }
    }

    /// The profile.
    pub fn profile(&self) -> &'p Profile {
        self.profile
    }

    /// The mode.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// A sequence with the flanks of this mode.
    pub fn subject<'a>(&self, codes: &'a [u8], band: Option<&'a Band>) -> Subject<'a> {
        Subject { codes, band, flanks: self.mode.flanks(self.profile, codes.len()) }
    }

    /// The Forward score, in one row of memory.
    ///
    /// It is exact with multi-hit flanks. Otherwise it may be too high where two placements lie more than
    /// 90 bits apart in one row; [`decode`](Self::decode) is always exact.
    pub fn forward(&self, subject: Subject, work: &mut Workspace) -> f64 {
        self.forward_all(&[subject], work)[0]
    }

    /// The [`forward`](Self::forward) scores of several subjects, which take less time together.
    pub fn forward_all(&self, subjects: &[Subject], work: &mut Workspace) -> Vec<f64> {
        self.scores(&self.odds, subjects, work)
    }

    /// The Viterbi score, in one row of memory.
    pub fn viterbi(&self, subject: Subject, work: &mut Workspace) -> f64 {
        self.scores(&self.best, &[subject], work)[0]
    }

    /// The Viterbi score and its path.
    pub fn best_path(&self, subject: Subject, work: &mut Workspace) -> (f64, Path) {
        let lattice = self.lattice(&self.best, subject);
        let nats = work.matrix.fill(&lattice);
        let heaviest =
            |origins: &[_]| traceback::heaviest(origins).filter(|_| nats.is_finite()).map(|best| best.0);
        (nats, traceback::trace(&lattice, &mut work.matrix, heaviest))
    }

    /// Runs Forward and Backward, leaves the posteriors in the workspace, and returns the Forward score.
    pub fn decode(&self, subject: Subject, detail: Detail, work: &mut Workspace) -> f64 {
        work.posteriors.mode = self.mode;
        let (nats, accounted) = decode(&self.lattice(&self.odds, subject), detail, work);
        // Forward is an upper bound and Backward a lower one, so if they meet the range was enough.
        let tolerance = 1e-3 + 100.0 * detail.loss + 2e-7 * subject.codes.len() as f32;
        // With many hits it always is, since every cell is a short step from the flank.
        let is_proven = subject.flanks.again > 0.0 || (accounted - 1.0).abs() <= tolerance;
        work.is_logarithmic = !is_proven;
        if is_proven { nats } else { decode(&self.lattice(&self.log_odds, subject), detail, work).0 }
    }

    /// After [`decode`](Self::decode): the path of maximum expected accuracy. It is unmapped
    /// if the posteriors are spread too thin to list.
    pub fn accurate_path(&self, work: &mut Workspace) -> Path {
        work.accuracy.align(&work.posteriors, self.profile.len())
    }

    /// After [`decode`](Self::decode) of the same subject: a path drawn from the posterior distribution.
    pub fn sample_path(&self, subject: Subject, work: &mut Workspace, random: &mut dyn Rng) -> Path {
        fn sample<R: Semiring>(lattice: Lattice<R>, matrix: &mut Matrix, random: &mut dyn Rng) -> Path {
            let exists = R::nats(matrix.total).is_finite();
            let draw =
                |origins: &[_]| traceback::at_quantile::<R>(origins, random.random()).filter(|_| exists);
            traceback::trace(&lattice, matrix, draw)
        }
        match work.is_logarithmic {
            true => sample(self.lattice(&self.log_odds, subject), &mut work.matrix, random),
            false => sample(self.lattice(&self.odds, subject), &mut work.matrix, random),
        }
    }

    /// The hits of [`ensemble::PATHS`] paths drawn from the posterior of a multi-hit subject.
    pub(crate) fn sample_hits(
        &self,
        subject: Subject,
        work: &mut Workspace,
        random: &mut impl Rng,
    ) -> Ensemble {
        let lattice = self.lattice(&self.odds, subject);
        work.matrix.fill(&lattice);
        ensemble::sample(&lattice, &mut work.matrix, random)
    }

    fn scores<R: Semiring>(
        &self,
        models: &Models<R>,
        subjects: &[Subject],
        work: &mut Workspace,
    ) -> Vec<f64> {
        let mut scores = Vec::with_capacity(subjects.len());
        for alike in subjects.chunk_by(|a, b| a.band.is_some() == b.band.is_some()) {
            let model =
                self.model(models, if alike[0].band.is_some() { Layout::Blocked } else { Layout::Striped });
            let lattices: Vec<_> = alike.iter().map(|&subject| Lattice::new(model, subject)).collect();
            scores.extend(forward::scores(work.matrix.level, &lattices, &mut work.fronts));
        }
        scores
    }

    fn lattice<'a, R: Semiring>(&self, models: &'a Models<R>, subject: Subject<'a>) -> Lattice<'a, R> {
        Lattice::new(self.model(models, Layout::Blocked), subject)
    }

    fn model<'a, R: Semiring>(&self, models: &'a Models<R>, layout: Layout) -> &'a Model<R> {
        models[layout as usize].get_or_init(|| Model::new(self.profile, self.mode, &self.background, layout))
    }
}

/// The Forward score, and the share of it that Backward accounts for.
fn decode<R: Semiring>(lattice: &Lattice<R>, detail: Detail, work: &mut Workspace) -> (f64, f32) {
    let nats = work.matrix.fill(lattice);
    // With no path there is nothing to list.
    let detail = if nats.is_finite() { detail } else { Detail { loss: f32::INFINITY, ..detail } };
    (nats, backward::decode(lattice, &mut work.matrix, detail, &mut work.fronts[0], &mut work.posteriors))
}
