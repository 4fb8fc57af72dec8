//! The six programs that search. Each is a choice of option groups, which fill in one [`Plan`].

mod options;
mod outputs;
mod plan;
mod rounds;
mod settings;

use std::path::PathBuf;

use anyhow::Result;
use malleus_engine::search::QueryKind;

use self::options::{Common, Cutoffs, Domains, SavedAlignment, Scoring, Windows};
use self::plan::Plan;
pub use self::rounds::Jackhmmer;
use super::Call;
use super::modelling::Gaps;

#[derive(clap::Args)]
#[command(mut_group("Cutoffs", Cutoffs::without_domain_thresholds))]
pub struct Hmmsearch {
    /// The profiles
    #[arg(value_name = "hmmfile")]
    queries: PathBuf,
    /// The sequences to search
    #[arg(value_name = "seqdb")]
    targets: PathBuf,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    alignment: SavedAlignment,
    #[command(flatten)]
    domains: Domains,
    #[command(flatten)]
    cutoffs: Cutoffs,
}

impl Hmmsearch {
    pub fn run(self, call: &Call) -> Result<()> {
        let Self { queries, targets, common, alignment, domains, cutoffs } = self;
        Plan::new(queries, targets, &[&domains, &common, &alignment, &cutoffs]).run(call)
    }
}

#[derive(clap::Args)]
#[command(mut_group("Cutoffs", Cutoffs::without_domain_thresholds))]
pub struct Hmmscan {
    /// The profiles, pressed or not
    #[arg(value_name = "hmmdb")]
    targets: PathBuf,
    /// The sequences
    #[arg(value_name = "seqfile")]
    queries: PathBuf,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    domains: Domains,
    #[command(flatten)]
    cutoffs: Cutoffs,
}

impl Hmmscan {
    pub fn run(self, call: &Call) -> Result<()> {
        let Self { queries, targets, common, domains, cutoffs } = self;
        Plan::new(queries, targets, &[&domains, &common, &cutoffs]).scanning().run(call)
    }
}

#[derive(clap::Args)]
pub struct Phmmer {
    /// The proteins to search with
    #[arg(value_name = "seqfile")]
    queries: PathBuf,
    /// The proteins to search
    #[arg(value_name = "seqdb")]
    targets: PathBuf,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    alignment: SavedAlignment,
    #[command(flatten)]
    domains: Domains,
    #[command(flatten)]
    scoring: Scoring,
}

impl Phmmer {
    fn plan(self) -> Plan {
        let Self { queries, targets, common, alignment, domains, scoring } = self;
        Plan::new(queries, targets, &[&domains, &common, &alignment, &scoring])
    }

    pub fn run(self, call: &Call) -> Result<()> {
        self.plan().run(call)
    }
}

#[derive(clap::Args)]
pub struct Nhmmer {
    /// Nucleotide profiles, alignments or single sequences
    #[arg(value_name = "queryfile")]
    queries: PathBuf,
    /// The sequences to search
    #[arg(value_name = "seqdb")]
    targets: PathBuf,
    /// Save the queries' profiles
    #[arg(long, value_name = "FILE")]
    hmmout: Option<PathBuf>,
    /// Take each row of an alignment as a query of its own
    #[arg(long = "qsingle_seqs")]
    rows_are_queries: bool,
    /// The queries are DNA
    #[arg(long, conflicts_with = "rna")]
    dna: bool,
    /// The queries are RNA
    #[arg(long)]
    rna: bool,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    alignment: SavedAlignment,
    #[command(flatten)]
    windows: Windows,
    #[command(flatten)]
    cutoffs: Cutoffs,
    #[command(flatten)]
    gaps: Gaps,
}

impl Nhmmer {
    pub fn run(self, call: &Call) -> Result<()> {
        use malleus_core::Alphabet::{Dna, Rna};
        let Self { queries, targets, common, alignment, windows, cutoffs, gaps, .. } = self;
        let mut plan = Plan::new(queries, targets, &[&windows, &common, &alignment, &cutoffs, &gaps]);
        plan.paths.profiles = self.hmmout;
        plan.query.kind = self.rows_are_queries.then_some(QueryKind::Sequences).or(plan.query.kind);
        plan.query.building.alphabet = self.dna.then_some(Dna).or(self.rna.then_some(Rna));
        // -Z gives the megabases of one strand.
        let strands = plan.strands() as f64;
        plan.options.space = plan.options.space.map(|megabases| megabases * strands);
        plan.run(call)
    }
}

#[derive(clap::Args)]
pub struct Nhmmscan {
    /// The nucleotide profiles, pressed or not
    #[arg(value_name = "hmmdb")]
    targets: PathBuf,
    /// The sequences
    #[arg(value_name = "seqfile")]
    queries: PathBuf,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    windows: Windows,
    #[command(flatten)]
    cutoffs: Cutoffs,
}

impl Nhmmscan {
    pub fn run(self, call: &Call) -> Result<()> {
        let Self { queries, targets, common, windows, cutoffs } = self;
        let mut plan = Plan::new(queries, targets, &[&windows, &common, &cutoffs]).scanning();
        // HMMER takes -Z here too, and its E-values do not change.
        plan.options.space = None;
        plan.run(call)
    }
}
