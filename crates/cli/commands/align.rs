//! `malleus align`

use std::io::Write;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use malleus_core::{Aligned, Decoding, Mode, Profile};
use malleus_engine::{AlignOptions, Building, Monitor, Tally, align, match_columns_of};
use malleus_io::{AlignmentWriter, Cell, Input, Output, Table, TableFormat, aligned_rows, read_alignments};

use crate::options::{
    BuildOptions, DisplayOptions, NucleotideOptions, Session, choice, number, paths, pick_profile,
};

const MODES: &[(&str, Mode)] = &[
    ("auto", Mode::Auto),
    ("global", Mode::Global),
    ("glocal", Mode::Glocal),
    ("read", Mode::Read),
    ("local", Mode::Local),
];

/// The rows of one sequence are in memory together.
const MAX_SAMPLES: i64 = 100_000;

const SCORE_COLUMNS: &[&str] = &[
    "sequence",
    "length",
    "status",
    "strand",
    "frame",
    "bits",
    "start",
    "end",
    "profile_start",
    "profile_end",
];

#[derive(clap::Args)]
pub struct Arguments {
    /// A profile, or an alignment to build it from
    profile: PathBuf,
    /// Sequences or reads: FASTA or FASTQ, plain or compressed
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
    #[arg(long, default_value = "posterior")]
    #[arg(value_parser = choice(&[("posterior", Decoding::Posterior), ("viterbi", Decoding::Viterbi)]))]
    decode: Decoding,
    /// Draw this many paths for each sequence from the posterior, as rows NAME/1, NAME/2 and so on
    #[arg(long, value_name = "N", conflicts_with = "decode")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MAX_SAMPLES))]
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
    let profile = pick_profile(&arguments.profile, arguments.name.as_ref(), &building)?;
    let reading = arguments.nucleotides.reading();
    if arguments.codons && profile.alphabet.is_nucleotide() {
        bail!(
            "{}: --codons needs a protein profile, and this one is {}",
            arguments.profile.display(),
            profile.alphabet
        );
    }
    let codon_columns = arguments.codons.then(|| reading.genetic_code.codon_columns(&profile));
    let shown = codon_columns.as_ref().unwrap_or(&profile);
    let writer =
        AlignmentWriter::new(shown, arguments.display.format(session)?, arguments.display.style(&output))?;
    let options = AlignOptions {
        mode: arguments.mode,
        decoding: arguments.decode,
        is_full: arguments.full,
        reading,
        as_codons: arguments.codons,
        is_forced: arguments.force,
        wants_confidence: writer.shows_confidence(),
        samples: arguments.sample.and_then(NonZeroU32::new),
        seed: arguments.seed,
    };

    let given = arguments.add_to.as_deref().map(|path| given_rows(path, &profile)).transpose()?;
    let mut sink = writer.begin(&mut output)?;
    sink.write(writer.prepare(given.unwrap_or_default()))?;
    let table = arguments
        .scores
        .as_deref()
        .map(|path| Table::new(TableFormat::from_extension(path).unwrap_or_default(), SCORE_COLUMNS));
    let mut write_scores = |text: &[u8]| scores.as_mut().map_or(Ok(()), |scores| scores.write_all(text));
    write_scores(&table.map(|table| table.header()).unwrap_or_default())?;

    let is_kept = |row: &Aligned| {
        arguments.min_bits.is_none_or(|least| row.bits.is_some_and(|bits| f64::from(bits) >= least))
    };
    let prepare = |mut rows: Vec<Aligned>| {
        let (mut text, dropped) = (Vec::new(), options.tally(rows.iter().filter(|row| !is_kept(row))));
        if let Some(table) = &table {
            rows.iter().for_each(|row| push_score(table, &mut text, row, is_kept(row), &options));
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

fn given_rows(path: &Path, profile: &Profile) -> Result<Vec<Aligned>> {
    let alignments = read_alignments(Input::open(path)?)?;
    let named = alignments
        .iter()
        .filter(|alignment| alignments.len() == 1 || alignment.label.name == profile.label.name);
    match named.filter_map(|alignment| Some((alignment, match_columns_of(alignment, profile)?))).next() {
        Some((alignment, columns)) => Ok(aligned_rows(alignment, &columns)),
        None => bail!(
            "{}: the profile was not built from this alignment, and it does not mark {} match columns",
            path.display(),
            profile.len()
        ),
    }
}

/// Positions are on the strand given in the file, and in bases even for a translation.
fn push_score(table: &Table, text: &mut Vec<u8>, row: &Aligned, is_kept: bool, options: &AlignOptions) {
    let status = match (is_kept, row.path.is_mapped()) {
        (false, _) => "dropped",
        (true, true) => "aligned",
        (true, false) => "unmapped",
    };
    let mut cells = vec![Cell::Text(&row.name), Cell::Int(row.length as i64), Cell::Text(status)];
    let Some((residues, columns)) = row.path.span() else {
        cells.extend([Cell::Symbol('.'), Cell::Missing, Cell::Fixed(row.bits.unwrap_or_default().into(), 2)]);
        cells.resize(SCORE_COLUMNS.len(), Cell::Missing);
        return table.row(text, &cells);
    };
    let (reading, per_column) =
        if options.as_codons { (row.reading.untranslated(), 3) } else { (row.reading, 1) };
    let span = reading.in_source(residues, row.length);
    cells.push(Cell::Symbol(row.reading.strand_symbol()));
    cells.push(row.reading.signed_frame().map_or(Cell::Missing, |frame| Cell::Int(frame.into())));
    cells.push(Cell::Fixed(row.bits.unwrap_or_default().into(), 2));
    let positions = [span.start + 1, span.end, columns.start / per_column + 1, columns.end / per_column];
    cells.extend(positions.map(|position| Cell::Int(position as i64)));
    table.row(text, &cells);
}

fn summary(tally: Tally, dropped: Option<(u64, f64)>) -> String {
    let Tally { aligned, reversed, unmapped } = tally;
    let dropped = dropped.map(|(count, least)| format!("; dropped {count} below {least} bits"));
    format!("{aligned} aligned ({reversed} reversed), {unmapped} unmapped{}", dropped.unwrap_or_default())
}
