//! One file for each command: its arguments, and how they reach the engine.

mod align;
mod build;
mod completions;
mod emit;
mod findings;
mod index;
#[cfg(unix)]
mod link_hmmer;
mod man;
mod merge;
mod score;
mod search;
mod segment;
mod show;
mod train;
mod view;

use anyhow::Result;
use clap::Subcommand;

use crate::options::Session;

#[derive(Subcommand)]
pub enum Command {
    /// Build a profile from each alignment
    Build(build::Arguments),
    /// Align sequences or reads to a profile
    Align(align::Arguments),
    /// Score every sequence against every profile
    Score(score::Arguments),
    /// Find the domains, genes or repeats that match profiles or sequences
    Search(Box<search::Arguments>),
    /// Join the shards of a search into its whole result
    Merge(merge::Arguments),
    /// Write profiles as a library that opens at once
    Index(index::Arguments),
    /// Learn a profile, and an alignment, from unaligned sequences
    Train(train::Arguments),
    /// Draw sequences from profiles, or decoys like given sequences
    Emit(emit::Arguments),
    /// Cut sequences by composition, or coverage by level, with a general HMM
    Segment(segment::Arguments),
    /// List, pick, convert or draw profiles
    Show(show::Arguments),
    /// Print an alignment as a stack, or convert it
    View(view::Arguments),
    /// Make links under the names of HMMER's programs, so that pipelines run Malleus
    #[cfg(unix)]
    LinkHmmer(link_hmmer::Arguments),
    /// Print a script that makes a shell complete commands and options
    Completions(completions::Arguments),
    /// Write the manual pages
    Man(man::Arguments),
}

impl Command {
    pub fn run(self, session: &Session) -> Result<()> {
        match self {
            Self::Build(arguments) => build::run(&arguments, session),
            Self::Align(arguments) => align::run(&arguments, session),
            Self::Score(arguments) => score::run(&arguments, session),
            Self::Search(arguments) => search::run(&arguments, session),
            Self::Merge(arguments) => merge::run(&arguments, session),
            Self::Index(arguments) => index::run(&arguments, session),
            Self::Train(arguments) => train::run(&arguments, session),
            Self::Emit(arguments) => emit::run(&arguments, session),
            Self::Segment(arguments) => segment::run(&arguments, session),
            Self::Show(arguments) => show::run(&arguments, session),
            Self::View(arguments) => view::run(&arguments, session),
            #[cfg(unix)]
            Self::LinkHmmer(arguments) => link_hmmer::run(&arguments, session),
            Self::Completions(arguments) => completions::run(&arguments, session),
            Self::Man(arguments) => man::run(&arguments, session),
        }
    }
}
