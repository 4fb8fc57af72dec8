//! HMMER3's text format, as its User's Guide describes it: versions 3/b to 3/f in, and 3/f out.
//!
//! A header of tagged lines comes first. Each node then has three lines: match emissions, insert emissions
//! and seven transitions, all as negative natural logarithms, with `*` for probability zero.

mod header;
mod read;
mod write;

pub(super) use read::read;
pub(super) use write::{check_representable, render};

/// What a profile's first line starts with.
pub(super) const MARKER: &[u8] = b"HMMER3/";

const TRUNCATED: &str = "the profile is truncated before its closing '//'";
