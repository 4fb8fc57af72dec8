//! GenBank, which GenPept, RefSeq and DDBJ also use.

use super::entry::Dialect;

pub(crate) const DIALECT: Dialect = Dialect {
    marker: b"LOCUS ",
    description: b"DEFINITION",
    residues: b"ORIGIN",
    banner: Some(b"Genetic Sequence Data Bank"),
};
