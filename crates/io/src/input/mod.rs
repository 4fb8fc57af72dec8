//! Opens any input as plain text with `\n` line ends, and recognises what it holds.

mod format;
mod newlines;
mod pieces;
mod progress;
mod stream;

use std::fs::File;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;

pub(crate) use format::LIBRARY_MAGIC;
pub use format::{Format, Kind};
pub(crate) use pieces::Piece;
pub use progress::Progress;

use crate::compression::{Compression, Reader};
use crate::error::Fault;
use crate::{Error, Result, text};
use newlines::Newlines;
use stream::Stream;

/// An open file or pipe. It is read once, from start to end.
///
/// ```
/// use malleus_io::{Input, Kind};
///
/// let input = Input::from_bytes("family", "# STOCKHOLM 1.0\r\na ACGT\r\n//\r\n".into())?;
/// assert_eq!(input.kind(), Kind::Alignment);
/// assert_eq!(input.into_bytes()?, b"# STOCKHOLM 1.0\na ACGT\n//\n");
/// # Ok::<(), malleus_io::Error>(())
/// ```
pub struct Input {
    name: Arc<str>,
    stream: Stream,
    format: Format,
    progress: Progress,
    /// The number of the first line that has not been handed out.
    next_line: u64,
    /// The file, if it is a regular one, which can also be mapped.
    pub(crate) path: Option<PathBuf>,
}

impl Input {
    /// Opens a file, or standard input for `-`, and reads enough to recognise it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if path == Path::new("-") || path == Path::new("/dev/stdin") {
            return Self::new("standard input", Box::new(io::stdin()), None);
        }
        let name = path.to_string_lossy();
        let file = File::open(path).map_err(|cause| unreadable(&name, cause))?;
        let size = file.metadata().ok().filter(|found| found.is_file()).map(|found| found.len());
        Ok(Self { path: size.map(|_| path.to_owned()), ..Self::new(&name, Box::new(file), size)? })
    }

    /// Fails as [`open`](Self::open) would if there is no such file, without using up a pipe.
    pub fn check_exists(path: impl AsRef<Path>) -> Result<()> {
        match path.as_ref() {
            path if path == Path::new("-") => Ok(()),
            path => path.metadata().map(drop).map_err(|cause| unreadable(&path.to_string_lossy(), cause)),
        }
    }

    /// Treats bytes in memory as the content of a file called `name`.
    pub fn from_bytes(name: &str, bytes: Vec<u8>) -> Result<Self> {
        let size = bytes.len() as u64;
        Self::new(name, Box::new(Cursor::new(bytes)), Some(size))
    }

    fn new(name: &str, raw: Reader, size: Option<u64>) -> Result<Self> {
        let progress = Progress::new(size);
        let (stream, format) = recognise(progress.counting(raw)).map_err(|cause| unreadable(name, cause))?;
        Ok(Self { name: text::line(name).into(), stream, format, progress, next_line: 1, path: None })
    }

    /// What messages call this input.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The same input under another name.
    pub fn called(self, name: &str) -> Self {
        Self { name: text::line(name).into(), ..self }
    }

    /// Writes the whole content, decompressed.
    pub fn copy_to(mut self, out: &mut dyn io::Write) -> Result<()> {
        while let count @ 1.. = self.peek(1 << 20)?.len() {
            out.write_all(&self.stream.take(count))?;
        }
        Ok(())
    }

    /// What the content looks like.
    pub fn kind(&self) -> Kind {
        self.format.kind()
    }

    /// A handle that follows the reading, from any thread.
    pub fn progress(&self) -> Progress {
        self.progress.clone()
    }

    /// The whole content, decompressed. Text comes as UTF-8 with `\n` line ends, a binary file as it is.
    pub fn into_bytes(mut self) -> Result<Vec<u8>> {
        self.whole().map(|piece| piece.bytes)
    }

    #[doc(hidden)]
    pub fn format(&self) -> Format {
        self.format
    }

    /// The next `count` bytes, or fewer at the end, without using them up.
    pub(crate) fn peek(&mut self, count: usize) -> Result<&[u8]> {
        self.stream.peek(count).map_err(|cause| unreadable(&self.name, cause))
    }

    pub(crate) fn blame(&self, fault: Fault) -> Error {
        fault.in_file(&self.name)
    }

    /// The error for a file that does not hold what was `wanted`.
    pub fn mismatch(&self, wanted: &str) -> Error {
        self.blame(Fault::new(format!("expected {wanted}, but found {}", self.format.description())))
    }
}

fn unreadable(name: &str, cause: io::Error) -> Error {
    Error::Read { file: text::line(name).into_owned(), cause }
}

/// Undoes compression, encoding and line ends, and looks at what is left.
fn recognise(raw: Reader) -> io::Result<(Stream, Format)> {
    const MAGIC_BYTES: usize = 8;
    /// Browsers sometimes compress a compressed download again.
    const MOST_LAYERS: usize = 3;
    /// A format without a signature shows only after two rows, which may be long.
    const MOST_TEXT: usize = 1 << 22;

    let mut stream = Stream::new(raw);
    for _ in 0..MOST_LAYERS {
        let Some(compression) = Compression::from_content(stream.peek(MAGIC_BYTES)?) else { break };
        stream = Stream::new(compression.decoder(stream.into_reader())?);
    }
    if let Some(format) = Format::of_binary(stream.peek(MAGIC_BYTES)?) {
        return Ok((stream, format));
    }
    let utf8 =
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(stream.into_reader());
    let mut stream = Stream::new(Box::new(Newlines::new(utf8)));
    let mut wanted = 1 << 12;
    loop {
        let head = stream.peek(wanted)?;
        let is_all = head.len() < wanted;
        let format = Format::of_text(head, is_all);
        let needs_more = format == Format::Empty || (format == Format::UNKNOWN_TEXT && wanted < MOST_TEXT);
        if is_all || !needs_more {
            return Ok((stream, format));
        }
        wanted *= 2;
    }
}
