//! Queries from whatever the user has: profiles, an index, alignments or single sequences.

use std::sync::Arc;

use bio::scores;
use malleus_core::estimate::Substitutions;
use malleus_core::limits::PROFILE_COLUMNS;
use malleus_core::{Aligned, Alphabet, Label, Op};
use malleus_io::{Batch, Input, Kind, Library, Record, SequenceReader, read_alignments};

use crate::profiles::calibrated;
use crate::{Building, Error, Monitor, Result, Stop, load_profiles};

/// What a file of queries is taken to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QueryKind {
    /// Rows of an alignment, which make one profile.
    Alignment,
    /// Sequences, each of which is a query.
    Sequences,
}

/// A substitution matrix for proteins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "these are their usual names")]
pub enum Matrix {
    Blosum30,
    Blosum45,
    #[default]
    Blosum62,
    Pam40,
    Pam120,
    Pam200,
    Pam250,
}

/// How queries become profiles.
#[derive(Clone, Copy, Debug, Default)]
pub struct QueryOptions {
    /// What the file holds, if its content is not to decide.
    pub kind: Option<QueryKind>,
    /// For alignments.
    pub building: Building,
    /// For single proteins.
    pub matrix: Matrix,
    /// For single sequences, the probability of opening a gap, in place of the usual one.
    pub gap_open: Option<f32>,
    /// The same for extending it.
    pub gap_extend: Option<f32>,
}

/// What a search looks for.
pub struct Queries {
    /// Their profiles.
    pub library: Arc<Library>,
    /// The sequences that they are, if they are single ones.
    pub singles: Option<Batch>,
}

impl From<Library> for Queries {
    fn from(library: Library) -> Self {
        Self { library: library.into(), singles: None }
    }
}

impl Queries {
    /// Whether they are nucleotides. A search refuses a mixture.
    pub fn is_nucleotide(&self) -> bool {
        self.library.summaries().iter().any(|summary| summary.alphabet.is_nucleotide())
    }

    pub(super) fn first_rows(&self) -> Vec<Aligned> {
        self.singles.iter().flat_map(Batch::iter).map(first_row).collect()
    }
}

/// A single sequence as the first row of its alignment.
pub(super) fn first_row(record: Record) -> Aligned {
    let (name, description, length) =
        (record.name.to_owned(), record.description.to_owned(), record.residues.len());
    let path = [(Op::Match, length)].into_iter().collect();
    Aligned { name, description, length, residues: record.residues.to_vec(), path, ..Aligned::default() }
}

/// The queries of a file: profiles, an index, alignments or single sequences.
///
/// FASTA is an alignment only if it has a gap and its rows line up.
pub fn load_queries(mut input: Input, options: &QueryOptions, monitor: &dyn Monitor) -> Result<Queries> {
    let (file, mut kind) = (input.name().to_owned(), options.kind);
    match input.kind() {
        _ if Library::can_open(&input) => return Ok(Library::open(input)?.into()),
        Kind::Profiles => kind = None,
        Kind::Sequences => kind = Some(QueryKind::Sequences),
        Kind::Fasta if kind.is_none() => {
            let text = input.into_bytes()?;
            if has_gap(&text) {
                let copy = || Input::from_bytes(&file, text.clone());
                let built = load_profiles(copy()?, &options.building);
                if built.is_ok() || !read_alignments(copy()?).is_err_and(|error| error.is_unaligned()) {
                    return Ok(Library::new(built?).into());
                }
            }
            kind = Some(QueryKind::Sequences);
            input = Input::from_bytes(&file, text)?;
        }
        _ => {}
    }
    if kind != Some(QueryKind::Sequences) {
        return Ok(Library::new(load_profiles(input, &options.building)?).into());
    }
    let records = SequenceReader::new(input, options.building.alphabet, None)?.read_all()?;
    let mut batch = Batch::new(records.alphabet());
    for record in records.iter() {
        // If all are empty, the first is refused below.
        if !record.residues.is_empty() || records.residue_count() == 0 {
            batch.push(record);
        } else {
            monitor.note(&format!("warning: {file}: query {} is empty, and is left out", record.name));
        }
    }
    let substitutions = options.substitutions(batch.alphabet());
    let profile = |record: Record| {
        Stop::current().check()?;
        let (name, length) = (record.name.to_owned(), record.residues.len());
        if !(1..=PROFILE_COLUMNS).contains(&length) {
            return Err(Error::unusable(
                &file,
                format!("query {name} has {length} residues, and needs from 1 to {PROFILE_COLUMNS}"),
            ));
        }
        let description = Some(record.description.to_owned()).filter(|text| !text.is_empty());
        Ok(substitutions.profile(Label { name, description, ..Label::default() }, record.residues))
    };
    let profiles = batch.iter().map(profile).collect::<Result<_>>()?;
    Ok(Queries { library: Library::new(calibrated(profiles)?).into(), singles: Some(batch) })
}

fn has_gap(fasta: &[u8]) -> bool {
    let lines = fasta.split(|&byte| byte == b'\n');
    let mut rows = lines.filter(|line| !matches!(line.trim_ascii().first(), Some(b';' | b'#')));
    rows.any(|row| row.iter().take_while(|&&byte| byte != b'>').any(|byte| b"-.~".contains(byte)))
}

impl QueryOptions {
    /// The model of a single sequence's relatives.
    pub fn substitutions(&self, alphabet: Alphabet) -> Substitutions {
        let score = match self.matrix {
            Matrix::Blosum30 => scores::blosum30,
            Matrix::Blosum45 => scores::blosum45,
            Matrix::Blosum62 => scores::blosum62,
            Matrix::Pam40 => scores::pam40,
            Matrix::Pam120 => scores::pam120,
            Matrix::Pam200 => scores::pam200,
            Matrix::Pam250 => scores::pam250,
        };
        let mut model = if alphabet.is_nucleotide() {
            Substitutions::nucleotide(alphabet)
        } else {
            Substitutions::new(alphabet, score)
        };
        (model.open, model.extend) =
            (self.gap_open.unwrap_or(model.open), self.gap_extend.unwrap_or(model.extend));
        model
    }
}
