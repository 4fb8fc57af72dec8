//! `malleus align`

use std::io::Write;
use std::num::NonZeroU32;
use std::path::PathBuf;

use anyhow::Result;
use malleus_core::{Aligned, Decoding, Mode};
use malleus_engine::choices::{DECODINGS, MODES};
use malleus_engine::tables::{ALIGNED_COLUMNS, aligned_cells};
use malleus_engine::{AlignOptions, Building, Monitor, Tally, align, given_rows, pick_profile, reaches};
use malleus_io::{AlignmentWriter, Input, Output, Table, TableFormat};

use crate::options::{BuildOptions, DisplayOptions, NucleotideOptions, Session, choice, number, paths};

#[derive(clap::Args)]
pub struct Arguments {
    /// A profile, or an alignment to build it from
    profile: PathBuf,
    /// Sequences or reads: FASTA, FASTQ, GenBank, EMBL or UniProt, plain or compressed
    #[arg(required = true)]
    sequences: Vec<PathBuf>,
    /// The name or accession of the profile, if its file holds several
    #[arg(short, long)]
    name: Option<String>,
    /// What must be covered: both whole (global), the whole profile (glocal), the whole sequence (read),
    /// neither (local), or as much as the sequence has (auto)
    #[arg(short, long, default_value = "auto", value_parser = choice(MODES))]
    mode: Mode,
    /// The path with the most residues expected to be right, or the single likeliest one
    #[arg(long, default_value = "posterior", value_parser = choice(DECODINGS))]
    decode: Decoding,
    /// Draw this many paths for each sequence from the posterior, as rows NAME/1, NAME/2 and so on
    #[arg(long, value_name = "N", conflicts_with = "decode")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(AlignOptions::MOST_SAMPLES)))]
    sample: Option<u32>,
    /// The seed for --sample
    #[arg(long, default_value_t = 42, value_name = "N", requires = "sample")]
    seed: u64,
    /// Fill the whole matrix instead of a band
    #[arg(long)]
    full: bool,
    /// Put this alignment's rows first, as they are: the profile's source, or an earlier result
    #[arg(long, value_name = "ALIGNMENT", conflicts_with = "codons")]
    add_to: Option<PathBuf>,
    /// Show DNA that was translated as its codons
    #[arg(long)]
    codons: bool,
    /// Align even off-target sequences, which are otherwise left unmapped
    #[arg(long)]
    force: bool,
    /// Drop sequences below these bits from the output, and count them
    #[arg(long, value_name = "BITS", allow_hyphen_values = true, value_parser = number)]
    min_bits: Option<f64>,
    /// Write a table of every sequence's score, strand and span
    #[arg(long, value_name = "FILE")]
    scores: Option<PathBuf>,
    #[command(flatten)]
    display: DisplayOptions,
    #[command(flatten)]
    nucleotides: NucleotideOptions,
    #[command(flatten)]
    build: BuildOptions,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<()> {
    let inputs = paths(&arguments.profile, arguments.sequences.iter().chain(&arguments.add_to));
    let mut output = session.create(&inputs)?;
    let [mut scores] = session.create_extras([&arguments.scores], &inputs)?;
    let building = Building { calibrates: false, ..arguments.build.building(session) };
    let profile = pick_profile(Input::open(&arguments.profile)?, arguments.name.as_deref(), &building)?;
    let mut options = AlignOptions {
        mode: arguments.mode,
        decoding: arguments.decode,
        is_full: arguments.full,
        reading: arguments.nucleotides.reading(),
        as_codons: arguments.codons,
        is_forced: arguments.force,
        wants_confidence: false,
        samples: arguments.sample.and_then(NonZeroU32::new),
        seed: arguments.seed,
    };
    let shown = options.shown(&profile, &arguments.profile.to_string_lossy())?;
    let writer =
        AlignmentWriter::new(&shown, arguments.display.format(session)?, arguments.display.style(&output))?;
    options.wants_confidence = writer.shows_confidence();

    let given =
        arguments.add_to.as_deref().map(|path| given_rows(Input::open(path)?, &profile)).transpose()?;
    let mut sink = writer.begin(&mut output)?;
    sink.write(writer.prepare(given.unwrap_or_default()))?;
    let table = arguments
        .scores
        .as_deref()
        .map(|path| Table::new(TableFormat::from_extension(path).unwrap_or_default(), ALIGNED_COLUMNS));
    let mut write_scores = |text: &[u8]| scores.as_mut().map_or(Ok(()), |scores| scores.write_all(text));
    write_scores(&table.map(|table| table.header()).unwrap_or_default())?;

    let is_kept = |row: &Aligned| reaches(row, arguments.min_bits);
    let prepare = |mut rows: Vec<Aligned>| {
        let (mut text, dropped) = (Vec::new(), options.tally(rows.iter().filter(|row| !is_kept(row))));
        if let Some(table) = &table {
            rows.iter()
                .for_each(|row| table.row(&mut text, &aligned_cells(row, is_kept(row), options.as_codons)));
        }
        rows.retain(is_kept);
        (dropped.aligned + dropped.unmapped, text, writer.prepare(rows))
    };
    let (sequences, mut dropped) = (session.sequences(&arguments.sequences, arguments.nucleotides.phred), 0);
    let tally = align(&profile, sequences, &options, prepare, |(count, text, prepared)| {
        dropped += count;
        write_scores(&text)?;
        Ok(sink.write(prepared)?)
    })?;
    sink.finish()?;
    Output::finish_all([Some(output), scores].into_iter().flatten())?;
    session.terminal.note(&summary(tally, arguments.min_bits.map(|least| (dropped, least))));
    Ok(())
}

fn summary(tally: Tally, dropped: Option<(u64, f64)>) -> String {
    let Tally { aligned, reversed, unmapped } = tally;
    let dropped = dropped.map(|(count, least)| format!("; dropped {count} below {least} bits"));
    format!("{aligned} aligned ({reversed} reversed), {unmapped} unmapped{}", dropped.unwrap_or_default())
}
