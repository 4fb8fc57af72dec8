//! The choices in writing an alignment.

use std::path::Path;

use malleus_core::Op;

use crate::format_extension;

/// How an alignment is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AlignmentFormat {
    /// Rows stacked between two rulers that mark the match columns.
    #[default]
    Stack,
    /// Each sequence under the profile's consensus.
    Pairs,
    /// Stockholm, with `RF` and `PP` lines.
    Stockholm,
    /// Aligned FASTA, with inserts in lower case and padded with `.`.
    Fasta,
    /// A2M with its dots, which is the same text as [`Fasta`](Self::Fasta).
    A2m,
    /// A2M without padding.
    A3m,
    /// Clustal.
    Clustal,
    /// SAM, against the profile's consensus.
    Sam,
    /// The stack as a page, in colour and under the profile's logo.
    Html,
}

impl AlignmentFormat {
    /// The format that a file's name asks for.
    pub fn from_extension(path: &Path) -> Option<Self> {
        Some(match format_extension(path)?.as_str() {
            "stack" => Self::Stack,
            "pairs" => Self::Pairs,
            "sto" | "stk" | "sth" | "stockholm" => Self::Stockholm,
            "afa" | "fa" | "fas" | "fasta" | "faa" | "fna" | "mfa" => Self::Fasta,
            "a2m" => Self::A2m,
            "a3m" => Self::A3m,
            "aln" | "clw" | "clustal" => Self::Clustal,
            "sam" => Self::Sam,
            "html" | "htm" => Self::Html,
            _ => return None,
        })
    }
}

/// What is shown of an alignment, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AlignmentStyle {
    /// Leaves out inserts and flanks, so that each row has one character a match column.
    pub match_only: bool,
    /// Leaves out the unaligned flanks.
    pub trim: bool,
    /// Puts names to the left of the stack.
    pub names: bool,
    /// Colours the stack and the pairs with ANSI codes.
    pub colour: bool,
    /// The width in characters at which the stack and the pairs are wrapped.
    pub wrap: Option<usize>,
}

impl Default for AlignmentStyle {
    fn default() -> Self {
        Self { match_only: false, trim: false, names: true, colour: false, wrap: None }
    }
}

impl AlignmentStyle {
    /// Whether steps of this kind appear in a row.
    pub(super) fn shows(&self, op: Op) -> bool {
        match op {
            Op::Flank => !self.trim && !self.match_only,
            Op::Insert => !self.match_only,
            _ => true,
        }
    }
}
