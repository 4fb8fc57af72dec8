//! Options that several commands share, and the session that they set up.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use malleus_core::estimate::{MatchColumns, Recipe};
use malleus_core::{Alphabet, GeneticCode, Profile, Strand};
use malleus_engine::{Building, ReadingOptions, Sequences, load_profiles};
use malleus_io::{AlignmentFormat, AlignmentStyle, Input, Output, Outputs, Phred, format_extension, text};

use crate::terminal::Terminal;

/// A parser for an option that takes one of a few words.
pub fn choice<T: Clone + Send + Sync + 'static>(
    choices: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    let value = |word: String| {
        choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(&word)).map(|choice| choice.1.clone())
    };
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0))
        .try_map(move |word| value(word).ok_or("unknown"))
}

/// A parser for a number, which `NaN` is not.
pub fn number(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|value: &f64| !value.is_nan()).ok_or_else(|| "it is not a number".into())
}

/// A parser for a number above zero.
pub fn positive(text: &str) -> Result<f64, String> {
    number(text).and_then(|value| if value > 0.0 { Ok(value) } else { Err("it must be above zero".into()) })
}

#[derive(Args)]
#[command(next_help_heading = "Every command")]
pub struct Shared {
    /// Write to this file instead of standard output; its extension picks the format and compression
    #[arg(short, long, global = true, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The number of threads [default: all cores]
    #[arg(short, long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Read sequences in this alphabet instead of recognising it
    #[arg(long, global = true)]
    #[arg(value_parser = choice(&[("protein", Alphabet::Protein), ("dna", Alphabet::Dna), ("rna", Alphabet::Rna)]))]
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
        crate::threads::start(threads)?;
        Ok(Self { output, alphabet, terminal, outputs: Outputs::default() })
    }

    /// The format that was asked for, or else the one that the output's name asks for.
    pub fn format<F>(&self, given: Option<F>, from_extension: fn(&Path) -> Option<F>) -> Result<Option<F>> {
        let format = given.or_else(|| from_extension(self.output.as_deref()?));
        let is_a_format = |extension: &String| {
            ["bam", "cram", "csv", "html", "json", "xls", "xlsx", "pdf", "png"].contains(&extension.as_str())
        };
        match self.output.as_deref().and_then(format_extension).filter(is_a_format) {
            Some(extension) if format.is_none() => {
                bail!("this command writes no .{extension} files; pick a format with --format")
            }
            _ => Ok(format),
        }
    }

    /// Opens the main output. Every input must exist by now, so that no long run fails at its last file.
    pub fn create(&self, inputs: &[&Path]) -> Result<Output> {
        for input in inputs.iter().filter(|&&input| input != Path::new("-")) {
            if let Err(cause) = input.metadata() {
                bail!("cannot read {}: {cause}", input.display());
            }
        }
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
    #[arg(long, default_value = "auto", value_name = "RULE")]
    #[arg(value_parser = choice(&[("auto", MatchColumns::Share(0.5)), ("marked", MatchColumns::Marked)]))]
    match_columns: MatchColumns,
    /// Nine lets an insertion adjoin a deletion; such a profile can be saved only as JSON
    #[arg(long, default_value = "seven", value_parser = choice(&[("seven", false), ("nine", true)]))]
    #[arg(action = clap::ArgAction::Set, value_name = "NUMBER")]
    transitions: bool,
}

impl BuildOptions {
    /// Sequences that are said to be protein can meet only a protein profile, so that holds for both.
    pub fn building(&self, session: &Session) -> Building {
        let recipe = Recipe {
            match_columns: self.match_columns,
            nine_transitions: self.transitions,
            ..Recipe::default()
        };
        Building {
            recipe,
            alphabet: session.alphabet.filter(|alphabet| !alphabet.is_nucleotide()),
            calibrates: true,
        }
    }
}

/// The profiles of a file, or only those with one of the given names or accessions.
pub fn pick_profiles(path: &Path, names: &[String], building: &Building) -> Result<Vec<Profile>> {
    let mut profiles = load_profiles(Input::open(path)?, building)?;
    let is_called = |profile: &Profile, name: &String| {
        let accession = profile.label.accession.as_deref().unwrap_or_default();
        [&*profile.label.name, accession, accession.split('.').next().unwrap_or_default()]
            .contains(&name.as_str())
    };
    if let Some(missing) = names.iter().find(|name| !profiles.iter().any(|profile| is_called(profile, name)))
    {
        bail!("{}: no profile has the name or accession {}", path.display(), text::word(missing));
    }
    profiles.retain(|profile| names.is_empty() || names.iter().any(|name| is_called(profile, name)));
    Ok(profiles)
}

/// The one profile that a file holds or that a name picks.
pub fn pick_profile(path: &Path, name: Option<&String>, building: &Building) -> Result<Profile> {
    match <[Profile; 1]>::try_from(pick_profiles(path, name.map_or(&[], std::slice::from_ref), building)?) {
        Ok([profile]) => Ok(profile),
        Err(all) if name.is_some() => {
            bail!("{}: {} profiles have that name; pick by accession", path.display(), all.len())
        }
        Err(all) => bail!("{}: it holds {} profiles; pick one with --name", path.display(), all.len()),
    }
}

#[derive(Args)]
#[command(next_help_heading = "Nucleotide sequences")]
pub struct NucleotideOptions {
    /// The strands to try
    #[arg(long, default_value = "both")]
    #[arg(value_parser = choice(&[("both", [true, true]), ("plus", [true, false]), ("minus", [false, true])]))]
    strand: [bool; 2],
    /// The number of NCBI's table, for translating DNA that meets a protein profile
    #[arg(long, default_value = "1", value_name = "N", value_parser = genetic_code)]
    genetic_code: GeneticCode,
    /// The encoding of FASTQ qualities [default: recognised]
    #[arg(long, value_parser = choice(&[("33", Phred::P33), ("64", Phred::P64)]))]
    pub phred: Option<Phred>,
}

fn genetic_code(text: &str) -> Result<GeneticCode, String> {
    let known = || GeneticCode::numbers().map(|number| number.to_string()).collect::<Vec<_>>().join(", ");
    text.parse().ok().and_then(GeneticCode::numbered).ok_or_else(|| format!("NCBI's tables are {}", known()))
}

impl NucleotideOptions {
    pub fn reading(&self) -> ReadingOptions {
        let strand = match self.strand {
            [true, true] => None,
            [true, false] => Some(Strand::Plus),
            [false, _] => Some(Strand::Minus),
        };
        ReadingOptions { strand, genetic_code: self.genetic_code }
    }
}

pub const ALIGNMENT_FORMATS: &[(&str, AlignmentFormat)] = &[
    ("stack", AlignmentFormat::Stack),
    ("pairs", AlignmentFormat::Pairs),
    ("stockholm", AlignmentFormat::Stockholm),
    ("fasta", AlignmentFormat::Fasta),
    ("a2m", AlignmentFormat::A2m),
    ("a3m", AlignmentFormat::A3m),
    ("clustal", AlignmentFormat::Clustal),
    ("sam", AlignmentFormat::Sam),
];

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
