//! Recognises a format by the first bytes of a file.

use crate::alignment::{msf, phylip, selex};
use crate::lines::{Line, Lines};
use crate::profile::h3m;
use crate::sequence::{embl, genbank};

/// The first bytes of a profile library.
pub(crate) const LIBRARY_MAGIC: &[u8; 8] = b"MALLEUSX";

/// What an input holds, as far as its first lines tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Nothing but blank lines and comments.
    Empty,
    /// Profiles, in HMMER's text or binary formats or as JSON.
    Profiles,
    /// An indexed library of profiles.
    Library,
    /// A format that is always an alignment.
    Alignment,
    /// FASTA, which may be an alignment or single sequences.
    Fasta,
    /// A format that is always single sequences.
    Sequences,
    /// A bedGraph track.
    Track,
    /// Nothing that can be read. Any reader's error says what it looks like.
    Unknown,
}

/// Which parser an input goes to. It is public only to keep each fuzz target on its own.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Empty,
    Hmm,
    H3m,
    Json,
    Library,
    Shard,
    Stockholm,
    Clustal,
    Stack,
    Phylip,
    Msf,
    /// SELEX or PSI-BLAST.
    Selex,
    Fasta,
    Fastq,
    GenBank,
    /// EMBL or UniProt.
    Embl,
    BedGraph,
    /// Something that we do not read, described for an error.
    Foreign(&'static str),
}

impl Format {
    pub(crate) const UNKNOWN_TEXT: Self = Self::Foreign("text of no known format");

    /// Recognises the formats that must not be decoded as text.
    pub(crate) fn of_binary(magic: &[u8]) -> Option<Self> {
        Some(Self::Foreign(match magic {
            _ if magic.starts_with(LIBRARY_MAGIC) => return Some(Self::Library),
            _ if magic.starts_with(crate::shard::MAGIC) => return Some(Self::Shard),
            _ if h3m::version(magic).is_some() => return Some(Self::H3m),
            // No text starts so, since the second byte cannot follow the first in UTF-8.
            [0x80..=0xff, 0xed | 0xe6 | 0xf0, 0xe2..=0xed | 0xb3, 0xe8 | 0xb3, ..] => {
                "a binary HMMER file that is not an .h3m of version 3/b to 3/f; use the text profile"
            }
            [b'B', b'A', b'M', 1, ..] | [b'C', b'R', b'A', b'M', 1..=4, ..] => {
                "a BAM or CRAM file; convert it with `samtools fastq`"
            }
            [b'P', b'K', 3, 4, ..] => "a zip archive or an office document; unpack it or save it as text",
            _ => return None,
        }))
    }

    /// Recognises text by its `head`, which stops anywhere unless it `is_all` there is.
    pub(crate) fn of_text(head: &[u8], is_all: bool) -> Self {
        let is_stockholm = |line: &Line| {
            line.text.starts_with(b"# STOCKHOLM")
                || matches!(line.text, [b'#', b'=', b'G', b'F' | b'S' | b'C' | b'R', ..])
        };
        let end = if is_all { head.len() } else { memchr::memrchr(b'\n', head).unwrap_or(0) };
        let whole_lines = Lines::new(&head[..end], 1);
        let Some(line) = Lines::new(head, 1).find(|line| is_stockholm(line) || !line.is_preamble()) else {
            return Self::Empty;
        };
        let text = line.text.trim_ascii_start();
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| text.starts_with(prefix.as_bytes()));
        let contains = |phrase: &str| memchr::memmem::find(text, phrase.as_bytes()).is_some();
        match text {
            _ if is_stockholm(&line) => Self::Stockholm,
            _ if starts(&["@HD\t", "@SQ\t"]) => Self::Foreign("a SAM file; convert it with `samtools fastq`"),
            [b'>', _, _, b';', ..] if is_pir(whole_lines.clone()) => {
                Self::Foreign("a PIR file; save it as FASTA")
            }
            [b'>', ..] => Self::Fasta,
            [b'"', b'>', ..] => Self::Foreign("FASTA in a spreadsheet's quotes; remove them"),
            _ if head.get(..6).is_some_and(|word| word.eq_ignore_ascii_case(b"#NEXUS")) => {
                Self::Foreign("a NEXUS file; save it as FASTA")
            }
            _ if starts(&["HHsearch"]) => Self::Foreign("an HH-suite profile; use its A3M alignment"),
            _ if starts(&["INFERNAL"]) => Self::Foreign("a covariance model; use its Stockholm alignment"),
            _ if starts(&["version https://git-lfs"]) => {
                Self::Foreign("a Git LFS pointer; run `git lfs pull`")
            }
            [b'@', ..] => Self::Fastq,
            _ if starts(&["{\\rtf"]) => Self::Foreign("a rich text document; save it as plain text"),
            [b'{', ..] => Self::Json,
            [b'<', ..] => Self::Foreign("an HTML or XML page; a download may have failed"),
            _ if starts(&["HMMER3/", "HMMER2"]) => Self::Hmm,
            _ if whole_lines.clone().any(|line| msf::is_header(line.text)) => Self::Msf,
            _ if starts(&["CLUSTAL"]) || contains("sequence alignment") || contains("ClustalW") => {
                Self::Clustal
            }
            _ if crate::alignment::is_ruler(text) => Self::Stack,
            _ if genbank::DIALECT.opens(line.text) => Self::GenBank,
            _ if embl::DIALECT.opens(line.text) => Self::Embl,
            _ if crate::bedgraph::is_start(whole_lines.clone()) => Self::BedGraph,
            _ if phylip::is_header(text) => Self::Phylip,
            _ if head.contains(&0) => Self::Foreign("binary data of no known format"),
            _ if text.iter().all(u8::is_ascii_alphabetic) => {
                Self::Foreign("letters without a name; FASTA needs a line such as '>name' above them")
            }
            _ if selex::is_start(whole_lines) => Self::Selex,
            _ => Self::UNKNOWN_TEXT,
        }
    }

    pub fn kind(self) -> Kind {
        match self {
            Self::Empty => Kind::Empty,
            Self::Hmm | Self::H3m | Self::Json => Kind::Profiles,
            Self::Library => Kind::Library,
            Self::Stockholm | Self::Clustal | Self::Stack | Self::Phylip | Self::Msf | Self::Selex => {
                Kind::Alignment
            }
            Self::Fasta => Kind::Fasta,
            Self::BedGraph => Kind::Track,
            Self::Fastq | Self::GenBank | Self::Embl => Kind::Sequences,
            Self::Shard | Self::Foreign(_) => Kind::Unknown,
        }
    }

    /// What completes "but found ...".
    pub fn description(self) -> &'static str {
        match self {
            Self::Empty => "an empty file",
            Self::Hmm | Self::H3m => "a HMMER profile; check the order of the files",
            Self::Json => "JSON, as used for a profile; check the order of the files",
            Self::Library => "a profile library",
            Self::Shard => "a shard of a search, which `malleus merge` reads",
            Self::Stockholm => "a Stockholm alignment",
            Self::Clustal => "a Clustal alignment",
            Self::Stack => "a stack alignment",
            Self::Phylip => "a PHYLIP alignment",
            Self::Msf => "an MSF alignment",
            Self::Selex => "a SELEX or PSI-BLAST alignment",
            Self::GenBank => "GenBank sequences; check the order of the files",
            Self::Embl => "EMBL or UniProt sequences; check the order of the files",
            Self::BedGraph => "a BED or bedGraph track",
            Self::Fasta => "FASTA sequences",
            Self::Fastq => "FASTQ reads; check the order of the files",
            Self::Foreign(description) => description,
        }
    }
}

/// PIR looks like FASTA, but a type leads each name, and a title line stands above residues that end in `*`.
fn is_pir(lines: Lines) -> bool {
    const TYPES: [&[u8]; 8] = [b">P1;", b">F1;", b">DL;", b">DC;", b">RL;", b">RC;", b">D1;", b">XX;"];
    let mut lines = lines.skip_while(Line::is_preamble).map(|line| line.text);
    lines.next().is_some_and(|name| TYPES.iter().any(|kind| name.starts_with(kind)))
        && lines.next().is_some_and(|title| {
            title.is_empty() || !title.iter().all(|&c| c.is_ascii_uppercase() || c == b'*')
        })
        && lines.take_while(|line| !line.starts_with(b">")).any(|line| line.ends_with(b"*"))
}
