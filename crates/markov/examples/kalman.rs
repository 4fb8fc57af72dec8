//! The Kalman filter and smoother follow a cart by noisy positions, through a tunnel in which there are none.

use malleus_markov::nalgebra::{DMatrix, DVector};
use malleus_markov::{LinearGaussian, Normal, Result};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

fn main() -> Result<()> {
    let matrix = |rows, cells: &[f64]| DMatrix::from_row_slice(rows, cells.len() / rows, cells);
    let start = Normal { mean: DVector::from_vec(vec![0.0, 2.0]), covariance: DMatrix::identity(2, 2) };
    let (motion, jolts) = (matrix(2, &[1.0, 1.0, 0.0, 1.0]), matrix(2, &[0.0, 0.0, 0.0, 0.1]));
    let cart = LinearGaussian::new(start, motion, jolts, matrix(1, &[1.0, 0.0]), matrix(1, &[4.0]))?;

    let (truth, seen) = cart.sample(15, &mut Xoshiro256PlusPlus::seed_from_u64(1));
    let mut seen: Vec<_> = seen.into_iter().map(Some).collect();
    seen[6..10].fill(None);
    let (filtered, smoothed) = (cart.filter(&seen)?, cart.smooth(&seen)?);

    let show = |state: &Normal| format!("{:5.1} ± {:.1}", state.mean[0], state.covariance[0].sqrt());
    println!("truth     filtered     smoothed");
    for ((truth, filtered), smoothed) in truth.iter().zip(&filtered.states).zip(&smoothed.states) {
        println!("{:5.1}  {}  {}", truth[0], show(filtered), show(smoothed));
    }
    Ok(())
}
