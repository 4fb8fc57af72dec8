//! `malleus index`

use std::path::PathBuf;

use anyhow::{Result, bail};
use malleus_engine::load_profiles;
use malleus_io::{Input, Library};

use crate::options::{BuildOptions, Session};

#[derive(clap::Args)]
pub struct Arguments {
    /// Profiles, or alignments to build them from
    #[arg(required = true)]
    profiles: Vec<PathBuf>,
    #[command(flatten)]
    build: BuildOptions,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<()> {
    let mut output = session.create(&arguments.profiles.iter().map(PathBuf::as_path).collect::<Vec<_>>())?;
    if output.is_terminal() {
        bail!("an index is binary; name its file with -o");
    }
    let mut profiles = Vec::new();
    for path in &arguments.profiles {
        profiles.extend(load_profiles(Input::open(path)?, &arguments.build.building(session))?);
    }
    Library::new(profiles).write(&mut output)?;
    Ok(output.finish()?)
}
