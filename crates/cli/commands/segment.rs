//! `malleus segment`

use std::num::NonZeroU64;
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::RangedU64ValueParser;
use malleus_engine::{MOST_STATES, Monitor, SegmentOptions, learn_segments, segment};
use malleus_io::{Input, Output, read_segment_model, write_segment_model};

use crate::options::{Session, count, number, paths};

#[derive(clap::Args)]
pub struct Arguments {
    /// Sequences, to segment by composition, or bedGraph tracks, to segment by level
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    /// Apply this saved model instead of learning one
    #[arg(long, value_name = "FILE", conflicts_with = "Learning")]
    model: Option<PathBuf>,
    #[command(flatten)]
    learning: Learning,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Learning")]
struct Learning {
    /// The number of states [default: as many as the input bears out, up to 5]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MOST_STATES as u64))]
    states: Option<usize>,
    /// The cost of a change of state, from 1 to 50; more gives longer segments
    #[arg(long, value_name = "BITS", default_value_t = SegmentOptions::default().penalty, value_parser = number)]
    penalty: f64,
    /// The residues that each residue depends on [default: 1 for nucleotides, 0 for proteins]
    #[arg(long, value_name = "K")]
    order: Option<usize>,
    /// Tell a stretch from its reverse complement, as GC skew needs
    #[arg(long)]
    stranded: bool,
    /// Average a bedGraph track over this many positions [default: 1000, or what suits the track]
    #[arg(long, value_name = "N", value_parser = count::<NonZeroU64>)]
    bin: Option<NonZeroU64>,
    /// The seed for the sample of a long input
    #[arg(long, value_name = "N", default_value_t = SegmentOptions::default().seed)]
    seed: u64,
    /// Write the model as JSON
    #[arg(long, value_name = "FILE")]
    save_model: Option<PathBuf>,
}

pub fn run(Arguments { inputs, model, learning }: &Arguments, session: &Session) -> Result<()> {
    let Learning { states, penalty, order, stranded, bin, seed, ref save_model } = *learning;
    let files = paths(&inputs[0], inputs[1..].iter().chain(model));
    let mut output = session.create(&files)?;
    let [mut saved] = session.create_extras([save_model], &files)?;
    let mut tracks = session.sequences(inputs, None);
    let model = match model {
        Some(path) => read_segment_model(Input::open(path)?)?,
        None => learn_segments(&mut tracks, &SegmentOptions { states, penalty, order, stranded, bin, seed })?,
    };
    let mut totals = vec![(0_u64, 0); model.names.len()];
    segment(&model, tracks, |segment| {
        let (count, positions) = &mut totals[segment.state];
        (*count, *positions) = (*count + 1, *positions + segment.span.end - segment.span.start);
        Ok(model.write_bed(&mut output, &segment)?)
    })?;
    if let Some(file) = &mut saved {
        write_segment_model(file, &model)?;
    }
    Output::finish_all([Some(output), saved].into_iter().flatten())?;
    let all: u64 = totals.iter().map(|total| total.1).sum();
    for (name, (count, positions)) in model.names.iter().zip(totals) {
        let (percent, plural) = (100.0 * positions as f64 / all as f64, if count == 1 { "" } else { "s" });
        session.terminal.note(&format!("state {name}: {percent:.1}% in {count} segment{plural}"));
    }
    Ok(())
}
