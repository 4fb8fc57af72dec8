//! Reads sequences in two steps: one thread cuts the input into chunks, and any thread parses them.

mod batch;
pub(crate) mod embl;
mod entry;
pub(crate) mod fasta;
mod fastq;
pub(crate) mod genbank;
mod phred;
mod rows;
mod stretches;

use malleus_core::{Alphabet, LetterCounts};

pub use batch::{Batch, Record};
pub use phred::Phred;
pub use stretches::{StretchReader, Stretches};

use crate::input::{Format, Piece};
use crate::{Input, Kind, Result};
use entry::Dialect;
use phred::QualityRange;
use rows::Rows;

/// Reads FASTA, FASTQ, GenBank, EMBL, UniProt, or the rows of an alignment without their gaps.
pub struct SequenceReader {
    source: Source,
    alphabet: Option<Alphabet>,
}

enum Source {
    Fasta(Input),
    Fastq(Input, Phred),
    Entries(Input, &'static Dialect),
    Rows(Rows),
}

impl SequenceReader {
    /// Starts reading. An alphabet or quality encoding that is not given is decided from the first part.
    pub fn new(mut input: Input, alphabet: Option<Alphabet>, phred: Option<Phred>) -> Result<Self> {
        let (source, found) = match input.format() {
            Format::Empty | Format::Fasta if alphabet.is_some() => (Source::Fasta(input), None),
            Format::Empty | Format::Fasta => {
                let found = sample(&mut input, fasta::count_letters)?;
                (Source::Fasta(input), found)
            }
            Format::Fastq => {
                let mut qualities = QualityRange::default();
                let found = sample(&mut input, |text| fastq::count_letters(text, &mut qualities))?;
                (Source::Fastq(input, phred.unwrap_or(qualities.encoding())), found)
            }
            format @ (Format::GenBank | Format::Embl) => {
                let dialect = if format == Format::Embl { &embl::DIALECT } else { &genbank::DIALECT };
                let found = sample(&mut input, |text| dialect.count_letters(text))?;
                (Source::Entries(input, dialect), found)
            }
            _ if input.kind() == Kind::Alignment => {
                let rows = Rows::read(input)?;
                let found = rows.count_letters().alphabet();
                (Source::Rows(rows), found)
            }
            _ => return Err(input.mismatch("sequences")),
        };
        Ok(Self { source, alphabet: alphabet.or(found) })
    }

    /// The alphabet of the whole file; `None` if none was given and the file has no residues.
    pub fn alphabet(&self) -> Option<Alphabet> {
        self.alphabet
    }

    /// The encoding in which qualities are read, for FASTQ.
    pub fn phred(&self) -> Option<Phred> {
        match self.source {
            Source::Fastq(_, phred) => Some(phred),
            _ => None,
        }
    }

    /// The next records, unparsed: the fewest that take up `about_bytes` of text, and at least one.
    pub fn next_chunk(&mut self, about_bytes: usize) -> Result<Option<Chunk>> {
        let alphabet = self.batch_alphabet();
        let content = match &mut self.source {
            Source::Fasta(input) => input.next_piece_before(fasta::MARKER, about_bytes)?.map(Content::Fasta),
            Source::Fastq(input, phred) => {
                let piece = input.next_piece(about_bytes, fastq::cutter(about_bytes))?;
                piece.map(|piece| Content::Fastq(piece, *phred))
            }
            Source::Entries(input, dialect) => input
                .next_piece_before(dialect.marker, about_bytes)?
                .map(|piece| Content::Entries(piece, dialect)),
            Source::Rows(rows) => rows.next_batch(about_bytes, alphabet)?.map(Content::Parsed),
        };
        Ok(content.map(|content| Chunk { content, alphabet }))
    }

    /// All remaining records in one batch.
    pub fn read_all(mut self) -> Result<Batch> {
        self.next_chunk(usize::MAX)?.map_or_else(|| Ok(Batch::new(self.batch_alphabet())), Chunk::parse)
    }

    /// Records without any residues suit every alphabet.
    fn batch_alphabet(&self) -> Alphabet {
        self.alphabet.unwrap_or(Alphabet::Protein)
    }
}

/// The alphabet of the input's first part, which grows until it has residues.
fn sample(input: &mut Input, mut count: impl FnMut(&[u8]) -> LetterCounts) -> Result<Option<Alphabet>> {
    let mut wanted = 1 << 17;
    loop {
        let text = input.peek(wanted)?;
        let alphabet = count(text).alphabet();
        if alphabet.is_some() || text.len() < wanted {
            return Ok(alphabet);
        }
        wanted *= 2;
    }
}

/// Whole records, waiting to be parsed.
pub struct Chunk {
    content: Content,
    alphabet: Alphabet,
}

enum Content {
    Fasta(Piece),
    Fastq(Piece, Phred),
    Entries(Piece, &'static Dialect),
    Parsed(Batch),
}

impl Chunk {
    /// The bytes of text, or of residues if they are already parsed.
    pub fn size(&self) -> usize {
        match &self.content {
            Content::Fasta(piece) | Content::Fastq(piece, _) | Content::Entries(piece, _) => {
                piece.bytes.len()
            }
            Content::Parsed(batch) => batch.residue_count(),
        }
    }

    /// Parses and checks the records.
    pub fn parse(self) -> Result<Batch> {
        match self.content {
            Content::Fasta(piece) => piece.parse(|piece| fasta::parse(piece, self.alphabet)),
            Content::Fastq(piece, phred) => piece.parse(|piece| fastq::parse(&piece, self.alphabet, phred)),
            Content::Entries(piece, dialect) => {
                piece.parse(|piece| dialect.parse(piece.lines(), self.alphabet))
            }
            Content::Parsed(batch) => Ok(batch),
        }
    }
}
