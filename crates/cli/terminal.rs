//! Everything that goes to standard error: notes, and a progress bar.

use std::ffi::OsString;
use std::io::{IsTerminal, Write};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use malleus_engine::Monitor;
use malleus_io::{Progress, text};

use crate::hmmer::counterparts::with_counterpart;

/// Work that ends sooner than this never shows a bar.
const PATIENCE: Duration = Duration::from_millis(700);
const TICK: Duration = Duration::from_millis(100);

/// Prints one line. A closed standard error is no reason to stop.
pub fn say(message: &str) {
    let _ = writeln!(std::io::stderr(), "malleus: {}", text::line(message));
}

/// Parses a command line, or exits with a message in which its words cannot command the terminal.
pub fn parse<T: clap::Parser>(words: &[OsString]) -> T {
    T::try_parse_from(words).unwrap_or_else(|error| {
        let harmless = words.iter().map(|word| text::line(&word.to_string_lossy()).into_owned());
        with_counterpart(T::try_parse_from(harmless).err().unwrap_or(error)).exit()
    })
}

/// Speaks for a job, unless it is to be quiet.
pub struct Terminal {
    /// Which notes are printed.
    is_told: fn(&str) -> bool,
    /// The bar, while it is wanted, and the file that it follows.
    shown: Mutex<(Option<ProgressBar>, Option<Progress>)>,
}

impl Terminal {
    pub fn new(is_quiet: bool) -> Arc<Self> {
        let bar = (!is_quiet && std::io::stderr().is_terminal()).then(ProgressBar::hidden);
        let is_told = if is_quiet { |note: &str| note.starts_with("warning") } else { |_: &str| true };
        let terminal = Arc::new(Self { is_told, shown: Mutex::new((bar.clone(), None)) });
        if bar.is_some() {
            let watched = Arc::downgrade(&terminal);
            std::thread::spawn(move || animate(&watched));
        }
        terminal
    }

    /// One that prints not even warnings.
    pub fn silent() -> Arc<Self> {
        Arc::new(Self { is_told: |_| false, shown: Mutex::default() })
    }

    /// Takes the bar away for good, before results come to the same screen.
    pub fn hide_bar(&self) {
        if let Some(bar) = self.shown.lock().ok().and_then(|mut shown| shown.0.take()) {
            bar.finish_and_clear();
        }
    }
}

fn animate(terminal: &Weak<Terminal>) -> Option<()> {
    std::thread::sleep(PATIENCE);
    loop {
        {
            let terminal = terminal.upgrade()?;
            let shown = terminal.shown.lock().ok()?;
            let (bar, progress) = (shown.0.as_ref()?, shown.1.as_ref());
            if bar.is_hidden() {
                bar.set_draw_target(indicatif::ProgressDrawTarget::stderr());
            }
            // Reading runs ahead of the work, so a file that is all read says nothing more.
            let template = match progress.map(|progress| (progress.read(), progress.total())) {
                Some((read, Some(total))) if read < total => {
                    bar.set_length(total);
                    bar.set_position(read);
                    "{msg} {wide_bar} {percent}%, {eta} left"
                }
                _ => "{spinner} {msg} {elapsed}",
            };
            bar.set_style(ProgressStyle::with_template(template).ok()?);
            bar.tick();
        }
        std::thread::sleep(TICK);
    }
}

impl Monitor for Terminal {
    fn note(&self, message: &str) {
        if !(self.is_told)(message) {
            return;
        }
        match self.shown.lock().ok().and_then(|shown| shown.0.clone()) {
            Some(bar) => bar.suspend(|| say(message)),
            None => say(message),
        }
    }

    fn reading(&self, file: &str, progress: Progress) {
        if let Ok(mut shown) = self.shown.lock() {
            shown.0.iter().for_each(|bar| bar.set_message(text::line(file).into_owned()));
            shown.1 = Some(progress);
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.hide_bar();
    }
}
