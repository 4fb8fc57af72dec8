//! Why a job failed.

/// The result of a job.
pub type Result<T> = std::result::Result<T, Error>;

/// A failed job. The message is complete: it names the file, the place and the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error(transparent)]
    Io(#[from] malleus_io::Error),
    /// A file was read, but the job cannot be done with what it holds.
    #[error("{file}: {cause}")]
    Unusable {
        /// The input's name.
        file: String,
        /// What stands in the way.
        cause: String,
    },
    /// The request cannot be met, whatever the files hold.
    #[error("{0}")]
    Refused(String),
    /// The caller asked the job to [`Stop`](crate::Stop).
    #[error("the job was stopped")]
    Stopped,
}

impl Error {
    pub(crate) fn unusable(file: &str, cause: impl std::fmt::Display) -> Self {
        Self::Unusable {
            file: file.to_owned(),
            cause: malleus_io::text::line(&cause.to_string()).into_owned(),
        }
    }
}

impl From<malleus_markov::Error> for Error {
    fn from(error: malleus_markov::Error) -> Self {
        Self::Refused(error.to_string())
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Io(error.into())
    }
}
