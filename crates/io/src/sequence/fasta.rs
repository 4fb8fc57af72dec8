//! FASTA. The residues are packed together inside the text's own buffer, so a chromosome is held once.

use malleus_core::{Alphabet, LetterCounts};

use super::batch::{Batch, length_without_stop};
use crate::error::{Fault, Parsed};
use crate::input::Piece;
use crate::letters::Letters;
use crate::lines::Lines;

/// What a record's first line starts with.
pub(crate) const MARKER: &[u8] = b">";

/// Counts the residues of a text that may stop anywhere.
pub(super) fn count_letters(text: &[u8]) -> LetterCounts {
    let mut counts = LetterCounts::default();
    for line in Lines::new(text, 1).filter(|line| !line.is_preamble()) {
        counts.add(&line.text[..memchr::memchr(b'>', line.text).unwrap_or(line.text.len())]);
    }
    counts
}

/// Reads sequences.
pub(super) fn parse(piece: Piece, alphabet: Alphabet) -> Parsed<Batch> {
    parse_with(piece, alphabet, Letters::residues(alphabet), length_without_stop, |_| {})
}

/// Reads rows with their gaps, and the line on which each starts.
pub(crate) fn parse_aligned(piece: Piece) -> Parsed<(Batch, Vec<u64>)> {
    let mut lines = Vec::new();
    let rows =
        parse_with(piece, Alphabet::Protein, Letters::aligned(), <[u8]>::len, |line| lines.push(line))?;
    Ok((rows, lines))
}

fn parse_with(
    piece: Piece,
    alphabet: Alphabet,
    letters: &Letters,
    kept_length: fn(&[u8]) -> usize,
    mut on_header: impl FnMut(u64),
) -> Parsed<Batch> {
    let (mut text, mut number) = (piece.bytes, piece.first_line);
    let mut batch = Batch::new(alphabet);
    // The open record's residues lie in `start..packed`, and the text is unread from `at` on.
    let (mut start, mut packed, mut at) = (0, 0, 0);
    while at < text.len() {
        let end = memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |length| at + length);
        let line = &text[at..end];
        let is_comment = line.starts_with(b";") || (line.starts_with(b"#") && batch.is_empty());
        if !line.starts_with(MARKER) && letters.keeps_all(line) {
            text.copy_within(at..end, packed);
            packed += end - at;
        } else if !is_comment {
            // A header starts in mid-line where files were joined and one lacked its last line end.
            let header = if line.starts_with(MARKER) {
                Some(at)
            } else {
                memchr::memchr(b'>', line).map(|offset| at + offset)
            };
            let sifted = letters.sift(&mut text, at..header.unwrap_or(end), packed);
            packed = sifted.map_err(|cause| Fault::at(number, cause).within("record", batch.last_name()))?;
            if let Some(header) = header {
                packed = start + kept_length(&text[start..packed]);
                start = packed;
                batch.end(packed, false);
                batch.begin_with_header(&text[header + 1..end]);
                on_header(number);
            }
        }
        let next = text.len().min(end + 1);
        let passed;
        (at, packed, passed) = letters.pack_lines(&mut text, next, packed);
        number += 1 + passed;
    }
    text.truncate(start + kept_length(&text[start..packed]));
    batch.end(text.len(), false);
    // Trimming a little would only keep the allocator from using the block for the next chunk.
    if text.len() < text.capacity() / 2 {
        text.shrink_to_fit();
    }
    batch.residues = text;
    Ok(batch)
}
