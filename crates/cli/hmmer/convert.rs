//! `hmmconvert`

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use malleus_io::{Entry, Input, map_entries};

use super::common::{self, Threads};

#[derive(clap::Args)]
pub struct Arguments {
    /// Write HMMER3's text format, which is the default
    #[arg(short = 'a')]
    is_text: bool,
    /// Write HMMER3's binary format
    #[arg(short = 'b', conflicts_with = "is_text")]
    is_binary: bool,
    /// The version of the format
    #[arg(long, value_name = "VERSION", value_parser = ["3/f"])]
    outfmt: Option<String>,
    /// Profiles in any format that Malleus reads
    hmmfile: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let path = common::library_path(&arguments.hmmfile);
    let mut output = common::session(None, None, &Threads::default())?.create(&[&path])?;
    let convert = |mut entry: Entry| {
        common::calibrate_if_needed(&mut entry.profile);
        if arguments.is_binary { entry.binary() } else { entry.text() }
    };
    map_entries(Input::open(path)?, convert, |bytes| Ok(output.write_all(&bytes)?))?;
    Ok(output.finish()?)
}
