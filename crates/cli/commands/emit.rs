//! `malleus emit`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use malleus_core::Aligned;
use malleus_engine::choices::ALIGNMENT_FORMATS;
use malleus_engine::{Building, DecoyOptions, emit, emit_like, pick_profile, pick_profiles};
use malleus_io::{AlignmentFormat, AlignmentWriter, Input, format_extension};

use crate::options::{BuildOptions, Session, choice, screen_style};

#[derive(clap::Args)]
pub struct Arguments {
    /// Profiles, or alignments to build them from
    #[arg(required_unless_present = "like")]
    profiles: Option<PathBuf>,
    /// Draw decoys with the lengths and the short words of these sequences, from a Markov chain
    #[arg(long, value_name = "SEQUENCES", conflicts_with_all = ["profiles", "name", "format", "BuildOptions"])]
    like: Option<PathBuf>,
    /// The residues that each residue of a decoy depends on
    #[arg(long, value_name = "K", default_value_t = 1, conflicts_with = "profiles")]
    order: usize,
    /// The number of sequences from each profile [default: 1], or of decoys [default: one for each sequence]
    #[arg(short, long, value_name = "N")]
    number: Option<u64>,
    /// Use only the profile with this name or accession
    #[arg(long)]
    name: Option<String>,
    /// The seed for the draws
    #[arg(long, default_value_t = 42, value_name = "N")]
    seed: u64,
    /// Write the true alignment in this format [default: by the output's extension, or unaligned FASTA;
    /// .fa and .fasta are unaligned, .afa is aligned]
    #[arg(short, long, value_parser = choice(ALIGNMENT_FORMATS))]
    format: Option<AlignmentFormat>,
    #[command(flatten)]
    build: BuildOptions,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<()> {
    let Arguments { profiles, like, order, number, name, seed, format, build } = arguments;
    let inputs: Vec<&Path> = profiles.iter().chain(like).map(PathBuf::as_path).collect();
    let mut output = session.create(&inputs)?;
    let format = session.format(*format, from_extension)?;
    let Some(profiles) = profiles else {
        anyhow::ensure!(
            format.is_none(),
            "decoys have no alignment; give the output a name such as decoys.fa"
        );
        let options = DecoyOptions { order: *order, count: *number, seed: *seed };
        emit_like(session.sequences(like.as_slice(), None), &options, &mut output)?;
        return Ok(output.finish()?);
    };
    let number = number.unwrap_or(1);
    let building = Building { alphabet: session.alphabet, calibrates: false, ..build.building(session) };
    if let Some(format) = format {
        let profile = pick_profile(Input::open(profiles)?, name.as_deref(), &building)?;
        let writer = AlignmentWriter::new(&profile, format, screen_style(&output))?;
        let mut sink = writer.begin(&mut output)?;
        emit(&profile, number, *seed, |rows| writer.prepare(rows), |prepared| Ok(sink.write(prepared)?))?;
        sink.finish()?;
    } else {
        for profile in pick_profiles(Input::open(profiles)?, name.as_slice(), &building)? {
            emit(&profile, number, *seed, unaligned, |text| Ok(output.write_all(&text)?))?;
        }
    }
    Ok(output.finish()?)
}

/// Of FASTA's extensions, only those that say so ask for an alignment.
fn from_extension(path: &Path) -> Option<AlignmentFormat> {
    let says_aligned = matches!(format_extension(path)?.as_str(), "afa" | "mfa");
    AlignmentFormat::from_extension(path).filter(|&format| format != AlignmentFormat::Fasta || says_aligned)
}

fn unaligned(rows: Vec<Aligned>) -> Vec<u8> {
    let parts = rows.iter().flat_map(|row| [b">", row.name.as_bytes(), b"\n", &row.residues, b"\n"]);
    parts.collect::<Vec<_>>().concat()
}
