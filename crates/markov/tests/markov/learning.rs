//! Training finds the model that made the data.

use malleus_markov::{Chain, Emission, Hmm, Method, Smoothing, Student, Training, Transitions};

use crate::support::*;

#[test]
fn both_methods_climb_to_the_truth_on_any_number_of_threads() {
    let (truth, random) = (sticky(0.9, vec![bell(-2.0, 1.0), bell(3.0, 0.25)]), &mut seeded(1));
    let sequences: Vec<_> = (0..150).map(|_| truth.sample(40, random).1).collect();
    for method in [Method::BaumWelch, Method::Viterbi] {
        let [(scores, hmm), (others, _)] = [1, 3].map(|threads| {
            let mut hmm = sticky(0.6, vec![bell(-0.5, 4.0), bell(0.5, 4.0)]);
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            (
                pool.install(|| hmm.train(&sequences, &Training { method, ..Training::default() })).unwrap(),
                hmm,
            )
        });
        assert_eq!(scores, others);
        assert!((3..100).contains(&scores.len()) && scores.windows(2).all(|pair| pair[1] > pair[0] - 1e-4));
        for state in 0..2 {
            assert_near(hmm.emission(state).mean(), truth.emission(state).mean(), 0.03);
            assert_near(hmm.emission(state).variance(), truth.emission(state).variance(), 0.08);
            assert_near(hmm.transitions().probability(state, state), 0.9, 0.02);
        }
    }
}

#[test]
fn tied_states_pool_their_observations_and_zeros_stay() {
    let cycle = Transitions::sparse(3, [(0, 1, 1.0), (1, 2, 1.0), (2, 0, 1.0)]).unwrap();
    for method in [Method::BaumWelch, Method::Viterbi] {
        let mut hmm =
            Hmm::tied(vec![1.0, 0.0, 0.0], cycle.clone(), vec![bell(0.0, 1.0); 2], vec![0, 1, 0]).unwrap();
        hmm.train_step(&[[1.0, 10.0, 3.0, 5.0, 20.0, 7.0]], &Training { method, ..Training::default() })
            .unwrap();
        let learned = [0, 1, 2].map(|state| [hmm.emission(state).mean(), hmm.emission(state).variance()]);
        assert_all_near(learned.as_flattened(), &[4.0, 5.0, 15.0, 25.0, 4.0, 5.0], 1e-12);
        assert_eq!((hmm.start()[0], hmm.transitions().probability(0, 1)), (1.0, 1.0));
    }
}

#[test]
fn a_variance_cannot_collapse_and_an_unused_state_is_kept() {
    let mut hmm = sticky(0.9, vec![bell(4.0, 1.0), bell(1e6, 1.0)]);
    let training = Training { learns_transitions: false, ..Training::default() };
    hmm.train(&[[5.0; 50]], &training).unwrap();
    assert_eq!([*hmm.emission(0), *hmm.emission(1)], [bell(5.0, 1e-6), bell(1e6, 1.0)]);
    assert_eq!(hmm.transitions().probability(0, 0), 0.9);
    let smoothing = Smoothing { least_variance: 0.0, ..Smoothing::default() };
    assert!(hmm.train(&[[5.0; 50]], &Training { smoothing, ..training }).is_err());
}

#[test]
fn student_is_a_density_that_outliers_hardly_move() {
    let (truth, random) = (Student(bell(30.0, 4.0)), &mut seeded(2));
    assert_near((-3000..3000).map(|step| truth.density(&(f64::from(step) / 10.0)) / 10.0).sum(), 1.0, 1e-6);
    let mut seen: Vec<_> = (0..5000).map(|_| truth.emit(None, random)).collect();
    seen[..10].fill(1e5);
    let mut hmm = sticky(1.0, vec![Student(bell(0.0, 100.0))]);
    hmm.train(&[seen], &Training::default()).unwrap();
    assert_near(hmm.emission(0).0.mean(), 30.0, 0.005);
    assert_near(hmm.emission(0).0.variance(), 4.0, 0.08);
}

#[test]
fn chains_as_emissions_tell_states_that_differ_only_in_order() {
    let chain =
        |repeat: f64| Chain::new(2, 1, vec![0.5, 0.5, repeat, 1.0 - repeat, 1.0 - repeat, repeat]).unwrap();
    let words = sticky(0.99, vec![chain(0.9), chain(0.2)]).sample(10_000, &mut seeded(3)).1;
    assert_eq!(chain(0.5).words(&Vec::from_iter(words.iter().map(|word| (word % 2) as u8))).unwrap(), words);
    let mut hmm = sticky(0.9, vec![chain(0.6), chain(0.4)]);
    hmm.train(&[words], &Training::default()).unwrap();
    for (state, repeat) in [(0, 0.9), (1, 0.2)] {
        assert_all_near(&hmm.emission(state).probabilities()[2..], &chain(repeat).probabilities()[2..], 0.03);
    }
}
