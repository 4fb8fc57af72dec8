//! `hmmfetch`

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use malleus_io::{Fetched, Input, Output, fetch_by_index, fetch_in_order, index_profiles, text};

use super::common::{self, Threads};

#[derive(clap::Args)]
pub struct Arguments {
    /// KEY is a file with a name or accession on each line
    #[arg(short = 'f')]
    is_list: bool,
    /// Write the profiles to this file
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write the profile to a file called KEY
    #[arg(short = 'O', conflicts_with_all = ["is_list", "output"])]
    names_output: bool,
    /// Write HMMFILE.ssi, which makes fetching quicker
    #[arg(long, conflicts_with_all = ["key", "is_list", "output", "names_output"])]
    index: bool,
    /// Profiles
    hmmfile: PathBuf,
    /// A name or an accession
    key: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let named = common::library_path(&arguments.hmmfile);
    if arguments.index {
        return write_index(&named);
    }
    let path = common::pressed_first(&named);
    let key = arguments.key.as_ref().context("a name, an accession or --index is needed; see -h")?;
    let destination = if arguments.names_output { Some(key.into()) } else { arguments.output.clone() };
    let inputs = [Some(&*path), Some(&named), arguments.is_list.then(|| Path::new(key))];
    let session = common::session(destination, None, &Threads::default())?;
    let mut output = session.create(&inputs.into_iter().flatten().collect::<Vec<_>>())?;
    let keys = if arguments.is_list { read_keys(key)? } else { vec![key.clone()] };

    let index = match path.extension() {
        Some(extension) if extension == "h3m" => path.with_extension("h3i"),
        _ => common::beside(&path, "ssi"),
    };
    // Without an index, HMMER answers a list in the file's order and passes over what is not there.
    let is_strict = !arguments.is_list || index.exists();
    let found = match fetch_by_index(&path, &index, &keys) {
        Some(found) => found,
        None => scan(&path, &keys, is_strict)?,
    };
    found.iter().try_for_each(|profile| output.write_all(&profile.text))?;
    output.finish()?;
    match (&session.output, arguments.is_list) {
        (None, _) => Ok(()),
        (Some(_), true) => Ok(writeln!(std::io::stdout(), "\nRetrieved {} HMMs.", found.len())?),
        (Some(_), false) => Ok(writeln!(std::io::stdout(), "\n\nRetrieved HMM {}.", text::word(key))?),
    }
}

/// The first word of each line that is no comment.
fn read_keys(path: &str) -> Result<Vec<String>> {
    let bytes = Input::open(path)?.into_bytes()?;
    let (text, mut seen) = (String::from_utf8_lossy(&bytes), HashSet::new());
    let keys = text.lines().filter_map(|line| line.split_whitespace().next());
    let unique = |key| match seen.insert(key) {
        true => Ok(String::from(key)),
        false => bail!("{path}: {} is listed twice", text::word(key)),
    };
    keys.filter(|key| !key.starts_with('#')).map(unique).collect()
}

/// Reads through the file. If `is_strict`, each key must find a profile, and they come in the keys' order.
fn scan(path: &Path, keys: &[String], is_strict: bool) -> Result<Vec<Fetched>> {
    let wanted: HashSet<&str> = keys.iter().map(String::as_str).collect();
    let (mut found, mut places) = (Vec::new(), HashMap::new());
    let keep = |profile: Fetched| {
        for key in profile.keys().filter_map(|key| wanted.get(key)) {
            places.entry(*key).or_insert(found.len());
        }
        found.push(profile);
        if is_strict && places.len() == keys.len() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    fetch_in_order(Input::open(path)?, |key| wanted.contains(key), keep)?;
    let pick = |key: &String| match places.get(key.as_str()) {
        Some(&place) => Ok(found[place].clone()),
        None => bail!("{}: no profile has the name or accession {}", path.display(), text::word(key)),
    };
    if is_strict { keys.iter().map(pick).collect() } else { Ok(found) }
}

fn write_index(path: &Path) -> Result<()> {
    let destination = common::beside(path, "ssi");
    if destination.exists() {
        bail!("{} already exists; remove it first", destination.display());
    }
    let (index, mut output) = (index_profiles(path)?, Output::create(Some(&destination), &[path])?);
    index.write(&mut output, &path.to_string_lossy())?;
    output.finish()?;
    let (indexed, name) = (super::press::indexed(&index), destination.display());
    Ok(writeln!(
        std::io::stdout(),
        "Working...    done.\nIndexed {indexed}.\nSSI index written to file {name}"
    )?)
}
