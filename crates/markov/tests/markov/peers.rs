//! Agreement with rust-bio, and with the numbers that `numbers/make.py` had from hmmlearn and pykalman.

use bio::stats::hmm::{backward, discrete_emission, forward, viterbi};
use malleus_markov::nalgebra::{DMatrix, DVector};
use malleus_markov::{
    Emission, Gaussian, Hmm, LinearGaussian, Mixture, Normal, Smoothing, Training, Transitions,
};
use ndarray::{Array1, Array2};
use serde_json::Value;

use crate::support::*;

#[test]
fn rust_bio_finds_the_same() {
    let random = &mut seeded(1);
    for states in [2, 5, 17] {
        let hmm = random_hmm(states, 0.0, |random| die(&distribution(4, 0.0, random)), random);
        let moves =
            Array2::from_shape_fn((states, states), |(from, to)| hmm.transitions().probability(from, to));
        let dice =
            Array2::from_shape_fn((states, 4), |(state, face)| hmm.emission(state).probabilities()[face]);
        let peer =
            discrete_emission::Model::with_float(&moves, &dice, &Array1::from(hmm.start().to_vec())).unwrap();
        let seen = hmm.sample(400, random).1;
        let faces: Vec<_> = seen.iter().map(|&face| face as usize).collect();
        // rust-bio adds probabilities through an approximate exponential.
        assert_near(hmm.log_likelihood(&seen).unwrap(), *forward(&peer, &faces).1, 1e-5);
        assert_near(hmm.posteriors(&seen).unwrap().log_likelihood, *backward(&peer, &faces).1, 1e-5);
        let (ours, (path, score)) = (hmm.viterbi(&seen).unwrap(), viterbi(&peer, &faces));
        assert_near(ours.log_probability, *score, 1e-12);
        assert_near(joint(&hmm, &Vec::from_iter(path.iter().map(|state| **state)), &seen), *score, 1e-12);
        assert_near(joint(&hmm, &ours.states, &seen), *score, 1e-12);
    }
}

/// All the numbers of nested lists.
fn flat(value: &Value) -> Vec<f64> {
    value.as_f64().map_or_else(|| items(value).flat_map(flat).collect(), |number| vec![number])
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().unwrap().iter()
}

/// Checks inference, and one step of training. Returns the emissions after it, with the whole case.
fn check<E: Emission>(
    name: &str,
    emission: fn(&Value, usize) -> E,
    observation: fn(Vec<f64>) -> E::Observation,
) -> (Vec<E>, Value) {
    let case = serde_json::from_str::<Value>(include_str!("numbers/hmmlearn.json")).unwrap()[name].take();
    let (model, after) = (&case["model"], &case["after_one_step"]);
    let transitions = Transitions::dense(&Vec::from_iter(items(&model["transmat"]).map(flat))).unwrap();
    let emissions = (0..3).map(|state| emission(model, state)).collect();
    let mut hmm = Hmm::new(flat(&model["startprob"]), transitions, emissions).unwrap();
    let sequences: Vec<Vec<_>> = items(&case["sequences"])
        .map(|sequence| items(sequence).map(flat).map(observation).collect())
        .collect();

    let (posteriors, path) = (hmm.posteriors(&sequences[0]).unwrap(), hmm.viterbi(&sequences[0]).unwrap());
    assert_all_near(&[posteriors.log_likelihood], &flat(&case["log_likelihood"]), 1e-12);
    assert_all_near(&Vec::from_iter(posteriors.iter()).concat(), &flat(&case["posteriors"]), 1e-10);
    assert_all_near(&[path.log_probability], &flat(&case["path_log_probability"]), 1e-12);
    assert_eq!(Value::from(path.states), case["path"]);

    hmm.train_step(&sequences, &Training { smoothing: Smoothing::NONE, ..Training::default() }).unwrap();
    let moves = Vec::from_iter((0..9).map(|cell| hmm.transitions().probability(cell / 3, cell % 3)));
    assert_all_near(hmm.start(), &flat(&after["startprob"]), 1e-10);
    assert_all_near(&moves, &flat(&after["transmat"]), 1e-10);
    ((0..3).map(|state| hmm.emission(state).clone()).collect(), case)
}

fn bells(model: &Value, state: usize) -> Vec<Gaussian> {
    flat(&model["means"][state])
        .into_iter()
        .zip(flat(&model["covars"][state]))
        .map(|(m, v)| bell(m, v))
        .collect()
}

#[test]
fn hmmlearn_finds_the_same_for_symbols() {
    let (dice, case) =
        check("categorical", |model, state| die(&flat(&model["emissionprob"][state])), |seen| seen[0] as u32);
    for (die, expected) in dice.iter().zip(items(&case["after_one_step"]["emissionprob"])) {
        assert_all_near(die.probabilities(), &flat(expected), 1e-10);
    }
}

#[test]
fn hmmlearn_finds_the_same_for_gaussians() {
    let (learned, case) = check("gaussian", |model, state| bells(model, state)[0], |seen| seen[0]);
    for (state, ours) in learned.iter().enumerate() {
        let theirs = bells(&case["after_one_step"], state)[0];
        assert_all_near(&[ours.mean(), ours.variance()], &[theirs.mean(), theirs.variance()], 1e-10);
    }
}

#[test]
fn hmmlearn_finds_the_same_for_mixtures() {
    let mixture = |model: &Value, state| {
        Mixture::new(flat(&model["weights"][state]), bells(model, state).chunks(2).map(Vec::from).collect())
            .unwrap()
    };
    let (learned, case) = check("mixture", mixture, |seen| seen);
    for (state, ours) in learned.iter().enumerate() {
        let (before, after) = (bells(&case["model"], state), bells(&case["after_one_step"], state));
        assert_all_near(ours.weights(), &flat(&case["after_one_step"]["weights"][state]), 1e-10);
        for ((ours, before), theirs) in ours.components().concat().iter().zip(before).zip(after) {
            // For mixtures, hmmlearn takes the variance about the old mean.
            let about_old_mean = ours.variance() + (ours.mean() - before.mean()).powi(2);
            assert_all_near(&[ours.mean(), about_old_mean], &[theirs.mean(), theirs.variance()], 1e-9);
        }
    }
}

#[test]
fn pykalman_finds_the_same() {
    let case: Value = serde_json::from_str(include_str!("numbers/pykalman.json")).unwrap();
    let matrix = |name: &str| {
        let (rows, cells) = (items(&case["model"][name]).count(), flat(&case["model"][name]));
        DMatrix::from_row_slice(rows, cells.len() / rows, &cells)
    };
    let vector = |value: &Value| DVector::from_vec(flat(value));
    let start = Normal {
        mean: vector(&case["model"]["initial_state_mean"]),
        covariance: matrix("initial_state_covariance"),
    };
    let [motion, motion_noise, sensor, sensor_noise] =
        ["transition_matrices", "transition_covariance", "observation_matrices", "observation_covariance"]
            .map(matrix);
    let model = LinearGaussian::new(start, motion, motion_noise, sensor, sensor_noise).unwrap();
    let seen: Vec<_> =
        items(&case["observations"]).map(|seen| (!seen.is_null()).then(|| vector(seen))).collect();
    for (name, ours) in
        [("filtered", model.filter(&seen).unwrap()), ("smoothed", model.smooth(&seen).unwrap())]
    {
        let means = ours.states.iter().flat_map(|state| state.mean.iter().copied());
        let covariances = ours.states.iter().flat_map(|state| state.covariance.iter().copied());
        assert_all_near(&Vec::from_iter(means.chain(covariances)), &flat(&case[name]), 1e-9);
        assert_all_near(&[ours.log_likelihood], &flat(&case["log_likelihood"]), 1e-10);
    }
}
