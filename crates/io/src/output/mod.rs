//! Where results go: standard output, a device or pipe, or a file that appears whole or not at all.

mod finish;
mod place;

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::{AtomicIsize, Ordering};
use std::sync::{Arc, Mutex};

use atomic_write_file::AtomicWriteFile;

use crate::compression::Compression;
use crate::{Error, Result, text};
use finish::{BUFFER_BYTES, StandardOutput};
pub(crate) use finish::{Finish, Unnamed};
use place::Place;

/// Opens the outputs of one job, and sees that none costs another its content.
#[derive(Default)]
pub struct Outputs {
    taken: Mutex<Vec<Place>>,
    standard_output: StandardOutput,
    /// How many have not lost their reader.
    wanted: Arc<AtomicIsize>,
}

impl Outputs {
    /// Opens `path`, or standard output for `None` or `-`. Refuses a file that is one of `inputs`, or that
    /// an earlier output goes to.
    ///
    /// A name that ends in `.gz`, `.zst`, `.bz2` or `.xz` is compressed.
    pub fn create(&self, path: Option<&Path>, inputs: &[&Path]) -> Result<Output> {
        let path = path.unwrap_or(Path::new("-"));
        let name = match &*path.to_string_lossy() {
            "-" => "standard output".into(),
            name => text::line(name).into_owned(),
        };
        match self.open(path, inputs) {
            Ok((writer, is_terminal)) => {
                self.wanted.fetch_add(1, Ordering::Relaxed);
                Ok(Output { name, writer, is_terminal, wanted: Arc::clone(&self.wanted) })
            }
            Err(cause) => Err(Error::Write { file: name, cause }),
        }
    }

    /// Opens a writer, and tells whether it leads to a terminal.
    fn open(&self, path: &Path, inputs: &[&Path]) -> io::Result<(Box<dyn Finish>, bool)> {
        let (place, mut taken) = (Place::of(path)?, self.taken.lock().expect("no opening panics"));
        if place.is_among(inputs) {
            return Err(io::Error::other("it is also an input; choose another name"));
        }
        if taken.iter().any(|other| other.clashes_with(&place)) {
            return Err(io::Error::other("two outputs would go there; give each its own file"));
        }
        let (mut writer, is_terminal): (Box<dyn Finish>, _) = match &place {
            Place::StandardOutput => (Box::new(self.standard_output.clone()), io::stdout().is_terminal()),
            Place::StandardError => (Box::new(io::stderr()), io::stderr().is_terminal()),
            Place::File(file) => (Box::new(AtomicWriteFile::open(file)?), false),
            Place::Stream(stream) => {
                let stream = File::options().append(true).open(stream)?;
                let is_terminal = stream.is_terminal();
                (Box::new(stream), is_terminal)
            }
        };
        if let Some(compression) = Compression::from_extension(path) {
            writer = compression.encoder(writer)?;
        }
        if place != Place::StandardOutput {
            writer = Box::new(BufWriter::with_capacity(BUFFER_BYTES, writer));
        }
        taken.push(place);
        Ok((writer, is_terminal))
    }
}

/// A buffered destination. A file takes its name in [`finish`](Self::finish); until then, and after any
/// failure, an earlier file of that name is untouched.
///
/// A closed pipe is an error only once no output of the job is left to be written.
pub struct Output {
    name: String,
    writer: Box<dyn Finish>,
    is_terminal: bool,
    wanted: Arc<AtomicIsize>,
}

impl Output {
    /// Opens a job's only output, as [`Outputs::create`] does.
    pub fn create(path: Option<&Path>, inputs: &[&Path]) -> Result<Self> {
        Outputs::default().create(path, inputs)
    }

    /// What messages call this output.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the bytes go to a terminal.
    pub fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// Writes the last bytes and gives a file its name.
    pub fn finish(self) -> Result<()> {
        Self::finish_all([self])
    }

    /// Finishes the outputs of a job. No file takes its name before all are whole.
    pub fn finish_all(outputs: impl IntoIterator<Item = Self>) -> Result<()> {
        let mut whole = Vec::new();
        for Self { name, writer, wanted, .. } in outputs {
            match writer.finish() {
                Ok(file) => whole.extend(file.map(|file| (name, file))),
                Err(cause) if spares_the_others(&cause, &wanted) => {}
                Err(cause) => return Err(Error::Write { file: name, cause }),
            }
        }
        let commit = |(name, file): (_, AtomicWriteFile)| {
            file.commit().map_err(|cause| Error::Write { file: name, cause })
        };
        whole.into_iter().try_for_each(commit)
    }

    fn survive(&mut self, cause: io::Error) -> io::Result<()> {
        if !spares_the_others(&cause, &self.wanted) {
            return Err(io::Error::new(cause.kind(), Error::Write { file: self.name.clone(), cause }));
        }
        self.writer = Box::new(io::sink());
        Ok(())
    }
}

/// Whether `cause` is a reader that has left while other outputs are still wanted. It is then counted out.
fn spares_the_others(cause: &io::Error, wanted: &AtomicIsize) -> bool {
    cause.kind() == io::ErrorKind::BrokenPipe && wanted.fetch_sub(1, Ordering::Relaxed) > 1
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).or_else(|cause| self.survive(cause).map(|()| bytes.len()))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().or_else(|cause| self.survive(cause))
    }
}

/// The extension that names a file's format, in lower case: `sam` for `reads.SAM.gz`.
pub fn format_extension(path: &Path) -> Option<String> {
    let name = if Compression::from_extension(path).is_some() { Path::new(path.file_stem()?) } else { path };
    Some(name.extension()?.to_str()?.to_ascii_lowercase())
}
