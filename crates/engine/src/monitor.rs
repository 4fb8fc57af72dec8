//! How a job tells its caller what it is doing, since the library never prints.

use malleus_io::Progress;

/// Hears from a running job, on any thread.
pub trait Monitor: Send + Sync {
    /// Something that the user should know, such as that a file is empty.
    fn note(&self, _message: &str) {}

    /// A file has been opened, and `progress` will follow its reading.
    fn reading(&self, _file: &str, _progress: Progress) {}
}

/// Hears nothing.
pub struct Silent;

impl Monitor for Silent {}
