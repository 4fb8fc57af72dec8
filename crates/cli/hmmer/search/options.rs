//! The groups of options that the search programs choose from.

use std::path::PathBuf;

use malleus_core::filter::Stringency;
use malleus_core::{Alphabet, Strand};
use malleus_engine::choices::MATRICES;
use malleus_engine::search::{CutoffKind, Matrix, QueryKind, Threshold};

use super::plan::Plan;
use crate::hmmer::common::{self, Threads};
use crate::hmmer::modelling::Gaps;
use crate::options::{choice, number, positive};

/// Options that change a plan.
pub trait Group {
    fn apply(&self, plan: &mut Plan);
}

/// Sets a threshold to whichever kind was given.
fn set(threshold: &mut Threshold, evalue: Option<f64>, bits: Option<f64>) {
    *threshold = Threshold::either(evalue, bits).unwrap_or(*threshold);
}

/// The names of formats, and what each says of a query file. The content decides how it is read.
const FORMATS: &[(&str, QueryKind)] = {
    use QueryKind::{Alignment as Rows, Sequences};
    &[
        ("fasta", Sequences),
        ("embl", Sequences),
        ("genbank", Sequences),
        ("ddbj", Sequences),
        ("uniprot", Sequences),
        ("stockholm", Rows),
        ("pfam", Rows),
        ("afa", Rows),
        ("a2m", Rows),
        ("psiblast", Rows),
        ("selex", Rows),
        ("clustal", Rows),
        ("clustallike", Rows),
        ("phylip", Rows),
        ("phylips", Rows),
    ]
};

/// What every search program takes. It applies after [`Domains`] or [`Windows`].
#[derive(clap::Args)]
pub struct Common {
    /// Write the report to this file instead of standard output
    #[arg(short = 'o', value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write a table with a line for each hit
    #[arg(long, value_name = "FILE")]
    tblout: Option<PathBuf>,
    /// Call profiles by their accessions in the report
    #[arg(long)]
    acc: bool,
    /// Leave the alignments out of the report
    #[arg(long)]
    noali: bool,
    /// Neither wrap alignments nor cut descriptions
    #[arg(long, conflicts_with = "textw")]
    notextw: bool,
    /// The width of the report
    #[arg(long, default_value_t = 120, value_name = "N", value_parser = clap::value_parser!(u32).range(120..))]
    textw: u32,
    /// Report targets up to this E-value [default: 10]
    #[arg(short = 'E', value_name = "E", value_parser = positive, conflicts_with = "bits")]
    evalue: Option<f64>,
    /// Report targets from these bits
    #[arg(short = 'T', value_parser = number)]
    bits: Option<f64>,
    /// Include targets up to this E-value [default: 0.01; in jackhmmer 0.001]
    #[arg(long = "incE", value_name = "E", value_parser = positive, conflicts_with = "included_bits")]
    included_evalue: Option<f64>,
    /// Include targets from these bits
    #[arg(long = "incT", value_name = "BITS", value_parser = number)]
    included_bits: Option<f64>,
    /// The size of the search for E-values: a number of targets, or in nhmmer megabases
    #[arg(short = 'Z', value_name = "SIZE", value_parser = positive)]
    space: Option<f64>,
    /// Use no filters
    #[arg(long, conflicts_with_all = ["first", "second", "third"])]
    max: bool,
    /// The P-value that passes the ungapped filter [default: 0.02]
    #[arg(long = "F1", value_name = "P", value_parser = positive)]
    first: Option<f64>,
    /// The same for the gapped filter [default: 1e-3; in long DNA 3e-3]
    #[arg(long = "F2", value_name = "P", value_parser = positive)]
    second: Option<f64>,
    /// The same for the Forward filter [default: 1e-5; in long DNA 3e-5]
    #[arg(long = "F3", value_name = "P", value_parser = positive)]
    third: Option<f64>,
    /// Let the filters ignore biased composition
    #[arg(long)]
    nobias: bool,
    /// Do not correct scores for biased composition
    #[arg(long)]
    nonull2: bool,
    /// The seed for splitting regions into domains; 0 takes a new one on each run
    #[arg(long, default_value_t = 42, value_name = "N")]
    seed: u64,
    /// The format of the queries, which is recognised anyway
    #[arg(long, value_name = "FORMAT", value_parser = choice(FORMATS), ignore_case = true, hide_possible_values = true)]
    qformat: Option<QueryKind>,
    /// The format of the targets, which is recognised anyway
    #[arg(long, value_name = "FORMAT", value_parser = choice(FORMATS), ignore_case = true, hide_possible_values = true)]
    tformat: Option<QueryKind>,
    #[command(flatten)]
    threads: Threads,
}

impl Group for Common {
    fn apply(&self, plan: &mut Plan) {
        (plan.paths.report, plan.paths.targets) = (self.output.clone(), self.tblout.clone());
        (plan.report.prefers_accessions, plan.report.shows_alignments) = (self.acc, !self.noali);
        plan.report.width = (!self.notextw).then_some(self.textw as usize);
        (plan.threads.cpu, plan.query.kind) = (self.threads.cpu, self.qformat);

        let options = &mut plan.options;
        set(&mut options.thresholds.target, self.evalue, self.bits);
        set(&mut options.thresholds.included_target, self.included_evalue, self.included_bits);
        (options.space, options.corrects_bias, options.seed) =
            (self.space, !self.nonull2, common::seed(self.seed));
        let usual = if plan.report.is_windowed { Stringency::WINDOWS } else { Stringency::WHOLE };
        let given = [self.first, self.second, self.third];
        let pvalues = std::array::from_fn(|filter| given[filter].unwrap_or(usual.pvalues[filter]));
        let bias_reach = if self.nobias { Stringency::NONE.bias_reach } else { usual.bias_reach };
        options.stringency =
            Some(if self.max { Stringency::NONE } else { Stringency { pvalues, bias_reach } });
    }
}

/// For the programs that take each target whole, with its domains.
#[derive(clap::Args)]
pub struct Domains {
    /// Write a table with a line for each domain
    #[arg(long, value_name = "FILE")]
    domtblout: Option<PathBuf>,
    /// Write hits and domains in Pfam's table
    #[arg(long, value_name = "FILE")]
    pfamtblout: Option<PathBuf>,
    /// Report domains up to this conditional E-value [default: 10]
    #[arg(long = "domE", value_name = "E", value_parser = positive, conflicts_with = "domain_bits")]
    domain_evalue: Option<f64>,
    /// Report domains from these bits
    #[arg(long = "domT", value_name = "BITS", value_parser = number)]
    domain_bits: Option<f64>,
    /// Include domains up to this conditional E-value [default: 0.01; in jackhmmer 0.001]
    #[arg(long = "incdomE", value_name = "E", value_parser = positive, conflicts_with = "included_domain_bits")]
    included_domain_evalue: Option<f64>,
    /// Include domains from these bits
    #[arg(long = "incdomT", value_name = "BITS", value_parser = number)]
    included_domain_bits: Option<f64>,
    /// The number of targets for conditional E-values [default: those reported]
    #[arg(long = "domZ", value_name = "SIZE", value_parser = positive)]
    domain_space: Option<f64>,
}

impl Group for Domains {
    fn apply(&self, plan: &mut Plan) {
        (plan.paths.domains, plan.paths.curated) = (self.domtblout.clone(), self.pfamtblout.clone());
        let options = &mut plan.options;
        (options.keeps_whole, options.domain_space) = (true, self.domain_space);
        set(&mut options.thresholds.listed_domain, self.domain_evalue, self.domain_bits);
        set(&mut options.thresholds.included_domain, self.included_domain_evalue, self.included_domain_bits);
    }
}

/// For the programs that find separate hits in long DNA.
#[derive(clap::Args)]
pub struct Windows {
    /// Write the hits in Dfam's table
    #[arg(long, value_name = "FILE")]
    dfamtblout: Option<PathBuf>,
    /// The length of the longest hit to expect [default: each profile's MAXL]
    #[arg(long = "w_length", value_name = "N", value_parser = clap::value_parser!(u32).range(4..=100_000_000))]
    longest_hit: Option<u32>,
    /// Search only the given strand
    #[arg(long, alias = "toponly", conflicts_with = "crick")]
    watson: bool,
    /// Search only the reverse strand
    #[arg(long, alias = "bottomonly")]
    crick: bool,
    /// Has no effect: hits do not depend on how sequences are read
    #[arg(long = "block_length", value_name = "N")]
    block_length: Option<u64>,
}

impl Group for Windows {
    fn apply(&self, plan: &mut Plan) {
        (plan.report.is_windowed, plan.paths.curated) = (true, self.dfamtblout.clone());
        plan.options.longest_hit = self.longest_hit;
        plan.options.reading.strand =
            self.watson.then_some(Strand::Plus).or(self.crick.then_some(Strand::Minus));
    }
}

#[derive(clap::Args)]
#[group(multiple = false, conflicts_with_all = ["evalue", "bits", "included_evalue", "included_bits"])]
pub struct Cutoffs {
    /// Set every threshold to each profile's gathering cutoffs
    #[arg(long = "cut_ga")]
    gathering: bool,
    /// The same with its trusted cutoffs
    #[arg(long = "cut_tc")]
    trusted: bool,
    /// The same with its noise cutoffs
    #[arg(long = "cut_nc")]
    noise: bool,
}

impl Cutoffs {
    pub fn without_domain_thresholds(group: clap::ArgGroup) -> clap::ArgGroup {
        group.conflicts_with_all([
            "domain_evalue",
            "domain_bits",
            "included_domain_evalue",
            "included_domain_bits",
        ])
    }
}

impl Group for Cutoffs {
    fn apply(&self, plan: &mut Plan) {
        use CutoffKind::{Gathering, Noise, Trusted};
        let flags = [(self.gathering, Gathering), (self.trusted, Trusted), (self.noise, Noise)];
        plan.options.cutoff = flags.into_iter().find_map(|(is_given, kind)| is_given.then_some(kind));
    }
}

#[derive(clap::Args)]
pub struct SavedAlignment {
    /// Write the included hits as a Stockholm alignment
    #[arg(short = 'A', value_name = "FILE")]
    alignment: Option<PathBuf>,
}

impl Group for SavedAlignment {
    fn apply(&self, plan: &mut Plan) {
        plan.paths.alignment = self.alignment.clone();
    }
}

impl Group for Gaps {
    fn apply(&self, plan: &mut Plan) {
        plan.query = self.adjust(plan.query);
    }
}

/// For single proteins as queries.
#[derive(clap::Args)]
pub struct Scoring {
    /// The substitution matrix
    #[arg(long, default_value = "blosum62", value_name = "NAME", value_parser = choice(MATRICES), ignore_case = true)]
    mx: Matrix,
    #[command(flatten)]
    gaps: Gaps,
}

impl Group for Scoring {
    fn apply(&self, plan: &mut Plan) {
        self.gaps.apply(plan);
        (plan.query.matrix, plan.query.kind) = (self.mx, Some(QueryKind::Sequences));
        (plan.query.building.alphabet, plan.takes_sequences) = (Some(Alphabet::Protein), true);
    }
}
