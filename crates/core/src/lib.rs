//! Alphabets, profiles, dynamic programming, estimation and statistics.
//!
//! Nothing here opens a file, starts a thread or prints.
#![forbid(unsafe_code)]

mod aligned;
mod alignment;
mod alphabet;
mod path;
mod profile;

pub use aligned::{Aligned, Reading, Strand};
pub use alignment::{Alignment, Row};
pub use alphabet::{Alphabet, LetterCounts};
pub use path::{Op, Path, Run};
pub use profile::{Calibration, Cutoff, Cutoffs, Label, Profile, Provenance, Tail, Transitions};
