//! One profile, shared with the results that refer to it.

use std::sync::Arc;

use malleus_core::{Cutoff, Cutoffs, Label};
use malleus_engine::choices::PROFILE_FORMATS;
use malleus_engine::{Error, build_profiles};
use malleus_io::{Input, LogoStyle, ProfileFormat, read_profiles, write_logos, write_profiles};
use pyo3::prelude::*;

use crate::alignment::{Alignment, Placing};
use crate::errors::exception;
use crate::options::Options;
use crate::pickle::{Reduced, reduced};
use crate::running::{ONE_THREAD, run, write};
use crate::sources::{OneProfile, Source};

/// Name, accession, description, and the gathering, trusted and noise cutoffs.
type Labelling = (String, Option<String>, Option<String>, [Option<(f32, f32)>; 3]);

#[pyclass(frozen, eq, from_py_object, module = "malleus._native")]
#[derive(Clone, PartialEq)]
pub struct Profile(pub Arc<malleus_core::Profile>);

impl Profile {
    fn by_node<'a>(&self, emissions: &'a [f32]) -> Vec<&'a [f32]> {
        emissions.chunks(self.0.alphabet.size()).collect()
    }
}

#[pymethods]
impl Profile {
    #[staticmethod]
    fn read(py: Python, source: OneProfile, options: Options) -> PyResult<Self> {
        let name: Option<String> = options.get("name")?;
        run(py, options.threads()?, move |_| Ok(Self(source.load(name.as_deref(), &Default::default())?.0)))
    }

    #[staticmethod]
    fn build(py: Python, source: Source, options: Options) -> PyResult<Self> {
        let building = options.building()?;
        run(py, options.threads()?, move |_| {
            let file = source.name();
            match <[_; 1]>::try_from(build_profiles(source.open()?, &building)?) {
                Ok([profile]) => Ok(Self(profile.into())),
                Err(all) => {
                    let cause = format!("it holds {} alignments; a Library builds them all", all.len());
                    Err(Error::Unusable { file, cause })
                }
            }
        })
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    #[getter]
    fn label(&self) -> Labelling {
        let Label { name, accession, description, cutoffs } = self.0.label.clone();
        let cutoffs = [cutoffs.gathering, cutoffs.trusted, cutoffs.noise];
        (name, accession, description, cutoffs.map(|cutoff| cutoff.map(|bits| (bits.target, bits.domain))))
    }

    fn labelled(&self, label: Labelling) -> Self {
        let (name, accession, description, cutoffs) = label;
        let [gathering, trusted, noise] =
            cutoffs.map(|bits| bits.map(|(target, domain)| Cutoff { target, domain }));
        let label = Label { name, accession, description, cutoffs: Cutoffs { gathering, trusted, noise } };
        Self(Arc::new(malleus_core::Profile { label, ..(*self.0).clone() }))
    }

    #[getter]
    fn alphabet(&self) -> String {
        self.0.alphabet.to_string().to_lowercase()
    }

    #[getter]
    fn letters(&self) -> String {
        self.0.alphabet.letters().iter().take(self.0.alphabet.size()).copied().map(char::from).collect()
    }

    #[getter]
    fn consensus(&self) -> String {
        self.0.consensus().into_iter().map(char::from).collect()
    }

    #[getter]
    fn sequences(&self) -> (Option<u64>, Option<f32>) {
        (self.0.provenance.sequences, self.0.provenance.effective_sequences)
    }

    fn match_emissions(&self) -> Vec<&[f32]> {
        self.by_node(&self.0.matches)
    }

    fn insert_emissions(&self) -> Vec<&[f32]> {
        self.by_node(&self.0.inserts)
    }

    fn transitions(&self) -> Vec<[f32; 9]> {
        self.0.transitions.iter().map(malleus_core::Transitions::in_order).collect()
    }

    fn information(&self) -> Vec<f32> {
        self.0.information().collect()
    }

    fn occupancy(&self) -> Vec<f32> {
        self.0.occupancy()
    }

    fn emit(&self, py: Python, options: Options) -> PyResult<Alignment> {
        let (profile, threads) = (self.0.clone(), options.threads()?);
        let (number, seed) = (options.get("number")?, options.get("seed")?);
        run(py, threads, move |_| {
            let mut rows = Vec::new();
            malleus_engine::emit(
                &profile,
                number,
                seed,
                |batch| batch,
                |batch| {
                    rows.extend(batch);
                    Ok(())
                },
            )?;
            Ok(Alignment::new(profile, rows, Placing::Whole, threads))
        })
    }

    fn write(&self, py: Python, options: Options) -> PyResult<Vec<u8>> {
        let (path, format) = options.output(PROFILE_FORMATS, ProfileFormat::from_extension)?;
        let profile = self.0.clone();
        write(py, ONE_THREAD, path, move |out| write_profiles(out, std::slice::from_ref(&*profile), format))
    }

    fn logo(&self, py: Python, options: Options) -> PyResult<Vec<u8>> {
        let (usual, profile) = (LogoStyle::default(), self.0.clone());
        let columns = match options.get::<Option<[usize; 2]>>("columns")? {
            None => usual.columns,
            Some([first, last]) if (1..=last).contains(&first) => first - 1..last,
            Some(_) => return Err(options.invalid("columns", "give the first and the last, counted from 1")),
        };
        let style = LogoStyle { wrap: options.count("wrap")?, columns };
        write(py, ONE_THREAD, None, move |out| write_logos(out, std::slice::from_ref(&*profile), &style))
    }

    /// As JSON, which is exact and which later versions read.
    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (Vec<u8>,)> {
        let mut json = Vec::new();
        write_profiles(&mut json, std::slice::from_ref(&*self.0), ProfileFormat::Json).map_err(exception)?;
        reduced::<Self, _>(py, (json,))
    }

    #[staticmethod]
    fn restore(state: Vec<u8>) -> PyResult<Self> {
        let profiles = Input::from_bytes("<pickle>", state).and_then(read_profiles);
        Ok(Self(profiles.map_err(exception)?.swap_remove(0).into()))
    }
}
