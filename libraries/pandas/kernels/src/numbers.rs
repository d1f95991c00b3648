//! Numbers as text, spelled as Python spells them.

use std::io::Write;

pub enum Number {
    Int(i64),
    /// A whole number that 64 bits cannot hold with a sign.
    Huge(f64),
    Float(f64),
}

/// Spaces may surround it. "nan" is no number here, so that the caller decides what is missing.
#[inline(always)]
pub fn parse(text: &[u8]) -> Option<Number> {
    short_decimal(text).or_else(|| parse_any(text))
}

/// Up to fifteen digits and a power of ten are both exact, so their quotient is rightly rounded.
#[inline(always)]
fn short_decimal(text: &[u8]) -> Option<Number> {
    const POWERS: [f64; 15] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];
    if text.len() > POWERS.len() || !text.first()?.is_ascii_digit() {
        return None;
    }
    let (mut digits, mut decimals) = (0, None);
    for (place, &byte) in text.iter().enumerate() {
        match byte {
            b'0'..=b'9' => digits = digits * 10 + i64::from(byte - b'0'),
            b'.' if decimals.is_none() => decimals = Some(text.len() - place - 1),
            _ => return None,
        }
    }
    Some(decimals.map_or(Number::Int(digits), |count| Number::Float(digits as f64 / POWERS[count])))
}

fn parse_any(text: &[u8]) -> Option<Number> {
    let text = text.trim_ascii();
    let (is_negative, digits) = match text {
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] => (false, rest),
        _ => (false, text),
    };
    if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
        return parse_float(text).map(Number::Float);
    }
    // Eighteen digits cannot overflow.
    if digits.len() <= 18 {
        let size = digits.iter().fold(0, |size, digit| size * 10 + i64::from(digit - b'0'));
        return Some(Number::Int(if is_negative { -size } else { size }));
    }
    let exact = str::from_utf8(text).ok()?.parse().ok().map(Number::Int);
    exact.or_else(|| parse_float(text).map(Number::Huge))
}

#[inline]
pub fn parse_float(text: &[u8]) -> Option<f64> {
    fast_float2::parse::<f64, _>(text.trim_ascii()).ok().filter(|value| !value.is_nan())
}

pub fn write_int(value: i64, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

/// As `repr`.
pub fn write_float(value: f64, out: &mut Vec<u8>) {
    if value == 0.0 || (1e-4..1e16).contains(&value.abs()) {
        return out.extend_from_slice(zmij::Buffer::new().format_finite(value).as_bytes());
    }
    let text = format!("{value:e}").to_ascii_lowercase();
    match text.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        Some((digits, power)) => drop(write!(out, "{digits}e{power:+03}")),
        None => out.extend_from_slice(text.as_bytes()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_are_written_as_python_writes_them() {
        let cases =
            [(1.0, "1.0"), (1e15, "1000000000000000.0"), (1e16, "1e+16"), (1e-4, "0.0001"), (-1.5e-7, "-1.5e-07")];
        for (value, expected) in cases.into_iter().chain([(f64::NEG_INFINITY, "-inf")]) {
            let mut out = Vec::new();
            write_float(value, &mut out);
            assert_eq!(out, expected.as_bytes());
        }
    }

    #[test]
    fn whole_numbers_are_told_from_floats() {
        assert!(matches!(parse(b" -12 "), Some(Number::Int(-12))));
        assert!(matches!(parse(b"-9223372036854775808"), Some(Number::Int(i64::MIN))));
        assert!(matches!(parse(b"9223372036854775808"), Some(Number::Huge(_))));
        assert!(matches!(parse(b"1e3"), Some(Number::Float(1000.0))));
        assert!(parse(b"-").is_none() && parse(b"nan").is_none() && parse(b"1 2").is_none());
    }
}
