//! What several of HMMER's programs share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Result;
use malleus_core::Alphabet;

use crate::options::Session;
use crate::terminal::Terminal;

/// The release of HMMER whose behaviour is followed.
pub const VERSION: &str = "3.4";
/// The line above and below a report's settings.
pub const RULE: &str = "# - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - -";

/// A session that says nothing, with its main output going to `output`.
pub fn session(output: Option<PathBuf>, alphabet: Option<Alphabet>, threads: &Threads) -> Result<Session> {
    Session::start(
        output,
        alphabet,
        threads.cpu.map(|cpu| NonZeroUsize::new(cpu).unwrap_or(NonZeroUsize::MIN)),
        Terminal::silent(),
    )
}

#[derive(clap::Args, Default)]
pub struct Threads {
    /// The number of threads [default: all cores]
    #[arg(long, value_name = "N", env = "HMMER_NCPU", hide_env_values = true)]
    pub cpu: Option<usize>,
}

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct AlphabetFlags {
    /// The sequences are proteins
    #[arg(long)]
    amino: bool,
    /// The sequences are DNA
    #[arg(long)]
    dna: bool,
    /// The sequences are RNA
    #[arg(long)]
    rna: bool,
}

impl AlphabetFlags {
    pub fn alphabet(&self) -> Option<Alphabet> {
        let flags = [(self.amino, Alphabet::Protein), (self.dna, Alphabet::Dna), (self.rna, Alphabet::Rna)];
        flags.into_iter().find_map(|(is_given, alphabet)| is_given.then_some(alphabet))
    }
}

/// HMMER's seed, of which 0 asks for a different one on each run.
pub fn seed(given: u64) -> u64 {
    use std::hash::BuildHasher;
    if given == 0 { std::hash::RandomState::new().hash_one(0) } else { given }
}

/// A file's name with one more extension.
pub fn beside(path: &Path, extension: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.extend([".", extension].map(std::ffi::OsStr::new));
    name.into()
}

/// The file that holds a library's profiles: its own, or the `.h3m` where only pressed files were shipped.
pub fn library_path(path: &Path) -> PathBuf {
    let is_missing = path.metadata().map_or(true, |found| found.is_file() && found.len() == 0);
    if is_missing { pressed_first(path) } else { path.to_owned() }
}

/// The pressed form of a library if there is one, which as in HMMER goes before its text.
pub fn pressed_first(path: &Path) -> PathBuf {
    Some(beside(path, "h3m")).filter(|pressed| pressed.is_file()).unwrap_or_else(|| path.to_owned())
}

/// Gives score statistics to a profile that has none, such as one of HMMER2's.
pub fn calibrate_if_needed(profile: &mut malleus_core::Profile) {
    if profile.calibration.is_none() {
        profile.complete_statistics();
    }
}

/// A parser for a number from 0 to 1.
pub fn share(text: &str) -> Result<f32, String> {
    text.parse()
        .ok()
        .filter(|value| (0.0..=1.0).contains(value))
        .ok_or_else(|| "it must be from 0 to 1".into())
}
