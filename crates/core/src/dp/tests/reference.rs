//! The second oracle: the textbook recursion in `f64` logarithms, with no vectors, scaling or folded ends.

use crate::{Flanks, Mode, Profile};

const NEVER: f64 = f64::NEG_INFINITY;

pub fn sum(a: f64, b: f64) -> f64 {
    if a.min(b) == NEVER { a.max(b) } else { a.max(b) + (-(a - b).abs()).exp().ln_1p() }
}

/// The score in nats, with `plus` joining the paths.
pub fn score(profile: &Profile, mode: Mode, flanks: Flanks, codes: &[u8], plus: fn(f64, f64) -> f64) -> f64 {
    let (doors, columns, occupancy) = (mode.doors(profile), profile.len(), profile.occupancy());
    let (ln, occupied) = (|p: f32| f64::from(p).ln(), occupancy.iter().sum::<f32>());
    let from = |[m, i, d]: [f64; 3], [tm, ti, td]: [f32; 3]| plus(plus(m + ln(tm), i + ln(ti)), d + ln(td));
    let (mut above, mut before, mut after) = (vec![[NEVER; 3]; columns + 1], 0.0, NEVER);
    for (row, &code) in codes.iter().enumerate() {
        let (entry, exit) =
            (doors.entry[usize::from(row > 0)], doors.exit[usize::from(row + 1 < codes.len())]);
        let entering = before + ln(flanks.enter);
        // Deletions before the first residue: they may lead on to a residue, but not straight out.
        let mut leading = entering + ln(entry.end_delete);
        for (cell, t) in above.iter_mut().zip(&profile.transitions).skip(1) {
            cell[2] = plus(cell[2], leading);
            leading += ln(t.dd);
        }
        let (mut cells, mut leaving) = (vec![[NEVER; 3]; columns + 1], NEVER);
        for node in 1..=columns {
            let (previous, t) = (profile.transitions[node - 1], profile.transitions[node]);
            let mut entered = entering + ln(entry.anywhere * occupancy[node - 1] / occupied);
            if node == 1 {
                entered = plus(entered, entering + ln(entry.end_match));
            }
            let matched = plus(entered, from(above[node - 1], [previous.mm, previous.im, previous.dm]))
                + f64::from(profile.match_score(node, code));
            let inserted = if node < columns { from(above[node], [t.mi, t.ii, t.di]) } else { NEVER };
            cells[node] = [matched, inserted, from(cells[node - 1], [previous.md, previous.id, previous.dd])];
            leaving = plus(leaving, from(cells[node], [exit.anywhere, 0.0, exit.anywhere]));
        }
        leaving = plus(leaving, from(cells[columns], [exit.end_match, 0.0, exit.end_delete]));
        before = plus(before + ln(flanks.before.at(row)), leaving + ln(flanks.again));
        after = plus(after + ln(flanks.after.at(codes.len() - 1 - row)), leaving + ln(flanks.leave));
        above = cells;
    }
    after
}
