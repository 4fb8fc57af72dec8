//! A particle filter finds a walker on hills from an altimeter alone.

use malleus_markov::{Emission, Gaussian, ParticleFilter, Process, Result};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

struct Walk {
    stride: Gaussian,
    error: Gaussian,
}

fn height(place: f64) -> f64 {
    (place / 3.0).sin() + (place / 7.3).cos()
}

impl Process for Walk {
    type State = f64;
    type Observation = f64;

    fn step(&self, previous: Option<&f64>, random: &mut impl Rng) -> f64 {
        match previous {
            Some(place) => place + self.stride.emit(None, random),
            None => random.random_range(0.0..60.0),
        }
    }

    fn log_weight(&self, &place: &f64, reading: &f64) -> f64 {
        self.error.log_density(&(reading - height(place)))
    }
}

fn main() -> Result<()> {
    let walk = Walk { stride: Gaussian::new(2.0, 0.04)?, error: Gaussian::new(0.0, 0.01)? };
    let (mut filter, mut place) = (ParticleFilter::new(&walk, 2000)?, 12.0);
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..12 {
        place = walk.step(Some(&place), random);
        filter.observe(&(height(place) + walk.error.emit(None, random)), random)?;
        let mean = filter.mean(|&place| place);
        let spread = filter.mean(|place| (place - mean).powi(2)).sqrt();
        println!("at {place:4.1}, thought to be at {mean:4.1} ± {spread:.1}");
    }
    Ok(())
}
