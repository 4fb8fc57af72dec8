//! Parsers for the values of options.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use malleus_engine::choices::{Choices, choose};

/// A parser for an option that takes one of a few words.
pub fn choice<T: Clone + Send + Sync + 'static>(choices: Choices<T>) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0))
        .try_map(move |word| choose(choices, &word).ok_or("unknown"))
}

/// A parser for a number, which `NaN` is not.
pub fn number(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|value: &f64| !value.is_nan()).ok_or_else(|| "it is not a number".into())
}

/// A parser for a number above zero.
pub fn positive(text: &str) -> Result<f64, String> {
    number(text).and_then(|value| if value > 0.0 { Ok(value) } else { Err("it must be above zero".into()) })
}

/// A parser for a whole number of a type that has no zero.
pub fn count<T: std::str::FromStr>(text: &str) -> Result<T, String> {
    text.parse().map_err(|_| "it must be a whole number above zero".into())
}
