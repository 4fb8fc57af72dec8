//! `malleus score`

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use malleus_engine::choices::TABLE_FORMATS;
use malleus_engine::tables::{SCORE_COLUMNS, score_cells};
use malleus_engine::{Score, ScoreOptions, pick_profiles, score};
use malleus_io::{Input, Table, TableFormat};

use crate::options::{BuildOptions, NucleotideOptions, Session, choice, paths};

#[derive(clap::Args)]
pub struct Arguments {
    /// Profiles, or alignments to build them from
    profiles: PathBuf,
    /// Sequences or reads: FASTA, FASTQ, GenBank, EMBL or UniProt, plain or compressed
    #[arg(required = true)]
    sequences: Vec<PathBuf>,
    /// Keep only each sequence's best profile, which classifies it
    #[arg(long)]
    best: bool,
    /// Use only the profile with this name or accession; may be repeated
    #[arg(short, long)]
    name: Vec<String>,
    /// The format [default: by the output's extension, or tsv]
    #[arg(short, long, value_parser = choice(TABLE_FORMATS))]
    format: Option<TableFormat>,
    #[command(flatten)]
    nucleotides: NucleotideOptions,
    #[command(flatten)]
    build: BuildOptions,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<()> {
    let mut output = session.create(&paths(&arguments.profiles, &arguments.sequences))?;
    let profiles = pick_profiles(
        Input::open(&arguments.profiles)?,
        &arguments.name,
        &arguments.build.building(session),
    )?;
    let table = Table::new(
        session.format(arguments.format, TableFormat::from_extension)?.unwrap_or_default(),
        SCORE_COLUMNS,
    );
    output.write_all(&table.header())?;
    let push_row = |text: &mut Vec<u8>, score: Score| table.row(text, &score_cells(&score));
    let options = ScoreOptions { best_only: arguments.best, reading: arguments.nucleotides.reading() };
    let sequences = session.sequences(&arguments.sequences, arguments.nucleotides.phred);
    score(&profiles, sequences, &options, push_row, |text| Ok(output.write_all(&text)?))?;
    Ok(output.finish()?)
}
