//! Drawing a sequence, with its true path, from a profile.

use rand::{Rng, RngExt};

use crate::{Op, Path, Profile};

impl Profile {
    /// The most residues that the insert states of one emitted sequence give, all together.
    pub const MAX_EMITTED_INSERTS: usize = 1_000_000;

    /// The codes and the path of one walk through the whole profile.
    ///
    /// The first and last insert states give the flanks. A walk that deletes every column is unmapped, and
    /// may be empty. Insert states close after [`MAX_EMITTED_INSERTS`](Self::MAX_EMITTED_INSERTS) residues,
    /// so the walk ends even if one of them always loops.
    pub fn emit(&self, random: &mut impl Rng) -> (Vec<u8>, Path) {
        let (mut codes, mut path) = (Vec::with_capacity(self.len()), Path::default());
        // The begin state is node 0's match state.
        let (mut node, mut state, mut inserted) = (0, Op::Match, 0);
        // Deletions wait for the next aligned residue: without one on both sides, they are skips.
        let (mut deleted, mut gap) = (0, Op::Skip);
        let mut last_flank = 0;
        loop {
            let t = &self.transitions[node];
            let mut onward = match state {
                Op::Match => [t.mm, t.mi, t.md],
                Op::Insert => [t.im, t.ii, t.id],
                _ => [t.dm, t.di, t.dd],
            };
            if inserted == Self::MAX_EMITTED_INSERTS {
                onward[1] = 0.0;
            }
            state = [Op::Match, Op::Insert, Op::Delete][draw(&onward, random)];
            let emissions = match state {
                Op::Insert => {
                    inserted += 1;
                    self.insert_emissions(node)
                }
                _ if node == self.len() => break,
                Op::Match => {
                    node += 1;
                    self.match_emissions(node)
                }
                _ => {
                    (node, deleted) = (node + 1, deleted + 1);
                    continue;
                }
            };
            codes.push(draw(emissions, random) as u8);
            match state {
                Op::Insert if node == 0 => path.push(Op::Flank, 1),
                Op::Insert if node == self.len() => last_flank += 1,
                _ => {
                    path.push(gap, deleted);
                    path.push(state, 1);
                    (deleted, gap) = (0, Op::Delete);
                }
            }
        }
        path.push(Op::Skip, deleted);
        path.push(Op::Flank, last_flank);
        let path = if gap == Op::Skip { Path::unmapped(codes.len(), self.len()) } else { path };
        (codes, path)
    }
}

/// An index in proportion to its weight, or 0 if all are zero. Files round, so the sum need not be 1.
pub(crate) fn draw(weights: &[f32], random: &mut impl Rng) -> usize {
    let point = random.random::<f64>() * weights.iter().map(|&weight| f64::from(weight)).sum::<f64>();
    // Counting, unlike searching, has no branch to mispredict.
    let (mut sum, mut passed) = (0.0, 0);
    for &weight in weights {
        sum += f64::from(weight);
        passed += usize::from(sum <= point);
    }
    if passed < weights.len() { passed } else { 0 }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::testing::{family, seeded, wild_profile};
    use crate::{Alphabet, Mode, Scorer, Transitions, Workspace};

    fn count(path: &Path, is_counted: fn(Op) -> bool) -> usize {
        path.runs().iter().filter(|run| is_counted(run.op)).map(|run| run.len as usize).sum()
    }

    #[test]
    fn sequences_come_at_the_frequencies_of_global_forward() {
        const DRAWS: usize = 200_000;
        for (seed, nine) in [(1, false), (2, true)] {
            let mut random = seeded(seed);
            let (profile, mut seen) = (wild_profile(&mut random, 3, nine, false), BTreeMap::new());
            for (codes, path) in (0..DRAWS).map(|_| profile.emit(&mut random)) {
                // Forward has no path without a residue between the flanks.
                if count(&path, |op| matches!(op, Op::Match | Op::Insert)) > 0 {
                    *seen.entry(codes).or_insert(0.0) += 1.0;
                }
            }
            let (scorer, mut work) = (Scorer::new(&profile, Mode::Global), Workspace::default());
            for length in 1..=4 {
                for number in 0..1 << (2 * length) {
                    let codes: Vec<_> = (0..length).map(|at| (number >> (2 * at)) as u8 % 4).collect();
                    let odds = scorer.forward(scorer.subject(&codes, None), &mut work).exp();
                    let expected = DRAWS as f64 * odds * 0.25_f64.powi(length);
                    let found = seen.get(&codes).unwrap_or(&0.0);
                    assert!(
                        (found - expected).abs() < 4.5 * expected.sqrt(),
                        "{codes:?}: {found}, {expected}"
                    );
                }
            }
        }
    }

    #[test]
    fn a_path_is_well_formed_and_fits_its_sequence() {
        let mut random = seeded(1);
        for round in 0..400 {
            let (columns, nine) = (1 + round % 5, round % 2 == 0);
            let mut profile = wild_profile(&mut random, columns, nine, true);
            // Each residue then tells its state: matches are A or C by column, and inserts G or T by node.
            let only = |code: usize| [0, 1, 2, 3].map(|other| f32::from(other == code));
            profile.matches = (0..columns).flat_map(|column| only(column % 2)).collect();
            profile.inserts = (0..=columns).flat_map(|node| only(2 + node % 2)).collect();
            for (codes, path) in (0..20).map(|_| profile.emit(&mut random)) {
                assert_eq!(count(&path, Op::takes_residue), codes.len());
                assert_eq!(count(&path, Op::takes_column), columns);
                let ops: Vec<_> = path.runs().iter().map(|run| run.op).collect();
                let inner = [Op::Flank, Op::Skip].into_iter().fold(&ops[..], |ops, outer| {
                    let ops = ops.strip_prefix(&[outer]).unwrap_or(ops);
                    ops.strip_suffix(&[outer]).unwrap_or(ops)
                });
                assert!(!inner.contains(&Op::Flank) && !inner.contains(&Op::Skip), "{path:?}");
                assert!([inner.first(), inner.last()].iter().flatten().all(|op| op.takes_residue()));
                assert!(!inner.is_empty() || path == Path::unmapped(codes.len(), columns));
                assert!(path.matches().all(|(residue, column)| usize::from(codes[residue]) == column % 2));
                for (run, residue, node) in path.placed_runs().filter(|(run, ..)| run.op == Op::Insert) {
                    assert_eq!(
                        codes[residue..][..run.len as usize],
                        vec![2 + node as u8 % 2; run.len as usize]
                    );
                }
            }
        }
    }

    #[test]
    fn an_insert_state_that_always_loops_is_cut_short() {
        let mut random = seeded(1);
        let mut profile = family(&mut random, Alphabet::Dna, 5, 0.5);
        profile.transitions.fill(Transitions { mi: 1.0, ii: 1.0, dm: 1.0, ..Transitions::default() });
        let (codes, path) = profile.emit(&mut random);
        assert_eq!(codes.len(), Profile::MAX_EMITTED_INSERTS + 5);
        assert_eq!(path.matches().count(), 5);
    }
}
