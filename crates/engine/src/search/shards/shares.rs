//! Even shares of things that come one at a time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Gives each thing to whoever has the least, so no two shares differ by more than the largest thing.
pub(super) struct Shares {
    takers: usize,
    /// The load and the number of each taker that has any, the lightest on top.
    loads: BinaryHeap<Reverse<(u64, usize)>>,
}

impl Shares {
    pub fn among(takers: usize) -> Self {
        Self { takers, loads: BinaryHeap::new() }
    }

    /// Who takes the next thing, from 0.
    pub fn give(&mut self, weight: usize) -> usize {
        let started = self.loads.len();
        if started < self.takers {
            self.loads.push(Reverse((weight as u64, started)));
            return started;
        }
        self.loads.peek_mut().map_or(0, |mut lightest| {
            let Reverse((load, taker)) = &mut *lightest;
            *load += weight as u64;
            *taker
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn shares_differ_by_at_most_the_largest_thing() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        // Heavy and light in turn would defeat dealing by number.
        let weights: Vec<usize> = (0..2000).map(|at| random.random_range(0..[5000, 50][at % 2])).collect();
        for takers in [1, 2, 7, 64] {
            let (mut shares, mut loads) = (Shares::among(takers), vec![0; takers]);
            weights.iter().for_each(|&weight| loads[shares.give(weight)] += weight);
            assert!(loads.iter().max().unwrap() - loads.iter().min().unwrap() <= 5000, "{loads:?}");
        }
    }
}
