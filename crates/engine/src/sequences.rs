//! The sequences of a job: any number of files, read once, one after another.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use malleus_core::Alphabet;
use malleus_io::{Batch, Chunk, Input, Kind, Phred, SequenceReader};

use crate::source::Source;
use crate::{Error, Monitor, Result, Silent, Stop, on_threads};

/// Where a job's sequences come from.
pub struct Sequences {
    sources: VecDeque<Source>,
    /// Whether the user has been told that nucleotides are translated.
    has_told: bool,
    /// The alphabet, if it is not to be recognised.
    pub alphabet: Option<Alphabet>,
    /// The encoding of qualities, if it is not to be recognised.
    pub phred: Option<Phred>,
    /// Whether a search reads and digitises them on one more thread than it has for its work.
    pub has_reader: bool,
    /// Who hears about the files.
    pub monitor: Arc<dyn Monitor>,
}

/// Some records of one file, which any thread can parse.
pub(crate) struct Portion {
    pub file: Arc<str>,
    pub alphabet: Alphabet,
    chunk: Chunk,
}

impl Portion {
    pub fn size(&self) -> usize {
        self.chunk.size()
    }

    pub fn parse(self) -> Result<(Batch, Arc<str>)> {
        Ok((self.chunk.parse()?, self.file))
    }
}

impl Sequences {
    /// Files, of which `-` is standard input. Each is opened when its turn comes.
    pub fn from_paths(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        Self::new(paths.into_iter().map(Source::Path).collect())
    }

    /// An input that is already open.
    pub fn from_input(input: Input) -> Self {
        Self::new([Source::Open(Box::new(input))].into())
    }

    /// These sequences and then the others, with the settings of these.
    pub fn chain(mut self, others: Self) -> Self {
        self.sources.extend(others.sources);
        self
    }

    fn new(sources: VecDeque<Source>) -> Self {
        Self {
            sources,
            has_told: false,
            alphabet: None,
            phred: None,
            has_reader: false,
            monitor: Arc::new(Silent),
        }
    }

    /// The size of the files as they are stored, if all are regular ones.
    pub(crate) fn stored_size(&self) -> Option<u64> {
        self.sources.iter().map(Source::stored_size).sum()
    }

    /// The same sequences once more.
    pub(crate) fn again(&mut self) -> Result<Self> {
        let mut copies = VecDeque::new();
        for source in std::mem::take(&mut self.sources) {
            let [kept, copy] = source.twice()?;
            self.sources.push_back(kept);
            copies.push_back(copy);
        }
        Ok(Self {
            sources: copies,
            has_told: std::mem::replace(&mut self.has_told, true),
            monitor: self.monitor.clone(),
            ..*self
        })
    }

    /// All the sequences, which must be of one kind, and of the profile's if there is one. None may
    /// have more than `longest` residues.
    pub(crate) fn read_all(mut self, profile: Option<Alphabet>, longest: usize) -> Result<Batch> {
        const CHUNK_BYTES: usize = 1 << 20;
        let mut all: Option<Batch> = None;
        while let Some((mut reader, file)) = self.open_next(rayon::current_num_threads())? {
            let Some(found) = reader.alphabet() else { continue };
            let all = all.get_or_insert_with(|| Batch::new(found));
            let expected = profile.unwrap_or(all.alphabet());
            if expected.is_nucleotide() != found.is_nucleotide() {
                return Err(Error::unusable(
                    &file,
                    format!("it holds {found} sequences, but the family is {expected}"),
                ));
            }
            while let Some(chunk) = reader.next_chunk(CHUNK_BYTES)? {
                for record in chunk.parse()?.iter() {
                    let (name, length) = (record.name, record.residues.len());
                    if length > longest {
                        let cause =
                            format!("sequence {name}: its {length} residues pass the limit of {longest}");
                        return Err(Error::unusable(&file, cause));
                    }
                    all.push(record);
                }
            }
        }
        Ok(all.unwrap_or_else(|| Batch::new(Alphabet::Protein)))
    }

    /// Portions of about as much text as `bytes` gives for their alphabet, for profiles of the given alphabet.
    pub(crate) fn portions(
        mut self,
        bytes: impl Fn(Alphabet) -> usize + Send,
        profiles: Alphabet,
    ) -> impl Iterator<Item = Result<Portion>> + Send {
        let (mut open, threads) = (None::<(SequenceReader, Arc<str>)>, rayon::current_num_threads());
        let mut next = move || {
            loop {
                if let Some((reader, file)) = &mut open
                    && let alphabet = reader.alphabet().unwrap_or(profiles)
                    && let Some(chunk) = reader.next_chunk(bytes(alphabet))?
                {
                    return Ok(Some(Portion { file: file.clone(), alphabet, chunk }));
                }
                let Some((reader, file)) = self.open_next(threads)? else { return Ok(None) };
                match reader.alphabet() {
                    Some(Alphabet::Protein) if profiles.is_nucleotide() => {
                        return Err(Error::unusable(
                            &file,
                            format!("it holds protein sequences, but the profile is {profiles}"),
                        ));
                    }
                    Some(found) if found.is_nucleotide() && !profiles.is_nucleotide() && !self.has_told => {
                        self.has_told = true;
                        self.monitor.note(&format!(
                            "{file} is {found} and the profile is protein: translating in six frames"
                        ));
                    }
                    _ => {}
                }
                open = Some((reader, file));
            }
        };
        std::iter::from_fn(move || next().transpose())
    }

    /// The first file, which stays to be read.
    pub(crate) fn first_input(&mut self) -> Result<Input> {
        let first = self.again()?.sources.pop_front();
        first.ok_or_else(|| Error::Refused("no file was given".into()))?.open()
    }

    pub(crate) fn next_input(&mut self) -> Result<Option<Input>> {
        let input = self.sources.pop_front().map(Source::open).transpose()?;
        Ok(input.inspect(|input| self.monitor.reading(input.name(), input.progress())))
    }

    pub(crate) fn reader(&self, input: Input, threads: usize) -> Result<SequenceReader> {
        let (kind, alphabet, phred) = (input.kind(), self.alphabet, self.phred);
        let read = || Ok(SequenceReader::new(input, alphabet, phred)?);
        // Alignments are parsed in parallel, and a pipeline's worker would take the global pool for that.
        match kind {
            Kind::Alignment => on_threads(NonZeroUsize::new(threads), &Stop::current(), read),
            _ => read(),
        }
    }

    fn open_next(&mut self, threads: usize) -> Result<Option<(SequenceReader, Arc<str>)>> {
        let Some(input) = self.next_input()? else { return Ok(None) };
        let (file, kind): (Arc<str>, _) = (input.name().into(), input.kind());
        let reader = self.reader(input, threads)?;
        if kind == Kind::Empty {
            self.monitor.note(&format!("warning: {file} holds no sequences"));
        } else if reader.alphabet().is_none() {
            let advice = "residues must start on the line below their name";
            self.monitor.note(&format!("warning: {file} holds no sequences, only names; {advice}"));
        }
        Ok(Some((reader, file)))
    }
}
