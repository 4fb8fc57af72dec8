//! FASTA in pieces of bounded size, however long its records and its lines are.

use super::{Batch, SequenceReader, Source, fasta};
use crate::Result;
use crate::lines::line_length;

/// Reads sequences without ever holding a whole chromosome, if they are FASTA.
pub struct StretchReader {
    reader: SequenceReader,
    /// The name of the last record that was begun.
    open: Option<String>,
}

/// Records, of which the first and the last may be only parts.
pub struct Stretches {
    /// The records.
    pub batch: Batch,
    /// Whether the first goes on with the last one of the stretches before.
    pub continues: bool,
}

impl StretchReader {
    /// Takes over a reader that has not been used.
    pub fn new(reader: SequenceReader) -> Self {
        Self { reader, open: None }
    }

    /// The records of about so many bytes of text.
    pub fn next_stretches(&mut self, about_bytes: usize) -> Result<Option<Stretches>> {
        let alphabet = self.reader.batch_alphabet();
        let Source::Fasta(input) = &mut self.reader.source else {
            let chunk = self.reader.next_chunk(about_bytes)?;
            return chunk.map(|chunk| Ok(Stretches { batch: chunk.parse()?, continues: false })).transpose();
        };
        let Some(mut piece) = input.next_piece(about_bytes, |text| cut(text, about_bytes.max(1)))? else {
            return Ok(None);
        };
        let continued = self.open.take().filter(|_| !piece.bytes.starts_with(fasta::MARKER));
        if let Some(name) = &continued {
            piece.bytes = [fasta::MARKER, name.as_bytes(), b"\n", &piece.bytes].concat();
            piece.first_line -= 1;
        }
        let batch = piece.parse(|piece| fasta::parse(piece, alphabet))?;
        self.open = batch.iter().next_back().map(|record| record.name.to_owned());
        Ok(Some(Stretches { batch, continues: continued.is_some() }))
    }
}

/// The first place from `about` on that starts a header, or lies between two residues. Neither changes how
/// the text on either side is read.
fn cut(text: &[u8], about: usize) -> Option<usize> {
    let mut start = memchr::memrchr(b'\n', text.get(..about)?).map_or(0, |at| at + 1);
    while start < text.len() {
        let line = &text[start..][..line_length(&text[start..])];
        if start >= about && line.starts_with(fasta::MARKER) {
            return Some(start);
        }
        let residues = &line[..memchr::memchr(b'>', line).unwrap_or(line.len())];
        let is_between = |&at: &usize| residues[at - 1..=at].iter().all(u8::is_ascii_alphabetic);
        if !matches!(line, [b';' | b'#', ..])
            && let Some(at) = (about.saturating_sub(start).max(1)..residues.len()).find(is_between)
        {
            return Some(start + at);
        }
        start += line.len();
    }
    None
}
