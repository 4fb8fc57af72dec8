//! Sequences on a profile, from any job.

use std::io::Write;
use std::sync::Arc;

use malleus_core::Aligned;
use malleus_engine::choices::ALIGNMENT_FORMATS;
use malleus_engine::tables::{ALIGNED_COLUMNS, aligned_cells};
use malleus_io::{AlignmentFormat, AlignmentStyle, AlignmentWriter, confidence_symbol};
use pyo3::prelude::*;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::options::Options;
use crate::pickle::{Reduced, pack, reduced, unpack};
use crate::profile::Profile;
use crate::rows::{Rows, Value};
use crate::running::{Threads, run, write};

/// The rows that one thread formats at a time.
const PORTION: usize = 256;

/// What the rows are of their sequences.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Placing {
    Whole,
    /// Whole, with three columns for each of a protein profile's.
    Codons,
    /// Cut out by a search, which has put their places in their names.
    Domains,
}

#[pyclass(frozen, module = "malleus._native")]
pub struct Alignment {
    #[pyo3(get)]
    profile: Profile,
    rows: Arc<Vec<Aligned>>,
    placing: Placing,
    threads: Threads,
}

impl Alignment {
    pub fn new(
        profile: Arc<malleus_core::Profile>,
        rows: Vec<Aligned>,
        placing: Placing,
        threads: Threads,
    ) -> Self {
        Self { profile: Profile(profile), rows: Arc::new(rows), placing, threads }
    }
}

#[pymethods]
impl Alignment {
    fn __len__(&self) -> usize {
        self.rows.len()
    }

    /// The command line's table, and then each row as A3M and its confidence.
    fn table(&self, py: Python) -> PyResult<Rows> {
        let (profile, rows, placing) = (self.profile.0.clone(), self.rows.clone(), self.placing);
        run(py, self.threads, move |_| {
            let writer = AlignmentWriter::new(&profile, AlignmentFormat::A3m, AlignmentStyle::default())?;
            let portions = rows.par_chunks(PORTION).map(|rows| values_of(rows, &writer, placing));
            let portions = portions.collect::<malleus_io::Result<Vec<_>>>()?;
            Ok(Rows::new(ALIGNED_COLUMNS.len() + 2, portions.into_iter().flatten().collect()))
        })
    }

    /// Each row's name and letters.
    fn records(&self) -> Vec<(&str, std::borrow::Cow<'_, str>)> {
        self.rows.iter().map(|row| (&*row.name, String::from_utf8_lossy(&row.residues))).collect()
    }

    fn write(&self, py: Python, options: Options, most: usize) -> PyResult<Vec<u8>> {
        let (path, format) = options.output(ALIGNMENT_FORMATS, AlignmentFormat::from_extension)?;
        let style = AlignmentStyle {
            trim: options.get("trim")?,
            match_only: options.get("match_only")?,
            names: options.get("names")?,
            ..AlignmentStyle::default()
        };
        let (profile, rows) = (self.profile.0.clone(), self.rows.clone());
        write(py, self.threads, path, move |out| {
            write_rows(out, &rows[..most.min(rows.len())], &AlignmentWriter::new(&profile, format, style)?)
        })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (Profile, Vec<u8>)> {
        reduced::<Self, _>(py, (self.profile.clone(), pack(&(&*self.rows, self.placing, self.threads))))
    }

    #[staticmethod]
    fn restore(profile: Profile, state: &[u8]) -> PyResult<Self> {
        unpack(state).map(|(rows, placing, threads)| Self::new(profile.0, rows, placing, threads))
    }
}

fn write_rows(out: &mut dyn Write, rows: &[Aligned], writer: &AlignmentWriter) -> malleus_io::Result<()> {
    let mut sink = writer.begin(out)?;
    for group in rows.chunks(64 * PORTION) {
        let prepared: Vec<_> = group.par_chunks(PORTION).map(|rows| writer.prepare(rows.to_vec())).collect();
        prepared.into_iter().try_for_each(|prepared| sink.write(prepared))?;
    }
    sink.finish()
}

fn values_of(rows: &[Aligned], a3m: &AlignmentWriter, placing: Placing) -> malleus_io::Result<Vec<Value>> {
    let (mut text, mut values) = (Vec::new(), Vec::new());
    a3m.write_all(&mut text, rows.to_vec())?;
    for (row, line) in rows.iter().zip(String::from_utf8_lossy(&text).lines().skip(1).step_by(2)) {
        let alone = (placing == Placing::Domains).then(|| Aligned {
            length: row.residues.len(),
            reading: Default::default(),
            ..row.clone()
        });
        values.extend(
            aligned_cells(alone.as_ref().unwrap_or(row), true, placing == Placing::Codons).map(Value::from),
        );
        let symbols =
            |tenths: &Vec<u8>| tenths.iter().map(|&tenth| char::from(confidence_symbol(tenth))).collect();
        values.extend([
            Value::Text(line.into()),
            row.confidence.as_ref().map(symbols).map_or(Value::Missing, Value::Text),
        ]);
    }
    Ok(values)
}
