//! Options that several commands share, and the session that they set up.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use malleus_core::estimate::{MatchColumns, Recipe};
use malleus_core::{Alphabet, GeneticCode, Strand};
use malleus_engine::choices::{
    ALIGNMENT_FORMATS, ALPHABETS, Choices, MATCH_COLUMNS, PHREDS, STRANDS, TRANSITIONS, choose, genetic_code,
    output_format,
};
use malleus_engine::{Building, ReadingOptions, Sequences, start_threads};
use malleus_io::{AlignmentFormat, AlignmentStyle, Input, Output, Outputs, Phred};

use crate::terminal::Terminal;

/// A parser for an option that takes one of a few words.
pub fn choice<T: Clone + Send + Sync + 'static>(choices: Choices<T>) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0))
        .try_map(move |word| choose(choices, &word).ok_or("unknown"))
}

/// A parser for a number, which `NaN` is not.
pub fn number(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|value: &f64| !value.is_nan()).ok_or_else(|| "it is not a number".into())
}

/// A parser for a number above zero.
pub fn positive(text: &str) -> Result<f64, String> {
    number(text).and_then(|value| if value > 0.0 { Ok(value) } else { Err("it must be above zero".into()) })
}

/// A parser for a whole number of a type that has no zero.
pub fn count<T: std::str::FromStr>(text: &str) -> Result<T, String> {
    text.parse().map_err(|_| "it must be a whole number above zero".into())
}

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

/// What every command runs in.
pub struct Session {
    pub output: Option<PathBuf>,
    pub alphabet: Option<Alphabet>,
    pub terminal: Arc<Terminal>,
    outputs: Outputs,
}

impl Session {
    pub fn start(
        output: Option<PathBuf>,
        alphabet: Option<Alphabet>,
        threads: Option<NonZeroUsize>,
        terminal: Arc<Terminal>,
    ) -> Result<Self> {
        start_threads(threads)?;
        Ok(Self { output, alphabet, terminal, outputs: Outputs::default() })
    }

    /// The format that was asked for, or else the one that the output's name asks for.
    pub fn format<F>(&self, given: Option<F>, from_extension: fn(&Path) -> Option<F>) -> Result<Option<F>> {
        Ok(output_format(given, self.output.as_deref(), from_extension)?)
    }

    /// Opens the main output. Every input must exist by now, so that no long run fails at its last file.
    pub fn create(&self, inputs: &[&Path]) -> Result<Output> {
        inputs.iter().try_for_each(Input::check_exists)?;
        if inputs.iter().filter(|&&input| input == Path::new("-")).count() > 1 {
            bail!("standard input can be read only once, but `-` is given twice");
        }
        self.open(self.output.as_deref(), inputs)
    }

    /// Opens the further outputs that were asked for. [`Output::finish_all`] ends them with the main one.
    pub fn create_extras<const N: usize>(
        &self,
        paths: [&Option<PathBuf>; N],
        inputs: &[&Path],
    ) -> Result<[Option<Output>; N]> {
        let mut outputs = [const { None }; N];
        for (output, path) in outputs.iter_mut().zip(paths) {
            *output = path.as_deref().map(|path| self.open(Some(path), inputs)).transpose()?;
        }
        Ok(outputs)
    }

    fn open(&self, path: Option<&Path>, inputs: &[&Path]) -> Result<Output> {
        let output = self.outputs.create(path, inputs)?;
        if output.is_terminal() {
            self.terminal.hide_bar();
        }
        Ok(output)
    }

    pub fn sequences(&self, paths: &[PathBuf], phred: Option<Phred>) -> Sequences {
        let mut sequences = Sequences::from_paths(paths.iter().cloned());
        (sequences.alphabet, sequences.phred, sequences.monitor) =
            (self.alphabet, phred, self.terminal.clone());
        sequences
    }
}

/// All of a command's input paths.
pub fn paths<'a>(first: &'a Path, more: impl IntoIterator<Item = &'a PathBuf>) -> Vec<&'a Path> {
    [first].into_iter().chain(more.into_iter().map(PathBuf::as_path)).collect()
}

#[derive(Args)]
#[command(next_help_heading = "Building from an alignment")]
pub struct BuildOptions {
    /// Match columns: those at least half full, or those that an RF line, letter case or ruler marks
    #[arg(long, default_value = "auto", value_name = "RULE", value_parser = choice(MATCH_COLUMNS))]
    match_columns: MatchColumns,
    /// Nine lets an insertion adjoin a deletion; such a profile can be saved only as JSON
    #[arg(long, default_value = "seven", value_parser = choice(TRANSITIONS))]
    #[arg(action = clap::ArgAction::Set, value_name = "NUMBER")]
    transitions: bool,
}

impl BuildOptions {
    pub fn building(&self, session: &Session) -> Building {
        let recipe = Recipe {
            match_columns: self.match_columns,
            nine_transitions: self.transitions,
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
