//! `malleus merge`, and what a shard's command line leaves for it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use malleus_engine::choices::{HIT_FORMATS, choose};
use malleus_engine::search::{Findings, merge};
use malleus_io::{HitFormat, Input};

use super::findings::{Layout, Outputs};
use crate::options::Session;

#[derive(clap::Args)]
pub struct Arguments {
    /// Every shard of one search, in any order
    #[arg(required = true)]
    shards: Vec<PathBuf>,
    /// Keep each target's best chain of domains that do not overlap, even if the shards were not asked to
    #[arg(long)]
    best: bool,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn run(Arguments { shards, best, outputs }: &Arguments, session: &Session) -> Result<()> {
    let files = outputs.create(session, &shards.iter().map(PathBuf::as_path).collect::<Vec<_>>())?;
    let mut merged = merge(shards.iter().map(Input::open))?;
    let (wishes, is_nucleotide) = (Wishes::from_notes(&merged.notes), merged.is_nucleotide());
    let format = session.format(outputs.format.or(wishes.format), HitFormat::from_extension)?;
    files.check(merged.query_count(), is_nucleotide)?;
    if *best {
        merged.keep_best_chains();
    }
    let (profiles, first_rows) =
        if outputs.need_profiles() { (merged.profiles()?, merged.first_rows()) } else { Default::default() };
    let layout = Layout {
        format: format.or(wishes.named_format).unwrap_or_default(),
        is_nucleotide,
        only_included: wishes.only_included,
    };
    files.write(Findings { found: merged.found, profiles, first_rows }, layout)
}

/// What a shard's command line says about the output, which it does not write itself.
pub struct Wishes {
    /// That of `--format`.
    pub format: Option<HitFormat>,
    /// That of the output's extension, which gives way to the extension of the merged output.
    pub named_format: Option<HitFormat>,
    pub only_included: bool,
}

impl Wishes {
    /// The names of the notes, which an error gives if shards differ in one.
    const NAMES: [&str; 3] = ["--format", "the format that their names ask for", "--include-evalue"];

    pub fn notes(&self) -> BTreeMap<String, String> {
        let word = |format| HIT_FORMATS.iter().find(|choice| Some(choice.1) == format).map(|choice| choice.0);
        let named_format =
            self.named_format.filter(|&named| self.format.is_none() && named != HitFormat::default());
        let values = [word(self.format), word(named_format), self.only_included.then_some("given")];
        Self::NAMES
            .into_iter()
            .zip(values)
            .filter_map(|(name, value)| Some((name.into(), value?.into())))
            .collect()
    }

    fn from_notes(notes: &BTreeMap<String, String>) -> Self {
        let [format, named_format, included] = Self::NAMES.map(|name| notes.get(name));
        let chosen = |word: &String| choose(HIT_FORMATS, word);
        Self {
            format: format.and_then(chosen),
            named_format: named_format.and_then(chosen),
            only_included: included.is_some(),
        }
    }
}
