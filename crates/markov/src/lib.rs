//! Markov models of sequences, whatever the sequences are of.
//!
//! | Model | Hidden state | Inference |
//! | --- | --- | --- |
//! | [`Chain`] | none | counting |
//! | [`Hmm`], and a [`Network`] of them | one of a few | exact |
//! | [`Dbn`] | several discrete variables | exact filtering |
//! | [`LinearGaussian`] | a vector | the Kalman filter and smoother |
//! | any [`Process`] | anything | the [`ParticleFilter`] |
//!
//! ```
//! use malleus_markov::{Categorical, Hmm, Transitions};
//!
//! let coins = vec![Categorical::new(vec![0.5, 0.5])?, Categorical::new(vec![0.05, 0.95])?];
//! let hmm = Hmm::new(vec![0.5, 0.5], Transitions::sticky(2, 0.9)?, coins)?;
//! let tosses = [0, 1, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1];
//! assert_eq!(hmm.viterbi(&tosses)?.states, [0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1]);
//! assert!(hmm.posteriors(&tosses)?.at(8)[1] > 0.8);
//! # Ok::<(), malleus_markov::Error>(())
//! ```
//!
//! Logarithms are natural, and positions count from 0.
#![forbid(unsafe_code)]

mod chain;
mod dbn;
mod emission;
mod error;
mod hmm;
mod kalman;
mod particle;
mod probability;

pub use chain::Chain;
pub use dbn::{Conditional, Dbn, DbnFilter, Parent, Variable};
pub use emission::{Categorical, Component, Emission, Gaussian, Mixture, Smoothing, Student};
pub use error::{Error, Result};
pub use hmm::{
    Beliefs, Decoder, Hmm, Labelled, Method, Network, Part, Path, Training, Transitions, Verdict, classify,
};
pub use kalman::{Estimates, LinearGaussian, Normal};
pub use nalgebra;
pub use particle::{ParticleFilter, Process};
