//! Sequences as the words of a Markov chain.

use malleus_core::Alphabet;
use malleus_io::{Input, SequenceReader, StretchReader};
use malleus_markov::Chain;

use super::{PIECE_BYTES, Piece, Run, Span, pieces};
use crate::{Error, Result, Sequences};

const KNOWN_RESIDUES: &str = "residues, or only unknown ones";

/// The alphabet of the first file, which stays to be read.
pub(crate) fn alphabet(sequences: &mut Sequences) -> Result<Alphabet> {
    let input = sequences.first_input()?;
    let file = input.name().to_owned();
    let found = SequenceReader::new(input, sequences.alphabet, sequences.phred)?.alphabet();
    found.ok_or_else(|| Error::unusable(&file, format!("it holds no {KNOWN_RESIDUES}")))
}

/// A word for each canonical residue. Any other is passed over, and the context starts afresh behind it.
pub(crate) fn read(
    sequences: Sequences,
    alphabet: Alphabet,
    chain: &Chain,
) -> impl Iterator<Item = Result<Piece<u32>>> + Send {
    let threads = rayon::current_num_threads();
    let open = move |input: Input, sequences: &Sequences| {
        let file = input.name().to_owned();
        let reader = sequences.reader(input, threads)?;
        if let Some(found) = reader.alphabet().filter(|found| found.size() != alphabet.size()) {
            return Err(Error::unusable(
                &file,
                format!("it holds {found} sequences, but the model is {alphabet}"),
            ));
        }
        let (mut reader, mut speller) =
            (StretchReader::new(reader), Speller { chain, last: None, position: 0 });
        Ok(move || {
            let Some(stretches) = reader.next_stretches(PIECE_BYTES)? else { return Ok(None) };
            let runs = stretches.batch.iter().enumerate().map(|(index, record)| {
                let opens = (index > 0 || !stretches.continues).then(|| record.name.to_owned());
                speller.spell(Run::new(opens), &alphabet.encode(record.residues))
            });
            Ok(Some(runs.collect()))
        })
    };
    pieces(sequences, KNOWN_RESIDUES, open)
}

struct Speller<'a> {
    chain: &'a Chain,
    last: Option<u32>,
    position: u64,
}

impl Speller<'_> {
    fn spell(&mut self, mut run: Run<u32>, codes: &[u8]) -> Run<u32> {
        let (mut last, mut start) = if run.opens.is_some() { (None, 0) } else { (self.last, self.position) };
        run.reach = start + codes.len() as u64;
        for known in codes.split(|&code| usize::from(code) >= self.chain.symbols()) {
            run.observations.extend(known.iter().map(|&code| *last.insert(self.chain.word(last, code))));
            run.spans.extend((!known.is_empty()).then_some(Span { start, count: known.len(), each: 1 }));
            (self.last, start) = (last.take(), start + known.len() as u64 + 1);
        }
        self.position = run.reach;
        run
    }
}
