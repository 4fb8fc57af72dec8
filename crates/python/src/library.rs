//! Profiles that stay ready for any number of searches.

use std::sync::Arc;

use malleus_engine::choices::PROFILE_FORMATS;
use malleus_engine::{names_of, pick_profiles};
use malleus_io::{Input, ProfileFormat, write_profiles};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::errors::exception;
use crate::options::Options;
use crate::pickle::{Reduced, reduced};
use crate::profile::Profile;
use crate::running::{ONE_THREAD, Threads, run, write};
use crate::sources::Profiles;

#[pyclass(frozen, from_py_object, module = "malleus._native")]
#[derive(Clone)]
pub struct Library {
    pub shared: Arc<malleus_io::Library>,
    threads: Threads,
}

impl Library {
    pub fn profiles(&self) -> malleus_io::Result<Vec<malleus_core::Profile>> {
        (0..self.__len__())
            .into_par_iter()
            .map(|at| self.shared.profile(at).map(Arc::unwrap_or_clone))
            .collect()
    }
}

#[pymethods]
impl Library {
    #[staticmethod]
    fn load(py: Python, profiles: Profiles, names: Vec<String>, options: Options) -> PyResult<Self> {
        let (building, threads) = (options.building()?, options.threads()?);
        run(py, threads, move |_| {
            let library = match profiles {
                Profiles::File(source) => match source.open()? {
                    input if names.is_empty() && malleus_io::Library::can_open(&input) => {
                        malleus_io::Library::open(input)?
                    }
                    input => malleus_io::Library::new(pick_profiles(input, &names, &building)?),
                },
                loaded => malleus_io::Library::new(loaded.load(&names, &building)?),
            };
            Ok(Self { shared: library.into(), threads })
        })
    }

    fn __len__(&self) -> usize {
        self.shared.summaries().len()
    }

    fn profile(&self, index: usize) -> PyResult<Profile> {
        self.shared.profile(index).map(Profile).map_err(exception)
    }

    /// For each profile, all that it answers to.
    fn names(&self) -> Vec<Vec<&str>> {
        self.shared.summaries().iter().map(|summary| names_of(&summary.label).collect()).collect()
    }

    fn write(&self, py: Python, options: Options) -> PyResult<Vec<u8>> {
        let (path, format) = options.output(PROFILE_FORMATS, ProfileFormat::from_extension)?;
        let library = self.clone();
        write(py, self.threads, path, move |out| write_profiles(out, &library.profiles()?, format))
    }

    fn write_index(&self, py: Python, path: Option<std::path::PathBuf>) -> PyResult<Vec<u8>> {
        let library = self.shared.clone();
        write(py, self.threads, path, move |out| library.write(out))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (Vec<u8>, Threads)> {
        reduced::<Self, _>(py, (self.write_index(py, None)?, self.threads))
    }

    #[staticmethod]
    fn restore(py: Python, state: Vec<u8>, threads: Threads) -> PyResult<Self> {
        run(py, ONE_THREAD, move |_| {
            Ok(Self {
                shared: malleus_io::Library::open(Input::from_bytes("<pickle>", state)?)?.into(),
                threads,
            })
        })
    }
}
