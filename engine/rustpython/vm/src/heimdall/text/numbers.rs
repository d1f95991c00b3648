//! Floats as text.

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
