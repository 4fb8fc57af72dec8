//! Numbers to and from text, faster than `std::fmt` where whole files consist of them.

use std::io::Write;
use std::str::FromStr;

use crate::text::quoted;

/// Reads a finite number, or says why the word is none.
pub(crate) fn parse_real(word: &[u8]) -> Result<f32, String> {
    match fast_float2::parse::<f32, _>(word) {
        Ok(value) if value.is_finite() => Ok(value),
        _ if word.is_empty() => Err("a number is missing".into()),
        _ if word.contains(&b',') => Err(format!("{} has a comma; write a decimal point", quoted(word))),
        _ => Err(format!("{} is not a finite number", quoted(word))),
    }
}

/// Reads a count, or says why the word is none.
pub(crate) fn parse_count<T: FromStr>(word: &[u8]) -> Result<T, String> {
    let count = str::from_utf8(word).ok().and_then(|word| word.parse().ok());
    count.ok_or_else(|| format!("{} is not a whole number in range", quoted(word)))
}

pub(crate) fn push_integer(out: &mut Vec<u8>, value: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

/// Appends a number with a fixed count of decimals, and never as a negative zero.
pub(crate) fn push_fixed(out: &mut Vec<u8>, value: f64, decimals: usize) {
    const EXACT_DIGITS: usize = 15;
    let unit = 10u64.pow(decimals.min(EXACT_DIGITS) as u32);
    let scaled = value.abs() * unit as f64 + 0.5;
    if decimals > EXACT_DIGITS || !(0.0..1e15).contains(&scaled) {
        return push_formatted(out, format_args!("{value:.decimals$}"));
    }
    let scaled = scaled as u64;
    if value < 0.0 && scaled > 0 {
        out.push(b'-');
    }
    push_integer(out, scaled / unit);
    if decimals > 0 {
        // The leading 1 of `unit` keeps the fraction's zeros, and then makes way for the point.
        let point = out.len();
        push_integer(out, unit + scaled % unit);
        out[point] = b'.';
    }
}

/// Appends a number of any magnitude to three significant digits: `0.0123`, `1.23e-45`.
pub(crate) fn push_significant(out: &mut Vec<u8>, value: f64) {
    match value.abs() {
        0.0 => out.push(b'0'),
        size @ 0.001..1000.0 => push_fixed(out, value, (2.0 - size.log10().floor()) as usize),
        _ => push_formatted(out, format_args!("{value:.2e}")),
    }
}

/// `write!` for a vector, which cannot fail.
pub(crate) fn push_formatted(out: &mut Vec<u8>, text: std::fmt::Arguments) {
    out.write_fmt(text).expect("a vector takes any bytes");
}

/// `writeln!` for a vector.
macro_rules! push_line {
    ($out:expr, $($text:tt)+) => {
        $crate::number::push_formatted($out, format_args!("{}\n", format_args!($($text)+)))
    };
}
pub(crate) use push_line;

/// A number to some significant digits, as C's `%g` writes it.
pub fn general(value: f64, digits: usize) -> String {
    let scientific = format!("{value:.*e}", digits - 1);
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    let trimmed = |text: &str| {
        if text.contains('.') {
            text.trim_end_matches('0').trim_end_matches('.').into()
        } else {
            text.to_owned()
        }
    };
    match exponent.parse().unwrap_or(0) {
        exponent if (-4..digits as i32).contains(&exponent) => {
            trimmed(&format!("{value:.*}", (digits as i32 - 1 - exponent) as usize))
        }
        exponent => format!("{}e{exponent:+03}", trimmed(mantissa)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(push: impl Fn(&mut Vec<u8>)) -> String {
        let mut out = Vec::new();
        push(&mut out);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn fixed_numbers_round_and_keep_their_zeros() {
        let cases = [(1.004, 2), (-0.004, 2), (-12.996, 2), (7.6, 0), (1e16, 1), (f64::NEG_INFINITY, 2)];
        let texts = cases.map(|(value, decimals)| written(|out| push_fixed(out, value, decimals)));
        assert_eq!(texts, ["1.00", "0.00", "-13.00", "8", "10000000000000000.0", "-inf"]);
    }

    #[test]
    fn general_numbers_are_those_of_c() {
        let texts = [0.0, 2e-64, 1.75e-5, 0.00012, 0.0999, 9.96, 45.0, 130.0].map(|value| general(value, 2));
        assert_eq!(texts, ["0", "2e-64", "1.7e-05", "0.00012", "0.1", "10", "45", "1.3e+02"]);
    }

    #[test]
    fn significant_numbers_have_three_digits() {
        let texts = [0.0, 1.234e-300, 0.01234, 1.0, 123.4, 12340.0];
        let texts = texts.map(|value| written(|out| push_significant(out, value)));
        assert_eq!(texts, ["0", "1.23e-300", "0.0123", "1.00", "123", "1.23e4"]);
    }
}
