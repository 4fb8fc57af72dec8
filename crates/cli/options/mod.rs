//! Options that several commands share.

mod parsers;
mod session;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use malleus_core::estimate::{MatchColumns, Recipe};
use malleus_core::{Alphabet, GeneticCode, Strand};
use malleus_engine::choices::{
    ALIGNMENT_FORMATS, ALPHABETS, MATCH_COLUMNS, PHREDS, STRANDS, TRANSITIONS, genetic_code,
};
use malleus_engine::{Building, ReadingOptions};
use malleus_io::{AlignmentFormat, AlignmentStyle, Output, Phred};

pub use self::parsers::{choice, count, number, positive};
pub use self::session::{Session, paths};
use crate::terminal::Terminal;

#[derive(Args)]
#[command(next_help_heading = "Every command")]
pub struct Shared {
    /// Write to this file instead of standard output; its extension picks the format and compression
    #[arg(short, long, global = true, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The number of threads [default: all cores]
    #[arg(short, long, global = true, value_name = "N", value_parser = count::<NonZeroUsize>)]
    threads: Option<NonZeroUsize>,
    /// Read sequences in this alphabet instead of recognising it
    #[arg(long, global = true, value_parser = choice(ALPHABETS))]
    alphabet: Option<Alphabet>,
    /// Show no progress and no notes, only warnings and errors
    #[arg(short, long, global = true)]
    quiet: bool,
}

impl Shared {
    pub fn start(self) -> Result<Session> {
        Session::start(self.output, self.alphabet, self.threads, Terminal::new(self.quiet))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Building from an alignment")]
pub struct BuildOptions {
    /// Match columns: those at least half full, or those that an RF line, letter case or ruler marks
    #[arg(long, default_value = "auto", value_name = "RULE", value_parser = choice(MATCH_COLUMNS))]
    match_columns: MatchColumns,
    #[command(flatten)]
    transitions: Transitions,
}

#[derive(Args)]
pub struct Transitions {
    /// Nine lets an insertion adjoin a deletion; such a profile can be saved only as JSON
    #[arg(id = "transitions", long = "transitions", default_value = "seven", value_parser = choice(TRANSITIONS))]
    #[arg(action = clap::ArgAction::Set, value_name = "NUMBER")]
    pub are_nine: bool,
}

impl BuildOptions {
    pub fn building(&self, session: &Session) -> Building {
        let recipe = Recipe {
            match_columns: self.match_columns,
            nine_transitions: self.transitions.are_nine,
            ..Recipe::default()
        };
        Building { recipe, alphabet: session.alphabet, calibrates: true }.for_sequences()
    }
}

#[derive(Args)]
#[command(next_help_heading = "Nucleotide sequences")]
pub struct NucleotideOptions {
    /// The strands to try
    // The full path keeps clap from taking `None` to mean that the option was left out.
    #[arg(long, default_value = "both", value_parser = choice(STRANDS))]
    strand: std::option::Option<Strand>,
    /// The number of NCBI's table, for translating DNA that meets a protein profile
    #[arg(long, default_value = "1", value_name = "N", value_parser = genetic_code)]
    genetic_code: GeneticCode,
    /// The encoding of FASTQ qualities [default: recognised]
    #[arg(long, value_parser = choice(PHREDS))]
    pub phred: Option<Phred>,
}

impl NucleotideOptions {
    pub fn reading(&self) -> ReadingOptions {
        ReadingOptions { strand: self.strand, genetic_code: self.genetic_code }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Alignment output")]
pub struct DisplayOptions {
    /// The format [default: by the output's extension, or stack]
    #[arg(short, long, value_parser = choice(ALIGNMENT_FORMATS))]
    format: Option<AlignmentFormat>,
    /// Leave out the unaligned flanks
    #[arg(long)]
    trim: bool,
    /// Leave out inserts and flanks, so that each row has one character for each match column
    #[arg(long)]
    match_only: bool,
    /// Print the stack without names
    #[arg(long)]
    no_names: bool,
}

impl DisplayOptions {
    pub fn format(&self, session: &Session) -> Result<AlignmentFormat> {
        Ok(session.format(self.format, AlignmentFormat::from_extension)?.unwrap_or_default())
    }

    pub fn style(&self, output: &Output) -> AlignmentStyle {
        AlignmentStyle {
            match_only: self.match_only,
            trim: self.trim,
            names: !self.no_names,
            ..screen_style(output)
        }
    }
}

/// Colour and wrapping, if the output is a terminal.
pub fn screen_style(output: &Output) -> AlignmentStyle {
    let wrap = console::Term::stdout()
        .size_checked()
        .filter(|_| output.is_terminal())
        .map(|size| usize::from(size.1));
    AlignmentStyle {
        colour: output.is_terminal() && console::colors_enabled(),
        wrap,
        ..AlignmentStyle::default()
    }
}
