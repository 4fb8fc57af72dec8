//! The linear-Gaussian model: the Kalman filter, and the smoother of Rauch, Tung and Striebel.

use std::f64::consts::TAU;

use nalgebra::{DMatrix, DVector};
use rand::{Rng, RngExt};
use rand_distr::StandardNormal;

use crate::error::require;
use crate::{Error, Process, Result};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// A Gaussian over vectors.
#[derive(Clone, Debug, PartialEq)]
pub struct Normal {
    /// The mean.
    pub mean: Vector,
    /// The covariance.
    pub covariance: Matrix,
}

/// What is known of the state at each step.
#[derive(Clone, Debug, PartialEq)]
pub struct Estimates {
    /// One for each observation.
    pub states: Vec<Normal>,
    /// The logarithm of the density of all the observations.
    pub log_likelihood: f64,
}

/// A hidden vector that moves, and is seen, through linear maps with Gaussian noise.
#[derive(Clone, Debug)]
pub struct LinearGaussian {
    start: Normal,
    motion: Map,
    sensor: Map,
    start_root: Matrix,
}

/// `matrix × x + noise`
#[derive(Clone, Debug)]
struct Map {
    matrix: Matrix,
    noise: Matrix,
    noise_root: Matrix,
}

impl LinearGaussian {
    /// The first state is drawn from `start`. The next is `motion` times it, and what is seen is `sensor`
    /// times it, each plus noise of the given covariance. Only the sensor's noise may not be singular.
    pub fn new(
        start: Normal,
        motion: Matrix,
        motion_noise: Matrix,
        sensor: Matrix,
        sensor_noise: Matrix,
    ) -> Result<Self> {
        let size = start.mean.len();
        require!(is_finite(start.mean.as_slice()), "the first mean must be of finite numbers");
        require!(motion.nrows() == size, "the motion must have {size} rows, as the state has");
        let start_root = root(&start.covariance, size, "first")?;
        let motion = Map::new(motion, motion_noise, size, "motion")?;
        let sensor = Map::new(sensor, sensor_noise, size, "sensor")?;
        require!(sensor.noise.clone().cholesky().is_some(), "the sensor's variances must be above zero");
        Ok(Self { start, motion, sensor, start_root })
    }

    /// Each state given the observations up to it. One that is missing is `None`.
    pub fn filter(&self, observations: &[Option<Vector>]) -> Result<Estimates> {
        let (mut states, mut log_likelihood) = (Vec::<Normal>::new(), 0.0);
        for (position, observation) in observations.iter().enumerate() {
            let mut state = states.last().map_or_else(|| self.start.clone(), |last| self.motion.apply(last));
            if let Some(observation) = observation {
                log_likelihood += self.correct(&mut state, observation).ok_or(Error::Invalid(position))?;
            }
            let is_sound = is_finite(state.mean.as_slice()) && is_finite(state.covariance.as_slice());
            require!(is_sound, "at observation {position}, the state has grown past all numbers");
            states.push(state);
        }
        if states.is_empty() { Err(Error::Empty) } else { Ok(Estimates { states, log_likelihood }) }
    }

    /// Each state given all the observations.
    pub fn smooth(&self, observations: &[Option<Vector>]) -> Result<Estimates> {
        let Estimates { mut states, log_likelihood } = self.filter(observations)?;
        for step in (1..states.len()).rev() {
            let (now, later) = (&states[step - 1], &states[step]);
            let predicted = self.motion.apply(now);
            let gain = &now.covariance * self.motion.matrix.transpose() * inverse(&predicted.covariance);
            let change = &gain * (&later.covariance - predicted.covariance) * gain.transpose();
            let mean = &now.mean + gain * (&later.mean - predicted.mean);
            states[step - 1] = Normal { mean, covariance: (&now.covariance + change).symmetric_part() };
        }
        Ok(Estimates { states, log_likelihood })
    }

    /// Draws `length` states, and what is seen of them.
    pub fn sample(&self, length: usize, random: &mut impl Rng) -> (Vec<Vector>, Vec<Vector>) {
        let mut states = Vec::new();
        (0..length).for_each(|_| states.push(self.step(states.last(), random)));
        let observations = states.iter().map(|state| self.sensor.draw(state, random)).collect();
        (states, observations)
    }

    /// Lets a predicted state learn from an observation, and returns the observation's log density.
    fn correct(&self, state: &mut Normal, observation: &Vector) -> Option<f64> {
        let (expected, Map { matrix, noise, .. }) = (self.sensor.apply(state), &self.sensor);
        let log_density = expected.log_density(observation)?;
        let gain = expected.covariance.cholesky()?.solve(&(matrix * &state.covariance)).transpose();
        state.mean += &gain * (observation - expected.mean);
        // Joseph's form, in which rounding cannot make a variance negative.
        let kept = Matrix::identity(state.mean.len(), state.mean.len()) - &gain * matrix;
        let covariance = &kept * &state.covariance * kept.transpose() + &gain * noise * gain.transpose();
        state.covariance = covariance.symmetric_part();
        Some(log_density)
    }
}

impl Process for LinearGaussian {
    type State = Vector;
    type Observation = Vector;

    fn step(&self, previous: Option<&Vector>, random: &mut impl Rng) -> Vector {
        match previous {
            Some(state) => self.motion.draw(state, random),
            None => &self.start.mean + noise(&self.start_root, random),
        }
    }

    fn log_weight(&self, state: &Vector, observation: &Vector) -> f64 {
        let expected = Normal { mean: &self.sensor.matrix * state, covariance: self.sensor.noise.clone() };
        expected.log_density(observation).unwrap_or(f64::NAN)
    }
}

impl Normal {
    fn log_density(&self, point: &Vector) -> Option<f64> {
        if point.len() != self.mean.len() || !is_finite(point.as_slice()) {
            return None;
        }
        let (factor, deviation) = (self.covariance.clone().cholesky()?, point - &self.mean);
        let distance = deviation.dot(&factor.solve(&deviation));
        Some(-0.5 * (distance + factor.ln_determinant() + point.len() as f64 * TAU.ln()))
    }
}

impl Map {
    fn new(matrix: Matrix, noise: Matrix, inputs: usize, name: &str) -> Result<Self> {
        let is_sound = matrix.ncols() == inputs && is_finite(matrix.as_slice());
        require!(is_sound, "the {name} must have {inputs} columns of finite numbers");
        Ok(Self { noise_root: root(&noise, matrix.nrows(), name)?, matrix, noise })
    }

    fn apply(&self, input: &Normal) -> Normal {
        let covariance = &self.matrix * &input.covariance * self.matrix.transpose() + &self.noise;
        Normal { mean: &self.matrix * &input.mean, covariance }
    }

    fn draw(&self, input: &Vector, random: &mut impl Rng) -> Vector {
        &self.matrix * input + noise(&self.noise_root, random)
    }
}

fn is_finite(values: &[f64]) -> bool {
    values.iter().all(|value| value.is_finite())
}

fn noise(root: &Matrix, random: &mut impl Rng) -> Vector {
    root * Vector::from_fn(root.ncols(), |_, _| random.sample(StandardNormal))
}

/// Checks a covariance, and returns a matrix that gives it when multiplied by its own transpose.
fn root(covariance: &Matrix, size: usize, name: &str) -> Result<Matrix> {
    let is_sound = size > 0 && covariance.shape() == (size, size) && is_finite(covariance.as_slice());
    require!(is_sound, "the {name} covariance must be {size} by {size} finite numbers, one or more");
    let (rounding, parts) = (1e-9 * covariance.amax(), covariance.symmetric_part().symmetric_eigen());
    require!(
        (covariance - covariance.transpose()).amax() <= rounding,
        "the {name} covariance is not symmetric"
    );
    require!(parts.eigenvalues.min() >= -rounding, "the {name} covariance has a negative variance");
    Ok(parts.eigenvectors * Matrix::from_diagonal(&parts.eigenvalues.map(|value| value.max(0.0).sqrt())))
}

/// The inverse of a covariance, in the directions that have any variance.
fn inverse(covariance: &Matrix) -> Matrix {
    // As correlations, so that a variable in small units is not taken for one without variance.
    let scale =
        covariance.diagonal().map(|variance| if variance > 0.0 { variance.sqrt().recip() } else { 0.0 });
    let scale = Matrix::from_diagonal(&scale);
    let mut parts = (&scale * covariance * &scale).symmetric_eigen();
    parts.eigenvalues.apply(|value| *value = if *value > 1e-13 { value.recip() } else { 0.0 });
    &scale * parts.recompose() * &scale
}
