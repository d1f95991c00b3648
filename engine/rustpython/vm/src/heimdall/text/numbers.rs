//! Floats as text.

use std::fmt::Write;

/// Calls a function with the `repr` of a float.
#[inline]
pub fn with_repr<T>(value: f64, take: impl FnOnce(&str) -> T) -> T {
    // Where neither writes an exponent, zmij's layout is Python's.
    if value == 0.0 || (1e-4..1e15).contains(&value.abs()) {
        take(zmij::Buffer::new().format_finite(value))
    } else {
        take(&crate::literal::float::to_string(value))
    }
}

/// A float that is not negative, as a whole number of units of its last decimal place, rounded to even. There is none
/// if that takes more than 64 bits.
pub(super) fn in_units(value: f64, places: usize) -> Option<u64> {
    let bits = value.to_bits();
    let significand = bits & ((1 << 52) - 1) | 1 << 52;
    // The value is the significand over two to this power.
    let shift = 1075u32.checked_sub((bits >> 52) as u32).filter(|&shift| shift > 0)?;
    let scaled = u128::from(significand) * u128::from(10u64.checked_pow(places.try_into().ok()?)?);
    if shift >= u128::BITS {
        return Some(0);
    }
    let (units, rest, half) = (scaled >> shift, scaled & ((1 << shift) - 1), 1 << (shift - 1));
    (units + u128::from(rest > half || rest == half && units % 2 == 1)).try_into().ok()
}

/// The digits of a finite float with a point after the first, and its exponent.
fn rounded(value: f64, places: usize) -> (String, i32) {
    let mut text = String::with_capacity(places + 16);
    write!(text, "{value:.places$e}").expect("a string takes any text");
    let mark = text.rfind('e').expect("the format has an exponent");
    let exponent = text[mark + 1..].parse().expect("the exponent is a number");
    text.truncate(mark);
    (text, exponent)
}

fn with_exponent(mut text: String, exponent: i32) -> String {
    write!(text, "e{exponent:+03}").expect("a string takes any text");
    text
}

/// The format `e` of a finite float that is not negative.
pub(super) fn scientific(value: f64, places: usize) -> String {
    let (text, exponent) = rounded(value, places);
    with_exponent(text, exponent)
}

/// The format `g` of a finite float that is not negative.
pub(super) fn general(value: f64, precision: usize) -> String {
    let precision = precision.max(1);
    let (mut text, exponent) = rounded(value, precision - 1);
    if precision > 1 {
        text.truncate(text.trim_end_matches('0').trim_end_matches('.').len());
    }
    if !(-4..precision as i32).contains(&exponent) {
        return with_exponent(text, exponent);
    }
    text.retain(|it| it != '.');
    match usize::try_from(exponent) {
        Ok(exponent) if text.len() > exponent + 1 => text.insert(exponent + 1, '.'),
        Ok(exponent) => text.extend(std::iter::repeat_n('0', exponent + 1 - text.len())),
        Err(_) => text.insert_str(0, &"0.000"[..1 + exponent.unsigned_abs() as usize]),
    }
    text
}
