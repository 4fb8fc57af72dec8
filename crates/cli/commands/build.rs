//! `malleus build`

use std::path::PathBuf;

use anyhow::{Result, bail};
use malleus_engine::choices::PROFILE_FORMATS;
use malleus_engine::{Building, build_profiles};
use malleus_io::{Input, ProfileFormat, write_profiles};

use crate::options::{BuildOptions, Session, choice};

#[derive(clap::Args)]
pub struct Arguments {
    /// Alignments: Stockholm, aligned FASTA, A2M, A3M, Clustal, PHYLIP, MSF, SELEX, PSI-BLAST or a stack
    #[arg(required = true)]
    alignments: Vec<PathBuf>,
    /// The format [default: by the output's extension, or hmm]
    #[arg(short, long, value_parser = choice(PROFILE_FORMATS))]
    format: Option<ProfileFormat>,
    /// The name of the one profile [default: the alignment's, or its file's]
    #[arg(short, long)]
    name: Option<String>,
    #[command(flatten)]
    build: BuildOptions,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<()> {
    let mut output =
        session.create(&arguments.alignments.iter().map(PathBuf::as_path).collect::<Vec<_>>())?;
    let building = Building { alphabet: session.alphabet, ..arguments.build.building(session) };
    let mut profiles = Vec::new();
    for path in &arguments.alignments {
        profiles.extend(build_profiles(Input::open(path)?, &building)?);
    }
    match (&arguments.name, &mut profiles[..]) {
        (Some(name), [profile]) => profile.label.name.clone_from(name),
        (Some(_), all) => bail!("--name is for one alignment, but there are {}", all.len()),
        (None, _) => {}
    }
    let format =
        session.format(arguments.format, ProfileFormat::from_extension)?.unwrap_or(ProfileFormat::Hmm);
    write_profiles(&mut output, &profiles, format)?;
    Ok(output.finish()?)
}
