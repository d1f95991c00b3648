//! bc's numbers: decimals of any length, which truncate.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

/// No single operation on numbers this long takes more than a moment, so a run can always be stopped.
pub(super) const MAX_DIGITS: usize = 100_000;
pub(super) const TOO_LONG: &str = "a number would have more than the limit of 100000 digits";

type Result<T = Number> = std::result::Result<T, &'static str>;

/// `digits` divided by ten to the power of `scale`.
#[derive(Clone, Default)]
pub(super) struct Number {
    digits: BigInt,
    pub scale: usize,
}

fn ten_to(power: usize) -> BigInt {
    BigInt::from(10).pow(power as u32)
}

impl<T: Into<BigInt>> From<T> for Number {
    fn from(integer: T) -> Self {
        Self { digits: integer.into(), scale: 0 }
    }
}

impl Number {
    /// A lone digit means itself in any base. In a longer number, one that is too high is the base's highest.
    pub fn parse(text: &[u8], base: u32) -> Self {
        let point = memchr::memchr(b'.', text).unwrap_or(text.len());
        let highest = if text.len() == 1 { 35 } else { base - 1 };
        let values: Vec<u8> = text
            .iter()
            .filter_map(|&digit| char::from(digit).to_digit(36))
            .map(|value| value.min(highest) as u8)
            .collect();
        let digits = BigInt::from_radix_be(num_bigint::Sign::Plus, &values, highest + 1).unwrap_or_default();
        let scale = values.len() - point;
        Self {
            digits: if base == 10 { digits } else { digits * ten_to(scale) / BigInt::from(base).pow(scale as u32) },
            scale,
        }
    }

    fn at_scale(&self, scale: usize) -> BigInt {
        match scale.cmp(&self.scale) {
            Ordering::Equal => self.digits.clone(),
            Ordering::Greater => &self.digits * ten_to(scale - self.scale),
            Ordering::Less => &self.digits / ten_to(self.scale - scale),
        }
    }

    fn rescaled(&self, scale: usize) -> Self {
        Self { digits: self.at_scale(scale), scale }
    }

    fn rough_length(&self) -> usize {
        (self.digits.bits() as usize * 3 / 10).max(self.scale)
    }

    fn checked(self) -> Result {
        if self.rough_length() > MAX_DIGITS { Err(TOO_LONG) } else { Ok(self) }
    }

    pub fn is_zero(&self) -> bool {
        self.digits.is_zero()
    }

    /// The whole part, or the nearest to it that fits.
    pub fn whole(&self) -> i64 {
        self.at_scale(0).to_i64().unwrap_or(if self.digits.is_negative() { i64::MIN } else { i64::MAX })
    }

    pub fn length(&self) -> usize {
        self.digits.magnitude().to_string().len().max(self.scale)
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        let scale = self.scale.max(other.scale);
        self.at_scale(scale).cmp(&other.at_scale(scale))
    }

    pub fn negated(self) -> Self {
        Self { digits: -self.digits, ..self }
    }

    pub fn plus(&self, other: &Self) -> Self {
        let scale = self.scale.max(other.scale);
        Self { digits: self.at_scale(scale) + other.at_scale(scale), scale }
    }

    pub fn times(&self, other: &Self, scale: usize) -> Result {
        let exact = Self { digits: &self.digits * &other.digits, scale: self.scale + other.scale };
        exact.rescaled(exact.scale.min(scale.max(self.scale).max(other.scale))).checked()
    }

    pub fn over(&self, other: &Self, scale: usize) -> Result {
        if other.is_zero() {
            return Err("Divide by zero");
        }
        Self { digits: self.at_scale(scale + other.scale) / &other.digits, scale }.checked()
    }

    pub fn modulo(&self, other: &Self, scale: usize) -> Result {
        if other.is_zero() {
            return Err("Modulo by zero");
        }
        Ok(self.plus(&self.over(other, scale)?.times(other, scale + other.scale)?.negated()))
    }

    pub fn power(&self, exponent: i64, scale: usize) -> Result {
        let count = usize::try_from(exponent.unsigned_abs()).unwrap_or(usize::MAX);
        let bits = if self.digits.bits() > 1 { self.digits.bits() as usize } else { 0 };
        if (bits.saturating_mul(count) / 10 * 3).max(self.scale.saturating_mul(count)) > 2 * MAX_DIGITS {
            return Err(TOO_LONG);
        }
        let exact = Self { digits: num_traits::Pow::pow(&self.digits, count), scale: self.scale * count };
        if exponent < 0 {
            Self::from(1).over(&exact, scale)
        } else {
            exact.rescaled(exact.scale.min(scale.max(self.scale))).checked()
        }
    }

    pub fn root(&self, scale: usize) -> Result {
        let scale = scale.max(self.scale);
        match self.digits.sign() {
            num_bigint::Sign::Minus => Err("Square root of a negative number"),
            num_bigint::Sign::NoSign => Ok(Self::default()),
            _ if self.compare(&1.into()).is_eq() => Ok(1.into()),
            _ => Ok(Self { digits: self.at_scale(2 * scale).sqrt(), scale }),
        }
    }

    /// In a base above 16, each digit is a decimal number behind a space.
    pub fn spell(&self, base: u32) -> String {
        if self.is_zero() {
            return "0".into();
        }
        let unit = ten_to(self.scale);
        let (whole, fraction) = self.digits.abs().div_rem(&unit);
        let mut text = String::from(if self.digits.is_negative() { "-" } else { "" });
        text += &in_base(whole, base, 0);
        if self.scale > 0 {
            // Enough places to tell any two decimals of this scale apart.
            let estimate = (self.scale as f64 / f64::from(base).log10()) as u32;
            let places = (estimate.max(1)..).find(|&places| BigInt::from(base).pow(places) >= unit).unwrap_or(estimate);
            let digits = in_base(fraction * BigInt::from(base).pow(places) / unit, base, places as usize);
            text.extend([".", digits.trim_start()]);
        }
        text
    }
}

fn in_base(mut number: BigInt, base: u32, least_digits: usize) -> String {
    if base <= 16 {
        let digits = if number.is_zero() { String::new() } else { number.to_str_radix(base).to_uppercase() };
        return "0".repeat(least_digits.saturating_sub(digits.len())) + &digits;
    }
    let (mut digits, width) = (Vec::new(), (base - 1).to_string().len());
    while !number.is_zero() || digits.len() < least_digits {
        let digit;
        (number, digit) = number.div_rem(&base.into());
        digits.push(format!(" {digit:0width$}"));
    }
    digits.into_iter().rev().collect()
}
