//! FASTQ. needletail reads the usual four lines a record; what it refuses is read again line by line,
//! which takes wrapped records and blank lines, and explains what is really wrong.

use malleus_core::{Alphabet, LetterCounts};
use needletail::parser::{FastqReader, FastxReader};

use super::batch::Batch;
use super::phred::{Phred, QualityRange};
use crate::error::{Fault, Parsed};
use crate::input::Piece;
use crate::letters::Letters;
use crate::lines::{Line, Lines, split_word};

pub(super) fn parse(piece: &Piece, alphabet: Alphabet, phred: Phred) -> Parsed<Batch> {
    let reads = || Reads::new(alphabet, phred, piece.bytes.len());
    parse_four_lines(&piece.bytes, reads()).map_or_else(|| parse_any(piece.lines(), reads()), Ok)
}

fn parse_four_lines(text: &[u8], mut reads: Reads) -> Option<Batch> {
    let mut reader = FastqReader::new(text);
    while let Some(record) = reader.next() {
        let record = record.ok()?;
        reads.push(record.id(), record.raw_seq(), record.qual()?).ok()?;
    }
    Some(reads.batch)
}

fn parse_any(mut lines: Lines, mut reads: Reads) -> Parsed<Batch> {
    let join = |text| Lines::new(text, 1).flat_map(|line| line.text).copied().collect::<Vec<u8>>();
    while let Some(entry) = Entry::next(&mut lines)? {
        let pushed = reads.push(&entry.header.text[1..], &join(entry.bases), &join(entry.qualities));
        pushed.map_err(|cause| fault(entry.header, cause))?;
    }
    Ok(reads.batch)
}

/// Counts the bases, and notes the qualities, of the whole records that `text` starts with.
pub(super) fn count_letters(text: &[u8], qualities: &mut QualityRange) -> LetterCounts {
    let (mut counts, mut lines) = (LetterCounts::default(), Lines::new(text, 1));
    while let Ok(Some(entry)) = Entry::next(&mut lines) {
        counts.add(entry.bases);
        Lines::new(entry.qualities, 1).for_each(|line| qualities.add(line.text));
    }
    counts
}

/// Finds the first end of a record past `about` bytes, in a text that grows from call to call.
///
/// Quality lines may start with `@`, so the only sure way is to walk the records from the start.
pub(super) fn cutter(about: usize) -> impl FnMut(&[u8]) -> Option<usize> {
    let mut walked = 0;
    move |text| {
        let whole_lines = memchr::memrchr(b'\n', text).filter(|&at| at + 1 >= about)? + 1;
        let mut lines = Lines::new(&text[walked..whole_lines], 1);
        loop {
            let entry = Entry::next(&mut lines);
            let reached = whole_lines - lines.rest().len();
            match entry {
                Ok(Some(_)) if reached >= about => return Some(reached),
                Ok(Some(_)) => walked = reached,
                _ if reached == whole_lines => return None,
                // The record is broken, as the parser will report.
                _ => return Some(reached),
            }
        }
    }
}

/// One record as it stands in the file, with the line ends in its bases and qualities.
struct Entry<'a> {
    header: Line<'a>,
    bases: &'a [u8],
    qualities: &'a [u8],
}

impl<'a> Entry<'a> {
    fn next(lines: &mut Lines<'a>) -> Parsed<Option<Self>> {
        let Some(header) = lines.find(|line| !line.is_preamble()) else { return Ok(None) };
        if !header.text.starts_with(b"@") {
            return Err(
                header.fault("expected '@' to start a FASTQ record, after the last one's quality line")
            );
        }
        let since = |start: &'a [u8], lines: &Lines| &start[..start.len() - lines.rest().len()];

        let (start, mut bases, mut base_count) = (lines.rest(), &[][..], 0);
        loop {
            match lines.next().map(|line| line.text) {
                None => return Err(fault(header, "the file is truncated before the quality line")),
                Some([b'+', ..]) => break,
                Some([b'@', ..]) => {
                    return Err(fault(header, "the '+' line and the quality line are missing"));
                }
                Some(text) => (bases, base_count) = (since(start, lines), base_count + text.len()),
            }
        }

        let (start, mut quality_count) = (lines.rest(), 0);
        // How many there were before the first line that may be the next record's header.
        let mut surely_qualities = None;
        while quality_count < base_count {
            let Some(line) = lines.next() else { break };
            if quality_count > 0 && line.text.starts_with(b"@") {
                surely_qualities.get_or_insert(quality_count);
            }
            quality_count += line.text.len();
        }
        if quality_count != base_count {
            let truncated = quality_count < base_count && surely_qualities.is_none();
            let hint = if truncated { "; the file may be truncated" } else { "" };
            let count = surely_qualities.unwrap_or(quality_count);
            return Err(fault(header, format!("{base_count} bases but {count} quality values{hint}")));
        }
        Ok(Some(Self { header, bases, qualities: since(start, lines) }))
    }
}

fn fault(header: Line, cause: impl Into<String>) -> Fault {
    header.fault(cause).within("record", split_word(&header.text[1..]).0)
}

/// Checks reads and gathers them.
struct Reads {
    batch: Batch,
    letters: &'static Letters,
    phred: Phred,
}

impl Reads {
    fn new(alphabet: Alphabet, phred: Phred, text_bytes: usize) -> Self {
        let mut batch = Batch::new(alphabet);
        batch.residues.reserve(text_bytes / 2);
        batch.qualities.reserve(text_bytes / 2);
        Self { batch, letters: Letters::residues(alphabet), phred }
    }

    fn push(&mut self, header: &[u8], bases: &[u8], qualities: &[u8]) -> Result<(), String> {
        let Self { batch, letters, phred } = self;
        batch.begin_with_header(header);
        if letters.keeps_all(bases) {
            batch.residues.extend_from_slice(bases);
        } else {
            // Early Illumina pipelines wrote `.` for an uncalled base.
            let called: Vec<u8> = bases.iter().map(|&base| if base == b'.' { b'N' } else { base }).collect();
            letters.append(&called, &mut batch.residues)?;
        }
        phred.append(qualities, &mut batch.qualities)?;
        if batch.residues.len() != batch.qualities.len() {
            return Err("a gap, space or digit stands among the bases, and has a quality value".into());
        }
        batch.end(batch.residues.len(), true);
        Ok(())
    }
}
