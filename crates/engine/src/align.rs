//! The `align` job: every sequence on one profile.

use std::borrow::Cow;
use std::num::NonZeroU32;

use malleus_core::limits::check_matrix;
use malleus_core::{
    Aligned, Aligner, AlignerWorkspace, Alphabet, Decoding, Mode, Path, Placement, Profile, TooLarge,
};
use malleus_io::Record;

use crate::random::keyed_random;
use crate::readings::{Readings, placed_row};
use crate::{Error, ReadingOptions, Result, Sequences, pipeline};

/// The text of one task: some milliseconds of work.
const PORTION_BYTES: usize = 24 << 10;

/// A random read reaches this local score about once in ten thousand times.
const LEAST_READ_BITS: f32 = 10.0;
/// Proteins are mostly given as members of the family, and remote ones score little above random ones.
const LEAST_PROTEIN_BITS: f32 = -1.0;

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
    /// The number of paths to draw from each mapped sequence's posterior, in place of `decoding`. Each is a
    /// row, named `name/1`, `name/2` and so on.
    pub samples: Option<NonZeroU32>,
    /// The seed for those draws.
    pub seed: u64,
}

impl AlignOptions {
    /// The most [`samples`](Self::samples) that users may ask for: a sequence's rows are in memory together.
    pub const MOST_SAMPLES: u32 = 100_000;

    /// The profile that the rows run over, given the one from `file` that they are aligned to.
    pub fn shown<'a>(&self, profile: &'a Profile, file: &str) -> Result<Cow<'a, Profile>> {
        match (self.as_codons, profile.alphabet) {
            (false, _) => Ok(Cow::Borrowed(profile)),
            (true, Alphabet::Protein) => Ok(Cow::Owned(self.reading.genetic_code.codon_columns(profile))),
            (true, other) => Err(Error::unusable(
                file,
                format!("--codons needs a protein profile, and this one is {other}"),
            )),
        }
    }

    /// Counts the sequences behind some rows, which must be all the rows of each.
    pub fn tally<'a>(&self, rows: impl IntoIterator<Item = &'a Aligned>) -> Tally {
        let (mut mapped, mut reversed, mut unmapped) = (0, 0, 0);
        for row in rows {
            if row.path.is_mapped() {
                mapped += 1;
                reversed += u64::from(row.reading.is_reversed());
            } else {
                unmapped += 1;
            }
        }
        let each = self.rows_each() as u64;
        Tally { aligned: mapped / each, reversed: reversed / each, unmapped }
    }

    fn rows_each(&self) -> usize {
        self.samples.map_or(1, |count| count.get() as usize)
    }
}

/// Whether a row has the least bits, if any are asked for.
pub fn reaches(row: &Aligned, least_bits: Option<f64>) -> bool {
    least_bits.is_none_or(|least| row.bits.is_some_and(|bits| f64::from(bits) >= least))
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
///
/// Nucleotides are tried on both strands, and are translated if the profile is protein.
///
/// ```
/// use malleus_engine::{AlignOptions, Sequences, align, load_profiles};
/// use malleus_io::Input;
///
/// let family = ">a\nMKVLAAGIWHEDPCYRTNQF\n>b\nMKV-ASGLWHEDPCYKTNQF\n>c\nMRVLAAGIWHDDPCFRTNQY\n";
/// let profiles = load_profiles(Input::from_bytes("family", family.into())?, &Default::default())?;
/// let fragment = Sequences::from_input(Input::from_bytes("new", ">d\nAGIWHEDPCYRT\n".into())?);
///
/// let mut rows = Vec::new();
/// let keep = |batch| Ok(rows.extend(batch));
/// let tally = align(&profiles[0], fragment, &AlignOptions::default(), |batch| batch, keep)?;
/// assert_eq!(tally.aligned, 1);
/// // The residues, and the columns that they lie in.
/// assert_eq!(rows[0].path.span(), Some((0..12, 5..17)));
/// # Ok::<(), malleus_engine::Error>(())
/// ```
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
        let mut rows = Vec::new();
        for record in batch.iter() {
            job.align(record, batch.alphabet(), state, &mut rows)
                .map_err(|cause| Error::unusable(&file, format!("sequence {}: {cause}", record.name)))?;
        }
        Ok((options.tally(&rows), prepare(rows)))
    };
    let mut tally = Tally::default();
    let portions = sequences.portions(|_| PORTION_BYTES.div_ceil(options.rows_each()), profile.alphabet);
    pipeline::run(portions, work, |(more, prepared)| {
        tally.aligned += more.aligned;
        tally.reversed += more.reversed;
        tally.unmapped += more.unmapped;
        sink(prepared)
    })?;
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
    /// Appends one sequence's rows.
    fn align(
        &self,
        record: Record,
        alphabet: Alphabet,
        state: &mut State,
        rows: &mut Vec<Aligned>,
    ) -> std::result::Result<(), TooLarge> {
        let (profile, least_bits) = (self.aligner.scorer().profile(), self.least_bits(alphabet));
        let State { readings, work } = state;
        // Refused here, a chromosome is neither copied for each strand nor seeded.
        let per_residue = if alphabet.is_nucleotide() == profile.alphabet.is_nucleotide() { 1 } else { 3 };
        check_matrix(record.residues.len() / per_residue, profile.len(), 0)?;
        readings.read(record.residues, alphabet, profile.alphabet, &self.options.reading);
        if self.options.samples.is_none() {
            let placement = self.aligner.align(&readings.codes, least_bits, work)?;
            rows.push(self.row(record, alphabet, placement, state));
            return Ok(());
        }
        let mut random = keyed_random(self.options.seed, &[record.name.as_bytes(), record.residues]);
        let drawn =
            self.aligner.sample(&readings.codes, least_bits, self.options.rows_each(), &mut random, work)?;
        for (number, placement) in (1..).zip(drawn) {
            let mut row = self.row(record, alphabet, placement, state);
            if row.path.is_mapped() {
                row.name = format!("{}/{number}", record.name);
            }
            rows.push(row);
        }
        Ok(())
    }

    /// The row of a placement, while the state still holds its readings and posteriors.
    fn row(&self, record: Record, alphabet: Alphabet, placement: Placement, state: &State) -> Aligned {
        let (State { readings, work }, path) = (state, &placement.path);
        let (codes, reading) = (&readings.codes[placement.reading], readings.kinds[placement.reading]);
        let confidence = (self.options.wants_confidence && path.is_mapped())
            .then(|| work.dp.posteriors().confidence(path));
        let mut row = placed_row(record, alphabet, reading, placement, confidence);
        if self.options.as_codons {
            spread_over_codons(&mut row, self.aligner.scorer().profile().len());
        } else if reading.frame.is_some() {
            (row.residues, row.qualities) = (Alphabet::Protein.decode(codes), None);
        }
        row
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
