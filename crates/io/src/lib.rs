//! Readers and writers for sequences, alignments, profiles and tables.
//!
//! Every reader takes an [`Input`], which recognises compression, encoding and format by content. Every
//! writer takes any [`std::io::Write`]; an [`Output`] is one whose file appears whole or not at all.
//!
//! | Content | Reader | Writer |
//! | --- | --- | --- |
//! | Sequences | [`SequenceReader`] | |
//! | Alignments | [`read_alignments`] | [`AlignmentWriter`] |
//! | Profiles | [`read_profiles`], [`Library`] | [`write_profiles`], [`write_logos`] |
//! | Hits | | [`write_hits`], [`hmmer`] |
//! | Tables | | [`Table`] |
//!
//! ```
//! use malleus_core::Alphabet;
//! use malleus_io::{Input, SequenceReader};
//!
//! let input = Input::from_bytes("example", b">one first\nACGT\nAC-GT\n>two\nggcc\n".to_vec())?;
//! let batch = SequenceReader::new(input, None, None)?.read_all()?;
//! assert_eq!(batch.alphabet(), Alphabet::Dna);
//! assert_eq!(batch.get(0).residues, b"ACGTACGT");
//! # Ok::<(), malleus_io::Error>(())
//! ```
#![deny(unsafe_code)]

mod alignment;
mod bedgraph;
mod compression;
mod container;
mod cutoffs;
mod error;
mod hits;
mod input;
mod letters;
mod library;
mod lines;
mod number;
mod output;
mod pages;
mod parallel;
mod profile;
mod segments;
mod sequence;
mod shard;
mod table;
pub mod text;
mod version;

pub use alignment::{
    AlignmentFormat, AlignmentStyle, AlignmentWriter, HmmerAlignment, HmmerLayout, Numbering, Pairs,
    Prepared, Sink, aligned_rows, confidence_symbol, read_alignments, write_alignment,
};
pub use bedgraph::{BedGraphReader, Interval, LAST_POSITION};
pub use error::{Error, Result};
pub use hits::{HIT_COLUMNS, HitFormat, hit_cells, hmmer, write_hits};
pub use input::{Format, Input, Kind, Progress};
pub use library::{Library, StoredProfile, Summary};
pub use number::general;
pub use output::{Output, Outputs, format_extension};
pub use pages::{LogoStyle, embed_page, write_logos};
pub use profile::{
    Entry, Fetched, Notes, Pressed, ProfileFormat, SsiIndex, alignment_checksum, fetch_by_index,
    fetch_in_order, index_profiles, map_entries, read_profiles, write_profiles,
};
pub use segments::{Observer, Segment, SegmentModel, read_segment_model, write_segment_model};
pub use sequence::{Batch, Chunk, Phred, Record, SequenceReader, StretchReader, Stretches};
pub use shard::{StoredHit, read_shard, write_shard};
pub use table::{Cell, Table, TableFormat};
