//! The first oracle: every single-hit path of a tiny model, one by one.

use crate::dp::mode::Doors;
use crate::{Flanks, Mode, Op, Path, Profile};

/// Each path with its odds. Paths that differ only in deletions at either end look alike.
pub fn all_paths(profile: &Profile, mode: Mode, codes: &[u8]) -> Vec<(Path, f64)> {
    let (flanks, doors) = (mode.flanks(profile, codes.len()), mode.doors(profile));
    let mut walk = Walk { profile, codes, flanks, doors, steps: Vec::new(), found: Vec::new() };
    let occupancy = profile.occupancy();
    for start in 0..codes.len() {
        let flank: f64 =
            (0..start).map(|at| f64::from(flanks.before.at(at))).product::<f64>() * f64::from(flanks.enter);
        let door = doors.entry[usize::from(start > 0)];
        walk.visit(Op::Match, start, 1, flank * f64::from(door.end_match));
        walk.visit(Op::Delete, start, 1, flank * f64::from(door.end_delete));
        for (node, occupied) in (1..).zip(&occupancy) {
            walk.visit(
                Op::Match,
                start,
                node,
                flank * f64::from(door.anywhere * occupied / occupancy.iter().sum::<f32>()),
            );
        }
    }
    walk.found
}

struct Walk<'a> {
    profile: &'a Profile,
    codes: &'a [u8],
    flanks: Flanks,
    doors: Doors,
    /// The states so far, each with its node and the residues emitted before it.
    steps: Vec<(Op, usize, usize)>,
    found: Vec<(Path, f64)>,
}

impl Walk<'_> {
    fn visit(&mut self, state: Op, emitted: usize, node: usize, mut odds: f64) {
        if odds == 0.0 || (state.takes_residue() && emitted == self.codes.len()) {
            return;
        }
        if state == Op::Match {
            odds *= f64::from(self.profile.match_score(node, self.codes[emitted])).exp();
        }
        self.steps.push((state, node, emitted));
        let (emitted, is_last) = (emitted + usize::from(state.takes_residue()), node == self.profile.len());
        let door = self.doors.exit[usize::from(emitted < self.codes.len())];
        let t = self.profile.transitions[node];
        let (onward, at_end) = match state {
            Op::Match => ([t.mm, t.mi, t.md], door.end_match),
            Op::Insert => ([t.im, t.ii, t.id], 0.0),
            _ => ([t.dm, t.di, t.dd], door.end_delete),
        };
        if state != Op::Insert {
            self.leave(emitted, odds * f64::from(door.anywhere));
        }
        if is_last {
            self.leave(emitted, odds * f64::from(at_end));
        } else {
            self.visit(Op::Match, emitted, node + 1, odds * f64::from(onward[0]));
            self.visit(Op::Insert, emitted, node, odds * f64::from(onward[1]));
            self.visit(Op::Delete, emitted, node + 1, odds * f64::from(onward[2]));
        }
        self.steps.pop();
    }

    fn leave(&mut self, emitted: usize, odds: f64) {
        let emits = |step: &(Op, usize, usize)| step.0.takes_residue();
        let (Some(first), Some(last)) =
            (self.steps.iter().position(emits), self.steps.iter().rposition(emits))
        else {
            return;
        };
        let (rest, (op, node, start)) = (self.codes.len() - emitted, self.steps[first]);
        let mut path: Path =
            [(Op::Flank, start), (Op::Skip, node - usize::from(op == Op::Match))].into_iter().collect();
        self.steps[first..=last].iter().for_each(|step| path.push(step.0, 1));
        path.push(Op::Skip, self.profile.len() - self.steps[last].1);
        path.push(Op::Flank, rest);
        let flank: f64 = (0..rest).map(|at| f64::from(self.flanks.after.at(at))).product();
        if odds * flank > 0.0 {
            self.found.push((path, odds * flank * f64::from(self.flanks.leave)));
        }
    }
}

/// The state of each residue of a path, with its node, which is 0 in a flank.
pub fn states(path: &Path) -> Vec<(Op, usize)> {
    let runs = path.placed_runs().filter(|(run, ..)| run.op.takes_residue());
    let node = |op, column, step| match op {
        Op::Match => column + step + 1,
        Op::Insert => column,
        _ => usize::from(column > 0),
    };
    runs.flat_map(|(run, _, column)| {
        (0..run.len as usize).map(move |step| (run.op, node(run.op, column, step)))
    })
    .collect()
}
