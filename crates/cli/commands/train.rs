//! `malleus train`

use std::path::{Path, PathBuf};

use anyhow::Result;
use malleus_engine::choices::{ALIGNMENT_FORMATS, METHODS, PROFILE_FORMATS};
use malleus_engine::{Building, Method, TrainOptions, name_of, pick_profile, train};
use malleus_io::{AlignmentFormat, AlignmentWriter, Input, Output, ProfileFormat, write_profiles};

use crate::options::{Session, Transitions, choice, screen_style};

#[derive(clap::Args)]
pub struct Arguments {
    /// The unaligned members of one family
    #[arg(required = true)]
    sequences: Vec<PathBuf>,
    /// Count all paths of each sequence, or only its best
    #[arg(long, default_value = "baum-welch", value_parser = choice(METHODS))]
    method: Method,
    /// Refine this profile, and keep its columns
    #[arg(long, value_name = "PROFILE")]
    from: Option<PathBuf>,
    #[command(flatten)]
    transitions: Transitions,
    /// The profile's name [default: that of --from, or of the first file]
    #[arg(short, long)]
    name: Option<String>,
    /// The profile's format [default: by the output's extension, or hmm]
    #[arg(short, long, value_parser = choice(PROFILE_FORMATS))]
    format: Option<ProfileFormat>,
    /// Write the multiple alignment
    #[arg(long, value_name = "FILE")]
    alignment: Option<PathBuf>,
    /// Its format [default: by its extension, or stack]
    #[arg(long, value_name = "FORMAT", value_parser = choice(ALIGNMENT_FORMATS), requires = "alignment")]
    alignment_format: Option<AlignmentFormat>,
    /// The seed for the choice of starts and samples
    #[arg(long, default_value_t = 42, value_name = "N")]
    seed: u64,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<()> {
    let inputs: Vec<&Path> =
        arguments.sequences.iter().chain(&arguments.from).map(PathBuf::as_path).collect();
    let format = session.format(arguments.format, ProfileFormat::from_extension)?.unwrap_or_default();
    anyhow::ensure!(
        !arguments.transitions.are_nine || format == ProfileFormat::Json,
        "nine transitions can be saved only as JSON; use --format json"
    );
    let mut output = session.create(&inputs)?;
    let [mut alignment] = session.create_extras([&arguments.alignment], &inputs)?;
    let building = Building { calibrates: false, ..Building::default() };
    let from = arguments
        .from
        .as_deref()
        .map(|path| pick_profile(Input::open(path)?, None, &building))
        .transpose()?;
    let options = TrainOptions {
        method: arguments.method,
        from,
        nine_transitions: arguments.transitions.are_nine,
        seed: arguments.seed,
    };
    let mut trained = train(session.sequences(&arguments.sequences, None), &options)?;
    if arguments.name.is_some() || options.from.is_none() {
        trained.profile.label.name =
            arguments.name.clone().unwrap_or_else(|| name_of(&arguments.sequences[0].to_string_lossy()));
    }
    if let Some(file) = &mut alignment {
        let by_name = arguments.alignment.as_deref().and_then(AlignmentFormat::from_extension);
        let writer = AlignmentWriter::new(
            &trained.profile,
            arguments.alignment_format.or(by_name).unwrap_or_default(),
            screen_style(file),
        )?;
        writer.write_all(file, trained.rows)?;
    }
    write_profiles(&mut output, &[trained.profile], format)?;
    Ok(Output::finish_all([Some(output), alignment].into_iter().flatten())?)
}
