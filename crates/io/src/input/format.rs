//! Recognises a format by the first bytes of a file.

use crate::lines::{Line, Lines, words};

/// The first bytes of a profile library.
pub const LIBRARY_MAGIC: &[u8; 8] = b"MALLEUSX";

/// What an input holds, as far as its first lines tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Nothing but blank lines and comments.
    Empty,
    /// Profiles, as HMMER3 text or JSON.
    Profiles,
    /// An indexed library of profiles.
    Library,
    /// A format that is always an alignment.
    Alignment,
    /// FASTA, which may be an alignment or single sequences.
    Fasta,
    /// A format that is always single sequences.
    Sequences,
    /// Nothing that can be read. Any reader's error says what it looks like.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Empty,
    Hmm,
    Json,
    Library,
    Stockholm,
    Clustal,
    Stack,
    Fasta,
    Fastq,
    /// Something that we do not read, described for an error.
    Foreign(&'static str),
}

impl Format {
    /// Recognises the formats that must not be decoded as text.
    pub fn of_binary(magic: &[u8]) -> Option<Self> {
        Some(Self::Foreign(match magic {
            _ if magic.starts_with(LIBRARY_MAGIC) => return Some(Self::Library),
            [_, 0xed | 0xe6 | 0xf0, 0xed | 0xb3, 0xe8 | 0xb3, ..] => {
                "a binary HMMER profile; convert it with `hmmconvert`"
            }
            [b'B', b'A', b'M', 1, ..] | [b'C', b'R', b'A', b'M', 1..=4, ..] => {
                "a BAM or CRAM file; convert it with `samtools fastq`"
            }
            [b'P', b'K', 3, 4, ..] => "a zip archive or an office document; unpack it or save it as text",
            _ => return None,
        }))
    }

    pub fn of_text(head: &[u8]) -> Self {
        let is_stockholm =
            |line: &Line| line.text.starts_with(b"# STOCKHOLM") || line.text.starts_with(b"#=G");
        let Some(line) = Lines::new(head, 1).find(|line| is_stockholm(line) || !line.is_preamble()) else {
            return Self::Empty;
        };
        let text = line.text.trim_ascii_start();
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| text.starts_with(prefix.as_bytes()));
        let contains = |phrase: &str| memchr::memmem::find(text, phrase.as_bytes()).is_some();
        match text {
            _ if is_stockholm(&line) => Self::Stockholm,
            _ if starts(&["@HD\t", "@SQ\t"]) => Self::Foreign("a SAM file; convert it with `samtools fastq`"),
            [b'>', ..] => Self::Fasta,
            [b'@', ..] => Self::Fastq,
            _ if starts(&["{\\rtf"]) => Self::Foreign("a rich text document; save it as plain text"),
            [b'{', ..] => Self::Json,
            [b'<', ..] => Self::Foreign("an HTML or XML page; a download may have failed"),
            _ if starts(&["HMMER3/"]) => Self::Hmm,
            _ if starts(&["HMMER2"]) => Self::Foreign("a HMMER2 profile; convert it with `hmmconvert`"),
            _ if starts(&["CLUSTAL"]) || contains("sequence alignment") || contains("ClustalW") => {
                Self::Clustal
            }
            _ if crate::alignment::is_ruler(text) => Self::Stack,
            _ if starts(&["LOCUS ", "ID   "]) => {
                Self::Foreign("a GenBank, EMBL or UniProt entry; convert it to FASTA")
            }
            _ if words(text).map(|word| word.iter().all(u8::is_ascii_digit)).eq([true; 2]) => {
                Self::Foreign("a PHYLIP alignment; convert it to aligned FASTA")
            }
            _ if head.contains(&0) => Self::Foreign("binary data of no known format"),
            _ if text.iter().all(u8::is_ascii_alphabetic) => {
                Self::Foreign("letters without a name; FASTA needs a line such as '>name' above them")
            }
            _ => Self::Foreign("text of no known format"),
        }
    }

    pub fn kind(self) -> Kind {
        match self {
            Self::Empty => Kind::Empty,
            Self::Hmm | Self::Json => Kind::Profiles,
            Self::Library => Kind::Library,
            Self::Stockholm | Self::Clustal | Self::Stack => Kind::Alignment,
            Self::Fasta => Kind::Fasta,
            Self::Fastq => Kind::Sequences,
            Self::Foreign(_) => Kind::Unknown,
        }
    }

    /// What completes "but found ...".
    pub fn description(self) -> &'static str {
        match self {
            Self::Empty => "an empty file",
            Self::Hmm => "a HMMER profile; check the order of the files",
            Self::Json => "JSON, as used for a profile; check the order of the files",
            Self::Library => "a profile library",
            Self::Stockholm => "a Stockholm alignment",
            Self::Clustal => "a Clustal alignment",
            Self::Stack => "a stack alignment",
            Self::Fasta => "FASTA sequences",
            Self::Fastq => "FASTQ reads; check the order of the files",
            Self::Foreign(description) => description,
        }
    }
}
