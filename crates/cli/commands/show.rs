//! `malleus show`

use std::io::Write;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use malleus_core::Profile;
use malleus_engine::{Building, pick_profiles};
use malleus_io::{
    Cell, Input, LogoStyle, ProfileFormat, Table, TableFormat, format_extension, text, write_logos,
    write_profiles,
};

use crate::options::{BuildOptions, Session, choice, count};

#[derive(Clone, Copy)]
enum Format {
    Table(TableFormat),
    Profiles(ProfileFormat),
    Consensus,
    Logo,
}

const FORMATS: &[(&str, Format)] = &[
    ("tsv", Format::Table(TableFormat::Tsv)),
    ("jsonl", Format::Table(TableFormat::Jsonl)),
    ("hmm", Format::Profiles(ProfileFormat::Hmm)),
    ("json", Format::Profiles(ProfileFormat::Json)),
    ("consensus", Format::Consensus),
    ("svg", Format::Logo),
];

const COLUMNS: &[&str] = &[
    "name",
    "accession",
    "alphabet",
    "length",
    "transitions",
    "sequences",
    "effective_sequences",
    "bits_per_column",
    "ga",
    "tc",
    "nc",
    "description",
];

#[derive(clap::Args)]
pub struct Arguments {
    /// Profiles, or alignments to build them from
    profiles: PathBuf,
    /// Show only the profile with this name or accession; may be repeated
    #[arg(short, long)]
    name: Vec<String>,
    /// A table, the profiles themselves, their consensus as FASTA, or their logos [default: by the
    /// output's extension, or tsv]
    #[arg(short, long, value_parser = choice(FORMATS))]
    format: Option<Format>,
    /// Draw only these columns of the logo
    #[arg(long, value_name = "FROM-TO", value_parser = column_range)]
    columns: Option<Range<usize>>,
    /// The columns in each line of the logo [default: even lines of up to 70]
    #[arg(long, value_name = "N", value_parser = count::<NonZeroUsize>)]
    wrap: Option<NonZeroUsize>,
    #[command(flatten)]
    build: BuildOptions,
}

fn column_range(text: &str) -> Result<Range<usize>, &'static str> {
    match text.split_once('-').map(|(from, to)| (from.parse::<usize>(), to.parse())) {
        Some((Ok(from @ 1..), Ok(to))) if from <= to => Ok(from - 1..to),
        _ => Err("give the first and the last column, counted from 1, as in 20-80"),
    }
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<()> {
    let mut output = session.create(&[&arguments.profiles])?;
    let format = session.format(arguments.format, from_extension)?.unwrap_or(Format::Table(TableFormat::Tsv));
    if !matches!(format, Format::Logo) && (arguments.columns.is_some() || arguments.wrap.is_some()) {
        bail!("--columns and --wrap shape a logo; add --format svg");
    }
    let calibrates = matches!(format, Format::Profiles(_));
    let building = Building { alphabet: session.alphabet, calibrates, ..arguments.build.building(session) };
    let profiles = pick_profiles(Input::open(&arguments.profiles)?, &arguments.name, &building)?;
    match format {
        Format::Profiles(format) => write_profiles(&mut output, &profiles, format)?,
        Format::Table(format) => {
            let table = Table::new(format, COLUMNS);
            let mut text = table.header();
            profiles.iter().for_each(|profile| push_row(&table, &mut text, profile));
            output.write_all(&text)?;
        }
        Format::Logo => {
            let columns = arguments.columns.clone().unwrap_or(LogoStyle::default().columns);
            write_logos(&mut output, &profiles, &LogoStyle { wrap: arguments.wrap, columns })?;
        }
        Format::Consensus => {
            for profile in &profiles {
                let consensus = String::from_utf8(profile.consensus())?;
                writeln!(output, ">{}\n{consensus}", text::word(&profile.label.name))?;
            }
        }
    }
    Ok(output.finish()?)
}

fn from_extension(path: &Path) -> Option<Format> {
    match format_extension(path)?.as_str() {
        "fa" | "fasta" | "faa" | "fna" => Some(Format::Consensus),
        "svg" => Some(Format::Logo),
        _ => (ProfileFormat::from_extension(path).map(Format::Profiles))
            .or(TableFormat::from_extension(path).map(Format::Table)),
    }
}

fn push_row(table: &Table, text: &mut Vec<u8>, profile: &Profile) {
    let (label, alphabet) = (&profile.label, profile.alphabet.to_string());
    let decimal = |value: Option<f32>| value.map_or(Cell::Missing, |value| Cell::Fixed(value.into(), 2));
    let cells = [
        Cell::Text(&label.name),
        label.accession.as_deref().map_or(Cell::Missing, Cell::Text),
        Cell::Text(&alphabet),
        Cell::Int(profile.len() as i64),
        Cell::Int(if profile.has_nine_transitions() { 9 } else { 7 }),
        profile.provenance.sequences.map_or(Cell::Missing, |count| Cell::Int(count as i64)),
        decimal(profile.provenance.effective_sequences),
        decimal(Some(profile.information().sum::<f32>() / profile.len() as f32)),
        decimal(label.cutoffs.gathering.map(|cutoff| cutoff.target)),
        decimal(label.cutoffs.trusted.map(|cutoff| cutoff.target)),
        decimal(label.cutoffs.noise.map(|cutoff| cutoff.target)),
        label.description.as_deref().map_or(Cell::Missing, Cell::Text),
    ];
    table.row(text, &cells);
}
