//! Profiles as a search needs them: a summary and the ungapped scores of each at once, and the rest only
//! for those that some target matches.
//!
//! They come from memory, or from an index or a pressed file that is mapped into it.

mod bytes;
mod index;
mod pressed;
mod stored;

use std::io::Write;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use malleus_core::filter::Ungapped;
use malleus_core::{Alphabet, Calibration, Label, Profile};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use self::bytes::Bytes;
use self::pressed::Pressed;
pub use self::stored::StoredProfile;
use crate::input::Format;
use crate::{Error, Input, Kind, Result};

/// What is known of a profile without loading it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// Name, description and cutoffs.
    pub label: Label,
    /// What it emits.
    pub alphabet: Alphabet,
    /// Its length.
    pub columns: usize,
    /// Its score statistics.
    pub calibration: Calibration,
    /// For nucleotides, the length of its longest likely match.
    pub max_length: Option<u32>,
}

/// Calibrated profiles, in order.
pub struct Library {
    summaries: Vec<Summary>,
    storage: Storage,
}

enum Storage {
    Memory(Vec<(Arc<Profile>, OnceLock<Vec<i8>>)>),
    Index { file: String, bytes: Bytes, places: Vec<Place> },
    Pressed(Pressed),
}

/// Where a profile's parts lie in an index.
#[derive(Clone, Serialize, Deserialize)]
struct Place {
    ungapped: Range<usize>,
    profile: Range<usize>,
}

impl Library {
    /// Takes profiles, and calibrates any that lack statistics.
    pub fn new(profiles: Vec<Profile>) -> Self {
        let entry = |mut profile: Profile| {
            let calibration = profile.complete_statistics();
            let Profile { alphabet, max_length, .. } = profile;
            let summary = Summary {
                label: profile.label.clone(),
                alphabet,
                columns: profile.len(),
                calibration,
                max_length,
            };
            (summary, (Arc::new(profile), OnceLock::new()))
        };
        let (summaries, profiles) = profiles.into_par_iter().map(entry).unzip();
        Self { summaries, storage: Storage::Memory(profiles) }
    }

    /// Whether an input is an index or HMMER's binary file, which [`open`](Self::open) takes.
    pub fn can_open(input: &Input) -> bool {
        input.kind() == Kind::Library || input.format() == Format::H3m
    }

    /// Opens such a file, and checks that it is whole.
    pub fn open(input: Input) -> Result<Self> {
        let (file, format) = (input.name().to_owned(), input.format());
        let bytes = Bytes::of(input)?;
        if format == Format::H3m {
            return Pressed::open(&file, bytes).map_err(|fault| fault.in_file(&file));
        }
        let (summaries, places) =
            index::catalogue(&bytes).map_err(|cause| damaged(&file, &cause))?.into_iter().unzip();
        Ok(Self { summaries, storage: Storage::Index { file, bytes, places } })
    }

    /// Writes an index.
    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        index::write(self, out)
    }

    /// One for each profile.
    pub fn summaries(&self) -> &[Summary] {
        &self.summaries
    }

    /// A profile's scores for the ungapped filter.
    pub fn ungapped(&self, index: usize) -> Ungapped<'_> {
        let thirds = match &self.storage {
            Storage::Memory(profiles) => {
                let (profile, thirds) = &profiles[index];
                thirds.get_or_init(|| Ungapped::tabulate(profile.alphabet, &profile.matches))
            }
            Storage::Pressed(pressed) => pressed.thirds(index),
            Storage::Index { bytes, places, .. } => {
                bytemuck::cast_slice(&bytes[places[index].ungapped.clone()])
            }
        };
        Ungapped { thirds, columns: self.summaries[index].columns }
    }

    /// A whole profile. From a file it is decoded anew each time.
    pub fn profile(&self, index: usize) -> Result<Arc<Profile>> {
        match &self.storage {
            Storage::Memory(profiles) => Ok(profiles[index].0.clone()),
            _ => self.decode(index).map(Arc::new),
        }
    }

    /// Every whole profile.
    pub fn profiles(&self) -> Result<Vec<Arc<Profile>>> {
        (0..self.summaries.len()).map(|index| self.profile(index)).collect()
    }

    pub(crate) fn decode(&self, index: usize) -> Result<Profile> {
        match &self.storage {
            Storage::Memory(profiles) => Ok(Profile::clone(&profiles[index].0)),
            Storage::Pressed(pressed) => pressed.decode(index),
            Storage::Index { file, bytes, places } => {
                index::decode(&self.summaries[index], &bytes[places[index].profile.clone()])
                    .map_err(|cause| damaged(file, &cause))
            }
        }
    }
}

fn damaged(file: &str, cause: &str) -> Error {
    Error::Invalid {
        file: file.into(),
        line: None,
        cause: format!("{cause}; make it again with `malleus index`"),
    }
}
