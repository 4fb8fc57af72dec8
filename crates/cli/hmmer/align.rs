//! `hmmalign`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use malleus_core::{Aligned, Mode, Profile, Strand};
use malleus_engine::{AlignOptions, ReadingOptions, align, match_columns_of};
use malleus_io::{
    Entry, HmmerAlignment, HmmerLayout, Input, aligned_rows, alignment_checksum, map_entries, read_alignments,
};

use super::common::{self, AlphabetFlags, Threads};
use crate::options::{choice, paths};

const LAYOUTS: &[(&str, HmmerLayout)] = &[
    ("stockholm", HmmerLayout::Stockholm),
    ("pfam", HmmerLayout::Pfam),
    ("a2m", HmmerLayout::A2m),
    ("afa", HmmerLayout::Fasta),
    ("clustal", HmmerLayout::Clustal),
    ("clustallike", HmmerLayout::Clustal),
    ("psiblast", HmmerLayout::PsiBlast),
    ("selex", HmmerLayout::Selex),
    ("phylip", HmmerLayout::Phylip),
    ("phylips", HmmerLayout::PhylipSequential),
];

#[derive(clap::Args)]
pub struct Arguments {
    /// Write the alignment to this file
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Put first the rows of this alignment, from which the profile was built
    #[arg(long, value_name = "FILE")]
    mapali: Option<PathBuf>,
    /// Leave out the unaligned flanks
    #[arg(long)]
    trim: bool,
    #[command(flatten)]
    alphabet: AlphabetFlags,
    /// Accepted; the format of SEQFILE is recognised by its content
    #[arg(long, value_name = "FORMAT")]
    informat: Option<String>,
    /// The format of the alignment
    #[arg(long, value_name = "FORMAT", default_value = "stockholm", ignore_case = true)]
    #[arg(value_parser = choice(LAYOUTS))]
    outformat: HmmerLayout,
    #[command(flatten)]
    threads: Threads,
    /// One profile
    hmmfile: PathBuf,
    /// Sequences
    seqfile: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { mapali, seqfile, outformat, .. } = arguments;
    let path = common::library_path(&arguments.hmmfile);
    let mut session = common::session(arguments.output.clone(), None, &arguments.threads)?;
    let mut output = session.create(&paths(&path, mapali.iter().chain([seqfile])))?;
    let entry = only_entry(&path)?;
    let (profile, alphabet) = (&entry.profile, entry.profile.alphabet);
    if let Some(given) = arguments.alphabet.alphabet().filter(|&given| given != alphabet) {
        bail!("{}: the profile is {alphabet}, not {given}", path.display());
    }
    // Whatever their letters look like, the sequences are read in the profile's alphabet.
    session.alphabet = Some(alphabet);

    let options = AlignOptions {
        mode: Mode::Local,
        reading: ReadingOptions { strand: Some(Strand::Plus), ..ReadingOptions::default() },
        is_forced: true,
        wants_confidence: matches!(outformat, HmmerLayout::Stockholm | HmmerLayout::Pfam),
        ..AlignOptions::default()
    };
    let mut rows = mapali.as_deref().map(|path| source_rows(path, &entry)).transpose()?.unwrap_or_default();
    let prepare = |mut batch: Vec<Aligned>| {
        for row in &mut batch {
            respell(row, profile);
            row.qualities = None;
            if options.wants_confidence && row.confidence.is_none() {
                row.confidence = Some(vec![10; row.residues.len()]);
            }
        }
        batch
    };
    let sequences = session.sequences(std::slice::from_ref(seqfile), None);
    align(profile, sequences, &options, prepare, |batch| {
        rows.extend(batch);
        Ok(())
    })?;
    if rows.is_empty() {
        bail!("{}: it holds no sequences", seqfile.display());
    }
    let (columns, trim) = (profile.len(), arguments.trim);
    HmmerAlignment { rows: &rows, columns, trim, ..HmmerAlignment::default() }
        .write(&mut output, *outformat)?;
    Ok(output.finish()?)
}

fn only_entry(path: &Path) -> Result<Entry> {
    let mut first = None;
    map_entries(Input::open(path)?, Ok, |entry| match first.replace(entry) {
        Some(_) => bail!("{}: it holds more than one profile; take one out with hmmfetch", path.display()),
        None => Ok(()),
    })?;
    first.ok_or_else(|| anyhow::anyhow!("{}: it holds no profile", path.display()))
}

/// Spells nucleotides as the profile does, with `T` or with `U`.
pub fn respell(row: &mut Aligned, profile: &Profile) {
    if profile.alphabet.is_nucleotide() {
        row.residues = profile.alphabet.decode(&profile.alphabet.encode(&row.residues));
    }
}

fn source_rows(path: &Path, Entry { profile, notes }: &Entry) -> Result<Vec<Aligned>> {
    let mut alignment = read_alignments(Input::open(path)?)?.swap_remove(0);
    // The profile's own map counts, whatever the file marks.
    alignment.marked.take_if(|_| profile.provenance.columns.is_some());
    let is_source = notes.checksum.is_none_or(|sum| sum == alignment_checksum(&alignment, profile.alphabet));
    let Some(columns) = match_columns_of(&alignment, profile).filter(|_| is_source) else {
        bail!("{}: the profile was not built from this alignment", path.display());
    };
    let mut rows = aligned_rows(&alignment, &columns);
    rows.iter_mut().for_each(|row| respell(row, profile));
    Ok(rows)
}
