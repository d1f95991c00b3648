//! The digits of floats. Layout is left to the caller.

use half::f16;

use crate::DType;

/// More digits than any float has.
const MAX_PRECISION: usize = 1100;

/// The fewest digits that give the value back in its own type, as `1.25e-3`.
fn shortest(value: f64, dtype: &DType) -> String {
    match dtype.real() {
        DType::F16 => {
            let is_exact = |text: &String| text.parse().is_ok_and(|parsed| f16::from_f64(parsed).to_f64() == value);
            (0..5).map(|places| format!("{value:.places$e}")).find(is_exact).unwrap_or_else(|| format!("{value:e}"))
        }
        DType::F32 => format!("{:e}", value as f32),
        _ => format!("{value:e}"),
    }
}

fn fraction_length(digits: &str) -> usize {
    digits.split_once('.').map_or(0, |(_, fraction)| fraction.len())
}

/// Always with a point, and with no zero at the end.
fn trimmed(digits: &str) -> String {
    if digits.contains('.') { digits.trim_end_matches('0').to_owned() } else { format!("{digits}.") }
}

/// A finite value with as many places as it needs, up to `precision`: `1.` or `0.125`.
pub fn positional(value: f64, dtype: &DType, precision: Option<usize>) -> String {
    let digits = shortest(value, dtype).parse().unwrap_or(value).to_string();
    match precision {
        Some(places) if fraction_length(&digits) > places => trimmed(&format!("{value:.places$}")),
        _ => trimmed(&digits),
    }
}

/// Likewise, as a mantissa and a power of ten.
pub fn scientific(value: f64, dtype: &DType, precision: Option<usize>) -> (String, i32) {
    let split = |text: String| {
        let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        (trimmed(mantissa), exponent.parse().unwrap_or(0))
    };
    let exact = split(shortest(value, dtype));
    match precision.map(|places| places.min(MAX_PRECISION)) {
        Some(places) if fraction_length(&exact.0) > places => split(format!("{value:.places$e}")),
        _ => exact,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_float_has_the_fewest_digits_of_its_type() {
        assert_eq!(positional(0.1_f32.into(), &DType::F32, None), "0.1");
        assert_eq!(positional(0.1_f32.into(), &DType::F64, None), "0.10000000149011612");
    }

    #[test]
    fn a_precision_rounds_and_drops_zeros() {
        assert_eq!(positional(0.999, &DType::F64, Some(2)), "1.");
        assert_eq!(scientific(12345.0, &DType::F64, Some(2)), ("1.23".to_owned(), 4));
    }
}
