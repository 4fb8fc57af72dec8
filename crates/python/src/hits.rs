//! What a search found.

use std::collections::BTreeMap;
use std::sync::Arc;

use malleus_core::{Aligned, Domain, Hit, Reading, Survey, Target};
use malleus_engine::choices::HIT_FORMATS;
use malleus_engine::search::alignments;
use malleus_io::hmmer::{HitTable, write_hit_table};
use malleus_io::{AlignmentStyle, HIT_COLUMNS, HitFormat, hit_cells, write_hits};
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};

use crate::alignment::{Alignment, Placing};
use crate::options::Options;
use crate::pickle::{Reduced, pack, reduced, unpack};
use crate::profile::Profile;
use crate::rows::{Rows, Value};
use crate::running::{Threads, write};

/// What is needed to write the hits as the command line would.
#[derive(Serialize, Deserialize)]
pub struct Setting {
    /// The queries as rows, if they are single sequences.
    pub first_rows: Vec<Aligned>,
    pub is_nucleotide: bool,
    pub aligns_only_included: bool,
    pub threads: Threads,
}

#[pyclass(frozen, module = "malleus._native")]
pub struct Hits {
    pub hits: Arc<Vec<Hit>>,
    /// The profiles of the first rows.
    pub profiles: Vec<Arc<malleus_core::Profile>>,
    pub setting: Setting,
}

/// A hit without its profile, which many share.
type Stored<Target, Domains> = (usize, Target, Reading, [f32; 2], f64, bool, Survey, Domains);

#[pymethods]
impl Hits {
    fn __len__(&self) -> usize {
        self.hits.len()
    }

    fn table(&self, py: Python) -> Rows {
        py.detach(|| {
            Rows::new(
                HIT_COLUMNS.len(),
                self.hits.iter().flat_map(hit_cells).flatten().map(Value::from).collect(),
            )
        })
    }

    fn alignments(&self) -> Vec<Alignment> {
        let Setting { first_rows, aligns_only_included, threads, .. } = &self.setting;
        let all = alignments((&self.profiles, first_rows), &self.hits, *aligns_only_included);
        all.map(|(profile, rows)| Alignment::new(profile.clone(), rows, Placing::Domains, *threads)).collect()
    }

    fn write(&self, py: Python, options: Options, most: usize) -> PyResult<Vec<u8>> {
        let ((path, format), hits) =
            (options.output(HIT_FORMATS, HitFormat::from_extension)?, self.hits.clone());
        write(py, self.setting.threads, path, move |out| {
            write_hits(out, &hits[..most.min(hits.len())], format, AlignmentStyle::default())
        })
    }

    fn write_hmmer(
        &self,
        py: Python,
        path: Option<std::path::PathBuf>,
        by_domain: bool,
    ) -> PyResult<Vec<u8>> {
        let per_target = HitTable::of_targets(self.setting.is_nucleotide);
        let (table, hits) = (if by_domain { HitTable::Domains } else { per_target }, self.hits.clone());
        write(py, self.setting.threads, path, move |out| write_hit_table(out, &hits, table, false))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (BTreeMap<usize, Profile>, Vec<u8>)> {
        let used =
            self.profiles.iter().enumerate().chain(self.hits.iter().map(|hit| (hit.query, &hit.profile)));
        let profiles = used.map(|(query, profile)| (query, Profile(profile.clone()))).collect();
        let hits: Vec<Stored<_, _>> = (self.hits.iter())
            .map(
                |Hit {
                     query,
                     profile: _,
                     target,
                     reading,
                     bits,
                     bias,
                     evalue,
                     is_included,
                     survey,
                     domains,
                 }| {
                    (*query, target, *reading, [*bits, *bias], *evalue, *is_included, *survey, domains)
                },
            )
            .collect();
        reduced::<Self, _>(py, (profiles, pack(&(&self.setting, hits))))
    }

    #[staticmethod]
    fn restore(profiles: BTreeMap<usize, Profile>, state: &[u8]) -> PyResult<Self> {
        let (setting, stored): (Setting, Vec<Stored<Target, Vec<Domain>>>) = unpack(state)?;
        let hit =
            |(query, target, reading, [bits, bias], evalue, is_included, survey, domains): Stored<_, _>| {
                let profile = profiles[&query].0.clone();
                Hit { query, profile, target, reading, bits, bias, evalue, is_included, survey, domains }
            };
        let hits = Arc::new(stored.into_iter().map(hit).collect());
        let profiles =
            profiles.into_values().take(setting.first_rows.len()).map(|profile| profile.0).collect();
        Ok(Self { hits, profiles, setting })
    }
}
