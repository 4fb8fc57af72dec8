//! Random models, and the enumeration of their paths.

use malleus_markov::{Categorical, Emission, Gaussian, Hmm, Transitions};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub type Random = Xoshiro256PlusPlus;

pub fn seeded(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

/// Random probabilities, of which about the given share are zero.
pub fn distribution(size: usize, zeros: f64, random: &mut Random) -> Vec<f64> {
    let mut weights: Vec<f64> = (0..size)
        .map(|_| if random.random_bool(zeros) { 0.0 } else { random.random_range(0.1..1.0) })
        .collect();
    weights[random.random_range(0..size)] += 0.5;
    let sum: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / sum).collect()
}

pub fn random_hmm<E: Emission>(
    states: usize,
    zeros: f64,
    emission: fn(&mut Random) -> E,
    random: &mut Random,
) -> Hmm<E> {
    let rows: Vec<_> = (0..states).map(|_| distribution(states, zeros, random)).collect();
    let emissions = (0..states).map(|_| emission(random)).collect();
    Hmm::new(distribution(states, zeros, random), Transitions::dense(&rows).unwrap(), emissions).unwrap()
}

pub fn random_die(random: &mut Random) -> Categorical {
    die(&distribution(3, 0.1, random))
}

pub fn random_bell(random: &mut Random) -> Gaussian {
    bell(random.random_range(-3.0..3.0), random.random_range(0.1..2.0))
}

pub fn die(probabilities: &[f64]) -> Categorical {
    Categorical::new(probabilities.to_vec()).unwrap()
}

pub fn bell(mean: f64, variance: f64) -> Gaussian {
    Gaussian::new(mean, variance).unwrap()
}

pub fn sticky<E: Emission>(stay: f64, emissions: Vec<E>) -> Hmm<E> {
    let states = emissions.len();
    Hmm::new(vec![1.0 / states as f64; states], Transitions::sticky(states, stay).unwrap(), emissions)
        .unwrap()
}

pub fn left_to_right<E: Emission>(stay: f64, emissions: Vec<E>) -> Hmm<E> {
    let start = (0..emissions.len()).map(|state| f64::from(state == 0)).collect();
    Hmm::new(start, Transitions::left_to_right(emissions.len(), stay).unwrap(), emissions).unwrap()
}

/// Every list whose items are below the given sizes, as in a dictionary.
pub fn combinations(sizes: &[usize]) -> Vec<Vec<usize>> {
    sizes.iter().fold(vec![vec![]], |lists, &size| {
        lists.iter().flat_map(|list| (0..size).map(move |item| [list, &[item][..]].concat())).collect()
    })
}

/// The logarithm of the probability of a path and its observations, by definition.
pub fn joint<E: Emission>(hmm: &Hmm<E>, path: &[usize], seen: &[E::Observation]) -> f64 {
    let moves = path.windows(2).map(|pair| hmm.transitions().probability(pair[0], pair[1]).ln());
    let emissions = path.iter().zip(seen).map(|(&state, seen)| hmm.emission(state).log_density(seen));
    hmm.start()[path[0]].ln() + moves.chain(emissions).sum::<f64>()
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance * expected.abs().max(1.0), "{found} is not {expected}");
}

#[track_caller]
pub fn assert_all_near(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    for (&found, &expected) in found.iter().zip(expected) {
        assert_near(found, expected, tolerance);
    }
}
