//! Which of several models made a sequence.

use super::Hmm;
use crate::error::require;
use crate::probability::{NEVER, best, normalise_logs};
use crate::{Emission, Error, Result};

/// The outcome of [`classify`].
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// The index of the model with the highest likelihood.
    pub best: usize,
    /// The probability of each model, if all were as likely beforehand.
    pub probabilities: Vec<f64>,
}

/// Compares models by likelihood. An observation is an error only if it is impossible for all of them.
pub fn classify<'a, E: Emission + 'a>(
    models: impl IntoIterator<Item = &'a Hmm<E>>,
    observations: &[E::Observation],
) -> Result<Verdict> {
    let (mut logs, mut furthest) = (Vec::new(), 0);
    for model in models {
        logs.push(match model.log_likelihood(observations) {
            Err(Error::Impossible(position)) => {
                furthest = position.max(furthest);
                NEVER
            }
            other => other?,
        });
    }
    require!(!logs.is_empty(), "there are no models to choose from");
    if normalise_logs(&mut logs) == NEVER {
        return Err(Error::Impossible(furthest));
    }
    Ok(Verdict { best: best(logs.iter().copied()).0, probabilities: logs })
}
