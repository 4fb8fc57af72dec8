//! `hmmpress`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use malleus_io::{Entry, Input, Output, Pressed, SsiIndex, map_entries, text};

use super::common::{self, Threads};

#[derive(clap::Args)]
pub struct Arguments {
    /// Replace the files of an earlier pressing
    #[arg(short = 'f')]
    replaces: bool,
    /// Profiles
    hmmfile: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let path = arguments.hmmfile.as_path();
    let mut report = common::session(None, None, &Threads::default())?.create(&[path])?;
    if !path.is_file() {
        bail!("{}: only a file can be pressed, since the results are named after it", path.display());
    }
    let paths = ["h3m", "h3f", "h3p", "h3i"].map(|extension| common::beside(path, extension));
    if let Some(earlier) = paths.iter().find(|path| !arguments.replaces && path.exists()) {
        bail!("{} already exists; -f replaces it", earlier.display());
    }
    let mut outputs: Vec<Output> =
        paths.iter().map(|output| Output::create(Some(output), &[path])).collect::<Result<_, _>>()?;

    let press = |mut entry: Entry| {
        common::calibrate_if_needed(&mut entry.profile);
        Ok((Pressed::new(&entry)?, entry.profile.alphabet, entry.profile.label))
    };
    let (mut index, mut offsets, mut first) = (SsiIndex::default(), [0; 3], None);
    map_entries(Input::open(path)?, press, |(pressed, alphabet, label)| {
        let (name, expected) = (text::word(&label.name), *first.get_or_insert(alphabet));
        if alphabet != expected {
            bail!("{}: profile {name} is {alphabet}, but those before it are {expected}", path.display());
        }
        if let Err(cause) =
            index.add(&name, label.accession.as_deref().map(text::word).as_deref(), offsets[0])
        {
            bail!("{}: {cause}", path.display());
        }
        for ((record, output), offset) in pressed.at(offsets).iter().zip(&mut outputs).zip(&mut offsets) {
            output.write_all(record)?;
            *offset += record.len() as u64;
        }
        Ok(())
    })?;
    index.write(&mut outputs[3], &path.to_string_lossy())?;
    Output::finish_all(outputs)?;

    let [models, filters, rest, keys] = paths.each_ref().map(|path| path.display());
    writeln!(report, "Working...    done.\nPressed and indexed {}.", indexed(&index))?;
    writeln!(report, "Models pressed into binary file:   {models}")?;
    writeln!(report, "SSI index for binary model file:   {keys}")?;
    writeln!(report, "Profiles (MSV part) pressed into:  {filters}")?;
    writeln!(report, "Profiles (remainder) pressed into: {rest}")?;
    Ok(report.finish()?)
}

/// How much an index holds.
pub fn indexed(index: &SsiIndex) -> String {
    match index.counts() {
        (names, 0) => format!("{names} HMMs ({names} names)"),
        (names, accessions) => format!("{names} HMMs ({names} names and {accessions} accessions)"),
    }
}
