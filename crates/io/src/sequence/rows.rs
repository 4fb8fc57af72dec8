//! The rows of alignments, served as sequences.

use malleus_core::{Alphabet, LetterCounts, Row};

use super::batch::{Batch, length_without_stop};
use crate::error::Fault;
use crate::letters::Letters;
use crate::{Input, Result, read_alignments};

pub(super) struct Rows {
    file: String,
    rows: std::vec::IntoIter<Row>,
}

impl Rows {
    pub fn read(input: Input) -> Result<Self> {
        let file = input.name().to_owned();
        let rows: Vec<Row> =
            read_alignments(input)?.into_iter().flat_map(|alignment| alignment.rows).collect();
        Ok(Self { file, rows: rows.into_iter() })
    }

    pub fn count_letters(&self) -> LetterCounts {
        let mut counts = LetterCounts::default();
        self.rows.as_slice().iter().for_each(|row| counts.add(&row.text));
        counts
    }

    pub fn next_batch(&mut self, about_bytes: usize, alphabet: Alphabet) -> Result<Option<Batch>> {
        let (mut batch, letters) = (Batch::new(alphabet), Letters::residues(alphabet));
        for row in self.rows.by_ref() {
            let start = batch.residues.len();
            let appended = letters.append(&row.text, &mut batch.residues);
            appended.map_err(|cause| Fault::new(cause).within("row", &row.name).in_file(&self.file))?;
            let end = start + length_without_stop(&batch.residues[start..]);
            batch.residues.truncate(end);
            batch.begin(&row.name, &row.description);
            batch.end(end, false);
            if end >= about_bytes {
                break;
            }
        }
        Ok((!batch.is_empty()).then_some(batch))
    }
}
