//! Bad models and bad observations.

use malleus_markov::Error::{Empty, Impossible, InSequence, Invalid};
use malleus_markov::{
    Categorical, Chain, Emission, Error, Gaussian, Hmm, Mixture, Result, Training, Transitions,
};

use crate::support::*;

#[track_caller]
fn assert_all_fail<E: Emission>(hmm: &Hmm<E>, seen: &[E::Observation], error: Error) {
    assert_eq!(hmm.log_likelihood(seen).unwrap_err(), error);
    assert_eq!(hmm.posteriors(seen).unwrap_err(), error);
    assert_eq!(hmm.viterbi(seen).unwrap_err(), error);
    assert_eq!(hmm.clone().train(&[seen], &Training::default()).unwrap_err(), InSequence(0, error.into()));
}

#[test]
fn a_bad_observation_is_named_by_its_position() {
    let dice = vec![die(&[0.5, 0.5, 0.0]); 20];
    for hmm in [sticky(0.9, dice[..2].to_vec()), sticky(0.9, dice.clone()), left_to_right(0.5, dice)] {
        assert_all_fail(&hmm, &[], Empty);
        for at in [0, 1, 1024, 1499] {
            let with =
                |symbol| Vec::from_iter((0..1500).map(|position| if position == at { symbol } else { 0 }));
            assert_all_fail(&hmm, &with(2), Impossible(at));
            assert_all_fail(&hmm, &with(3), Invalid(at));
        }
    }
    let bells = sticky(0.9, vec![bell(0.0, 1.0); 3]);
    assert_all_fail(&bells, &[0.0, f64::NAN], Invalid(1));
    assert_all_fail(&bells, &[0.0, f64::INFINITY, 0.0], Impossible(1));
    assert_all_fail(
        &left_to_right(0.5, vec![bell(0.0, 1.0); 3]).ending_in(&[2]).unwrap(),
        &[0.0; 2],
        Impossible(1),
    );
    let mixtures = sticky(0.9, vec![Mixture::new(vec![1.0], vec![vec![bell(0.0, 1.0); 2]]).unwrap(); 2]);
    assert_all_fail(&mixtures, &[vec![0.0; 2], vec![0.0]], Invalid(1));
    assert_all_fail(&mixtures, &[vec![0.0, f64::NAN]], Invalid(0));
    assert_eq!(bells.clone().train(&[[0.0]; 0], &Training::default()), Err(Empty));
}

#[test]
fn chains_refuse_the_same() {
    let chain = Chain::estimate(2, 1, &[[0, 1, 0, 1]], 0.0).unwrap();
    assert_eq!(chain.log_likelihood(&[]), Err(Empty));
    assert_eq!(chain.log_likelihood(&[0, 2]), Err(Invalid(1)));
    assert_eq!(chain.log_likelihood(&[0, 1, 1]), Err(Impossible(2)));
    assert_eq!(Chain::estimate(2, 1, &[[]], 1.0), Err(Empty));
}

#[test]
fn a_bad_model_is_explained() {
    #[track_caller]
    fn says<T: std::fmt::Debug>(result: Result<T>, words: &str) {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    says(Categorical::new(vec![0.5, 0.4]), "sum to 0.9");
    says(Categorical::new(vec![f64::NAN, 1.0]), "NaN");
    says(Gaussian::new(0.0, 0.0), "above zero");
    says(Gaussian::new(f64::NAN, 1.0), "finite");
    says(Mixture::new(vec![0.5; 2], vec![vec![bell(0.0, 1.0)], vec![]]), "same dimensions");
    says(Transitions::dense(&[[1.0, 0.0], [0.0, 0.0]]), "from state 1 sum to");
    says(Transitions::dense(&[[0.5, 0.5]]), "square");
    says(Transitions::sparse(1, [(0, 1, 1.0)]), "missing state");
    says(Transitions::sticky(2, 1.5), "negative");
    says(Transitions::left_to_right(0, 0.5), "at least one state");
    says(
        Hmm::new(vec![0.5; 2], Transitions::sticky(2, 0.5).unwrap(), vec![bell(0.0, 1.0)]),
        "as many emissions",
    );
    says(Chain::uniform(4, 11), "at most 10");
    says(Chain::new(2, 1, vec![0.5; 4]), "needs 6");
}
