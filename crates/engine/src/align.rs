//! The `align` job: every sequence on one profile.

use malleus_core::{
    Aligned, Aligner, AlignerWorkspace, Alphabet, Decoding, Mode, Path, Placement, Profile, TooLarge,
};
use malleus_io::Record;

use crate::readings::{Readings, letters_on_strand};
use crate::{Error, ReadingOptions, Result, Sequences, pipeline};

/// The text of one task: some milliseconds of work.
const PORTION_BYTES: usize = 24 << 10;

/// A random read reaches this local score about once in ten thousand times.
const LEAST_READ_BITS: f32 = 10.0;
/// Proteins are mostly given as members of the family, and remote ones score little above random ones.
const LEAST_PROTEIN_BITS: f32 = 0.0;

/// How to align.
#[derive(Clone, Copy, Debug, Default)]
pub struct AlignOptions {
    /// What an alignment must cover.
    pub mode: Mode,
    /// How its path is chosen.
    pub decoding: Decoding,
    /// Whether to fill whole matrices, without a band.
    pub is_full: bool,
    /// Strands and genetic code.
    pub reading: ReadingOptions,
    /// Whether translated sequences come back as bases, with three columns for each of the profile's.
    pub as_codons: bool,
    /// Whether to align even sequences that show no sign of belonging on the profile.
    pub is_forced: bool,
    /// Whether to give each residue's confidence.
    pub wants_confidence: bool,
}

/// What became of the sequences.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Those that were placed on the profile.
    pub aligned: u64,
    /// Those of them that fit the reverse strand.
    pub reversed: u64,
    /// Those that do not belong on the profile.
    pub unmapped: u64,
}

/// Aligns sequences in batches. `prepare` gets each batch on a worker thread, and `sink` gets what it
/// returns, in input order, on the calling thread.
pub fn align<T: Send>(
    profile: &Profile,
    sequences: Sequences,
    options: &AlignOptions,
    prepare: impl Fn(Vec<Aligned>) -> T + Sync,
    mut sink: impl FnMut(T) -> Result<()>,
) -> Result<Tally> {
    let job =
        Job { aligner: Aligner::new(profile, options.mode, options.decoding, !options.is_full), options };
    let work = |portion: crate::sequences::Portion, state: &mut State| {
        let (batch, file) = portion.parse()?;
        if options.as_codons && !batch.alphabet().is_nucleotide() && batch.residue_count() > 0 {
            return Err(Error::unusable(&file, "it holds protein sequences, which have no codons to show"));
        }
        let one = |record: Record| {
            let aligned = job.align(record, batch.alphabet(), state);
            aligned.map_err(|cause| Error::unusable(&file, format!("sequence {}: {cause}", record.name)))
        };
        let rows = batch.iter().map(one).collect::<Result<Vec<_>>>()?;
        let count = |test: fn(&&Aligned) -> bool| rows.iter().filter(test).count() as u64;
        let counts = [
            count(|row| row.path.is_mapped()),
            count(|row| row.path.is_mapped() && row.reading.is_reversed()),
        ];
        Ok((counts, rows.len() as u64, prepare(rows)))
    };
    let mut tally = Tally::default();
    pipeline::run(
        sequences.portions(PORTION_BYTES, profile.alphabet),
        work,
        |([aligned, reversed], all, prepared)| {
            tally.aligned += aligned;
            tally.reversed += reversed;
            tally.unmapped += all - aligned;
            sink(prepared)
        },
    )?;
    Ok(tally)
}

#[derive(Default)]
struct State {
    readings: Readings,
    work: AlignerWorkspace,
}

struct Job<'a> {
    aligner: Aligner<'a>,
    options: &'a AlignOptions,
}

impl Job<'_> {
    fn align(
        &self,
        record: Record,
        alphabet: Alphabet,
        state: &mut State,
    ) -> std::result::Result<Aligned, TooLarge> {
        let (profile, State { readings, work }) = (self.aligner.scorer().profile(), state);
        readings.read(record.residues, alphabet, profile.alphabet, &self.options.reading);
        let Placement { reading, path, bits } =
            self.aligner.align(&readings.codes, self.least_bits(alphabet), work)?;
        let (codes, reading) = (&readings.codes[reading], readings.kinds[reading]);
        let mut row = Aligned {
            name: record.name.to_owned(),
            description: record.description.to_owned(),
            length: record.residues.len(),
            residues: letters_on_strand(record.residues, alphabet, reading),
            qualities: record.qualities.map(Vec::from),
            confidence: (self.options.wants_confidence && path.is_mapped())
                .then(|| work.dp.posteriors().confidence(&path)),
            path,
            reading,
            bits: Some(bits),
        };
        if let Some(qualities) = row.qualities.as_mut().filter(|_| reading.is_reversed()) {
            qualities.reverse();
        }
        if self.options.as_codons {
            spread_over_codons(&mut row, profile.len());
        } else if reading.frame.is_some() {
            (row.residues, row.qualities) = (Alphabet::Protein.decode(codes), None);
        }
        Ok(row)
    }

    fn least_bits(&self, alphabet: Alphabet) -> f32 {
        match (self.options.is_forced, alphabet.is_nucleotide()) {
            (true, _) => f32::NEG_INFINITY,
            (false, true) => LEAST_READ_BITS,
            (false, false) => LEAST_PROTEIN_BITS,
        }
    }
}

/// Turns the path and confidence of a translation into those of its bases.
fn spread_over_codons(row: &mut Aligned, columns: usize) {
    let (bases, before) = (row.residues.len(), usize::from(row.reading.frame.unwrap_or(0)));
    if !row.path.is_mapped() {
        row.path = Path::unmapped(bases, 3 * columns);
        return;
    }
    let after = (bases - before) % 3;
    row.path = row.path.in_codons(before, after);
    if let Some(tenths) = &mut row.confidence {
        let certain = |count| std::iter::repeat_n(10, count);
        *tenths = certain(before)
            .chain(tenths.iter().flat_map(|&tenth| [tenth; 3]))
            .chain(certain(after))
            .collect();
    }
}
