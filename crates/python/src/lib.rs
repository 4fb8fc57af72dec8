//! `malleus._native`: the engine's jobs and results for the Python package in `../malleus`, which is the
//! public interface.
#![cfg(feature = "extension")]
#![forbid(unsafe_code)]

mod alignment;
mod errors;
mod hits;
mod jobs;
mod library;
mod options;
mod pickle;
mod profile;
mod rows;
mod running;
mod sources;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        alignment::Alignment,
        hits::Hits,
        jobs::{align, embed_page, score, search, train},
        library::Library,
        profile::Profile,
        rows::Rows,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
