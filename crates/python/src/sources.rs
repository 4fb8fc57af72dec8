//! A job's inputs, as `_inputs.py` hands them over.

use std::path::PathBuf;
use std::sync::Arc;

use malleus_core::Alphabet;
use malleus_engine::choices::PHREDS;
use malleus_engine::{Building, Result, Sequences, pick_profiles};
use malleus_io::{Input, Phred};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::errors::exception;
use crate::library::Library;
use crate::options::Options;
use crate::profile::Profile;
use crate::running::Caller;

/// A file, or a name for messages with a file's content.
#[derive(FromPyObject)]
pub enum Source {
    Content(String, Vec<u8>),
    Path(PathBuf),
}

impl Source {
    pub fn name(&self) -> String {
        match self {
            Self::Content(name, _) => name.clone(),
            Self::Path(path) => path.to_string_lossy().into_owned(),
        }
    }

    pub fn open(self) -> Result<Input> {
        Ok(match self {
            Self::Content(name, bytes) => Input::from_bytes(&name, bytes)?,
            Self::Path(path) => Input::open(path)?,
        })
    }
}

/// The sequences of a job, and how to read them.
pub struct Targets {
    sources: Vec<Source>,
    alphabet: Option<Alphabet>,
    phred: Option<Phred>,
}

impl Targets {
    /// Every file must exist by now, so that no long run fails at its last one.
    pub fn new(sources: Vec<Source>, options: &Options) -> PyResult<Self> {
        for source in &sources {
            if let Source::Path(path) = source {
                Input::check_exists(path).map_err(exception)?;
            }
        }
        Ok(Self { sources, alphabet: options.alphabet()?, phred: options.optional_choice("phred", PHREDS)? })
    }

    pub fn sequences(self, caller: &Arc<Caller>) -> Result<Sequences> {
        let mut all = Sequences::from_paths([]);
        (all.alphabet, all.phred, all.monitor) = (self.alphabet, self.phred, caller.clone());
        self.sources.into_iter().try_fold(all, |all, source| {
            Ok(all.chain(match source {
                Source::Path(path) => Sequences::from_paths([path]),
                content => Sequences::from_input(content.open()?),
            }))
        })
    }
}

/// Profiles that are loaded already, or a file to load them from.
#[derive(FromPyObject)]
pub enum Profiles {
    Library(Library),
    Listed(Vec<Profile>),
    File(Source),
}

impl Profiles {
    /// Each of them whole. `names` pick among those of a file.
    pub fn load(self, names: &[String], building: &Building) -> Result<Vec<malleus_core::Profile>> {
        match self {
            Self::Library(library) => Ok(library.profiles()?),
            Self::Listed(all) => Ok(all.into_par_iter().map(|one| Arc::unwrap_or_clone(one.0)).collect()),
            Self::File(source) => pick_profiles(source.open()?, names, building),
        }
    }
}

/// One profile that is loaded already, or a file to pick it from.
#[derive(FromPyObject)]
pub enum OneProfile {
    Loaded(Profile),
    File(Source),
}

impl OneProfile {
    /// The profile, and what messages call its origin.
    pub fn load(
        self,
        name: Option<&str>,
        building: &Building,
    ) -> Result<(Arc<malleus_core::Profile>, String)> {
        match self {
            Self::Loaded(Profile(profile)) => Ok((profile.clone(), profile.label.name.clone())),
            Self::File(source) => {
                let file = source.name();
                Ok((Arc::new(malleus_engine::pick_profile(source.open()?, name, building)?), file))
            }
        }
    }
}
