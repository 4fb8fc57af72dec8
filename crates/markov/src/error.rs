//! Why a model cannot be made, or cannot explain what it was shown.

/// The result of making or using a model.
pub type Result<T> = std::result::Result<T, Error>;

/// A bad model, or bad observations.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Parameters that make no model.
    #[error("{0}")]
    Model(String),
    /// A sequence without observations, or training without sequences.
    #[error("there are no observations")]
    Empty,
    /// The observation at this position is NaN, an unknown symbol, or of the wrong size.
    #[error("observation {0} is not a number, or not of the kind that the model emits")]
    Invalid(usize),
    /// The model cannot emit the sequence as far as this position, or cannot end there.
    #[error("observation {0} is impossible under the model")]
    Impossible(usize),
    /// One of several sequences is to blame.
    #[error("sequence {0}: {1}")]
    InSequence(usize, Box<Error>),
}

/// Fails with [`Error::Model`] and a formatted message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::Model(format!($($message)+)));
        }
    };
}
pub(crate) use require;
