//! One file of sequences, which a job may have to read more than once.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use malleus_io::Input;
use tempfile::NamedTempFile;

use crate::Result;

pub(crate) enum Source {
    Path(PathBuf),
    Open(Box<Input>),
    /// The copy of a pipe, with the pipe's name.
    Spooled(String, Arc<NamedTempFile>),
}

impl Source {
    pub fn open(self) -> Result<Input> {
        Ok(match self {
            Self::Path(path) => Input::open(path)?,
            Self::Open(input) => *input,
            Self::Spooled(name, file) => Input::open(file.path())?.called(&name),
        })
    }

    /// Its size as it is stored, if it is a regular file.
    pub fn stored_size(&self) -> Option<u64> {
        match self {
            Self::Path(path) => path.metadata().ok().filter(|found| found.is_file()).map(|found| found.len()),
            Self::Open(input) => input.progress().total(),
            Self::Spooled(_, file) => file.as_file().metadata().ok().map(|found| found.len()),
        }
    }

    /// Two sources of the same content. What can be read only once is first copied to a temporary file.
    pub fn twice(self) -> Result<[Self; 2]> {
        let (name, file) = match self {
            Self::Path(path) if path != Path::new("-") && path.is_file() => {
                return Ok([path.clone(), path].map(Self::Path));
            }
            Self::Spooled(name, file) => (name, file),
            source => {
                let (input, mut file) = (source.open()?, NamedTempFile::new()?);
                let name = input.name().to_owned();
                input.copy_to(&mut file)?;
                (name, Arc::new(file))
            }
        };
        Ok([Self::Spooled(name.clone(), file.clone()), Self::Spooled(name, file)])
    }
}
