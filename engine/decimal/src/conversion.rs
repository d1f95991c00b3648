//! To and from integers, floats and fractions, and the hash that equal numbers of all those kinds share in Python.

use std::cmp::Ordering;

use malachite_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

use crate::{Calculation, Coefficient, Decimal, Kind, Outcome};

const HASH_MODULUS: u64 = (1 << 61) - 1;
/// Ten times this leaves 1.
const HASH_TENTH: u64 = 2_075_258_708_292_324_556;
const HASH_OF_INFINITY: u64 = 314_159;
/// No float, and no point halfway between two, has more digits.
const FLOAT_DIGITS: i64 = 800;

impl From<i64> for Decimal {
    #[inline]
    fn from(value: i64) -> Self {
        Self::finite(value < 0, u128::from(value.unsigned_abs()).into(), 0)
    }
}

impl From<&BigInt> for Decimal {
    #[inline]
    fn from(value: &BigInt) -> Self {
        value
            .to_i64()
            .map_or_else(|| Self::finite(value.is_negative(), value.magnitude().clone().into(), 0), Self::from)
    }
}

impl Decimal {
    /// The float's exact value.
    pub fn from_float(value: f64) -> Self {
        let is_negative = value.is_sign_negative();
        if !value.is_finite() {
            return if value.is_nan() { Self::NAN } else { Self::infinity(is_negative) };
        }
        let (mantissa, exponent, _) = num_traits::float::FloatCore::integer_decode(value);
        if mantissa == 0 {
            return Self::zero(is_negative, 0);
        }
        let odd = BigUint::from(mantissa >> mantissa.trailing_zeros());
        match i64::from(exponent) + i64::from(mantissa.trailing_zeros()) {
            twos @ 0.. => Self::finite(is_negative, (odd << twos).into(), 0),
            twos => Self::finite(is_negative, (odd * BigUint::from(5u8).pow(-twos as u32)).into(), twos),
        }
    }

    /// The nearest float.
    pub fn to_float(&self) -> f64 {
        let size = match (self.kind, self.coefficient.small(), self.exponent) {
            (Kind::Infinite, ..) => f64::INFINITY,
            (Kind::QuietNan | Kind::SignalingNan, ..) => f64::NAN,
            // Both are floats exactly, so the one rounding is the division's.
            (_, Some(small @ ..0x20_0000_0000_0000), -19..=0) => {
                small as u64 as f64 / 10u64.pow(-self.exponent as u32) as f64
            }
            _ => {
                let spare = (self.digits() - FLOAT_DIGITS).max(0);
                let (kept, rest) = self.coefficient.truncated(spare);
                let (last, exponent) = (u8::from(rest.is_some()), (self.exponent + spare - 1).clamp(-9999, 9999));
                kept.with_digits(|digits| format!("{digits}{last}e{exponent}")).parse().unwrap_or(f64::NAN)
            }
        };
        if self.is_negative { -size } else { size }
    }

    pub(crate) fn signed_coefficient(&self) -> BigInt {
        signed(self.is_negative, &self.coefficient)
    }

    /// Compares with a fraction whose denominator is positive.
    pub fn compare_with_fraction(&self, numerator: &BigInt, denominator: &BigInt) -> Option<Ordering> {
        let coefficient = &self.coefficient * &denominator.magnitude().clone().into();
        Self { coefficient, ..*self }.compare(&numerator.into())
    }

    /// Python's hash of any number with this value. A NaN has none.
    pub fn python_hash(&self) -> Option<i64> {
        let times = |a: u64, b: u64| {
            let product = u128::from(a) * u128::from(b);
            ((product >> 61) as u64 + (product as u64 & HASH_MODULUS)) % HASH_MODULUS
        };
        let mut hash = match self.kind {
            Kind::Finite => self.coefficient.remainder(HASH_MODULUS),
            Kind::Infinite => HASH_OF_INFINITY,
            Kind::QuietNan | Kind::SignalingNan => return None,
        };
        let (mut factor, mut count) = (if self.exponent < 0 { HASH_TENTH } else { 10 }, self.exponent.unsigned_abs());
        while count != 0 {
            if count & 1 == 1 {
                hash = times(hash, factor);
            }
            (factor, count) = (times(factor, factor), count >> 1);
        }
        // -1 means an error to CPython.
        Some(if self.is_negative { -(hash as i64) - i64::from(hash == 1) } else { hash as i64 })
    }
}

fn signed(is_negative: bool, size: &Coefficient) -> BigInt {
    BigInt::from_biguint(if is_negative { Sign::Minus } else { Sign::Plus }, size.big().into_owned())
}

impl Calculation {
    /// Rounds a finite number to an integer, of any length. It raises no condition.
    pub fn to_integer(&self, a: &Decimal) -> Outcome<BigInt> {
        Ok(self.under(self.context).rescaled(a, 0)?.signed_coefficient())
    }

    /// A finite number as a fraction in lowest terms.
    pub fn to_fraction(&self, a: &Decimal) -> Outcome<(BigInt, BigInt)> {
        if a.exponent >= 0 || a.is_zero() {
            return Ok((self.to_integer(a)?, 1.into()));
        }
        let denominator = self.shifted(&Coefficient::ONE, -a.exponent)?;
        let common = a.coefficient.big().gcd(&denominator.big()).into();
        Ok((signed(a.is_negative, &a.coefficient.divide(&common).0), signed(false, &denominator.divide(&common).0)))
    }
}
