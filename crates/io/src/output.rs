//! Where results go: standard output, a device or pipe, or a file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use same_file::Handle;

use crate::compression::{Compression, Finish};
use crate::{Error, Result, text};

/// A buffered destination. A file takes its name in [`finish`](Self::finish); until then, and after any
/// failure, an earlier file of that name is untouched.
pub struct Output {
    name: String,
    writer: BufWriter<Box<dyn Finish>>,
    is_terminal: bool,
}

impl Output {
    /// Opens `path`, or standard output for `None` or `-`. Refuses a file that is one of `inputs`.
    ///
    /// A name that ends in `.gz`, `.zst`, `.bz2` or `.xz` is compressed.
    pub fn create(path: Option<&Path>, inputs: &[&Path]) -> Result<Self> {
        let Some(path) = path.filter(|&path| path != Path::new("-") && path != Path::new("/dev/stdout"))
        else {
            return Ok(Self::new(
                "standard output".into(),
                Box::new(io::stdout()),
                io::stdout().is_terminal(),
            ));
        };
        let name = text::line(&path.to_string_lossy()).into_owned();
        match open(path, inputs) {
            Ok((writer, is_terminal)) => Ok(Self::new(name, writer, is_terminal)),
            Err(cause) => Err(Error::Write { file: name, cause }),
        }
    }

    fn new(name: String, writer: Box<dyn Finish>, is_terminal: bool) -> Self {
        Self { name, writer: BufWriter::with_capacity(1 << 16, writer), is_terminal }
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
        let writer = self.writer.into_inner().map_err(io::IntoInnerError::into_error);
        writer.and_then(Finish::finish).map_err(|cause| Error::Write { file: self.name, cause })
    }

    fn named(&self, cause: io::Error) -> io::Error {
        io::Error::new(cause.kind(), Error::Write { file: self.name.clone(), cause })
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|cause| self.named(cause))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|cause| self.named(cause))
    }
}

/// The extension that names a file's format, in lower case: `sam` for `reads.SAM.gz`.
pub fn format_extension(path: &Path) -> Option<String> {
    let name = if Compression::from_extension(path).is_some() { Path::new(path.file_stem()?) } else { path };
    Some(name.extension()?.to_str()?.to_ascii_lowercase())
}

/// Opens a writer, and tells whether it leads to a terminal.
fn open(path: &Path, inputs: &[&Path]) -> io::Result<(Box<dyn Finish>, bool)> {
    if is_among(path, inputs) {
        return Err(io::Error::other("it is also an input; choose another name"));
    }
    let (mut writer, is_terminal): (Box<dyn Finish>, _) = match replaceable_file(path)? {
        Some(file) => (Box::new(AtomicWriteFile::open(file)?), false),
        None => {
            let stream = File::options().append(true).open(path)?;
            let is_terminal = stream.is_terminal();
            (Box::new(stream), is_terminal)
        }
    };
    if let Some(compression) = Compression::from_extension(path) {
        writer = compression.encoder(writer)?;
    }
    Ok((writer, is_terminal))
}

fn is_among(path: &Path, inputs: &[&Path]) -> bool {
    // Only regular files are compared: opening a named pipe would block.
    let handle = |path: &Path| match path.to_str() {
        Some("-") => Handle::stdin().ok(),
        _ => path.is_file().then(|| Handle::from_path(path).ok())?,
    };
    handle(path).is_some_and(|output| inputs.iter().filter_map(|input| handle(input)).any(|h| h == output))
}

/// The regular file, present or not, that `path` leads to; `None` for what must be written in place.
fn replaceable_file(path: &Path) -> io::Result<Option<PathBuf>> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        // An open descriptor may well be a regular file, but its owner would not see a replacement.
        if path.starts_with("/dev/fd") || path.starts_with("/proc") {
            break;
        }
        match fs::symlink_metadata(&path) {
            Ok(found) if found.is_symlink() => path = path.with_file_name("").join(fs::read_link(&path)?),
            Ok(found) if !found.is_file() => break,
            Ok(found) if found.permissions().readonly() => return Err(io::ErrorKind::PermissionDenied.into()),
            _ => return Ok(Some(path)),
        }
    }
    Ok(None)
}

impl Finish for AtomicWriteFile {
    fn finish(self: Box<Self>) -> io::Result<()> {
        self.commit()
    }
}

impl Finish for File {
    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.flush()
    }
}

impl Finish for io::Stdout {
    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.flush()
    }
}
