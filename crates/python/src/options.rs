//! Keyword arguments, checked as the command line checks its options.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use malleus_core::Alphabet;
use malleus_core::estimate::Recipe;
use malleus_engine::choices::{
    ALPHABETS, Choices, MATCH_COLUMNS, STRANDS, TRANSITIONS, choose, genetic_code, output_format,
};
use malleus_engine::{Building, ReadingOptions};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::errors::UsageError;
use crate::running::Threads;

/// A Python function's arguments by name.
#[derive(FromPyObject)]
pub struct Options<'py>(Bound<'py, PyAny>);

impl<'py> Options<'py> {
    pub fn get<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<T> {
        let py = self.0.py();
        self.0.get_item(name)?.extract().map_err(Into::into).map_err(|error: PyErr| {
            if error.is_instance_of::<PyTypeError>(py) {
                PyTypeError::new_err(format!("{name}: {}", error.value(py)))
            } else {
                self.invalid(name, error.value(py))
            }
        })
    }

    pub fn invalid(&self, name: &str, cause: impl Display) -> PyErr {
        match self.0.get_item(name) {
            Ok(value) => UsageError::new_err(format!("invalid value {value:?} for {name}: {cause}")),
            Err(error) => error,
        }
    }

    /// Refuses two arguments that are both given.
    pub fn refuse_both(&self, [first, second]: [(&str, bool); 2]) -> PyResult<()> {
        match first.1 && second.1 {
            true => Err(UsageError::new_err(format!("{} cannot be used with {}", first.0, second.0))),
            false => Ok(()),
        }
    }

    /// An argument that is one of a few words.
    pub fn choice<T: Clone>(&self, name: &str, choices: Choices<T>) -> PyResult<T> {
        choose(choices, &self.0.get_item(name)?.to_string()).ok_or_else(|| {
            let words: Vec<_> = choices.iter().map(|choice| choice.0).collect();
            self.invalid(name, format!("choose from {}", words.join(", ")))
        })
    }

    pub fn optional_choice<T: Clone>(&self, name: &str, choices: Choices<T>) -> PyResult<Option<T>> {
        (!self.0.get_item(name)?.is_none()).then(|| self.choice(name, choices)).transpose()
    }

    pub fn number(&self, name: &str) -> PyResult<Option<f64>> {
        match self.get(name)? {
            Some(value) if f64::is_nan(value) => Err(self.invalid(name, "it is not a number")),
            value => Ok(value),
        }
    }

    pub fn positive(&self, name: &str) -> PyResult<Option<f64>> {
        match self.number(name)? {
            Some(..=0.0) => Err(self.invalid(name, "it must be above zero")),
            value => Ok(value),
        }
    }

    pub fn count(&self, name: &str) -> PyResult<Option<std::num::NonZeroUsize>> {
        self.positive(name).and_then(|_| self.get(name))
    }

    pub fn threads(&self) -> PyResult<Threads> {
        self.count("threads")
    }

    pub fn alphabet(&self) -> PyResult<Option<Alphabet>> {
        self.optional_choice("alphabet", ALPHABETS)
    }

    /// How alignments become profiles, where `alphabet` is theirs.
    pub fn building(&self) -> PyResult<Building> {
        let recipe = Recipe {
            match_columns: self.choice("match_columns", MATCH_COLUMNS)?,
            nine_transitions: self.choice("transitions", TRANSITIONS)?,
            ..Recipe::default()
        };
        Ok(Building { recipe, alphabet: self.alphabet()?, calibrates: true })
    }

    pub fn reading(&self) -> PyResult<ReadingOptions> {
        let code = genetic_code(&self.get::<i64>("genetic_code")?.to_string());
        let genetic_code = code.map_err(|cause| self.invalid("genetic_code", cause))?;
        Ok(ReadingOptions { strand: self.choice("strand", STRANDS)?, genetic_code })
    }

    /// The `path` to write to, if any, and the `format` that is given or that its extension asks for.
    pub fn output<F: Clone + Default>(
        &self,
        formats: Choices<F>,
        from_extension: fn(&Path) -> Option<F>,
    ) -> PyResult<(Option<PathBuf>, F)> {
        let path: Option<PathBuf> = self.get("path")?;
        let format = output_format(self.optional_choice("format", formats)?, path.as_deref(), from_extension);
        Ok((path, format.map_err(|cause| UsageError::new_err(cause.to_string()))?.unwrap_or_default()))
    }
}
