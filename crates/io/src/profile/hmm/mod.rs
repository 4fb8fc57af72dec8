//! HMMER3's text format, as its User's Guide describes it: versions 3/b to 3/f in, and 3/f out.
//!
//! A header of tagged lines comes first. Each node then has three lines: match emissions, insert emissions
//! and seven transitions, all as negative natural logarithms, with `*` for probability zero.
//! HMMER2's format, which is only read, has the same header and other nodes.

mod header;
mod read;
mod version2;
mod write;

pub(super) use read::read;
pub(super) use write::{check_representable, render, render_noted};

/// What a profile's first line starts with, in any version and in HMMER3.
pub(super) const ANY_MARKER: &[u8] = b"HMMER";
const MARKER: &[u8] = b"HMMER3/";

pub(super) const TRUNCATED: &str = "the profile is truncated before its closing '//'";
