//! EMBL, which UniProt's text format follows.

use super::entry::Dialect;

pub(crate) const DIALECT: Dialect =
    Dialect { marker: b"ID   ", description: b"DE   ", residues: b"SQ", banner: None };
