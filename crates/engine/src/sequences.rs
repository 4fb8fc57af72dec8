//! The sequences of a job: any number of files, read once, one after another.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use malleus_core::Alphabet;
use malleus_io::{Batch, Chunk, Input, Phred, SequenceReader};

use crate::{Error, Monitor, Result, Silent};

/// Where a job's sequences come from.
pub struct Sequences {
    sources: VecDeque<Source>,
    /// The alphabet, if it is not to be recognised.
    pub alphabet: Option<Alphabet>,
    /// The encoding of qualities, if it is not to be recognised.
    pub phred: Option<Phred>,
    /// Who hears about the files.
    pub monitor: Arc<dyn Monitor>,
}

enum Source {
    Path(PathBuf),
    Open(Box<Input>),
}

/// Some records of one file, which any thread can parse.
pub(crate) struct Portion {
    pub file: Arc<str>,
    chunk: Chunk,
}

impl Portion {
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

    fn new(sources: VecDeque<Source>) -> Self {
        Self { sources, alphabet: None, phred: None, monitor: Arc::new(Silent) }
    }

    /// Portions of about `bytes` of text, for profiles of the given alphabet.
    pub(crate) fn portions(
        mut self,
        bytes: usize,
        profiles: Alphabet,
    ) -> impl Iterator<Item = Result<Portion>> + Send {
        let (mut open, mut is_translating) = (None::<(SequenceReader, Arc<str>)>, false);
        let mut next = move || {
            loop {
                if let Some((reader, file)) = &mut open
                    && let Some(chunk) = reader.next_chunk(bytes)?
                {
                    return Ok(Some(Portion { file: file.clone(), chunk }));
                }
                let Some((reader, file)) = self.open_next()? else { return Ok(None) };
                match reader.alphabet() {
                    Some(Alphabet::Protein) if profiles.is_nucleotide() => {
                        return Err(Error::unusable(
                            &file,
                            format!("it holds protein sequences, but the profile is {profiles}"),
                        ));
                    }
                    Some(found) if found.is_nucleotide() && !profiles.is_nucleotide() && !is_translating => {
                        is_translating = true;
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

    fn open_next(&mut self) -> Result<Option<(SequenceReader, Arc<str>)>> {
        let input = match self.sources.pop_front() {
            None => return Ok(None),
            Some(Source::Path(path)) => Input::open(path)?,
            Some(Source::Open(input)) => *input,
        };
        let file: Arc<str> = input.name().into();
        self.monitor.reading(&file, input.progress());
        let is_empty = input.kind() == malleus_io::Kind::Empty;
        let reader = SequenceReader::new(input, self.alphabet, self.phred)?;
        if is_empty || reader.alphabet().is_none() {
            self.monitor.note(&format!("warning: {file} holds no sequences"));
        }
        Ok(Some((reader, file)))
    }
}
