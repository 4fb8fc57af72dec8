//! Dynamic Bayes nets against enumeration, and particle filters against the exact ones.

use malleus_markov::Parent::{Before, Now};
use malleus_markov::nalgebra::{DMatrix, DVector};
use malleus_markov::{Conditional, Dbn, Error, LinearGaussian, Normal, Parent, ParticleFilter, Variable};

use crate::support::*;

const SIZES: [usize; 3] = [2, 3, 2];
const SEEN: [[Option<usize>; 3]; 4] =
    [[None, None, Some(1)], [None, Some(2), Some(0)], [None; 3], [Some(0), None, None]];

fn variables() -> Vec<Variable> {
    let random = &mut seeded(1);
    let mut conditional = |values: usize, parents: &[Parent]| {
        let cases = parents.iter().map(|&(Now(other) | Before(other))| SIZES[other]).product();
        let table = (0..cases).flat_map(|_| distribution(values, 0.0, random)).collect();
        Conditional { parents: parents.to_vec(), table }
    };
    vec![
        Variable {
            values: 2,
            first: Some(conditional(2, &[])),
            usual: conditional(2, &[Before(1), Before(0)]),
        },
        Variable {
            values: 3,
            first: Some(conditional(3, &[Now(0)])),
            usual: conditional(3, &[Now(0), Before(2), Before(1)]),
        },
        Variable { values: 2, first: None, usual: conditional(2, &[Now(1), Now(0)]) },
    ]
}

/// The probability of the values of all variables, step after step.
fn probability(variables: &[Variable], history: &[usize]) -> f64 {
    let factor = |(at, &value): (usize, &usize)| {
        let (now, Variable { values, first, usual }) = (at - at % 3, &variables[at % 3]);
        let Conditional { parents, table } = first.as_ref().filter(|_| now == 0).unwrap_or(usual);
        let case = parents.iter().fold(0, |case, parent| match *parent {
            Now(other) => case * SIZES[other] + history[now + other],
            Before(other) => case * SIZES[other] + history[now - 3 + other],
        });
        table[case * values + value]
    };
    history.iter().enumerate().map(factor).product()
}

#[test]
fn a_net_is_filtered_as_all_its_histories_say() {
    let (variables, net) = (variables(), Dbn::new(variables()).unwrap());
    let mut filter = net.filter();
    for (step, seen) in SEEN.iter().enumerate() {
        filter.observe(seen).unwrap();
        let mut histories = combinations(&SIZES.repeat(step + 1));
        histories
            .retain(|values| values.iter().zip(SEEN.as_flattened()).all(|(&v, seen)| seen.unwrap_or(v) == v));
        let total: f64 = histories.iter().map(|history| probability(&variables, history)).sum();
        assert_near(filter.log_likelihood(), total.ln(), 1e-12);
        for (variable, size) in SIZES.into_iter().enumerate() {
            let mut marginal = vec![0.0; size];
            for history in &histories {
                marginal[history[3 * step + variable]] += probability(&variables, history) / total;
            }
            assert_all_near(&filter.marginal(variable).unwrap(), &marginal, 1e-12);
        }
    }
}

#[test]
fn bad_nets_and_observations_are_refused() {
    let broken = |change: fn(&mut Vec<Variable>)| {
        let mut variables = variables();
        change(&mut variables);
        Dbn::new(variables).unwrap_err().to_string()
    };
    assert!(broken(|variables| variables[0].first = None).contains("first distribution"));
    assert!(broken(|variables| variables[1].usual.parents[0] = Now(2)).contains("listed before"));
    assert!(broken(|variables| variables[2].usual.table.truncate(4)).contains("a row for each"));
    let certain = Conditional { parents: vec![], table: vec![1.0, 0.0] };
    let net = Dbn::new(vec![Variable { values: 2, first: None, usual: certain }]).unwrap();
    let (mut exact, mut particles) = (net.filter(), ParticleFilter::new(&net, 10).unwrap());
    for (seen, outcome) in [(1, Err(Error::Impossible(0))), (0, Ok(())), (2, Err(Error::Invalid(1)))] {
        assert_eq!(exact.observe(&[Some(seen)]), outcome);
        assert_eq!(particles.observe(&vec![Some(seen)], &mut seeded(1)), outcome);
    }
}

#[test]
fn particles_converge_to_the_exact_filter_of_an_hmm() {
    const RUNS: u32 = 8;
    let random = &mut seeded(2);
    let hmm = sticky(0.9, vec![bell(-1.0, 1.0), bell(0.0, 1.0), bell(2.0, 1.0)]);
    let seen = hmm.sample(40, random).1;
    let exact = hmm.filter(&seen).unwrap();
    // The root mean square errors, over some runs, of a state's probability and of the log likelihood.
    let [few, some, many] = [25, 400, 6400].map(|count| {
        let mut squares = [0.0; 2];
        for _ in 0..RUNS {
            let mut filter = ParticleFilter::new(&hmm, count).unwrap();
            for (seen, exact) in seen.iter().zip(exact.iter()) {
                filter.observe(seen, random).unwrap();
                squares[0] += (filter.mean(|&state| f64::from(state == 0)) - exact[0]).powi(2) / 40.0;
            }
            squares[1] += (filter.log_likelihood() - exact.log_likelihood).powi(2);
        }
        squares.map(|sum| (sum / f64::from(RUNS)).sqrt())
    });
    let errors = format!("{few:?} {some:?} {many:?}");
    assert!((0..2).all(|kind| some[kind] < few[kind] / 2.0 && many[kind] < some[kind] / 2.0), "{errors}");
    assert!(many[0] < 0.015 && many[1] < 0.2, "{errors}");
}

#[test]
fn particles_agree_with_the_exact_filter_of_a_net() {
    let (net, random) = (Dbn::new(variables()).unwrap(), &mut seeded(3));
    let (mut exact, mut particles) = (net.filter(), ParticleFilter::new(&net, 20_000).unwrap());
    for seen in SEEN {
        exact.observe(&seen).unwrap();
        particles.observe(&seen.to_vec(), random).unwrap();
        assert_near(particles.mean(|state| state[0] as f64), exact.marginal(0).unwrap()[1], 0.03);
    }
}

/// A level that drifts by a constant which is known exactly, so that its covariances are singular.
fn drifting(sensor_noise: f64) -> malleus_markov::Result<LinearGaussian> {
    let square = |cells: [f64; 4]| DMatrix::from_row_slice(2, 2, &cells);
    let start = Normal { mean: DVector::from_vec(vec![0.0, 0.5]), covariance: square([1.0, 0.0, 0.0, 0.0]) };
    let (sensor, sensor_noise) =
        (DMatrix::from_row_slice(1, 2, &[1.0, 0.0]), DMatrix::repeat(1, 1, sensor_noise));
    LinearGaussian::new(
        start,
        square([1.0, 1.0, 0.0, 1.0]),
        square([1.0, 0.0, 0.0, 0.0]),
        sensor,
        sensor_noise,
    )
}

#[test]
fn particles_agree_with_the_kalman_filter() {
    let (model, random) = (drifting(1.0).unwrap(), &mut seeded(4));
    let seen = model.sample(5, random).1;
    let exact = model.filter(&Vec::from_iter(seen.iter().cloned().map(Some))).unwrap();
    let mut particles = ParticleFilter::new(&model, 4000).unwrap();
    for (seen, exact) in seen.iter().zip(&exact.states) {
        particles.observe(seen, random).unwrap();
        assert_near(particles.mean(|state| state[0] - exact.mean[0]), 0.0, 0.08);
        assert_near(particles.mean(|state| (state[0] - exact.mean[0]).powi(2)), exact.covariance[0], 0.08);
    }
    assert_near(particles.log_likelihood(), exact.log_likelihood, 0.03);
}

#[test]
fn the_smoother_takes_singular_covariances_and_refuses_bad_input() {
    let (model, seen) = (drifting(1.0).unwrap(), |value| Some(DVector::repeat(1, value)));
    // The observation is the first level, plus 0.5, plus two noises: a third of its surprise is the level's.
    let first = &model.smooth(&[None, seen(3.5)]).unwrap().states[0];
    assert_all_near(first.mean.as_slice(), &[1.0, 0.5], 1e-12);
    assert_all_near(first.covariance.as_slice(), &[2.0 / 3.0, 0.0, 0.0, 0.0], 1e-12);
    assert_eq!(model.smooth(&[]), Err(Error::Empty));
    assert_eq!(model.smooth(&[None, seen(f64::NAN)]), Err(Error::Invalid(1)));
    assert_eq!(model.smooth(&[Some(DVector::zeros(2))]), Err(Error::Invalid(0)));
    assert!(drifting(0.0).unwrap_err().to_string().contains("above zero"));
    assert!(drifting(-1.0).unwrap_err().to_string().contains("negative variance"));
}
