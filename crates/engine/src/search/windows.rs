//! From the ungapped filter's peaks to the stretches that the later filters look at.

use std::ops::Range;

use malleus_core::Band;
use malleus_core::filter::Peak;

/// Long nucleotide sequences report their peaks every this many bases.
pub(super) const STRIDE: usize = 128;

/// The byte filters look this far to each side of a peak in nucleotides. A whole window is as long as the
/// longest likely match, mostly far longer, and too few of those come together to fill the lanes.
const NEAR: usize = 192;

/// The columns on each side of a peak's diagonals, and the rows away from it that add one more.
const MARGIN: usize = 96;
const ROWS_PER_DRIFT: usize = 5;

/// A stretch of one unit that may match one profile.
#[derive(Clone)]
pub(super) struct Window {
    pub unit: usize,
    /// Where it lies among the block's codes.
    pub codes: Range<usize>,
    /// The part of it that the byte filters look at.
    pub near: Range<usize>,
    /// The diagonals of its peaks, as a column less a place among the block's codes.
    diagonals: Range<isize>,
    /// The best ungapped match in it.
    pub thirds: u8,
}

impl Window {
    pub fn whole(unit: usize, codes: &Range<usize>, thirds: u8) -> Self {
        Self { unit, codes: codes.clone(), near: codes.clone(), diagonals: 0..0, thirds }
    }

    /// The part of a unit in which a match through a peak can lie, if none is longer than `max_length`.
    pub fn around(peak: &Peak, codes: &Range<usize>, columns: usize, max_length: usize) -> Self {
        let reach = |columns_left: usize| max_length / 10 + max_length * columns_left / columns;
        let (before, after) =
            (reach(peak.columns.end.min(columns)), reach(columns.saturating_sub(peak.columns.start)));
        let widened = |before, after| {
            codes.start + peak.rows.start.saturating_sub(before)
                ..codes.end.min(codes.start + peak.rows.end + after)
        };
        let diagonal = |column: usize, row: usize| column as isize - (codes.start + row) as isize;
        let diagonals =
            diagonal(peak.columns.start, peak.rows.end)..diagonal(peak.columns.end, peak.rows.start);
        Self {
            unit: peak.target,
            diagonals,
            codes: widened(before, after),
            near: widened(before.min(NEAR), after.min(NEAR)),
            thirds: peak.thirds,
        }
    }

    fn absorb(&mut self, other: &Self) {
        fn hull<T: Ord + Copy>(a: &Range<T>, b: &Range<T>) -> Range<T> {
            a.start.min(b.start)..a.end.max(b.end)
        }
        (self.codes, self.near) = (hull(&self.codes, &other.codes), hull(&self.near, &other.near));
        self.diagonals = hull(&self.diagonals, &other.diagonals);
        self.thirds = self.thirds.max(other.thirds);
    }
}

/// Joins the windows whose peaks lie together, as long as their near parts stay short.
pub(super) fn gather(windows: &mut Vec<Window>) {
    windows.sort_unstable_by_key(|window| (window.near.start, window.near.end));
    windows.dedup_by(|next, kept| {
        let is_short = next.near == kept.near || next.near.end <= kept.near.start + 2 * (NEAR + STRIDE);
        let is_joined = next.near.start < kept.near.end && is_short;
        if is_joined {
            kept.absorb(next);
        }
        is_joined
    });
}

/// Joins the windows that overlap. Each comes with the band around its peaks, where that saves time.
pub(super) fn merge(mut windows: Vec<Window>, columns: usize) -> Vec<(Window, Option<Band>)> {
    windows.sort_unstable_by_key(|window| window.codes.start);
    let mut groups: Vec<(Window, Vec<Window>)> = Vec::new();
    for window in windows {
        match groups.last_mut().filter(|(whole, _)| window.codes.start < whole.codes.end) {
            Some((whole, parts)) => {
                whole.absorb(&window);
                parts.push(window);
            }
            None => groups.push((window.clone(), vec![window])),
        }
    }
    let banded = |(whole, parts): (Window, Vec<Window>)| {
        let band = band_around(&parts, &whole.codes, columns);
        let saves_time = 2 * band.area() < whole.codes.len() * columns;
        (whole, saves_time.then_some(band))
    };
    groups.into_iter().map(banded).collect()
}

/// The cells that a match through the peaks can reach. A match that strays further has peaks of its own.
fn band_around(parts: &[Window], codes: &Range<usize>, columns: usize) -> Band {
    const ROWS: usize = 16;
    let mut band = Band::default();
    band.reset(codes.len(), columns);
    for part in parts {
        for place in part.codes.clone().step_by(ROWS) {
            let distance = part.near.start.saturating_sub(place).max(place.saturating_sub(part.near.end));
            let (margin, place) = ((MARGIN + distance / ROWS_PER_DRIFT) as isize, place as isize);
            let (row, end) = (place - codes.start as isize, place + ROWS as isize);
            band.cover(
                row..row + ROWS as isize,
                place + part.diagonals.start - margin..end + part.diagonals.end + margin,
            );
        }
    }
    band
}
