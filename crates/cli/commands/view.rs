//! `malleus view`

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use malleus_core::estimate::{MatchColumns, Recipe};
use malleus_engine::{Building, build_profile, match_columns_of};
use malleus_io::{AlignmentFormat, Input, read_alignments, write_alignment};

use crate::options::{DisplayOptions, Session};

#[derive(clap::Args)]
pub struct Arguments {
    /// An alignment. Its match columns are those that it marks, or else those at least half full
    alignment: PathBuf,
    /// The alignment's name, if its file holds several
    #[arg(short, long)]
    name: Option<String>,
    #[command(flatten)]
    display: DisplayOptions,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<()> {
    let mut output = session.create(&[&arguments.alignment])?;
    let (format, style) = (arguments.display.format(session)?, arguments.display.style(&output));
    let input = Input::open(&arguments.alignment)?;
    let file = input.name().to_owned();
    let mut alignments = read_alignments(input)?;
    alignments.retain(|alignment| arguments.name.as_ref().is_none_or(|name| *name == alignment.label.name));
    match alignments.len() {
        0 => bail!("{file}: no alignment has that name"),
        count @ 2.. if format != AlignmentFormat::Stockholm => {
            bail!("{file}: it holds {count} alignments; pick one with --name")
        }
        _ => {}
    }
    for alignment in &alignments {
        // A file all in upper case marks every column, and so says nothing.
        let is_marked =
            alignment.marked.as_ref().is_some_and(|marks| marks.contains(&true) && marks.contains(&false));
        let match_columns = if is_marked { MatchColumns::Marked } else { Recipe::default().match_columns };
        let recipe = Recipe { match_columns, ..Recipe::default() };
        let profile = build_profile(
            alignment,
            &file,
            &Building { recipe, alphabet: session.alphabet, calibrates: false },
        )?;
        let columns =
            match_columns_of(alignment, &profile).context("a profile has its alignment's columns")?;
        write_alignment(&mut output, alignment, &columns, &profile, format, style)?;
    }
    Ok(output.finish()?)
}
