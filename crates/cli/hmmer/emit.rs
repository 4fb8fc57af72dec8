//! `hmmemit`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::value_parser;
use malleus_core::{Aligned, Profile, TargetModel};
use malleus_engine::{emit, emit_targets};
use malleus_io::{HmmerAlignment, HmmerLayout, Input, Output, read_profiles, text};

use super::common::{self, Threads, share};

const LINE_RESIDUES: usize = 60;
const MAX_BACKGROUND: i64 = 100_000_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// Write to this file
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The number of sequences from each profile
    #[arg(short = 'N', default_value_t = 1, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    #[arg(conflicts_with_all = ["consensus", "graded"])]
    count: u64,
    /// Write the sequences as a Stockholm alignment
    #[arg(short = 'a', group = "kind")]
    aligned: bool,
    /// Write the likeliest residue of each column
    #[arg(short = 'c', group = "kind")]
    consensus: bool,
    /// The same, graded by --minl and --minu
    #[arg(short = 'C', group = "kind")]
    graded: bool,
    /// Draw whole targets: domains between stretches of background
    #[arg(short = 'p', group = "kind")]
    targets: bool,
    /// With -p, the mean number of residues outside the domains
    #[arg(short = 'L', default_value_t = 400, value_name = "N", requires = "targets")]
    #[arg(value_parser = value_parser!(u32).range(..=MAX_BACKGROUND))]
    background: u32,
    /// With -p, any number of partial domains, which is the default
    #[arg(long, group = "mode", requires = "targets")]
    local: bool,
    /// With -p, one partial domain
    #[arg(long, group = "mode", requires = "targets")]
    unilocal: bool,
    /// With -p, any number of whole domains
    #[arg(long, group = "mode", requires = "targets")]
    glocal: bool,
    /// With -p, one whole domain
    #[arg(long, group = "mode", requires = "targets")]
    uniglocal: bool,
    /// With -C, write x or n for a residue below this probability
    #[arg(long, default_value_t = 0.0, value_name = "P", requires = "graded", value_parser = share)]
    minl: f32,
    /// With -C, write a residue below this probability in lower case
    #[arg(long, default_value_t = 0.0, value_name = "P", requires = "graded", value_parser = share)]
    minu: f32,
    /// The seed for the draws; 0 takes a new one each time
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    /// Profiles
    hmmfile: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let path = common::library_path(&arguments.hmmfile);
    let mut output =
        common::session(arguments.output.clone(), None, &Threads::default())?.create(&[&path])?;
    let seed = common::seed(arguments.seed);
    for profile in read_profiles(Input::open(path)?)? {
        arguments.emit(&profile, seed, &mut output)?;
    }
    Ok(output.finish()?)
}

impl Arguments {
    fn emit(&self, profile: &Profile, seed: u64, out: &mut Output) -> Result<()> {
        let family = text::word(&profile.label.name);
        let mut names = (1_u64..).map(|number| format!("{family}-sample{number}"));
        if self.consensus || self.graded {
            write_record(out, &format!("{family}-consensus"), &self.consensus_of(profile))?;
        } else if self.targets {
            let (is_local, is_multi_hit) =
                (!self.glocal && !self.uniglocal, !self.unilocal && !self.uniglocal);
            let model = TargetModel { is_local, is_multi_hit, background: self.background };
            let targets = emit_targets(profile, model, self.count, seed);
            targets.zip(names).try_for_each(|(letters, name)| write_record(out, &name, &letters))?;
        } else {
            let mut rows = Vec::new();
            emit(profile, self.count, seed, std::convert::identity, |batch| {
                for (row, name) in batch.into_iter().zip(&mut names) {
                    match self.aligned {
                        true => rows.push(Aligned { name, ..row }),
                        false => write_record(out, &name, &row.residues)?,
                    }
                }
                Ok(())
            })?;
            if self.aligned {
                let alignment = HmmerAlignment { rows: &rows, columns: profile.len(), ..Default::default() };
                alignment.write(out, HmmerLayout::Stockholm)?;
            }
        }
        Ok(())
    }

    fn consensus_of(&self, profile: &Profile) -> Vec<u8> {
        let alphabet = profile.alphabet;
        let graded = |(letter, column): (u8, usize)| match profile.match_emissions(column)
            [usize::from(alphabet.code(letter))]
        {
            p if p < self.minl => alphabet.letters()[usize::from(alphabet.any())].to_ascii_lowercase(),
            p if p < self.minu => letter.to_ascii_lowercase(),
            _ => letter.to_ascii_uppercase(),
        };
        profile.consensus().into_iter().zip(1..).map(graded).collect()
    }
}

fn write_record(out: &mut Output, name: &str, letters: &[u8]) -> io::Result<()> {
    writeln!(out, ">{name}")?;
    letters.chunks(LINE_RESIDUES).flat_map(|line| [line, b"\n"]).try_for_each(|part| out.write_all(part))
}
