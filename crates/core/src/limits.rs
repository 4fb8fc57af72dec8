//! The sizes past which a job is refused. Each lies above anything real.

/// The match columns of a profile.
pub const PROFILE_COLUMNS: usize = 2_000_000;

/// The columns of an alignment that a profile is built from, inserts included.
pub const ALIGNMENT_COLUMNS: usize = 5_000_000;

/// The cells that padding may make of an A3M file, which can be far more than it has bytes.
pub const PADDED_CELLS: u64 = 1 << 32;

/// The residues of a sequence that is aligned whole.
pub const ALIGNED_RESIDUES: usize = 10_000_000;

/// The cells of one matrix or band, which then takes about 1 GB.
pub const MATRIX_CELLS: usize = 50_000_000_000;

/// An alignment would take more memory and time than is allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "aligning {residues} residues to {columns} columns passes the limit of {ALIGNED_RESIDUES} residues or \
     {MATRIX_CELLS} cells; split the sequence, or use `search` to find the part that matches"
)]
pub struct TooLarge {
    residues: usize,
    columns: usize,
}

/// Whether `residues` may be aligned to `columns` in so many `cells`.
pub fn check_matrix(residues: usize, columns: usize, cells: usize) -> Result<(), TooLarge> {
    let fits = residues <= ALIGNED_RESIDUES && cells <= MATRIX_CELLS;
    if fits { Ok(()) } else { Err(TooLarge { residues, columns }) }
}
