//! HMMER's programs, as argument tables and reports over the engine.
//!
//! Pipelines depend on HMMER's habits: the version stands on the second line of `-h`, every failure exits
//! with 1, an unknown option fails even beside `-h`, and nothing unasked goes to standard error.

mod align;
mod build;
mod common;
mod convert;
pub mod counterparts;
mod emit;
mod fetch;
mod modelling;
mod press;
mod search;
mod stat;

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;

use anyhow::{Result, anyhow};
use clap::error::{ContextKind, ErrorKind};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches, Subcommand};
use malleus_io::text;

/// The programs. Each one's summary also heads its report.
#[derive(Subcommand)]
#[command(defer = true)]
enum Program {
    /// align sequences to a profile
    Hmmalign(align::Arguments),
    /// build profiles from alignments
    Hmmbuild(Box<build::Arguments>),
    /// search sequences with profiles
    Hmmsearch(search::Hmmsearch),
    /// search profiles with sequences
    Hmmscan(search::Hmmscan),
    /// search proteins with single proteins
    Phmmer(search::Phmmer),
    /// search proteins with single proteins, and again with what they find
    Jackhmmer(search::Jackhmmer),
    /// search DNA with profiles, alignments or single sequences
    Nhmmer(search::Nhmmer),
    /// search nucleotide profiles with DNA
    Nhmmscan(search::Nhmmscan),
    /// write profiles in HMMER3's text or binary format
    Hmmconvert(convert::Arguments),
    /// draw sequences from profiles
    Hmmemit(emit::Arguments),
    /// take profiles out of a file by name or accession
    Hmmfetch(fetch::Arguments),
    /// write the four binary files of a profile library
    Hmmpress(press::Arguments),
    /// list each profile's size and information
    Hmmstat(stat::Arguments),
}

impl Program {
    fn run(self, call: &Call) -> Result<()> {
        match self {
            Self::Hmmsearch(program) => program.run(call),
            Self::Hmmscan(program) => program.run(call),
            Self::Phmmer(program) => program.run(call),
            Self::Jackhmmer(program) => program.run(call),
            Self::Nhmmer(program) => program.run(call),
            Self::Nhmmscan(program) => program.run(call),
            Self::Hmmalign(arguments) => align::run(&arguments),
            Self::Hmmbuild(arguments) => build::run(&arguments, call),
            Self::Hmmconvert(arguments) => convert::run(&arguments),
            Self::Hmmemit(arguments) => emit::run(&arguments),
            Self::Hmmfetch(arguments) => fetch::run(&arguments),
            Self::Hmmpress(arguments) => press::run(&arguments),
            Self::Hmmstat(arguments) => stat::run(&arguments, call),
        }
    }
}

/// An option that a report mentions: its label there, and its value, in which `{}` is what was given.
type Setting = (&'static str, &'static str, &'static str);

/// One run of one program.
pub struct Call {
    command: Command,
    /// The program's name, then its arguments.
    words: Vec<OsString>,
    matches: ArgMatches,
}

fn root() -> Command {
    Command::new("malleus").multicall(true).disable_help_subcommand(true)
}

fn programs() -> Command {
    Program::augment_subcommands(root())
}

/// The names of all programs.
pub fn names() -> Vec<String> {
    programs().get_subcommands().map(|program| program.get_name().to_owned()).collect()
}

impl Call {
    /// The call that a command line makes through a link's name, or as `malleus PROGRAM`.
    pub fn recognise(words: &[OsString]) -> Option<Self> {
        let linked = words.first().and_then(|word| Path::new(word).file_stem());
        let candidates = [linked, words.get(1).map(OsString::as_os_str)];
        let (at, name) = (0..2).find_map(|at| {
            Some((at, candidates[at]?.to_str().filter(|name| Program::has_subcommand(name))?))
        })?;
        let command = programs().find_subcommand(name)?.clone();
        Some(Self {
            command,
            words: [&[name.into()], &words[at + 1..]].concat(),
            matches: ArgMatches::default(),
        })
    }

    pub fn name(&self) -> &str {
        self.command.get_name()
    }

    pub fn run(mut self) -> Result<()> {
        let parsed = root().subcommand(self.grammar()).try_get_matches_from(&self.words);
        self.matches = match parsed.as_ref().ok().and_then(ArgMatches::subcommand) {
            Some((_, matches)) => matches.clone(),
            // The help needs no files.
            None => {
                let lenient = self.grammar().mut_args(|argument| argument.required(false));
                lenient.try_get_matches_from(&self.words).map_err(misuse)?
            }
        };
        if self.matches.get_flag("help") {
            let text = self.grammar().about(None::<&str>).render_help();
            return Ok(write!(std::io::stdout(), "{}{text}", self.banner())?);
        }
        Program::from_arg_matches_mut(&mut parsed.map_err(misuse)?)?.run(&self)
    }

    /// The program with its options, which are spelled out only for the one that is called.
    fn grammar(&self) -> Command {
        let help = Arg::new("help").short('h').long("help").action(ArgAction::SetTrue).help("Show this help");
        let program = self.command.clone().arg(help.display_order(usize::MAX)).disable_help_flag(true);
        let mut program = program.max_term_width(110).infer_long_args(true).args_override_self(true);
        program.build();
        // `-T -5` is a threshold, but the `-2` of `hmmconvert -2 FILE` is no file.
        program.mut_args(|argument| {
            let is_setting = !argument.is_positional() && argument.get_action().takes_values();
            argument.allow_negative_numbers(is_setting)
        })
    }

    /// What was typed for an option, if the program has it and it was given.
    fn given(&self, option: &str) -> Option<String> {
        let value = self.matches.try_get_raw(option).ok()??.next()?;
        let was_typed = self.matches.value_source(option) == Some(ValueSource::CommandLine);
        was_typed.then(|| text::line(&value.to_string_lossy()).into_owned())
    }

    /// The label and value of each setting that was given.
    fn settings(&self, known: &[Setting]) -> impl Iterator<Item = (&'static str, String)> {
        known
            .iter()
            .filter_map(|&(option, label, value)| Some((label, value.replace("{}", &self.given(option)?))))
    }

    fn command_line(&self) -> String {
        text::line(&self.words.join(" ".as_ref()).to_string_lossy()).into_owned()
    }

    /// The first lines of a report and of the help. Clients read the version from the second.
    fn banner(&self) -> String {
        let summary = self.command.get_about().map(ToString::to_string).unwrap_or_default();
        let (name, version) = (self.name(), env!("CARGO_PKG_VERSION"));
        let lines = [
            &format!("# {name} :: {summary}"),
            &format!("# HMMER {} interface of Malleus {version}", common::VERSION),
            "# This is Malleus, which takes HMMER's options and writes its formats.",
            "# It is a separate program, under the MIT licence.",
            common::RULE,
        ];
        lines.join("\n") + "\n"
    }
}

fn misuse(error: clap::Error) -> anyhow::Error {
    match (error.kind(), error.get(ContextKind::InvalidArg)) {
        (ErrorKind::UnknownArgument, Some(word)) if word.to_string().starts_with('-') => {
            anyhow!("Malleus has no option \"{word}\" for this program; -h lists those that it has")
        }
        _ => {
            let text = error.to_string();
            let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
            anyhow!("{}; see -h", cause.split_whitespace().collect::<Vec<_>>().join(" "))
        }
    }
}
