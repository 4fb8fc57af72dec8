//! SAM, with the profile's consensus as the one reference sequence.

use std::io::{self, Write};
use std::ops::Range;

use malleus_core::{Aligned, Alphabet, Op, Profile};

use super::AlignmentStyle;
use crate::number::{push_fixed, push_integer};
use crate::{Error, Result, text};

const UNMAPPED: u8 = 4;
const REVERSED: u8 = 16;
const LONGEST_NAME: usize = 254;

pub(super) struct Sam {
    reference: String,
    /// The consensus, spelled as [`base`] spells reads.
    consensus: Vec<u8>,
    /// Whether clipped bases are left out of the record.
    hard_clip: bool,
}

impl Sam {
    pub fn new(profile: &Profile, style: &AlignmentStyle) -> Result<Self> {
        if profile.alphabet == Alphabet::Protein {
            let advice = "SAM holds only nucleotides, and this is a protein profile; use --codons for DNA reads, or another format";
            return Err(Error::Unrepresentable(advice.into()));
        }
        let forbidden = |c: char| !c.is_ascii_graphic() || "\\,\"'`()[]{}<>".contains(c);
        let mut reference = text::replace(&text::word(&profile.label.name), forbidden, "_").into_owned();
        if reference.starts_with(['*', '=']) {
            reference.insert(0, '_');
        }
        Ok(Self {
            reference,
            consensus: profile.consensus().iter().map(base).collect(),
            hard_clip: style.trim,
        })
    }

    pub fn write_header(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "@HD\tVN:1.6\tSO:unsorted")?;
        writeln!(out, "@SQ\tSN:{}\tLN:{}", self.reference, self.consensus.len())?;
        writeln!(out, "@PG\tID:malleus\tPN:malleus\tVN:{}", env!("CARGO_PKG_VERSION"))
    }

    pub fn push_record(&self, out: &mut Vec<u8>, aligned: &Aligned) {
        let span = aligned.path.span();
        push_name(out, &aligned.name);
        out.push(b'\t');
        push_integer(
            out,
            UNMAPPED * u8::from(span.is_none()) + REVERSED * u8::from(aligned.reading.is_reversed()),
        );
        let mut kept = 0..aligned.residues.len();
        let edits = match span {
            Some((residues, columns)) => {
                out.push(b'\t');
                out.extend_from_slice(self.reference.as_bytes());
                out.push(b'\t');
                push_integer(out, columns.start + 1);
                // With one reference and one placement, there is no mapping quality to give.
                out.extend_from_slice(b"\t255\t");
                if self.hard_clip {
                    kept = residues.clone();
                }
                Some(self.push_cigar(out, aligned, residues, columns))
            }
            None => {
                out.extend_from_slice(b"\t*\t0\t0\t*");
                None
            }
        };
        out.extend_from_slice(b"\t*\t0\t0\t");
        out.extend(aligned.residues[kept.clone()].iter().map(base));
        out.extend_from_slice(if kept.is_empty() { b"*\t" } else { b"\t" });
        let qualities = aligned.qualities.as_ref().filter(|_| !kept.is_empty());
        out.extend_from_slice(qualities.map_or(b"*", |qualities| &qualities[kept]));
        push_tags(out, aligned, edits);
        out.push(b'\n');
    }

    /// Appends the CIGAR string, clipped to the span of the matches, and returns the edit distance.
    fn push_cigar(
        &self,
        out: &mut Vec<u8>,
        aligned: &Aligned,
        residues: Range<usize>,
        columns: Range<usize>,
    ) -> usize {
        let mut push = |length: usize, operation: u8| {
            if length > 0 {
                push_integer(out, length);
                out.push(operation);
            }
        };
        let clip = if self.hard_clip { b'H' } else { b'S' };
        let mut edits = 0;
        push(residues.start, clip);
        for (run, residue, column) in aligned.path.placed_runs() {
            if !residues.contains(&residue) || !columns.contains(&column) {
                continue;
            }
            let length = run.len as usize;
            if run.op == Op::Match {
                let pairs = aligned.residues[residue..][..length].iter().zip(&self.consensus[column..]);
                edits +=
                    pairs.map(|(read, &expected)| u32::from(base(read) != expected)).sum::<u32>() as usize;
                push(length, b'M');
            } else {
                edits += length;
                push(length, if run.op == Op::Insert { b'I' } else { b'D' });
            }
        }
        push(aligned.residues.len() - residues.end, clip);
        edits
    }
}

/// A letter as BAM can store it: in upper case, and with neither `U` nor `X`.
fn base(letter: &u8) -> u8 {
    let letter = letter.to_ascii_uppercase();
    let letter = if letter == b'U' { b'T' } else { letter };
    if letter == b'X' { b'N' } else { letter }
}

fn push_name(out: &mut Vec<u8>, name: &str) {
    let allowed = |byte: u8| if byte.is_ascii_graphic() && byte != b'@' { byte } else { b'_' };
    out.extend(text::word(name).bytes().take(LONGEST_NAME).map(allowed));
}

fn push_tags(out: &mut Vec<u8>, aligned: &Aligned, edits: Option<usize>) {
    if let Some(edits) = edits {
        out.extend_from_slice(b"\tNM:i:");
        push_integer(out, edits);
    }
    if let Some(bits) = aligned.bits.filter(|bits| bits.is_finite()) {
        out.extend_from_slice(b"\tAS:i:");
        push_integer(out, bits.round() as i32);
        out.extend_from_slice(b"\tZB:f:");
        push_fixed(out, bits.into(), 2);
    }
    if !aligned.description.is_empty() {
        out.extend_from_slice(b"\tCO:Z:");
        out.extend(
            text::line(&aligned.description).bytes().map(|byte| if byte.is_ascii() { byte } else { b'_' }),
        );
    }
}
