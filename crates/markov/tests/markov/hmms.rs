//! Inference in HMMs, against every path.

use malleus_markov::{Emission, Hmm, Network, Part, Smoothing, Training, Transitions, classify};

use crate::support::*;

/// Each possible path that ends in one of `ends` with its posterior, and the log likelihood.
fn enumerate<E: Emission>(
    hmm: &Hmm<E>,
    seen: &[E::Observation],
    ends: &[usize],
) -> (Vec<(Vec<usize>, f64)>, f64) {
    let mut paths = combinations(&vec![hmm.states(); seen.len()]);
    paths.retain(|path| ends.contains(&path[path.len() - 1]));
    let logs: Vec<_> = paths.iter().map(|path| joint(hmm, path, seen)).collect();
    let top = logs.iter().copied().fold(f64::MIN, f64::max);
    let total = top + logs.iter().map(|log| (log - top).exp()).sum::<f64>().ln();
    (
        paths
            .into_iter()
            .zip(logs)
            .map(|(path, log)| (path, (log - total).exp()))
            .filter(|path| path.1 > 0.0)
            .collect(),
        total,
    )
}

fn check_against_every_path<E: Emission>(hmm: Hmm<E>, seen: &[E::Observation], ends: &[usize]) {
    let (mut hmm, states) = (hmm.clone().ending_in(ends).unwrap(), Vec::from_iter(0..hmm.states()));
    let (paths, total) = enumerate(&hmm, seen, ends);
    let marginal = |paths: &[(Vec<usize>, f64)], at: usize| {
        let mut sums = vec![0.0; states.len()];
        paths.iter().for_each(|(path, share)| sums[path[at]] += share);
        sums
    };
    assert_near(hmm.log_likelihood(seen).unwrap(), total, 1e-11);
    let (posteriors, filtered) = (hmm.posteriors(seen).unwrap(), hmm.filter(seen).unwrap());
    for at in 0..seen.len() {
        assert_all_near(posteriors.at(at), &marginal(&paths, at), 1e-9);
        assert_all_near(filtered.at(at), &marginal(&enumerate(&hmm, &seen[..=at], &states).0, at), 1e-9);
    }
    let (best, share) = (hmm.viterbi(seen).unwrap(), paths.iter().map(|path| path.1).fold(0.0, f64::max));
    assert_near(best.log_probability, total + share.ln(), 1e-11);
    assert_near(joint(&hmm, &best.states, seen), best.log_probability, 1e-11);

    let mut counts = vec![vec![0.0; states.len()]; states.len()];
    for (path, share) in &paths {
        path.windows(2).for_each(|pair| counts[pair[0]][pair[1]] += share);
    }
    hmm.train_step(&[seen], &Training { smoothing: Smoothing::NONE, ..Training::default() }).unwrap();
    assert_all_near(hmm.start(), &marginal(&paths, 0), 1e-9);
    for (from, counts) in counts.iter().enumerate() {
        let sum: f64 = counts.iter().sum();
        let learned: Vec<_> =
            states.iter().map(|&to| sum * hmm.transitions().probability(from, to)).collect();
        assert_all_near(&learned, counts, 1e-9);
    }
}

/// The sizes reach every width of vector, and the zeros both kinds of kernel.
#[test]
fn random_models_agree_with_all_their_paths() {
    let random = &mut seeded(1);
    for (states, length) in [(1, 3), (2, 1), (2, 7), (3, 5), (4, 4), (7, 3), (9, 3), (20, 2), (18, 3)] {
        for zeros in [0.0, 0.3, 0.97] {
            let all = Vec::from_iter(0..states);
            let hmm = random_hmm(states, zeros, random_die, random);
            let (path, seen) = hmm.sample(length, random);
            check_against_every_path(hmm.clone(), &seen, &path[length - 1..]);
            check_against_every_path(hmm, &seen, &all);
            let hmm = random_hmm(states, zeros, random_bell, random);
            let seen = hmm.sample(length, random).1;
            check_against_every_path(hmm, &seen, &all);
        }
    }
}

#[test]
fn a_state_that_falls_far_behind_can_still_win() {
    let bells = vec![bell(0.0, 0.01), bell(10.0, 0.01)];
    let seen = [0.0, 10.0, 0.0, 0.0, 0.0, -30.0];
    let faint = Transitions::dense(&[[0.5, 0.5], [1e-200, 1.0]]).unwrap();
    check_against_every_path(left_to_right(0.5, bells.clone()), &seen, &[0, 1]);
    check_against_every_path(Hmm::new(vec![0.0, 1.0], faint, bells.clone()).unwrap(), &seen, &[0, 1]);
    check_against_every_path(sticky(0.9, bells.clone()), &seen, &[0, 1]);
    check_against_every_path(sticky(0.9, bells), &seen, &[1]);
}

/// An unreachable state changes no probability, but sends the model to the logarithms.
#[test]
fn scaling_agrees_with_logarithms_on_long_sequences() {
    let random = &mut seeded(2);
    for states in [2, 3, 8, 12] {
        let hmm = random_hmm(states, 0.0, random_bell, random);
        let edges = combinations(&[states; 2])
            .into_iter()
            .map(|e| (e[0], e[1], hmm.transitions().probability(e[0], e[1])));
        let transitions = Transitions::sparse(states + 1, edges.chain([(states, states, 1.0)])).unwrap();
        let emissions = (0..=states).map(|state| *hmm.emission(state % states)).collect();
        let twin = Hmm::new([hmm.start(), &[0.0]].concat(), transitions, emissions).unwrap();
        let seen = hmm.sample(3000, random).1;
        let (scaled, logs) = (hmm.posteriors(&seen).unwrap(), twin.posteriors(&seen).unwrap());
        assert_near(hmm.log_likelihood(&seen).unwrap(), logs.log_likelihood, 1e-12);
        assert_near(twin.log_likelihood(&seen).unwrap(), scaled.log_likelihood, 1e-12);
        scaled
            .iter()
            .zip(logs.iter())
            .for_each(|(scaled, logs)| assert_all_near(scaled, &logs[..states], 1e-9));
    }
}

#[test]
fn the_probabilities_of_all_sequences_sum_to_one() {
    let hmm = random_hmm(3, 0.3, random_die, &mut seeded(3));
    let sequences =
        combinations(&[3; 5]).into_iter().map(|list| Vec::from_iter(list.iter().map(|&s| s as u32)));
    assert_near(sequences.filter_map(|seen| hmm.log_likelihood(&seen).ok()).map(f64::exp).sum(), 1.0, 1e-12);
}

#[test]
fn paths_and_sequences_are_drawn_as_often_as_they_are_probable() {
    const DRAWS: usize = 10_000;
    let random = &mut seeded(4);
    for zeros in [0.0, 0.4] {
        let hmm = random_hmm(3, zeros, random_die, random);
        let samples: Vec<_> = (0..DRAWS).map(|_| hmm.sample(3, random)).collect();
        let seen = &samples[0].1;
        let drawn: Vec<_> = hmm.sample_paths(seen, &mut *random).unwrap().take(DRAWS).collect();
        let (paths, total) = enumerate(&hmm, seen, &[0, 1, 2]);
        assert!(drawn.iter().all(|path| joint(&hmm, path, seen).is_finite()));
        for (path, share) in paths {
            assert_near(
                drawn.iter().filter(|&other| *other == path).count() as f64 / DRAWS as f64,
                share,
                0.02,
            );
            let both = samples.iter().filter(|other| other.0 == path && other.1 == *seen).count();
            assert_near(both as f64 / DRAWS as f64, share * total.exp(), 0.01);
        }
    }
}

#[test]
fn a_decoder_hands_out_the_best_path_early_however_it_is_fed() {
    let random = &mut seeded(5);
    for (states, zeros) in [(2, 0.0), (5, 0.0), (30, 0.9)] {
        let hmm = random_hmm(states, zeros, random_bell, random);
        let seen = hmm.sample(5000, random).1;
        let whole = hmm.viterbi(&seen).unwrap();
        assert_near(joint(&hmm, &whole.states, &seen), whole.log_probability, 1e-11);
        for size in [1, 777] {
            let (mut decoder, mut path) = (hmm.decoder(1000), Vec::new());
            seen.chunks(size).for_each(|piece| decoder.push(piece, &mut path).unwrap());
            assert!(path.len() > 4800);
            assert_eq!(
                (decoder.finish(&mut path).unwrap(), path),
                (whole.log_probability, whole.states.clone())
            );
        }
    }
}

#[test]
fn a_decoder_decides_between_endless_rivals_when_its_patience_ends() {
    let hmm = sticky(0.9, vec![die(&[0.5, 0.5]); 2]);
    let (mut decoder, mut path) = (hmm.decoder(100), Vec::new());
    decoder.push(&[0; 10_000], &mut path).unwrap();
    assert!(path.len() > 8000);
    let score = decoder.finish(&mut path).unwrap();
    assert_near(score, hmm.viterbi(&[0; 10_000]).unwrap().log_probability, 1e-12);
    assert_eq!(path, [0; 10_000]);
}

/// As a matrix, these transitions would take 80 GB.
#[test]
fn a_sparse_model_may_have_very_many_states() {
    let hmm = left_to_right(0.5, (0..100_000).map(|state| bell(f64::from(state), 0.01)).collect());
    let seen = [0.0, 1.0, 1.0, 2.0];
    assert_eq!(hmm.viterbi(&seen).unwrap().states, [0, 1, 1, 2]);
    assert_near(hmm.posteriors(&seen).unwrap().log_likelihood, joint(&hmm, &[0, 1, 1, 2], &seen), 1e-9);
}

#[test]
fn classification_weighs_likelihoods() {
    let models = [[0.5, 0.5, 0.0], [0.25, 0.75, 0.0], [1.0, 0.0, 0.0]].map(|p| sticky(1.0, vec![die(&p)]));
    let verdict = classify(&models, &[1, 1]).unwrap();
    assert_eq!(verdict.best, 1);
    assert_all_near(&verdict.probabilities, &[4.0 / 13.0, 9.0 / 13.0, 0.0], 1e-12);
    assert_eq!(classify(&models, &[1, 2]), Err(malleus_markov::Error::Impossible(1)));
}

#[test]
fn a_network_reads_words_by_its_grammar() {
    let word = |label, means: &[f64]| Part {
        label,
        hmm: left_to_right(0.5, means.iter().map(|&mean| bell(mean, 0.1)).collect()),
        leave: 0.4,
    };
    let words = [word("up", &[1.0, 2.0, 3.0]), word("down", &[3.0, 2.0, 1.0]), word("pause", &[-5.0])];
    let read = |grammar: &Transitions, seen: &[f64]| {
        let passages = Network::new(&words, &[0.4, 0.4, 0.2], grammar).unwrap().read(seen).unwrap();
        passages
            .iter()
            .map(|passage| format!("{} {:?}", passage.label, passage.span))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let free = Transitions::sticky(3, 0.3).unwrap();
    let seen = [1.0, 1.0, 2.0, 3.0, 1.0, 2.0, 3.0, -5.0, -5.0, 3.0, 2.0, 2.0, 1.0];
    assert_eq!(read(&free, &seen), "up 0..4, up 4..7, pause 7..9, down 9..13");
    assert_eq!(read(&free, &[1.0, 2.0, 3.0, 3.0]), "up 0..4", "a word is not left unfinished");
    let alternating = Transitions::sparse(3, [(0, 1, 1.0), (1, 0, 1.0), (2, 0, 1.0)]).unwrap();
    assert!(!read(&alternating, &seen[..7]).contains("up 4..7"));
    let network = Network::new(&words, &[0.4, 0.4, 0.2], &free).unwrap();
    assert_near(network.hmm().transitions().probability(2, 3), 0.4 * 0.35, 1e-12);
    check_against_every_path(network.hmm().clone(), &seen[5..9], &[2, 5, 6]);
}
