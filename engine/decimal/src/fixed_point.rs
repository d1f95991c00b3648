//! Logarithms and exponentials in binary fixed point: an integer stands for itself divided by `2**bits`.
//!
//! Each result is wrong by only a few units of its last place.

use std::sync::LazyLock;

use heimdall_rustpython_checkpoint::checkpoint;
use malachite_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use crate::Decimal;
use crate::coefficient::big_power;
use crate::number::FAR_EXPONENT;

/// Extra bits that absorb the errors of the terms of a series, and of a product with any exponent.
const GUARD: u64 = 80;

/// The bits for so many digits after the point, with room for an error of some hundred units.
pub(crate) fn bits_for(digits: i64) -> u64 {
    digits as u64 * 10 / 3 + 16
}

pub(crate) fn one(bits: u64) -> BigInt {
    BigInt::from(1) << bits
}

fn ten_to(exponent: i64) -> BigInt {
    big_power(exponent).into_owned().into()
}

/// The product with a finite decimal that is not huge.
pub(crate) fn times(value: &BigInt, factor: &Decimal) -> BigInt {
    let product = value * factor.signed_coefficient();
    match factor.exponent {
        0.. => product * ten_to(factor.exponent),
        _ if factor.exponent.unsigned_abs() > product.bits() => BigInt::zero(),
        _ => product / ten_to(-factor.exponent),
    }
}

/// With so many digits after the point, cut off there, and times `10**scale`.
pub(crate) fn to_decimal(value: &BigInt, bits: u64, digits: i64, scale: i64) -> Decimal {
    let size = (value.magnitude() * &*big_power(digits)) >> bits;
    Decimal::finite(value.is_negative(), size.into(), scale - digits)
}

/// Of a value from 1 to 10. Square roots bring it near 1, where the series of the inverse hyperbolic tangent is quick.
fn ln_of_mantissa(mantissa: BigInt, bits: u64) -> BigInt {
    let roots = bits.isqrt() / 4 + 2;
    let wide = bits + roots + GUARD;
    let mut root = mantissa << (wide - bits);
    for _ in 0..roots {
        checkpoint();
        root = (root << wide).sqrt();
    }
    let mut power = ((&root - one(wide)) << wide) / (root + one(wide));
    let square = (&power * &power) >> wide;
    let (mut sum, mut divisor) = (BigInt::zero(), 1u64);
    while !power.is_zero() {
        checkpoint();
        sum += &power / BigInt::from(divisor);
        power = (power * &square) >> wide;
        divisor += 2;
    }
    sum >> (GUARD - 1)
}

fn ln_ten(bits: u64) -> BigInt {
    const KNOWN_BITS: u64 = 2048;
    // A checkpoint inside would poison the lock.
    static KNOWN: LazyLock<BigInt> = LazyLock::new(|| {
        let compute = || ln_of_mantissa(BigInt::from(10) << KNOWN_BITS, KNOWN_BITS);
        heimdall_rustpython_checkpoint::stoppable(&|| false, compute).unwrap_or_default()
    });
    match KNOWN_BITS.checked_sub(bits) {
        Some(spare) => &*KNOWN >> spare,
        None => ln_of_mantissa(BigInt::from(10) << bits, bits),
    }
}

/// The natural logarithm of its digits, read with a point after the first.
fn ln_of_digits(number: &Decimal, bits: u64) -> BigInt {
    let digits = BigInt::from(number.coefficient.big().into_owned());
    ln_of_mantissa((digits << bits) / ten_to(number.digits() - 1), bits)
}

/// Of the size of a finite number that is not zero.
pub(crate) fn ln(number: &Decimal, bits: u64) -> BigInt {
    let of_digits = ln_of_digits(number, bits);
    match number.adjusted() {
        0 => of_digits,
        adjusted => of_digits + ((ln_ten(bits + GUARD) * BigInt::from(adjusted)) >> GUARD),
    }
}

/// Of the size of a finite number that is not zero.
pub(crate) fn log10(number: &Decimal, bits: u64) -> BigInt {
    (ln_of_digits(number, bits) << bits) / ln_ten(bits) + (BigInt::from(number.adjusted()) << bits)
}

/// A value from 1 to 10, and the power of ten that it is to be multiplied by.
pub(crate) fn exp(power: &BigInt, bits: u64) -> (BigInt, i64) {
    let halvings = bits.isqrt() / 2 + 2;
    let wide = bits + halvings + GUARD;
    let (tens, rest) = (power << (wide - bits)).div_mod_floor(&ln_ten(wide));
    let small = rest >> halvings;
    let (mut sum, mut term, mut index) = (BigInt::zero(), one(wide), 1u64);
    while !term.is_zero() {
        checkpoint();
        sum += &term;
        term = ((term * &small) >> wide) / BigInt::from(index);
        index += 1;
    }
    for _ in 0..halvings {
        checkpoint();
        sum = (&sum * &sum) >> wide;
    }
    let tens = tens.clamp((-FAR_EXPONENT).into(), FAR_EXPONENT.into());
    (sum >> (wide - bits), tens.to_i64().unwrap_or_default())
}
