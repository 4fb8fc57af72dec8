//! Alphabets, profiles, dynamic programming, estimation and statistics.
//!
//! Nothing here opens a file, starts a thread or prints; `malleus-engine` runs whole jobs.
//!
//! A [`Recipe`](estimate::Recipe) turns an [`Alignment`] into a [`Profile`]. An [`Aligner`] finds a sequence's
//! [`Path`] over one, and a search gives [`Hit`]s. Kernels take residues as the codes of an [`Alphabet`].
//!
//! ```
//! use malleus_core::estimate::Recipe;
//! use malleus_core::{Aligner, AlignerWorkspace, Alignment, Alphabet, Decoding, Mode, Row};
//!
//! let row = |text: &str| Row { text: text.into(), ..Row::default() };
//! let rows = vec![row("MKVLAAGIWHEDPCYR"), row("MKV-ASGLWHEDPCYK"), row("MRVLAAGIWHDDPCFR")];
//! let profile = Recipe::default().build(&Alignment { rows, ..Alignment::default() }, Alphabet::Protein)?;
//! assert_eq!(profile.len(), 16);
//!
//! let aligner = Aligner::new(&profile, Mode::Global, Decoding::Posterior, true);
//! let readings = [Alphabet::Protein.encode(b"MKVLAAGIWHECYR")];
//! let placed = aligner.align(&readings, f32::NEG_INFINITY, &mut AlignerWorkspace::default())?;
//! assert_eq!(placed.path.matches().count(), 14);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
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
