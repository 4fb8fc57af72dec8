//! The options by which several programs turn alignments and single sequences into profiles.

use malleus_core::estimate::{Dilution, Pseudocounts, Recipe};
use malleus_engine::search::QueryOptions;

use super::common::share;
use crate::options::positive;

/// How the rows of an alignment are counted.
#[derive(clap::Args)]
#[command(next_help_heading = "Counting")]
pub struct Counting {
    /// A row with residues in at most this share of the columns is a fragment [default: 0.5]
    #[arg(long, value_name = "X", value_parser = share)]
    fragthresh: Option<f32>,

    /// Let similar rows share their weight, which is the default
    #[arg(long, group = "weights")]
    wpb: bool,
    /// Give each row the weight 1
    #[arg(long, group = "weights")]
    pub wnone: bool,
    /// Scale the weights down to a target of information, which is the default
    #[arg(long, group = "dilution")]
    eent: bool,
    /// Leave the weights whole
    #[arg(long, group = "dilution")]
    enone: bool,
    /// Scale the weights to this total
    #[arg(long, value_name = "X", value_parser = positive, group = "dilution")]
    eset: Option<f64>,
    /// The target in bits a column [default: 0.59 for proteins, 0.62 for nucleotides]
    #[arg(long, value_name = "X", value_parser = positive)]
    ere: Option<f64>,
    /// The bits that even a short profile keeps in all [default: 45]
    #[arg(long, value_name = "X", value_parser = positive)]
    esigma: Option<f64>,

    /// Add nothing to the counts
    #[arg(long, group = "prior")]
    pnone: bool,
    /// Add one to each count
    #[arg(long, group = "prior")]
    plaplace: bool,
}

impl Counting {
    pub fn recipe(&self) -> Recipe {
        let usual = Recipe::default();
        Recipe {
            dilution: match self.eset {
                Some(total) => Dilution::Total(total as f32),
                None if self.enone => Dilution::None,
                None => Dilution::Entropy(self.ere.map(|bits| bits as f32)),
            },
            is_weighted: !self.wnone,
            fragment_share: self.fragthresh.unwrap_or(usual.fragment_share),
            least_bits: self.esigma.map_or(usual.least_bits, |bits| bits as f32),
            pseudocounts: match (self.pnone, self.plaplace) {
                (true, _) => Pseudocounts::None,
                (_, true) => Pseudocounts::One,
                _ => usual.pseudocounts,
            },
            ..usual
        }
    }
}

/// For single sequences.
#[derive(clap::Args)]
pub struct Gaps {
    /// The probability of opening a gap [default: 0.02; for nucleotides 0.03125]
    #[arg(long, value_name = "P", value_parser = |text: &str| below(text, 0.5))]
    popen: Option<f32>,
    /// The probability of extending one [default: 0.4; for nucleotides 0.75]
    #[arg(long, value_name = "P", value_parser = |text: &str| below(text, 1.0))]
    pextend: Option<f32>,
}

fn below(text: &str, limit: f32) -> Result<f32, String> {
    let value = text.parse().ok().filter(|value| (0.0..limit).contains(value));
    value.ok_or_else(|| format!("it must be a number from 0 to below {limit}"))
}

impl Gaps {
    pub fn adjust(&self, query: QueryOptions) -> QueryOptions {
        QueryOptions { gap_open: self.popen, gap_extend: self.pextend, ..query }
    }
}
