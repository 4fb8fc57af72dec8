//! Alphabets, profiles, dynamic programming, estimation and statistics.
//!
//! Nothing here opens a file, starts a thread or prints.
#![forbid(unsafe_code)]

mod align;
mod aligned;
mod alignment;
mod alphabet;
mod band;
pub mod domains;
mod dp;
mod emit;
mod emit_target;
pub mod estimate;
pub mod filter;
mod hit;
mod lanes;
pub mod limits;
mod path;
mod profile;
pub mod statistics;
#[cfg(test)]
mod testing;
mod translation;

pub use align::{Aligner, AlignerWorkspace, Decoding, Placement};
pub use aligned::{Aligned, Reading, Strand};
pub use alignment::{Alignment, Row};
pub use alphabet::{Alphabet, LetterCounts};
pub use band::Band;
pub use dp::{Cell, Detail, Flanks, Mode, Posteriors, Residue, Scorer, Subject, Workspace};
pub use emit_target::TargetModel;
pub use fearless_simd::Level;
pub use hit::{Domain, Hit, Survey, Target};
pub use limits::TooLarge;
pub use path::{Op, Path, Run};
pub use profile::{Calibration, Cutoff, Cutoffs, Label, Profile, Provenance, Tail, Transitions};
pub use translation::{GeneticCode, reverse_complement_onto};
