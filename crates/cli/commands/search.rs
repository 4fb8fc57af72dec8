//! `malleus search`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::error::ErrorKind;
use malleus_core::filter::Stringency;
use malleus_engine::choices::{CUTOFFS, MATRICES, QUERY_KINDS};
use malleus_engine::search::{
    CutoffKind, GivenThresholds, Matrix, Part, Queries, QueryKind, QueryOptions, SearchOptions, Threshold,
    find, load_queries, search_shard,
};
use malleus_engine::{Monitor, Sequences};
use malleus_io::{HitFormat, Input};

use super::findings::{Layout, Outputs};
use super::merge::Wishes;
use crate::options::{BuildOptions, NucleotideOptions, Session, choice, count, number, paths, positive};

#[derive(clap::Args)]
pub struct Arguments {
    /// Profiles, an index, alignments, or single sequences
    queries: PathBuf,
    /// Proteins, genomes or reads: FASTA, FASTQ, GenBank, EMBL or UniProt, plain or compressed
    #[arg(required = true)]
    targets: Vec<PathBuf>,
    /// Use no filters, which is far slower and a little more sensitive
    #[arg(long)]
    max: bool,
    /// Keep each target's best chain of domains that do not overlap, over all queries
    #[arg(long)]
    best: bool,
    /// The seed for splitting a region into domains
    #[arg(long, default_value_t = 42, value_name = "N")]
    seed: u64,
    /// Do only part I of N, counted from 1, and write a shard for `malleus merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Part>,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    query: Query,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    nucleotides: NucleotideOptions,
    #[command(flatten)]
    build: BuildOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Thresholds")]
struct Limits {
    /// Report targets up to this E-value [default: 0.01]
    #[arg(short = 'E', long, value_name = "E", value_parser = positive, conflicts_with = "bits")]
    evalue: Option<f64>,
    /// Report targets from these bits
    #[arg(short = 'T', long, allow_hyphen_values = true, value_parser = number)]
    bits: Option<f64>,
    /// Use each profile's curated cutoff; -E or -T then serves the profiles that have none
    #[arg(long, value_parser = choice(CUTOFFS), ignore_case = true)]
    cutoff: Option<CutoffKind>,
    /// Report a protein's domains up to this conditional E-value, and always its best one
    #[arg(long, default_value_t = 0.01, value_name = "E", value_parser = positive)]
    domain_evalue: f64,
    /// The size of the search for E-values: a number of proteins, or megabases with each strand counted
    #[arg(short = 'Z', long, value_name = "SIZE", value_parser = positive)]
    space: Option<f64>,
    /// Keep only this many of each query's best targets
    #[arg(long, value_name = "N", value_parser = count::<NonZeroUsize>)]
    max_hits: Option<NonZeroUsize>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Queries")]
struct Query {
    /// What a FASTA file of queries holds [default: an alignment if it has a gap]
    #[arg(long, value_name = "KIND")]
    #[arg(value_parser = choice(QUERY_KINDS))]
    query_is: Option<QueryKind>,
    /// The substitution matrix for single proteins
    #[arg(long, default_value = "blosum62", value_parser = choice(MATRICES), ignore_case = true)]
    matrix: Matrix,
    /// Search again with a profile of the included hits, up to this many times in all
    #[arg(long, default_value = "1", value_name = "N", conflicts_with = "cutoff", value_parser = count::<NonZeroUsize>)]
    rounds: NonZeroUsize,
    /// Include hits up to this E-value in the next round and in --alignment [default: 0.001 with
    /// --rounds, and otherwise all that are reported]
    #[arg(long, value_name = "E", value_parser = positive)]
    include_evalue: Option<f64>,
}

impl Arguments {
    fn thresholds(&self) -> GivenThresholds {
        let (limits, query) = (&self.limits, &self.query);
        GivenThresholds {
            target: Threshold::either(limits.evalue, limits.bits),
            domain_evalue: limits.domain_evalue,
            include_evalue: query.include_evalue,
            rounds: query.rounds.get(),
        }
    }

    fn options(&self) -> SearchOptions {
        let limits = &self.limits;
        SearchOptions {
            cutoff: limits.cutoff,
            space: limits.space,
            stringency: self.max.then_some(Stringency::NONE),
            best_only: self.best,
            max_hits: limits.max_hits.map(NonZeroUsize::get),
            reading: self.nucleotides.reading(),
            seed: self.seed,
            ..self.thresholds().options()
        }
    }

    fn queries(&self, session: &Session) -> Result<Queries> {
        let (kind, building, matrix) = (self.query.query_is, self.build.building(session), self.query.matrix);
        let options = QueryOptions { kind, building, matrix, ..QueryOptions::default() };
        Ok(load_queries(Input::open(&self.queries)?, &options, &*session.terminal)?)
    }

    fn sequences(&self, session: &Session) -> Sequences {
        session.sequences(&self.targets, self.nucleotides.phred)
    }

    /// Why one shard cannot do what is asked.
    fn conflict_with_shard(&self) -> Option<String> {
        let extra =
            |option| format!("--shard cannot be used with {option}; give {option} to `malleus merge`");
        let rounds = "--shard cannot be used with --rounds, since each round needs the hits of all shards";
        (self.query.rounds.get() > 1).then(|| rounds.to_owned()).or(self.outputs.first_extra().map(extra))
    }
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<()> {
    if let Some(part) = arguments.shard {
        return run_shard(arguments, part, session);
    }
    let (outputs, rounds) = (&arguments.outputs, arguments.query.rounds.get());
    let format = session.format(outputs.format, HitFormat::from_extension)?.unwrap_or_default();
    let files = outputs.create(session, &paths(&arguments.queries, &arguments.targets))?;
    let queries = arguments.queries(session)?;
    let is_nucleotide = queries.is_nucleotide();
    files.check(queries.library.summaries().len(), is_nucleotide)?;

    let (sequences, options) = (arguments.sequences(session), arguments.options());
    let findings = find(&queries, sequences, &options, rounds, outputs.need_profiles())?;
    let only_included = arguments.thresholds().inclusion().is_some();
    files.write(findings, Layout { format, is_nucleotide, only_included })
}

fn run_shard(arguments: &Arguments, part: Part, session: &Session) -> Result<()> {
    if let Some(conflict) = arguments.conflict_with_shard() {
        clap::Error::raw(ErrorKind::ArgumentConflict, conflict + "\n").exit();
    }
    let wishes = Wishes {
        format: arguments.outputs.format,
        named_format: session.output.as_deref().and_then(HitFormat::from_extension),
        only_included: arguments.thresholds().inclusion().is_some(),
    };
    let mut output = session.create(&paths(&arguments.queries, &arguments.targets))?;
    if output.is_terminal() {
        bail!("a shard is binary; name its file with -o");
    }
    if wishes.named_format.is_some() {
        let name = output.name();
        session
            .terminal
            .note(&format!("warning: {name} will be a binary shard, which only `malleus merge` reads"));
    }
    let (queries, sequences) = (arguments.queries(session)?, arguments.sequences(session));
    search_shard(&queries, sequences, &arguments.options(), part, wishes.notes())?.write(&mut output)?;
    Ok(output.finish()?)
}
