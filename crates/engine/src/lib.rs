//! Profile hidden Markov models of sequence families: the jobs of Malleus as a library.
//!
//! | Job | Function | Takes | Gives |
//! | --- | --- | --- | --- |
//! | Build | [`build_profiles`] | Alignments | A profile for each |
//! | Load | [`load_profiles`] | Profiles or alignments | Profiles |
//! | Align | [`align()`] | A profile and sequences | A row for each sequence |
//! | Score | [`score()`] | Profiles and sequences | Scores for each pair |
//! | Search | [`search::search`] | Profiles and targets | Hits with E-values |
//! | Train | [`train()`] | Unaligned sequences | A profile and an alignment |
//! | Emit | [`emit()`] | A profile | Random members of its family |
//! | Segment | [`segment()`] | A model and sequences or tracks | Segments |
//!
//! Each has an example. Profiles, rows and hits are types of [`malleus_core`], and [`malleus_io`] reads and
//! writes them. This builds a profile, aligns a sequence to it, and writes the result as A3M:
//!
//! ```
//! use malleus_engine::{AlignOptions, Sequences, align, load_profiles};
//! use malleus_io::{AlignmentFormat, AlignmentWriter, Input};
//!
//! let family = ">a\nMKVLAAGIWHEDPCYRTNQF\n>b\nMKV-ASGLWHEDPCYKTNQF\n>c\nMRVLAAGIWHDDPCFRTNQY\n";
//! let profiles = load_profiles(Input::from_bytes("family", family.into())?, &Default::default())?;
//! let sequences = Sequences::from_input(Input::from_bytes("new", ">d\nMKVLAAGIWHECYRTNQF\n".into())?);
//!
//! let writer = AlignmentWriter::new(&profiles[0], AlignmentFormat::A3m, Default::default())?;
//! let mut text = Vec::new();
//! let mut sink = writer.begin(&mut text)?;
//! let options = AlignOptions::default();
//! align(&profiles[0], sequences, &options, |rows| writer.prepare(rows), |ready| Ok(sink.write(ready)?))?;
//! sink.finish()?;
//! assert_eq!(text, b">d\nMKVLAAGIWHE--CYRTNQF\n");
//! # Ok::<(), malleus_engine::Error>(())
//! ```
//!
//! For files, use [`Input::open`](malleus_io::Input::open) and [`Sequences::from_paths`].
//!
//! # Threads and memory
//!
//! A job uses as many threads as the current rayon pool has, and its results do not depend on their number.
//! [`on_threads`] gives jobs a pool of their own, and a way to [`Stop`] them.
//!
//! Jobs with a result for each sequence take two closures, so that nothing has to be held: `prepare` runs on
//! any thread, and `sink` gets what it returns in input order. The library never prints; a [`Monitor`] hears
//! its warnings.

mod align;
pub mod choices;
mod decoys;
mod emit;
mod error;
mod given;
mod monitor;
mod picking;
mod pipeline;
mod profiles;
mod random;
mod readings;
mod score;
pub mod search;
mod segment;
mod sequences;
mod source;
pub mod tables;
mod threads;
mod tracks;
mod train;

pub use align::{AlignOptions, Tally, align, reaches};
pub use decoys::{DecoyOptions, emit_like};
pub use emit::{emit, emit_targets};
pub use error::{Error, Result};
pub use given::{given_rows, match_columns_of};
pub use monitor::{Monitor, Silent};
pub use picking::{names_of, pick_profile, pick_profiles};
pub use profiles::{Building, build_each, build_profile, build_profiles, load_profiles, name_of};
pub use readings::ReadingOptions;
pub use score::{Score, ScoreOptions, score};
pub use segment::{MOST_STATES, SegmentOptions, learn_segments, segment};
pub use sequences::Sequences;
pub use threads::{Stop, on_threads, start_threads};
pub use train::{Method, TrainOptions, Trained, train};
