//! Stockholm, the format of Pfam, Rfam and Dfam.

mod read;
mod write;

pub(super) use read::{MARKER, continue_track, read};
pub(super) use write::{Stockholm, reference};
