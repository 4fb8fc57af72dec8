//! The command line, run as a user runs it. All topics share one binary, which keeps linking short.
//!
//! The tests in [`peers`] need HMMER, samtools and Biopython: `cargo test --test cli -- --ignored`.

mod band;
mod docs;
mod emit;
mod errors;
mod formats;
mod habits;
mod hmmer;
mod inputs;
#[cfg(target_os = "linux")]
mod limits;
mod manual;
mod modes;
mod options;
mod output;
mod peers;
mod pictures;
mod profiles;
mod reads;
mod sample;
mod search;
mod segment;
#[cfg(target_os = "linux")]
mod shell;
#[cfg(target_os = "linux")]
mod sizes;
mod stack;
mod support;
mod text;
mod threads;
mod train;
mod translation;
