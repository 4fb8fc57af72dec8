//! Writers that have to be told when the last byte has been written.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::sync::{Arc, Mutex};

use atomic_write_file::AtomicWriteFile;

/// A file that is whole on the disk and lacks only its name; `None` for what was written in place.
pub(crate) type Unnamed = Option<AtomicWriteFile>;

pub(crate) trait Finish: Write + Send {
    fn finish(mut self: Box<Self>) -> io::Result<Unnamed> {
        self.flush().map(|()| None)
    }
}

impl Finish for AtomicWriteFile {
    fn finish(self: Box<Self>) -> io::Result<Unnamed> {
        // Network disks may report that they are full only now.
        self.sync_all().map(|()| Some(*self))
    }
}

impl<W: Finish + ?Sized> Finish for BufWriter<Box<W>> {
    fn finish(self: Box<Self>) -> io::Result<Unnamed> {
        self.into_inner()?.finish()
    }
}

impl Finish for File {}
impl Finish for io::Sink {}
impl Finish for io::Stderr {}
impl Finish for StandardOutput {}

pub(super) const BUFFER_BYTES: usize = 1 << 16;

/// Standard output behind one buffer, so that outputs which share it keep their order and their lines.
#[derive(Clone)]
pub(super) struct StandardOutput(Arc<Mutex<BufWriter<io::Stdout>>>);

impl Default for StandardOutput {
    fn default() -> Self {
        Self(Arc::new(Mutex::new(BufWriter::with_capacity(BUFFER_BYTES, io::stdout()))))
    }
}

impl Write for StandardOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().expect("no write panics").write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.lock().expect("no write panics").flush()
    }
}
