//! The jobs of Malleus, each over all the threads of the current rayon pool and in input order.
//!
//! ```
//! use malleus_engine::{AlignOptions, Sequences, align, load_profiles};
//! use malleus_io::Input;
//!
//! let family = Input::from_bytes("family", b">a\nMKVLAAGIW\n>b\nMKV-ASGLW\n>c\nMRVLAAGIW\n".to_vec())?;
//! let profile = load_profiles(family, &Default::default())?.remove(0);
//! let sequences = Sequences::from_input(Input::from_bytes("new", b">d\nMKVAAGIW\n".to_vec())?);
//! let mut rows = Vec::new();
//! align(&profile, sequences, &AlignOptions::default(), |batch| batch, |batch| Ok(rows.extend(batch)))?;
//! assert_eq!(rows[0].path.matches().count(), 8);
//! # Ok::<(), malleus_engine::Error>(())
//! ```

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
