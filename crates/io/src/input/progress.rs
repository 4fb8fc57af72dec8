//! How much of an input has been read.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::compression::Reader;

/// Follows an [`Input`](super::Input) in bytes of the file as it is stored, compressed or not.
#[derive(Clone, Debug)]
pub struct Progress {
    read: Arc<AtomicU64>,
    total: Option<u64>,
}

impl Progress {
    pub(super) fn new(total: Option<u64>) -> Self {
        Self { read: Arc::default(), total }
    }

    pub(super) fn counting(&self, reader: Reader) -> Reader {
        Box::new(Counting { reader, read: Arc::clone(&self.read) })
    }

    /// The bytes read so far.
    pub fn read(&self) -> u64 {
        self.read.load(Ordering::Relaxed)
    }

    /// The size of the file; a pipe has none.
    pub fn total(&self) -> Option<u64> {
        self.total
    }
}

struct Counting {
    reader: Reader,
    read: Arc<AtomicU64>,
}

impl Read for Counting {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.read.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}
