//! A ladder: enumerated paths check the plain reference and the kernels on tiny models, and the reference
//! checks the kernels on large ones, at every instruction set.

mod enumerate;
mod reference;

use std::collections::HashMap;

use rand::RngExt;

use self::enumerate::{all_paths, states};
use crate::estimate::Counts;
use crate::testing::{family, levels, relative, residues, seeded, wild_profile};
use crate::{Alphabet, Detail, Flanks, Mode, Op, Path, Profile, Scorer, Subject, Workspace};

const MODES: [Mode; 5] = [Mode::Auto, Mode::Global, Mode::Glocal, Mode::Read, Mode::Local];

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!(found == expected || (found - expected).abs() <= tolerance, "{found} is not {expected}");
}

/// Calls `check` with tiny models and sequences in every mode, and with all their paths.
fn for_tiny_cases(has_zeros: bool, mut check: impl FnMut(&Scorer, &[u8], &[(Path, f64)])) {
    let random = &mut seeded(1);
    for case in 0..160 {
        let profile = wild_profile(random, 1 + case % 4, case % 3 == 0, has_zeros && case % 5 < 3);
        let length = random.random_range(1..=4);
        let codes = residues(random, Alphabet::Dna, length);
        for mode in MODES {
            check(&Scorer::new(&profile, mode), &codes, &all_paths(&profile, mode, &codes));
        }
    }
}

fn total(paths: &[(Path, f64)]) -> f64 {
    paths.iter().map(|path| path.1).sum()
}

/// The posterior of each state of each residue.
fn marginals(paths: &[(Path, f64)]) -> HashMap<(usize, (Op, usize)), f64> {
    let mut marginals = HashMap::new();
    for (path, odds) in paths {
        states(path)
            .into_iter()
            .enumerate()
            .for_each(|key| *marginals.entry(key).or_default() += odds / total(paths));
    }
    marginals
}

#[test]
fn scores_are_the_sum_and_the_best_of_all_paths() {
    let work = &mut Workspace::default();
    for_tiny_cases(true, |scorer, codes, paths| {
        let (subject, best) =
            (scorer.subject(codes, None), paths.iter().map(|path| path.1).fold(0.0, f64::max));
        let reference = |plus| reference::score(scorer.profile(), scorer.mode(), subject.flanks, codes, plus);
        assert_close(reference(reference::sum), total(paths).ln(), 1e-5);
        assert_close(reference(f64::max), best.ln(), 1e-5);
        assert_close(scorer.decode(subject, Detail::EXACT, work), total(paths).ln(), 1e-4);

        let (nats, traced) = scorer.best_path(subject, work);
        assert_close(nats, best.ln(), 1e-4);
        assert_close(scorer.viterbi(subject, work), best.ln(), 1e-4);
        let rescored = paths.iter().filter(|path| path.0 == traced).map(|path| path.1).fold(0.0, f64::max);
        assert_close(rescored.ln(), nats, 1e-4);
    });
}

#[test]
fn posteriors_are_the_shares_of_all_paths() {
    let work = &mut Workspace::default();
    for_tiny_cases(true, |scorer, codes, paths| {
        scorer.decode(scorer.subject(codes, None), Detail::EXACT, work);
        let marginals = marginals(paths);
        for (row, residue) in work.posteriors().residues().iter().enumerate().filter(|_| !paths.is_empty()) {
            let mut found = vec![((Op::Flank, 0), residue.before), ((Op::Flank, 1), residue.after)];
            for cell in work.posteriors().cells(row) {
                let node = cell.column as usize + 1;
                found.extend([((Op::Match, node), cell.matched), ((Op::Insert, node), cell.inserted)]);
            }
            assert_close(found.iter().map(|state| f64::from(state.1)).sum(), 1.0, 1e-4);
            for (state, probability) in found {
                assert_close(probability.into(), marginals.get(&(row, state)).copied().unwrap_or(0.0), 1e-4);
            }
        }
    });
}

#[test]
fn no_path_has_more_expected_accuracy_than_the_decoded_one() {
    let work = &mut Workspace::default();
    for_tiny_cases(false, |scorer, codes, paths| {
        scorer.decode(scorer.subject(codes, None), Detail::EXACT, work);
        let marginals = marginals(paths);
        let accuracy = |path: &Path| {
            states(path).into_iter().enumerate().filter_map(|key| marginals.get(&key)).sum::<f64>()
        };
        let best = paths.iter().map(|path| accuracy(&path.0)).fold(0.0, f64::max);
        let decoded = accuracy(&scorer.accurate_path(work));
        // Decoding may join a flank to any column, which these two modes have no single path for.
        let is_freer = matches!(scorer.mode(), Mode::Global | Mode::Read);
        assert_close(if is_freer { decoded.min(best) } else { decoded }, best, 1e-4);
    });
}

#[test]
fn expected_counts_are_those_of_all_paths() {
    let work = &mut Workspace::default();
    work.set_counting(true);
    for_tiny_cases(true, |scorer, codes, paths| {
        let (profile, kind) =
            (scorer.profile(), |op| [Op::Match, Op::Insert, Op::Delete].iter().position(|&own| own == op));
        if scorer.mode() != Mode::Global || paths.is_empty() {
            return;
        }
        let mut excess = Counts::new(Alphabet::Dna, profile.len(), true);
        scorer.decode(scorer.subject(codes, None), Detail::EXACT, work);
        work.posteriors().add_counts(profile, codes, 2.0, &mut excess);
        for (path, odds) in paths {
            let (weight, mut from, mut node) = (2.0 * odds / total(paths), 0, 0);
            path.matches().for_each(|(residue, column)| {
                excess.add_emission(column + 1, false, codes[residue], -weight)
            });
            for op in path.runs().iter().flat_map(|run| vec![run.op; run.len as usize]).chain([Op::Match]) {
                let to = kind(op).unwrap_or(if op == Op::Flank { 1 } else { 2 });
                excess.transitions[node][from][to] -= weight;
                (from, node) = (to, node + usize::from(op.takes_column()));
            }
        }
        excess
            .matches
            .iter()
            .chain(excess.transitions.iter().flatten().flatten())
            .for_each(|&left| assert_close(left, 0.0, 1e-3));
    });
}

#[test]
fn sampled_paths_come_at_their_posterior_frequencies() {
    let (random, work) = (&mut seeded(2), &mut Workspace::default());
    for (mode, nine) in MODES.into_iter().zip([true, true, false, false, false]) {
        let (profile, codes) = (wild_profile(random, 3, nine, false), residues(random, Alphabet::Dna, 4));
        let (scorer, paths) = (Scorer::new(&profile, mode), all_paths(&profile, mode, &codes));
        let mut excess = HashMap::<Path, f64>::new();
        paths
            .iter()
            .for_each(|(path, odds)| *excess.entry(path.clone()).or_default() -= odds / total(&paths));
        scorer.decode(scorer.subject(&codes, None), Detail::EXACT, work);
        for _ in 0..40_000 {
            let path = scorer.sample_path(scorer.subject(&codes, None), work, random);
            *excess.get_mut(&path).expect("the path exists") += 1.0 / 40_000.0;
        }
        assert!(excess.values().all(|excess| excess.abs() < 0.008), "{mode:?}");
    }
}

#[test]
fn the_probabilities_of_all_sequences_add_up_to_one() {
    let mut profile = family(&mut seeded(3), Alphabet::Dna, 2, 0.7);
    profile.transitions.iter_mut().for_each(|t| (t.im, t.ii) = (0.9, 0.1));
    let (scorer, work) = (Scorer::new(&profile, Mode::Global), &mut Workspace::default());
    let mut sum = f64::from(profile.transitions[0].md * profile.transitions[1].dd);
    for length in 1..=7 {
        for number in 0..1_usize << (2 * length) {
            let codes: Vec<_> = (0..length).map(|at| (number >> (2 * at)) as u8 % 4).collect();
            sum += scorer.forward(scorer.subject(&codes, None), work).exp() * 0.25_f64.powi(length);
        }
    }
    assert_close(sum, 1.0, 1e-5);
}

fn assert_matches_reference(profile: &Profile, codes: &[u8], work: &mut Workspace) {
    for (mode, is_multi_hit) in MODES.map(|mode| (mode, false)).into_iter().chain([(Mode::Local, true)]) {
        let scorer = Scorer::new(profile, mode);
        let flanks =
            if is_multi_hit { Flanks::multi_hit(codes.len()) } else { mode.flanks(profile, codes.len()) };
        let subject = Subject { codes, band: None, flanks };
        let [forward, viterbi] =
            [reference::sum, f64::max].map(|plus| reference::score(profile, mode, flanks, codes, plus));
        let tolerance = 2e-3 + 1e-5 * forward.abs();
        assert!(viterbi <= forward);
        assert_close(scorer.viterbi(subject, work), viterbi, tolerance);
        assert!(scorer.forward(subject, work) >= forward - tolerance);
        if is_multi_hit {
            assert_close(scorer.forward(subject, work), forward, tolerance);
        }
        assert_close(
            scorer.decode(subject, Detail { least_listed: 1e-7, ..Detail::ALIGNMENT }, work),
            forward,
            tolerance,
        );
        for (row, residue) in work.posteriors().residues().iter().enumerate() {
            let cells = work.posteriors().cells(row).iter().map(|cell| cell.matched + cell.inserted);
            assert_close((cells.sum::<f32>() + residue.before + residue.after).into(), 1.0, 0.01);
        }
    }
}

#[test]
fn every_instruction_set_matches_the_reference() {
    for level in levels() {
        let (random, work) = (&mut seeded(4), &mut Workspace::with_level(level));
        for (case, columns) in [15, 16, 17, 33, 50, 70].into_iter().enumerate() {
            let profile = wild_profile(random, columns, case % 2 == 0, case % 3 == 0);
            assert_matches_reference(&profile, &residues(random, Alphabet::Dna, 25 + 9 * case), work);
        }
        let profile = family(random, Alphabet::Protein, 90, 0.6);
        let mut codes = relative(random, &profile, 0.3);
        codes.splice(20..25, Alphabet::Protein.encode(b"XB*ZJ"));
        assert_matches_reference(&profile, &codes, work);
    }
}

#[test]
fn a_second_copy_or_a_long_deletion_is_beyond_no_range() {
    let (random, work) = (&mut seeded(5), &mut Workspace::default());
    let profile = family(random, Alphabet::Protein, 260, 0.9);
    let (weak, strong) = (relative(random, &profile, 0.2), relative(random, &profile, 0.0));
    assert_matches_reference(&profile, &[&strong[..40], &strong[220..]].concat(), work);
    let doubled = [weak.as_slice(), &strong].concat();
    assert_matches_reference(&profile, &doubled, work);

    let scorer = Scorer::new(&profile, Mode::Auto);
    scorer.decode(scorer.subject(&doubled, None), Detail::ALIGNMENT, work);
    assert_eq!(scorer.accurate_path(work).span(), Some((weak.len()..doubled.len(), 0..260)));
}

#[test]
fn checkpoints_change_nothing() {
    let random = &mut seeded(6);
    let profile = family(random, Alphabet::Dna, 150, 0.6);
    let (scorer, codes) = (Scorer::new(&profile, Mode::Auto), relative(random, &profile, 0.3));
    let outcomes = [1, usize::MAX].map(|budget| {
        let (subject, work) = (scorer.subject(&codes, None), &mut Workspace::default());
        work.matrix.budget = budget;
        let nats = scorer.decode(subject, Detail::ALIGNMENT, work) as f32;
        let (accurate, sampled) =
            (scorer.accurate_path(work), scorer.sample_path(subject, work, &mut seeded(7)));
        (nats, work.posteriors().confidence(&accurate), accurate, sampled, scorer.best_path(subject, work).1)
    });
    assert_eq!(outcomes[0], outcomes[1]);
}
