//! Sequences and coverage as the observations of general Markov models, a bounded piece at a time.

pub(crate) mod levels;
pub(crate) mod residues;

use std::sync::Arc;

use malleus_io::Input;

use crate::{Error, Result, Sequences, Stop};

/// The text that is read at once.
const PIECE_BYTES: usize = 1 << 15;

/// Consecutive observations of one sequence.
pub(crate) struct Run<T> {
    /// The sequence's name, if this is its first run.
    pub opens: Option<String>,
    pub observations: Vec<T>,
    /// Where the observations lie.
    pub spans: Vec<Span>,
    /// How far the sequence has been read, with what gave no observation.
    pub reach: u64,
}

/// Positions that are shared evenly among some observations.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub start: u64,
    pub count: usize,
    /// The positions of each observation.
    pub each: u64,
}

/// The next runs of one file.
pub(crate) struct Piece<T> {
    pub file: Arc<str>,
    pub runs: Vec<Run<T>>,
}

impl<T> Run<T> {
    fn new(opens: Option<String>) -> Self {
        Self { opens, observations: Vec::new(), spans: Vec::new(), reach: 0 }
    }
}

/// Reads each file with what `open` makes of it. A file without any observation is an error: it has no `what`.
fn pieces<T, Next: FnMut() -> Result<Option<Vec<Run<T>>>> + Send>(
    mut files: Sequences,
    what: &'static str,
    open: impl Fn(Input, &Sequences) -> Result<Next> + Send,
) -> impl Iterator<Item = Result<Piece<T>>> + Send {
    let (mut current, mut has_any, stop) = (None::<(Next, Arc<str>)>, false, Stop::current());
    let mut next = move || {
        loop {
            stop.check()?;
            if let Some((next_runs, file)) = &mut current {
                match next_runs()? {
                    Some(runs) => {
                        has_any |= runs.iter().any(|run| !run.observations.is_empty());
                        return Ok(Some(Piece { file: file.clone(), runs }));
                    }
                    None if !has_any => return Err(Error::unusable(file, format!("it holds no {what}"))),
                    None => {}
                }
            }
            let Some(input) = files.next_input()? else { return Ok(None) };
            let file = input.name().into();
            (current, has_any) = (Some((open(input, &files)?, file)), false);
        }
    };
    std::iter::from_fn(move || next().transpose())
}
