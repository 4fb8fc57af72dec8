//! Markov chains, against counting by hand.

use malleus_markov::Chain;

use crate::support::*;

#[test]
fn estimates_are_the_frequencies_after_each_context() {
    let truth =
        Chain::new(3, 2, Vec::from_iter((0..13).flat_map(|seed| distribution(3, 0.0, &mut seeded(seed)))));
    let truth = truth.unwrap();
    let text: Vec<u8> = truth.sample(&mut seeded(1)).take(40_000).collect();
    let chain = Chain::estimate(3, 2, &[&text], 0.0).unwrap();
    let mut rest = chain.probabilities();
    for length in 0..=2 {
        let mut counts = vec![0.0; 3_usize.pow(length as u32 + 1)];
        for word in text.windows(length + 1) {
            counts[word.iter().fold(0, |index, &symbol| 3 * index + usize::from(symbol))] += 1.0;
        }
        for row in counts.chunks(3) {
            let shares: Vec<_> = row.iter().map(|count| count / row.iter().sum::<f64>()).collect();
            assert_all_near(rest.split_off(..3).unwrap(), &shares, 1e-12);
        }
    }
    assert_all_near(&chain.probabilities()[12..], &truth.probabilities()[12..], 0.04);
}

#[test]
fn smoothing_leans_on_the_shorter_context() {
    let chain = Chain::estimate(3, 1, &[[0, 0, 0, 1]], 1.0).unwrap();
    let alone = [4.0 / 7.0, 2.0 / 7.0, 1.0 / 7.0];
    let after_zero = [(2.0 + 3.0 * alone[0]) / 6.0, (1.0 + 3.0 * alone[1]) / 6.0, 3.0 * alone[2] / 6.0];
    assert_all_near(chain.probabilities(), &[alone, after_zero, alone, alone].concat(), 1e-12);
    assert_near(chain.log_likelihood(&[0, 2, 1]).unwrap(), (alone[0] * after_zero[2] * alone[1]).ln(), 1e-12);
}

#[test]
fn the_probabilities_of_all_sequences_sum_to_one() {
    for order in [0, 1, 3, 6] {
        let chain = Chain::estimate(2, order, &[[0, 1, 1, 0, 1, 0, 0, 0, 1]], 0.5).unwrap();
        let score =
            |list: &Vec<usize>| chain.log_likelihood(&Vec::from_iter(list.iter().map(|&s| s as u8))).unwrap();
        assert_near(combinations(&[2; 5]).iter().map(score).map(f64::exp).sum(), 1.0, 1e-12);
    }
}
