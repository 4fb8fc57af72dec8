//! A table that owns its cells, and makes Python's objects only of those that are asked for.

use std::sync::Arc;

use malleus_engine::choices::TABLE_FORMATS;
use malleus_engine::tables::SCORE_COLUMNS;
use malleus_io::{Cell, Table, TableFormat};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};
use serde::{Deserialize, Serialize};

use crate::options::Options;
use crate::pickle::{Reduced, pack, reduced, unpack};
use crate::running::{ONE_THREAD, write};

/// A [`Cell`] that borrows nothing.
#[derive(Serialize, Deserialize)]
pub enum Value {
    Text(Box<str>),
    Int(i64),
    Fixed(f64, usize),
    Exponent(f64),
    Symbol(char),
    Missing,
}

impl From<Cell<'_>> for Value {
    fn from(cell: Cell) -> Self {
        match cell {
            Cell::Text(text) => Self::Text(text.into()),
            Cell::Int(number) => Self::Int(number),
            Cell::Fixed(number, decimals) => Self::Fixed(number, decimals),
            Cell::Exponent(number) => Self::Exponent(number),
            Cell::Symbol(symbol) => Self::Symbol(symbol),
            Cell::Missing => Self::Missing,
        }
    }
}

impl Value {
    fn cell(&self) -> Cell<'_> {
        match *self {
            Self::Text(ref text) => Cell::Text(text),
            Self::Int(number) => Cell::Int(number),
            Self::Fixed(number, decimals) => Cell::Fixed(number, decimals),
            Self::Exponent(number) => Cell::Exponent(number),
            Self::Symbol(symbol) => Cell::Symbol(symbol),
            Self::Missing => Cell::Missing,
        }
    }
}

impl<'py> IntoPyObject<'py> for &Value {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self.cell() {
            Cell::Text(text) => text.into_bound_py_any(py),
            Cell::Int(number) => number.into_bound_py_any(py),
            Cell::Fixed(number, _) | Cell::Exponent(number) => number.into_bound_py_any(py),
            Cell::Symbol(symbol) => symbol.into_bound_py_any(py),
            Cell::Missing => Ok(py.None().into_bound(py)),
        }
    }
}

#[pyclass(frozen, module = "malleus._native")]
pub struct Rows {
    width: usize,
    values: Arc<Vec<Value>>,
}

impl Rows {
    pub fn new(width: usize, values: Vec<Value>) -> Self {
        Self { width, values: Arc::new(values) }
    }
}

#[pymethods]
impl Rows {
    fn __len__(&self) -> usize {
        self.values.len() / self.width
    }

    fn between<'py>(&self, py: Python<'py>, start: usize, stop: usize) -> PyResult<Vec<Bound<'py, PyTuple>>> {
        self.values.chunks(self.width).take(stop).skip(start).map(|row| PyTuple::new(py, row)).collect()
    }

    fn column<'py>(&self, py: Python<'py>, index: usize) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, self.values.iter().skip(index).step_by(self.width))
    }

    fn write_scores(&self, py: Python, options: Options) -> PyResult<Vec<u8>> {
        let (path, format) = options.output(TABLE_FORMATS, TableFormat::from_extension)?;
        let (table, values) = (Table::new(format, SCORE_COLUMNS), self.values.clone());
        write(py, ONE_THREAD, path, move |out| {
            let mut text = table.header();
            for row in values.as_chunks::<{ SCORE_COLUMNS.len() }>().0 {
                table.row(&mut text, &row.each_ref().map(Value::cell));
                out.write_all(&text)?;
                text.clear();
            }
            Ok(out.write_all(&text)?)
        })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (Vec<u8>,)> {
        reduced::<Self, _>(py, (pack(&(self.width, &*self.values)),))
    }

    #[staticmethod]
    fn restore(state: &[u8]) -> PyResult<Self> {
        unpack(state).map(|(width, values)| Self::new(width, values))
    }
}
