//! From the ungapped filter's peaks to the stretches that the later filters look at.

use std::ops::Range;

use malleus_core::filter::Peak;

/// Long nucleotide sequences report their peaks every this many bases.
pub(super) const STRIDE: usize = 128;

/// A stretch of one unit that may match one profile.
pub(super) struct Window {
    pub unit: usize,
    /// Where it lies among the block's codes.
    pub codes: Range<usize>,
    /// The best ungapped match in it.
    pub thirds: u8,
}

impl Window {
    /// The part of a unit in which a match through a peak can lie, if none is longer than `max_length`.
    pub fn around(peak: &Peak, unit: usize, codes: &Range<usize>, columns: usize, max_length: usize) -> Self {
        let reach = |columns_left: usize| max_length / 10 + max_length * columns_left / columns;
        let start = (codes.start + peak.rows.start).saturating_sub(reach(peak.columns.end.min(columns)));
        let end = codes.start + peak.rows.end + reach(columns.saturating_sub(peak.columns.start));
        Self { unit, codes: start.max(codes.start)..end.min(codes.end), thirds: peak.thirds }
    }
}

/// Joins the windows that overlap.
pub(super) fn merge(windows: &mut Vec<Window>) {
    windows.sort_unstable_by_key(|window| window.codes.start);
    windows.dedup_by(|next, kept| {
        let overlaps = next.codes.start < kept.codes.end;
        if overlaps {
            (kept.codes.end, kept.thirds) =
                (kept.codes.end.max(next.codes.end), kept.thirds.max(next.thirds));
        }
        overlaps
    });
}
