//! What GenBank and EMBL share: entries of tagged lines, then numbered lines of residues, then `//`.

use malleus_core::{Alphabet, LetterCounts};

use super::batch::{Batch, length_without_stop};
use crate::error::Parsed;
use crate::letters::Letters;
use crate::lines::{Line, Lines, append_words, split_word, string, words};
use crate::number::parse_count;

/// The tags of one database.
pub(crate) struct Dialect {
    /// What an entry's first line starts with. The name and the length follow.
    pub marker: &'static [u8],
    /// What the description's lines start with. An indented line continues the one above.
    pub description: &'static [u8],
    /// What the line above the residues starts with.
    pub residues: &'static [u8],
    /// A phrase on the first line of the free text that heads a release's files.
    pub banner: Option<&'static [u8]>,
}

impl Dialect {
    /// Whether a file may start with this line.
    pub fn opens(&self, line: &[u8]) -> bool {
        line.starts_with(self.marker) || self.is_banner(line)
    }

    /// What follows the marker on an entry's first line. With nothing there, the line has lost its spaces.
    fn title<'a>(&self, line: &'a [u8]) -> Option<&'a [u8]> {
        line.strip_prefix(self.marker).or((line == self.marker.trim_ascii()).then_some(b""))
    }

    fn is_banner(&self, line: &[u8]) -> bool {
        self.banner.is_some_and(|phrase| memchr::memmem::find(line, phrase).is_some())
    }

    /// Counts the residues of a text that may stop anywhere.
    pub(super) fn count_letters(&self, text: &[u8]) -> LetterCounts {
        let (mut counts, mut lines) = (LetterCounts::default(), Lines::new(text, 1));
        while lines.any(|line| line.text.starts_with(self.residues)) {
            lines
                .by_ref()
                .take_while(|line| !line.text.starts_with(b"//"))
                .for_each(|line| counts.add(line.text));
        }
        counts
    }

    /// Reads whole entries until the lines run out.
    pub(super) fn parse(&self, mut lines: Lines, alphabet: Alphabet) -> Parsed<Batch> {
        let (mut batch, letters) = (Batch::new(alphabet), Letters::residues(alphabet));
        let mut in_banner = false;
        while let Some(line) = lines.find(|line| !line.is_preamble()) {
            if let Some(title) = self.title(line.text) {
                let name = split_word(title).0;
                let name = name.strip_suffix(b";").unwrap_or(name);
                let read = self.entry(line, name, &mut lines, letters, &mut batch);
                read.map_err(|fault| fault.within("record", name))?;
                in_banner = false;
            } else if (in_banner && line.text != b"//") || self.is_banner(line.text) {
                in_banner = true;
            } else {
                return Err(
                    line.fault(format!("expected {} to start an entry", string(self.marker.trim_ascii())))
                );
            }
        }
        Ok(batch)
    }

    fn entry(
        &self,
        first: Line,
        name: &[u8],
        lines: &mut Lines,
        letters: &Letters,
        batch: &mut Batch,
    ) -> Parsed<()> {
        let (mut description, mut describing) = (String::new(), false);
        loop {
            let line = self.next_line(lines)?;
            if line.text.starts_with(self.residues) {
                break;
            } else if line.text == b"//" {
                return Err(
                    line.fault("the entry has no residues; download it with its sequence, or as FASTA")
                );
            }
            let continued = (describing && line.text.starts_with(b" ")).then_some(line.text);
            let more = line.text.strip_prefix(self.description).or(continued);
            describing = more.is_some();
            append_words(&mut description, more.unwrap_or_default().trim_ascii());
        }
        batch.begin(&string(name), &description);

        let (start, mut cells) = (batch.residues.len(), 0);
        loop {
            let line = self.next_line(lines)?;
            if line.text == b"//" {
                break;
            }
            letters.append(line.text, &mut batch.residues).map_err(|cause| line.fault(cause))?;
            // Gaps count toward the length, though they are dropped.
            cells +=
                line.text.iter().filter(|cell| cell.is_ascii_graphic() && !cell.is_ascii_digit()).count();
        }
        if let Some(length) = stated_length(first.text).map_err(|cause| first.fault(cause))?
            && length != cells
        {
            return Err(first.fault(format!("the length is given as {length}, but {cells} residues follow")));
        }
        batch.residues.truncate(start + length_without_stop(&batch.residues[start..]));
        batch.end(batch.residues.len(), false);
        Ok(())
    }

    fn next_line<'a>(&self, lines: &mut Lines<'a>) -> Parsed<Line<'a>> {
        let line = lines.next().filter(|line| self.title(line.text).is_none());
        line.ok_or_else(|| lines.fault("the entry is truncated before its closing '//'"))
    }
}

/// The number before `bp` or `aa` on an entry's first line, past the tag and the name.
fn stated_length(line: &[u8]) -> Result<Option<usize>, String> {
    let is_unit = |word: &[u8]| matches!(word, b"bp" | b"aa" | b"BP." | b"AA.");
    let length = words(line).zip(words(line).skip(1)).skip(2).find(|(_, unit)| is_unit(unit));
    length.map(|(number, _)| parse_count(number)).transpose()
}
