//! `malleus search`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use malleus_core::estimate::Recipe;
use malleus_core::filter::Stringency;
use malleus_engine::Monitor;
use malleus_engine::choices::{CUTOFFS, HIT_FORMATS, MATRICES, QUERY_KINDS};
use malleus_engine::search::{
    CutoffKind, GivenThresholds, Iterated, Matrix, QueryKind, QueryOptions, Rounds, SearchOptions, Threshold,
    alignments, load_queries, search, search_in_rounds,
};
use malleus_io::hmmer::{HitTable, write_hit_table};
use malleus_io::{
    AlignmentFormat, AlignmentStyle, AlignmentWriter, HitFormat, Input, Output, ProfileFormat, write_hits,
    write_profiles,
};

use crate::options::{
    BuildOptions, NucleotideOptions, Session, choice, number, paths, positive, screen_style,
};

#[derive(clap::Args)]
pub struct Arguments {
    /// Profiles, an index, alignments, or single sequences
    queries: PathBuf,
    /// Proteins, genomes or reads: FASTA or FASTQ, plain or compressed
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
    #[arg(long, value_name = "N")]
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
    #[arg(long, default_value = "1", value_name = "N", conflicts_with = "cutoff")]
    rounds: NonZeroUsize,
    /// Include hits up to this E-value in the next round and in --alignment [default: 0.001 with
    /// --rounds, and otherwise all that are reported]
    #[arg(long, value_name = "E", value_parser = positive)]
    include_evalue: Option<f64>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Search output")]
struct Outputs {
    /// The format [default: by the output's extension, or tsv]
    #[arg(short, long, value_parser = choice(HIT_FORMATS))]
    format: Option<HitFormat>,
    /// Write the included domains as an alignment, in the format of the extension or as Stockholm
    #[arg(long, value_name = "FILE")]
    alignment: Option<PathBuf>,
    /// Write the profiles of the last round
    #[arg(long, value_name = "FILE")]
    save_profile: Option<PathBuf>,
    /// Write HMMER's table of targets
    #[arg(long, value_name = "FILE")]
    tblout: Option<PathBuf>,
    /// Write HMMER's table of domains
    #[arg(long, value_name = "FILE")]
    domtblout: Option<PathBuf>,
}

impl Arguments {
    fn thresholds(&self) -> GivenThresholds {
        let (limits, query) = (&self.limits, &self.query);
        GivenThresholds {
            target: limits.evalue.map(Threshold::Evalue).or(limits.bits.map(Threshold::Bits)),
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
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<()> {
    let (inputs, outputs, rounds) =
        (paths(&arguments.queries, &arguments.targets), &arguments.outputs, arguments.query.rounds.get());
    let format = session.format(outputs.format, HitFormat::from_extension)?.unwrap_or_default();
    let mut output = session.create(&inputs)?;
    let extras = [&outputs.alignment, &outputs.save_profile, &outputs.tblout, &outputs.domtblout];
    let [mut alignment, mut saved, mut tblout, mut domtblout] = session.create_extras(extras, &inputs)?;
    let building = arguments.build.building(session);
    let query_options = QueryOptions {
        kind: arguments.query.query_is,
        building,
        matrix: arguments.query.matrix,
        ..QueryOptions::default()
    };
    let queries = load_queries(Input::open(&arguments.queries)?, &query_options, &*session.terminal)?;
    let (count, is_nucleotide) =
        (queries.0.summaries().len(), queries.0.summaries()[0].alphabet.is_nucleotide());
    let alignment_format = outputs
        .alignment
        .as_deref()
        .and_then(AlignmentFormat::from_extension)
        .unwrap_or(AlignmentFormat::Stockholm);
    if alignment_format == AlignmentFormat::Sam && !is_nucleotide {
        bail!("SAM holds only nucleotides, and the queries are protein; name a .sto or .a3m file");
    }
    if count > 1 && !matches!(alignment_format, AlignmentFormat::Stockholm | AlignmentFormat::Pairs) {
        bail!("the {count} queries make {count} alignments, which only a Stockholm file (.sto) can hold");
    }

    let (sequences, options) =
        (session.sequences(&arguments.targets, arguments.nucleotides.phred), arguments.options());
    let Iterated { found, profiles, first_rows } = if rounds > 1 || alignment.is_some() || saved.is_some() {
        search_in_rounds(
            queries,
            sequences,
            &options,
            Rounds { most: rounds, recipe: Recipe::default() },
            |round| {
                if rounds > 1 {
                    session.terminal.note(&round.summary());
                }
                Ok(())
            },
        )?
    } else {
        Iterated {
            found: search(&queries.0, sequences, &options)?,
            profiles: Vec::new(),
            first_rows: Vec::new(),
        }
    };

    let style = screen_style(&output);
    write_hits(&mut output, &found.hits, format, style)?;
    let per_target = if is_nucleotide { HitTable::Nucleotide } else { HitTable::Targets };
    for (file, table) in [(&mut tblout, per_target), (&mut domtblout, HitTable::Domains)] {
        file.iter_mut().try_for_each(|file| write_hit_table(file, &found.hits, table, false))?;
    }
    if let Some(file) = &mut alignment {
        let only_included = arguments.thresholds().inclusion().is_some();
        for (profile, rows) in alignments((&profiles, &first_rows), &found.hits, only_included) {
            AlignmentWriter::new(profile, alignment_format, AlignmentStyle::default())?
                .write_all(file, rows)?;
        }
    }
    if let Some(file) = &mut saved {
        let format = outputs
            .save_profile
            .as_deref()
            .and_then(|path: &Path| ProfileFormat::from_extension(path))
            .unwrap_or_default();
        write_profiles(file, &profiles.into_iter().map(Arc::unwrap_or_clone).collect::<Vec<_>>(), format)?;
    }
    Ok(Output::finish_all([Some(output), alignment, saved, tblout, domtblout].into_iter().flatten())?)
}
