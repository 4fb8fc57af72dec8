//! What can go wrong, in words that name the file, the place and the cause.

use std::io;

use crate::text;

/// The result of reading or writing.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure to read or write. Its message is complete, so it has no `source` to print after it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system or a decompressor could not deliver an input.
    #[error("cannot read {file}: {cause}")]
    Read {
        /// The input's name.
        file: String,
        /// What was reported.
        cause: io::Error,
    },
    /// The system did not take an output.
    #[error("cannot write {file}: {cause}")]
    Write {
        /// The output's name.
        file: String,
        /// What was reported.
        cause: io::Error,
    },
    /// An input breaks the rules of its format, or is not the kind of file that was asked for.
    #[error("{file}{}: {cause}", place(*line))]
    Invalid {
        /// The input's name.
        file: String,
        /// The 1-based line, where one is to blame.
        line: Option<u64>,
        /// What is wrong.
        cause: String,
    },
    /// The rows of what should be an alignment differ in length.
    #[error("{file}{}: {cause}", place(*line))]
    Unaligned {
        /// The input's name.
        file: String,
        /// The 1-based line, where one is to blame.
        line: Option<u64>,
        /// Which rows differ.
        cause: String,
    },
    /// The chosen format cannot hold what was to be written.
    #[error("{0}")]
    Unrepresentable(String),
}

fn place(line: Option<u64>) -> String {
    line.map(|line| format!(", line {line}")).unwrap_or_default()
}

impl Error {
    /// Whether the output's reader has gone away, as `head` does. That should end a program quietly.
    pub fn is_broken_pipe(&self) -> bool {
        matches!(self, Self::Write { cause, .. } if cause.kind() == io::ErrorKind::BrokenPipe)
    }

    /// Whether an alignment was asked for and the rows differ in length.
    pub fn is_unaligned(&self) -> bool {
        matches!(self, Self::Unaligned { .. })
    }
}

/// Takes an error from a writer. An [`Output`](crate::Output) has already put its name inside.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|cause| Self::Write { file: "the output".into(), cause })
    }
}

/// What a parser returns: it knows lines, but not which file they are from.
pub(crate) type Parsed<T> = std::result::Result<T, Fault>;

/// An error that has yet to be given its file.
#[derive(Debug)]
pub(crate) struct Fault {
    line: Option<u64>,
    cause: String,
    unaligned: bool,
}

impl Fault {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into(), unaligned: false }
    }

    pub fn at(line: u64, cause: impl Into<String>) -> Self {
        Self { line: Some(line), ..Self::new(cause) }
    }

    pub fn unaligned(line: u64, cause: String) -> Self {
        Self { unaligned: true, ..Self::at(line, cause) }
    }

    /// Says which record or profile the fault lies in.
    pub fn within(self, kind: &str, name: impl AsRef<[u8]>) -> Self {
        Self { cause: format!("{kind} {}: {}", text::quoted(name), self.cause), ..self }
    }

    pub fn in_file(self, file: &str) -> Error {
        let (file, line, cause) = (file.to_owned(), self.line, text::line(&self.cause).into_owned());
        if self.unaligned {
            Error::Unaligned { file, line, cause }
        } else {
            Error::Invalid { file, line, cause }
        }
    }
}
