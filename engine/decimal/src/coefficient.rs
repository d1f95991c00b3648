//! The digits of a decimal, as a whole number. Up to 38 of them need no allocation.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::{Add, Mul, Sub};
use std::sync::{Arc, LazyLock};

use malachite_bigint::BigUint;
use num_integer::Integer;
use num_traits::{Pow, ToPrimitive};

const POWERS: [u128; 39] = {
    let (mut powers, mut index) = ([1; 39], 1);
    while index < powers.len() {
        powers[index] = powers[index - 1] * 10;
        index += 1;
    }
    powers
};

fn small_power(exponent: i64) -> Option<u128> {
    POWERS.get(exponent as usize).copied()
}

/// Ten to a power that is not negative.
pub(crate) fn big_power(exponent: i64) -> Cow<'static, BigUint> {
    fn compute(exponent: u64) -> BigUint {
        Pow::pow(BigUint::from(5u8), exponent) << exponent
    }
    static KNOWN: LazyLock<Vec<BigUint>> = LazyLock::new(|| (0..256).map(compute).collect());
    KNOWN.get(exponent as usize).map_or_else(|| Cow::Owned(compute(exponent as u64)), Cow::Borrowed)
}

/// A whole number that is not negative.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Coefficient(Storage);

#[derive(Clone, Debug, Eq, PartialEq)]
enum Storage {
    /// The halves of a `u128`, whose own alignment would make every decimal larger.
    Inline(u64, u64),
    /// Only what does not fit inline, with the count of its digits.
    Shared(Arc<(BigUint, i64)>),
}

impl From<u128> for Coefficient {
    #[inline]
    fn from(value: u128) -> Self {
        Self(Storage::Inline(value as u64, (value >> 64) as u64))
    }
}

impl From<BigUint> for Coefficient {
    fn from(value: BigUint) -> Self {
        if value.bits() <= 128 {
            return value.to_u128().unwrap_or_default().into();
        }
        let digits = count_digits(&value);
        Self(Storage::Shared(Arc::new((value, digits))))
    }
}

/// The leading bits settle it, unless the number is very near a power of ten.
fn count_digits(value: &BigUint) -> i64 {
    let dropped = value.bits() - 64;
    let leading = (value >> dropped).to_u64().unwrap_or(u64::MAX);
    let logarithm = (leading as f64).log10() + dropped as f64 * std::f64::consts::LOG10_2;
    let nearest = logarithm.round();
    if (logarithm - nearest).abs() > logarithm * 1e-14 {
        return logarithm as i64 + 1;
    }
    nearest as i64 + i64::from(*value >= *big_power(nearest as i64))
}

/// The processor divides 64 bits itself, and 128 only through a routine.
#[inline]
fn divide_small(dividend: u128, divisor: u128) -> (u128, u128) {
    let quotient = match (u64::try_from(dividend), u64::try_from(divisor)) {
        (Ok(dividend), Ok(divisor)) => u128::from(dividend / divisor),
        _ => dividend / divisor,
    };
    (quotient, dividend - quotient * divisor)
}

impl Coefficient {
    pub(crate) const ZERO: Self = Self(Storage::Inline(0, 0));
    pub(crate) const ONE: Self = Self(Storage::Inline(1, 0));

    /// Takes ASCII digits, and nothing else.
    pub fn from_digits(digits: &[u8]) -> Self {
        if digits.len() < POWERS.len() {
            return digits.iter().fold(0, |value, digit| value * 10 + u128::from(digit - b'0')).into();
        }
        let values: Vec<u8> = digits.iter().map(|digit| digit - b'0').collect();
        BigUint::from_radix_be(&values, 10).unwrap_or_default().into()
    }

    #[inline]
    pub(crate) fn small(&self) -> Option<u128> {
        match self.0 {
            Storage::Inline(low, high) => Some(u128::from(high) << 64 | u128::from(low)),
            Storage::Shared(_) => None,
        }
    }

    pub(crate) fn big(&self) -> Cow<'_, BigUint> {
        match &self.0 {
            Storage::Shared(shared) => Cow::Borrowed(&shared.0),
            Storage::Inline(..) => Cow::Owned(self.small().unwrap_or_default().into()),
        }
    }

    /// How many digits it has. Zero has one.
    #[inline]
    pub fn digits(&self) -> i64 {
        if let Storage::Shared(shared) = &self.0 {
            return shared.1;
        }
        let value = self.small().unwrap_or_default() | 1;
        // 1233 / 4096 is just below log10(2).
        let guess = ((128 - value.leading_zeros()) * 1233) >> 12;
        i64::from(guess) + i64::from(value >= POWERS[guess as usize])
    }

    /// The bytes that it holds outside itself.
    pub fn allocated(&self) -> usize {
        self.small().map_or_else(|| self.big().bits().div_ceil(64) as usize * 8, |_| 0)
    }

    /// Whether it is zero.
    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self.0, Storage::Inline(0, 0))
    }

    #[inline]
    pub(crate) fn is_odd(&self) -> bool {
        self.small().map_or_else(|| self.big().is_odd(), |value| value & 1 == 1)
    }

    pub(crate) fn remainder(&self, modulus: u64) -> u64 {
        match self.small() {
            Some(value) => divide_small(value, modulus.into()).1 as u64,
            None => (&*self.big() % BigUint::from(modulus)).to_u64().unwrap_or_default(),
        }
    }

    /// With so many zeros after it.
    #[inline]
    pub(crate) fn shifted(&self, zeros: i64) -> Self {
        if zeros == 0 || self.is_zero() {
            return self.clone();
        }
        let product = self.small().zip(small_power(zeros)).and_then(|(value, power)| value.checked_mul(power));
        product.map_or_else(|| (&*self.big() * &*big_power(zeros)).into(), Self::from)
    }

    #[inline]
    pub(crate) fn divide(&self, divisor: &Self) -> (Self, Self) {
        if let (Some(dividend), Some(divisor)) = (self.small(), divisor.small()) {
            let (quotient, rest) = divide_small(dividend, divisor);
            return (quotient.into(), rest.into());
        }
        let (quotient, rest) = self.big().div_rem(&divisor.big());
        (quotient.into(), rest.into())
    }

    /// What stands before its last `count` digits, and those.
    pub(crate) fn split(&self, count: i64) -> (Self, Self) {
        if count >= self.digits() { (Self::ZERO, self.clone()) } else { self.divide(&Self::ONE.shifted(count)) }
    }

    /// What stands before its last `count` digits, and how those compare with half a unit of that, unless all are zero.
    #[inline]
    pub(crate) fn truncated(&self, count: i64) -> (Self, Option<Ordering>) {
        if let (Some(value), Some(unit)) = (self.small(), small_power(count)) {
            let (kept, rest) = divide_small(value, unit);
            return (kept.into(), (rest != 0).then(|| rest.cmp(&(unit - rest))));
        }
        if count > self.digits() {
            return (Self::ZERO, (!self.is_zero()).then_some(Ordering::Less));
        }
        let unit = big_power(count);
        let (kept, rest) = self.big().div_rem(&unit);
        (kept.into(), (rest.bits() != 0).then(|| (rest << 1u8).cmp(&unit)))
    }

    /// Without up to `most` of the zeros at its end, and how many went. It must not be zero.
    pub(crate) fn without_zeros(&self, most: i64) -> (Self, i64) {
        let twos =
            self.small().map_or_else(|| self.big().trailing_zeros().unwrap_or(0), |it| it.trailing_zeros().into());
        let most = most.min(twos as i64).min(self.digits() - 1);
        let (mut value, mut count) = (self.clone(), 0);
        if most <= 0 || self.remainder(5) != 0 {
            return (value, 0);
        }
        for step in (0..=most.ilog2()).rev().map(|bit| 1 << bit) {
            if count + step <= most
                && let (shorter, None) = value.truncated(step)
            {
                (value, count) = (shorter, count + step);
            }
        }
        (value, count)
    }

    /// Gives its digits to `action`.
    #[inline]
    pub fn with_digits<T>(&self, action: impl FnOnce(&str) -> T) -> T {
        match self.0 {
            Storage::Inline(low, 0) => action(itoa::Buffer::new().format(low)),
            Storage::Inline(..) => action(itoa::Buffer::new().format(self.small().unwrap_or_default())),
            Storage::Shared(ref shared) => action(&shared.0.to_string()),
        }
    }
}

impl Ord for Coefficient {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.small(), other.small()) {
            (Some(ours), Some(theirs)) => ours.cmp(&theirs),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (None, None) => self.big().cmp(&other.big()),
        }
    }
}

impl PartialOrd for Coefficient {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

macro_rules! operator {
    ($name:ident, $method:ident, $checked:ident) => {
        impl $name for &Coefficient {
            type Output = Coefficient;

            #[inline]
            fn $method(self, other: Self) -> Coefficient {
                let small = self.small().zip(other.small()).and_then(|(ours, theirs)| ours.$checked(theirs));
                small.map_or_else(|| $name::$method(&*self.big(), &*other.big()).into(), Coefficient::from)
            }
        }
    };
}

operator!(Add, add, checked_add);
operator!(Sub, sub, checked_sub);
operator!(Mul, mul, checked_mul);
