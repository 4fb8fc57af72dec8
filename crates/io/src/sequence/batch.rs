//! Many sequences in a few flat buffers.

use std::borrow::Cow;
use std::ops::Range;

use malleus_core::Alphabet;

use crate::lines::split_word;

/// One sequence, borrowed from a [`Batch`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Record<'a> {
    /// The first word of its header.
    pub name: &'a str,
    /// The rest of its header; may be empty.
    pub description: &'a str,
    /// Its letters as typed, without gaps, whitespace or a final `*`.
    pub residues: &'a [u8],
    /// One Phred+33 quality a residue.
    pub qualities: Option<&'a [u8]>,
}

/// Sequences of one alphabet, in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Batch {
    alphabet: Alphabet,
    headers: String,
    pub(super) residues: Vec<u8>,
    pub(super) qualities: Vec<u8>,
    ends: Vec<Ends>,
}

/// Where a record's parts end in the buffers. They start where the previous record's end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Ends {
    name: usize,
    description: usize,
    residues: usize,
    qualities: usize,
    has_qualities: bool,
}

impl Batch {
    /// An empty batch.
    pub fn new(alphabet: Alphabet) -> Self {
        Self {
            alphabet,
            headers: String::new(),
            residues: Vec::new(),
            qualities: Vec::new(),
            ends: Vec::new(),
        }
    }

    /// Appends a copy of a record.
    pub fn push(&mut self, record: Record) {
        self.begin(record.name, record.description);
        self.residues.extend_from_slice(record.residues);
        self.qualities.extend_from_slice(record.qualities.unwrap_or_default());
        self.end(self.residues.len(), record.qualities.is_some());
    }

    /// The alphabet of the residues.
    pub fn alphabet(&self) -> Alphabet {
        self.alphabet
    }

    /// The number of records.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no records.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The number of residues in all records.
    pub fn residue_count(&self) -> usize {
        self.residues.len()
    }

    /// The residues of all records end to end, and where each one's lie.
    pub fn joined(&self) -> (&[u8], impl Iterator<Item = Range<usize>>) {
        let ends = self.ends.iter().map(|end| end.residues);
        (&self.residues, ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end)))
    }

    /// The record at `index`, which must be less than [`len`](Self::len).
    pub fn get(&self, index: usize) -> Record<'_> {
        let (start, end) =
            (index.checked_sub(1).map_or_else(Ends::default, |at| self.ends[at]), self.ends[index]);
        Record {
            name: &self.headers[start.description..end.name],
            description: &self.headers[end.name..end.description],
            residues: &self.residues[start.residues..end.residues],
            qualities: end.has_qualities.then(|| &self.qualities[start.qualities..end.qualities]),
        }
    }

    /// The records, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Record<'_>> + DoubleEndedIterator + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Opens a record whose residues a parser will put in place itself.
    pub(super) fn begin_with_header(&mut self, header: &[u8]) {
        let header = str::from_utf8(header).map_or_else(|_| String::from_utf8_lossy(header), Cow::from);
        let (name, description) = split_word(header.as_bytes());
        let words = header.trim_ascii();
        self.begin(&words[..name.len()], &words[words.len() - description.len()..]);
    }

    pub(super) fn begin(&mut self, name: &str, description: &str) {
        self.headers.push_str(name);
        let name = self.headers.len();
        self.headers.push_str(description);
        self.ends.push(Ends { name, description: self.headers.len(), ..Ends::default() });
    }

    /// Closes the open record, if there is one.
    pub(super) fn end(&mut self, residues: usize, has_qualities: bool) {
        if let Some(last) = self.ends.last_mut() {
            *last = Ends { residues, qualities: self.qualities.len(), has_qualities, ..*last };
        }
    }

    /// The name of the open record.
    pub(super) fn last_name(&self) -> &str {
        match self.ends[..] {
            [] => "",
            [only] => &self.headers[..only.name],
            [.., before, last] => &self.headers[before.description..last.name],
        }
    }
}

/// The length of a sequence without the `*` that may stand for its stop codon.
pub(super) fn length_without_stop(residues: &[u8]) -> usize {
    residues.strip_suffix(b"*").unwrap_or(residues).len()
}
