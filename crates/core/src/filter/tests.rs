//! The byte filters against plain loops, at every instruction set.

use rand::RngExt;

use super::*;
use crate::testing::{family, levels, relative, residues, seeded};
use crate::{Alphabet, Flanks, Mode, Scorer, Subject, Workspace};

fn plain_ungapped(profile: Ungapped, codes: &[u8]) -> u8 {
    let (mut row, mut best) = (vec![0_i32; profile.columns + 1], 0);
    for &code in codes {
        for column in (0..profile.columns).rev() {
            let score = profile.thirds[usize::from(code) * profile.columns + column];
            row[column + 1] = (row[column] + i32::from(score)).clamp(0, 255);
            best = best.max(row[column + 1]);
        }
    }
    best as u8
}

#[test]
fn banks_give_each_profile_its_own_best_ungapped_score() {
    let random = &mut seeded(9);
    let lengths = [1, 10, 22, 46, 126, 190, 254, 383, 800, 1700];
    let profiles = lengths.map(|columns| family(random, Alphabet::Protein, columns, 0.5));
    let tables = profiles.each_ref().map(|profile| Ungapped::tabulate(profile.alphabet, &profile.matches));
    let mut targets: Vec<_> = profiles.iter().map(|profile| relative(random, profile, 0.75)).collect();
    targets.extend([
        relative(random, &profiles[4], 0.0).repeat(2),
        Vec::new(),
        residues(random, Alphabet::Protein, 300),
    ]);
    for level in levels() {
        let singles = (0..lengths.len()).map(|profile| vec![profile]);
        for group in Bank::group(level, &lengths).into_iter().chain(singles) {
            let members: Vec<_> =
                group.iter().map(|&at| (Ungapped { thirds: &tables[at], columns: lengths[at] }, 0)).collect();
            let bank = Bank::new(level, &members);
            for (count, stride) in [(1, 100), (targets.len(), 100), (targets.len(), usize::MAX)] {
                let mut best = vec![vec![0; members.len()]; count];
                bank.scan(&mut targets[..count].iter().map(|codes| (&codes[..], 0)), stride, &mut |peak| {
                    best[peak.target][peak.member] = peak.thirds.max(best[peak.target][peak.member]);
                });
                for (codes, best) in targets.iter().zip(best) {
                    let plain = members.iter().map(|&(profile, _)| plain_ungapped(profile, codes));
                    assert_eq!(best, plain.collect::<Vec<_>>());
                }
            }
        }
    }
}

#[test]
fn the_gapped_filter_is_viterbi_up_to_rounding_whatever_shares_its_lanes() {
    let random = &mut seeded(10);
    let mut profile = family(random, Alphabet::Protein, 60, 0.4);
    // Equal columns would all round the same way.
    profile.matches.iter_mut().for_each(|emission| *emission *= random.random_range(0.9..1.1));
    let (scorer, work) = (Scorer::new(&profile, Mode::Local), &mut Workspace::default());
    let mut target = |case| {
        let flank = random.random_range(1..if case % 10 == 0 { 1500 } else { 200 });
        [
            residues(random, Alphabet::Protein, flank),
            relative(random, &profile, if case % 9 == 0 { 0.1 } else { 0.7 }),
            residues(random, Alphabet::Protein, case),
        ]
        .concat()
    };
    let targets: Vec<_> = (0..150).map(&mut target).collect();
    let targets: Vec<_> = targets.iter().map(Vec::as_slice).collect();
    for level in levels() {
        let (filter, lanes) = (Gapped::new(level, &profile), &mut GappedWorkspace::default());
        for (codes, bits) in targets.iter().zip(filter.scores(&targets, lanes)) {
            assert_eq!(filter.scores(&[codes], lanes), [bits]);
            // In a target said to be this long, the flanks cost only their two moves.
            let subject = Subject { codes, band: None, flanks: Flanks::single_hit(1_000_000) };
            let exact = (scorer.viterbi(subject, work) - 2.0 * 2e-6_f64.ln()) * LOG2_E;
            assert!(
                if bits.is_finite() { (exact - bits).abs() < 1.0 } else { exact > 30.0 },
                "{exact} and {bits}"
            );
        }
    }
}

#[test]
fn a_series_of_matches_scores_as_in_the_plain_recursion() {
    let random = &mut seeded(12);
    for (columns, copies) in [(9, 6), (32, 1), (45, 4)] {
        let profile = family(random, Alphabet::Protein, columns, 0.6);
        let ungapped = Ungapped { thirds: &Ungapped::tabulate(profile.alphabet, &profile.matches), columns };
        let copy = |_| [relative(random, &profile, 0.1), residues(random, Alphabet::Protein, 20)].concat();
        let codes: Vec<_> = (0..copies).flat_map(copy).collect();
        let toll = (-3.0 * Ungapped::again_bits(columns, codes.len())).round() as i32;
        let (mut row, mut best) = (vec![0; columns + 1], 0);
        for &code in &codes {
            let restart = (best - toll).max(0);
            for column in (0..columns).rev() {
                let score = ungapped.thirds[usize::from(code) * columns + column];
                row[column + 1] = row[column].max(restart) + i32::from(score);
                best = best.max(row[column + 1]);
            }
        }
        assert_eq!(i32::from(series::Series::new(ungapped).thirds(&codes, codes.len())), best);
        assert!(copies == 1 || best > i32::from(plain_ungapped(ungapped, &codes)));
    }
}

#[test]
fn no_target_passes_the_cascade_without_the_forward_score_for_it() {
    let (random, work) = (&mut seeded(13), &mut Workspace::default());
    for opening in [0.01, 0.1, 0.3, 0.45] {
        let mut profile = family(random, Alphabet::Protein, 40, 0.6);
        for t in &mut profile.transitions[1..40] {
            (t.mm, t.mi, t.md) = (1.0 - 2.0 * opening, opening, opening);
        }
        let calibration = profile.complete_statistics();
        let ungapped =
            Ungapped { thirds: &Ungapped::tabulate(profile.alphabet, &profile.matches), columns: 40 };
        let stringency = Stringency { bias_reach: [0.0; 3], ..Stringency::WHOLE };
        let cascade = Cascade::new(&profile, ungapped, calibration, stringency);
        let targets: Vec<_> =
            (0..200).map(|case| relative(random, &profile, f64::from(case) / 250.0)).collect();
        let candidates = targets.iter().map(|codes| {
            let thirds = plain_ungapped(ungapped, codes);
            Candidate { codes, length: codes.len(), band: None, thirds, skips_bytes: false }
        });
        let (candidates, memory) = (candidates.collect::<Vec<_>>(), &mut CascadeWorkspace::default());
        let survivors = cascade.sift(&candidates, f64::NEG_INFINITY, memory, &mut Passes::default());
        assert!(!survivors.is_empty() || opening > 0.1);
        for codes in survivors.into_iter().map(|survivor| &targets[survivor]) {
            let subject = Subject { codes, band: None, flanks: Flanks::multi_hit(codes.len()) };
            let nats = cascade.scorer().forward(subject, work);
            let threshold = calibration.forward.exponential_bits(stringency.pvalues[2]);
            assert!(crate::statistics::bits(nats, codes.len()) >= threshold, "{opening}");
        }
    }
}
