//! Runs a job beside the interpreter, which meanwhile serves its other threads and watches for Ctrl-C.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use malleus_engine::{Monitor, Result, Stop, on_threads};
use malleus_io::Output;
use pyo3::prelude::*;

use crate::errors::exception;

/// How often signals are looked at.
const TICK: Duration = Duration::from_millis(50);
/// How long an interrupted job is waited for. One that is blocked on a pipe, say, then ends on its own.
const GRACE: Duration = Duration::from_millis(250);

/// A number of threads, or `None` for all cores.
pub type Threads = Option<NonZeroUsize>;
pub const ONE_THREAD: Threads = Some(NonZeroUsize::MIN);

/// A running job's line to its caller.
pub struct Caller {
    notes: Sender<String>,
    stop: Stop,
}

impl Monitor for Caller {
    fn note(&self, message: &str) {
        // No one is listening after an interrupt.
        let _ = self.notes.send(malleus_io::text::line(message).into_owned());
    }
}

/// Runs `job` on threads of its own, which never touch the interpreter.
pub fn run<T: Send + 'static>(
    py: Python,
    threads: Threads,
    job: impl FnOnce(&Arc<Caller>) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let ((notes, mut inbox), stop) = (channel(), Stop::default());
    let caller = Arc::new(Caller { notes, stop: stop.clone() });
    let thread =
        std::thread::Builder::new().spawn(move || on_threads(threads, &caller.stop, || job(&caller)))?;
    if let Err(interrupt) = attend(py, &mut inbox) {
        stop.request();
        py.detach(move || {
            let end = std::iter::repeat_with(|| inbox.recv_timeout(GRACE)).find_map(|heard| heard.err());
            if end == Some(RecvTimeoutError::Disconnected) {
                drop(thread.join());
            }
        });
        return Err(interrupt);
    }
    py.detach(|| thread.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map_err(exception)
}

/// Passes notes on until the job ends, unless a signal's handler or a warning raises an exception.
fn attend(py: Python, inbox: &mut Receiver<String>) -> PyResult<()> {
    loop {
        let inbox = &mut *inbox;
        match py.detach(move || inbox.recv_timeout(TICK)) {
            Ok(note) => drop(py.import("malleus._errors")?.call_method1("tell", (note,))?),
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
    }
}

/// Runs a writer into a file, which appears whole or not at all. Without a path, returns what it wrote.
pub fn write(
    py: Python,
    threads: Threads,
    path: Option<PathBuf>,
    writer: impl FnOnce(&mut dyn Write) -> malleus_io::Result<()> + Send + 'static,
) -> PyResult<Vec<u8>> {
    run(py, threads, move |caller| {
        let mut bytes = Vec::new();
        if let Some(path) = path {
            let mut output = Output::create(Some(&path), &[])?;
            writer(&mut output)?;
            caller.stop.check()?;
            output.finish()?;
        } else {
            writer(&mut bytes)?;
        }
        Ok(bytes)
    })
}
