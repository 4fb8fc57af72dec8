//! Rows that come already aligned to a profile.

use malleus_core::{Aligned, Alignment, Profile};
use malleus_io::{Input, aligned_rows, read_alignments};

use crate::{Error, Result};

/// The rows of the alignment that a profile was built from, or of one that was aligned to it.
pub fn given_rows(input: Input, profile: &Profile) -> Result<Vec<Aligned>> {
    let file = input.name().to_owned();
    let alignments = read_alignments(input)?;
    let mut named = alignments
        .iter()
        .filter(|alignment| alignments.len() == 1 || alignment.label.name == profile.label.name);
    let rows =
        named.find_map(|alignment| Some(aligned_rows(alignment, &match_columns_of(alignment, profile)?)));
    rows.ok_or_else(|| {
        let cause = "the profile was not built from this alignment, and it does not mark";
        Error::unusable(&file, format!("{cause} {} match columns", profile.len()))
    })
}

/// Which columns of an alignment are a profile's, if it is the one that the profile was built from, or one
/// that was aligned to the profile.
pub fn match_columns_of(alignment: &Alignment, profile: &Profile) -> Option<Vec<bool>> {
    let is_source = profile.provenance.sequences == Some(alignment.rows.len() as u64);
    let mapped = profile.provenance.columns.as_ref().filter(|_| is_source).and_then(|columns| {
        let mut is_match = vec![false; alignment.width()];
        for &column in columns {
            *is_match.get_mut((column as usize).checked_sub(1)?)? = true;
        }
        Some(is_match)
    });
    let has_length =
        |columns: &Vec<bool>| columns.iter().filter(|&&is_match| is_match).count() == profile.len();
    let marked = alignment.marked.clone().filter(has_length);
    marked.or(mapped.filter(has_length))
}
