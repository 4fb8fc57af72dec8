//! The outputs of a search, which `search` and `merge` write alike.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use malleus_engine::choices::HIT_FORMATS;
use malleus_engine::search::{Findings, alignments};
use malleus_io::hmmer::{HitTable, write_hit_table};
use malleus_io::{
    AlignmentFormat, AlignmentStyle, AlignmentWriter, HitFormat, Output, ProfileFormat, write_hits,
    write_profiles,
};

use crate::options::{Session, choice, screen_style};

#[derive(clap::Args)]
#[command(next_help_heading = "Search output")]
pub struct Outputs {
    /// The format [default: by the output's extension, or tsv]
    #[arg(short, long, value_parser = choice(HIT_FORMATS))]
    pub format: Option<HitFormat>,
    /// Write the included domains as an alignment, in the format of the extension or as Stockholm
    #[arg(long, value_name = "FILE")]
    alignment: Option<PathBuf>,
    /// Write the profiles of the last round
    #[arg(long, value_name = "FILE")]
    save_profile: Option<PathBuf>,
    /// Write HMMER's table of targets
    #[arg(long, value_name = "FILE")]
    tblout: Option<PathBuf>,
    /// Write HMMER's table of domains
    #[arg(long, value_name = "FILE")]
    domtblout: Option<PathBuf>,
}

/// The same, opened.
pub struct Files {
    main: Output,
    extras: [Option<Output>; 4],
    alignment_format: AlignmentFormat,
    profile_format: ProfileFormat,
}

/// How findings are to be written.
pub struct Layout {
    pub format: HitFormat,
    pub is_nucleotide: bool,
    /// Whether the alignment has only the included domains, and not all that are reported.
    pub only_included: bool,
}

impl Outputs {
    fn extras(&self) -> [(&'static str, &Option<PathBuf>); 4] {
        [
            ("--alignment", &self.alignment),
            ("--save-profile", &self.save_profile),
            ("--tblout", &self.tblout),
            ("--domtblout", &self.domtblout),
        ]
    }

    /// The first option that asks for a file beside the main one.
    pub fn first_extra(&self) -> Option<&'static str> {
        self.extras().into_iter().find(|(_, path)| path.is_some()).map(|(option, _)| option)
    }

    /// Whether anything needs the profiles of all queries.
    pub fn need_profiles(&self) -> bool {
        self.alignment.is_some() || self.save_profile.is_some()
    }

    pub fn create(&self, session: &Session, inputs: &[&Path]) -> Result<Files> {
        let alignment_format = self.alignment.as_deref().and_then(AlignmentFormat::from_extension);
        Ok(Files {
            main: session.create(inputs)?,
            extras: session.create_extras(self.extras().map(|(_, path)| path), inputs)?,
            alignment_format: alignment_format.unwrap_or(AlignmentFormat::Stockholm),
            profile_format: self
                .save_profile
                .as_deref()
                .and_then(ProfileFormat::from_extension)
                .unwrap_or_default(),
        })
    }
}

impl Files {
    /// Refuses an alignment format that cannot hold what so many queries find.
    pub fn check(&self, queries: usize, is_nucleotide: bool) -> Result<()> {
        match self.alignment_format {
            AlignmentFormat::Sam if !is_nucleotide => {
                bail!("SAM holds only nucleotides, and the queries are protein; name a .sto or .a3m file")
            }
            AlignmentFormat::Stockholm | AlignmentFormat::Pairs => Ok(()),
            _ if queries > 1 => {
                bail!(
                    "the {queries} queries make {queries} alignments, which only a Stockholm file (.sto) can hold"
                )
            }
            _ => Ok(()),
        }
    }

    pub fn write(self, Findings { found, profiles, first_rows }: Findings, layout: Layout) -> Result<()> {
        let (mut main, [mut alignment, mut saved, mut tblout, mut domtblout]) = (self.main, self.extras);
        let style = screen_style(&main);
        write_hits(&mut main, &found.hits, layout.format, style)?;
        let per_target = HitTable::of_targets(layout.is_nucleotide);
        for (file, table) in [(&mut tblout, per_target), (&mut domtblout, HitTable::Domains)] {
            file.iter_mut().try_for_each(|file| write_hit_table(file, &found.hits, table, false))?;
        }
        if let Some(file) = &mut alignment {
            for (profile, rows) in alignments((&profiles, &first_rows), &found.hits, layout.only_included) {
                AlignmentWriter::new(profile, self.alignment_format, AlignmentStyle::default())?
                    .write_all(file, rows)?;
            }
        }
        if let Some(file) = &mut saved {
            let profiles: Vec<_> = profiles.into_iter().map(Arc::unwrap_or_clone).collect();
            write_profiles(file, &profiles, self.profile_format)?;
        }
        Ok(Output::finish_all([Some(main), alignment, saved, tblout, domtblout].into_iter().flatten())?)
    }
}
