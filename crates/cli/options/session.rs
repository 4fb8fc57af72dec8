//! The threads, terminal and files that the options set up.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use malleus_core::Alphabet;
use malleus_engine::choices::output_format;
use malleus_engine::{Sequences, start_threads};
use malleus_io::{Input, Output, Outputs, Phred};

use crate::terminal::Terminal;

/// What every command runs in.
pub struct Session {
    pub output: Option<PathBuf>,
    pub alphabet: Option<Alphabet>,
    pub terminal: Arc<Terminal>,
    outputs: Outputs,
}

impl Session {
    pub fn start(
        output: Option<PathBuf>,
        alphabet: Option<Alphabet>,
        threads: Option<NonZeroUsize>,
        terminal: Arc<Terminal>,
    ) -> Result<Self> {
        start_threads(threads)?;
        Ok(Self { output, alphabet, terminal, outputs: Outputs::default() })
    }

    /// The format that was asked for, or else the one that the output's name asks for.
    pub fn format<F>(&self, given: Option<F>, from_extension: fn(&Path) -> Option<F>) -> Result<Option<F>> {
        Ok(output_format(given, self.output.as_deref(), from_extension)?)
    }

    /// Opens the main output. Every input must exist by now, so that no long run fails at its last file.
    pub fn create(&self, inputs: &[&Path]) -> Result<Output> {
        inputs.iter().try_for_each(Input::check_exists)?;
        if inputs.iter().filter(|&&input| input == Path::new("-")).count() > 1 {
            bail!("standard input can be read only once, but `-` is given twice");
        }
        self.open(self.output.as_deref(), inputs)
    }

    /// Opens the further outputs that were asked for. [`Output::finish_all`] ends them with the main one.
    pub fn create_extras<const N: usize>(
        &self,
        paths: [&Option<PathBuf>; N],
        inputs: &[&Path],
    ) -> Result<[Option<Output>; N]> {
        let mut outputs = [const { None }; N];
        for (output, path) in outputs.iter_mut().zip(paths) {
            *output = path.as_deref().map(|path| self.open(Some(path), inputs)).transpose()?;
        }
        Ok(outputs)
    }

    fn open(&self, path: Option<&Path>, inputs: &[&Path]) -> Result<Output> {
        let output = self.outputs.create(path, inputs)?;
        if output.is_terminal() {
            self.terminal.hide_bar();
        }
        Ok(output)
    }

    pub fn sequences(&self, paths: &[PathBuf], phred: Option<Phred>) -> Sequences {
        let mut sequences = Sequences::from_paths(paths.iter().cloned());
        (sequences.alphabet, sequences.phred, sequences.monitor) =
            (self.alphabet, phred, self.terminal.clone());
        sequences
    }
}

/// All of a command's input paths.
pub fn paths<'a>(first: &'a Path, more: impl IntoIterator<Item = &'a PathBuf>) -> Vec<&'a Path> {
    [first].into_iter().chain(more.into_iter().map(PathBuf::as_path)).collect()
}
