//! The state of results, for `pickle`. Profiles travel beside it, as objects that pickle themselves.

use pyo3::prelude::*;
use pyo3::{PyClass, PyTypeInfo};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::errors::InputError;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What `__reduce__` returns: a class's `restore`, and its arguments.
pub type Reduced<'py, Arguments> = PyResult<(Bound<'py, PyAny>, Arguments)>;

pub fn reduced<Class: PyClass + PyTypeInfo, Arguments>(
    py: Python<'_>,
    arguments: Arguments,
) -> Reduced<'_, Arguments> {
    Ok((py.get_type::<Class>().getattr("restore")?, arguments))
}

pub fn pack(state: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(&(VERSION, state)).expect("a result's state is plain values")
}

pub fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> PyResult<T> {
    match postcard::take_from_bytes(bytes) {
        Ok((VERSION, state)) => postcard::from_bytes(state).ok(),
        _ => None,
    }
    .ok_or_else(|| {
        InputError::new_err(format!("the pickled result is damaged, or not from Malleus {VERSION}"))
    })
}
