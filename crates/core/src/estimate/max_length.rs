//! The length that all but one in ten million of a profile's sequences stay within.
//!
//! The exact distribution of lengths takes quadratic time. Its moment generating function takes one pass
//! over the profile, and the saddle-point approximation turns that into the tail.

use std::f64::consts::TAU;

use crate::Profile;
use crate::statistics::bisect;

const TAIL: f64 = 1e-7;

impl Profile {
    /// The length that only this share of the profile's sequences pass.
    pub fn length_passed_by(&self, share: f64) -> u32 {
        quantile(self, share)
    }
}

pub(super) fn max_length(profile: &Profile) -> u32 {
    quantile(profile, TAIL)
}

fn quantile(profile: &Profile, tail: f64) -> u32 {
    let inner = &profile.transitions[1..profile.len()];
    // Beyond this tilt, the most persistent insert state would emit without end.
    let pole = -f64::from(inner.iter().map(|t| t.ii).fold(0.01, f32::max).min(0.9999)).ln();
    // The length at which a tilt is the saddle point, and the log of the chance of passing it.
    let saddle = |tilt: f64| {
        let step = 0.01 * tilt.min(pole - tilt);
        let [below, at, above] = [tilt - step, tilt, tilt + step].map(|tilt| log_moment(profile, tilt));
        let (length, variance) = ((above - below) / (2.0 * step), (above - 2.0 * at + below) / (step * step));
        (length, at - tilt * length - (tilt * (TAU * variance).sqrt()).max(1.0).ln())
    };
    let below_pole = |odds: f64| pole * odds / (1.0 + odds);
    let odds = bisect(1e-4, 1e5, 14, |odds| saddle(below_pole(odds)).1 < tail.ln());
    (saddle(below_pole(odds)).0.ceil() as u32).max(profile.len() as u32)
}

/// The log of the mean of exp(tilt × length), over paths from the first match state to the last column.
fn log_moment(profile: &Profile, tilt: f64) -> f64 {
    let per_residue = tilt.exp();
    let (mut matched, mut deleted, mut taken_out) = (per_residue, 0.0, 0.0);
    for t in &profile.transitions[1..profile.len()] {
        let [mm, mi, md, im, ii, id, dm, di, dd] =
            [t.mm, t.mi, t.md, t.im, t.ii, t.id, t.dm, t.di, t.dd].map(f64::from);
        let inserted = (matched * mi + deleted * di) * per_residue / (1.0 - ii.min(0.9999) * per_residue);
        (matched, deleted) = (
            (matched * mm + inserted * im + deleted * dm) * per_residue,
            matched * md + inserted * id + deleted * dd,
        );
        if matched > 1e100 {
            (matched, deleted, taken_out) = (matched / 1e100, deleted / 1e100, taken_out + 1e100_f64.ln());
        }
    }
    taken_out + (matched + deleted).ln()
}
