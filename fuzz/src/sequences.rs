//! Sequences hold only their alphabet's letters, and do not depend on where the file is cut into chunks.

use malleus_core::Alphabet;
use malleus_io::{Batch, Result, SequenceReader, StretchReader};

use crate::open;

pub fn sequences(bytes: &[u8]) -> Result<()> {
    let reader = || SequenceReader::new(open(bytes)?, None, None);
    let whole = reader()?.read_all();
    for chunk_bytes in [1, bytes.len() / 2] {
        assert_eq!(in_chunks(reader()?, chunk_bytes).as_ref().ok(), whole.as_ref().ok());
        let residues = |batch: &Batch| batch.iter().flat_map(|record| record.residues).copied().collect();
        assert_eq!(in_stretches(reader()?, chunk_bytes).ok(), whole.as_ref().ok().map(residues));
    }
    let whole = whole?;
    for record in whole.iter() {
        assert!(record.residues.iter().all(|&letter| whole.alphabet().accepts(letter)));
        if let Some(qualities) = record.qualities {
            assert_eq!(qualities.len(), record.residues.len());
            assert!(qualities.iter().all(u8::is_ascii_graphic));
        }
    }
    Ok(())
}

fn in_stretches(reader: SequenceReader, bytes: usize) -> Result<Vec<u8>> {
    let (mut reader, mut residues) = (StretchReader::new(reader), Vec::new());
    while let Some(stretches) = reader.next_stretches(bytes)? {
        residues.extend(stretches.batch.iter().flat_map(|record| record.residues));
    }
    Ok(residues)
}

fn in_chunks(mut reader: SequenceReader, chunk_bytes: usize) -> Result<Batch> {
    let mut all = Batch::new(reader.alphabet().unwrap_or(Alphabet::Protein));
    while let Some(chunk) = reader.next_chunk(chunk_bytes)? {
        chunk.parse()?.iter().for_each(|record| all.push(record));
    }
    Ok(all)
}
