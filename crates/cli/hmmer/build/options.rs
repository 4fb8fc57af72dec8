//! The options of `hmmbuild`.

use std::path::PathBuf;

use clap::value_parser;
use malleus_core::estimate::{MatchColumns, Recipe};
use malleus_engine::choices::MATRICES;
use malleus_engine::search::{Matrix, QueryOptions};

use crate::hmmer::Setting;
use crate::hmmer::common::{AlphabetFlags, Threads, share};
use crate::hmmer::modelling::{Counting, Gaps};
use crate::options::choice;

#[derive(clap::Args)]
pub struct Arguments {
    /// The name of the one profile [default: the alignment's, or its file's]
    #[arg(short)]
    pub name: Option<String>,
    /// Write the summary to this file
    #[arg(short = 'o', value_name = "FILE")]
    pub summary: Option<PathBuf>,
    /// Write the alignment as it was counted, with weights and match columns, to this file
    #[arg(short = 'O', value_name = "FILE")]
    pub resaved: Option<PathBuf>,
    #[command(flatten)]
    pub alphabet: AlphabetFlags,
    /// Accepted; the format of MSAFILE is recognised by its content
    #[arg(long, value_name = "FORMAT")]
    informat: Option<String>,
    #[command(flatten)]
    pub threads: Threads,
    /// Accepted; the score statistics are always fitted to the same random sequences
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Where to write the profiles
    pub hmmfile_out: PathBuf,
    /// Alignments
    pub msafile: PathBuf,

    /// Take the columns that are full enough, which is the default
    #[arg(long, group = "columns")]
    fast: bool,
    /// Take the columns that the RF line marks
    #[arg(long, group = "columns")]
    hand: bool,
    /// The share of the weight that must have a residue in a match column [default: 0.5]
    #[arg(long, value_name = "X", value_parser = share, conflicts_with = "hand")]
    symfrac: Option<f32>,
    /// Take the weights of the WT lines of a Stockholm file
    #[arg(long, group = "weights")]
    wgiven: bool,
    /// Count no node's inserts as longer than this on average
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(5..))]
    maxinsertlen: Option<u32>,
    /// For nucleotides, the share of matches that may be longer than MAXL [default: 1e-7]
    #[arg(long = "w_beta", value_name = "X", value_parser = share)]
    pub w_beta: Option<f32>,
    /// For nucleotides, MAXL itself
    #[arg(long = "w_length", value_name = "N")]
    #[arg(value_parser = value_parser!(u32).range(4..=i32::MAX.into()))]
    pub w_length: Option<u32>,

    /// Build an alignment of one row from a substitution matrix
    #[arg(long)]
    pub singlemx: bool,
    /// The matrix for proteins [default: BLOSUM62]
    #[arg(long, value_name = "NAME", value_parser = choice(MATRICES), ignore_case = true)]
    mx: Option<Matrix>,
    #[command(flatten)]
    gaps: Gaps,
    #[command(flatten)]
    pub counting: Counting,
}

impl Arguments {
    pub fn recipe(&self) -> Recipe {
        let counted = self.counting.recipe();
        Recipe {
            match_columns: match self.hand {
                true => MatchColumns::Marked,
                false => self.symfrac.map_or(counted.match_columns, MatchColumns::Share),
            },
            is_weighted: counted.is_weighted && !self.wgiven,
            longest_insert: self.maxinsertlen,
            ..counted
        }
    }

    pub fn single(&self) -> QueryOptions {
        self.gaps.adjust(QueryOptions { matrix: self.mx.unwrap_or_default(), ..QueryOptions::default() })
    }
}

/// The options that the summary mentions.
pub const SETTINGS: &[Setting] = &[
    ("msafile", "input alignment file:", "{}"),
    ("hmmfile_out", "output HMM file:", "{}"),
    ("name", "name (the single) HMM:", "{}"),
    ("summary", "output directed to file:", "{}"),
    ("resaved", "processed alignment resaved to:", "{}"),
    ("amino", "input alignment is asserted as:", "protein"),
    ("dna", "input alignment is asserted as:", "DNA"),
    ("rna", "input alignment is asserted as:", "RNA"),
    ("hand", "model architecture construction:", "hand-specified by RF annotation"),
    ("symfrac", "sym fraction for model structure:", "{}"),
    ("fragthresh", "seq called frag if L <= x*alen:", "{}"),
    ("wnone", "relative weighting scheme:", "none"),
    ("enone", "effective seq number scheme:", "none"),
    ("eset", "effective seq number:", "set to {}"),
    ("ere", "minimum rel entropy target:", "{} bits"),
    ("esigma", "entropy target sigma parameter:", "{} bits"),
    ("pnone", "prior scheme:", "none"),
    ("plaplace", "prior scheme:", "Laplace +1"),
    ("singlemx", "use score matrix for 1-seq MSAs:", "on"),
    ("popen", "gap open probability:", "{}"),
    ("pextend", "gap extend probability:", "{}"),
    ("mx", "subst score matrix (built-in):", "{}"),
    ("maxinsertlen", "max insert length:", "{}"),
    ("cpu", "number of worker threads:", "{}"),
    ("w_beta", "window length tail mass:", "{}"),
    ("w_length", "window length :", "{}"),
];
