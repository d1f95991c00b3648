//! Decimal arithmetic on finite numbers of everyday size.

use std::cmp::Ordering;

use num_bigint::{BigInt, BigUint, Sign};

/// Beyond this many digits, or this far between two exponents, the general code is left to do it.
pub const MAX_DIGITS: usize = 400;

/// The digits have no leading zero, unless they are just `0`.
#[derive(Clone)]
pub struct Number {
    pub is_negative: bool,
    pub digits: String,
    pub exponent: i64,
}

/// What rounding took away.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Loss {
    Nothing,
    Zeros,
    Value,
}

impl Number {
    pub fn of_integer(value: i64) -> Self {
        Self { is_negative: value < 0, digits: value.unsigned_abs().to_string(), exponent: 0 }
    }

    /// Only the plain form, such as `-12.50`.
    pub fn parse(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let digits = [whole, fraction].concat();
        let is_plain = (1..=MAX_DIGITS).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit());
        let exponent = -i64::try_from(fraction.len()).ok()?;
        is_plain.then(|| Self { is_negative: text.starts_with('-'), digits: trimmed(digits), exponent })
    }

    pub fn is_zero(&self) -> bool {
        self.digits == "0"
    }

    /// The power of ten just above it.
    pub fn magnitude(&self) -> i64 {
        self.exponent + self.digits.len() as i64
    }

    pub fn negated(self) -> Self {
        Self { is_negative: !self.is_negative, ..self }
    }

    fn coefficient(&self, zeros: usize) -> Option<BigUint> {
        let value = self.digits.parse::<u64>().map(BigUint::from).or_else(|_| self.digits.parse()).ok()?;
        match zeros {
            0 => Some(value),
            1..=MAX_DIGITS => Some(value * BigUint::from(10u8).pow(zeros as u32)),
            _ => None,
        }
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        let sign = |it: &Self| if it.is_zero() { 0 } else { 1 - 2 * i8::from(it.is_negative) };
        let size = || {
            (self.magnitude(), self.digits.trim_end_matches('0'))
                .cmp(&(other.magnitude(), other.digits.trim_end_matches('0')))
        };
        match (sign(self), sign(other)) {
            (1, 1) => size(),
            (-1, -1) => size().reverse(),
            (ours, theirs) => ours.cmp(&theirs),
        }
    }

    pub fn add(&self, other: &Self, rounding: &str) -> Option<Self> {
        let exponent = self.exponent.min(other.exponent);
        let signed = |it: &Self| {
            let sign = if it.is_negative { Sign::Minus } else { Sign::Plus };
            Some(BigInt::from_biguint(sign, it.coefficient(usize::try_from(it.exponent - exponent).ok()?)?))
        };
        let sum = signed(self)? + signed(other)?;
        let is_negative = match sum.sign() {
            Sign::NoSign if self.is_negative == other.is_negative => self.is_negative,
            Sign::NoSign => rounding == "ROUND_FLOOR",
            sign => sign == Sign::Minus,
        };
        Some(Self { is_negative, digits: text_of(sum.magnitude()), exponent })
    }

    pub fn multiply(&self, other: &Self) -> Option<Self> {
        let digits = text_of(&(self.coefficient(0)? * other.coefficient(0)?));
        Some(Self {
            is_negative: self.is_negative != other.is_negative,
            digits,
            exponent: self.exponent + other.exponent,
        })
    }

    /// With more digits than `precision`, and a last one that rounds as the rest would.
    pub fn divide(&self, other: &Self, precision: usize) -> Option<Self> {
        let (ideal, extra) =
            (self.exponent - other.exponent, (other.digits.len() + precision + 1).saturating_sub(self.digits.len()));
        let (dividend, divisor) = (self.coefficient(extra)?, other.coefficient(0).filter(|_| !other.is_zero())?);
        let quotient = &dividend / &divisor;
        let is_negative = self.is_negative != other.is_negative;
        let mut result = Self { is_negative, digits: text_of(&quotient), exponent: ideal - extra as i64 };
        if quotient * divisor != dividend {
            result.digits.push('1');
            result.exponent -= 1;
        } else if result.is_zero() {
            result.exponent = ideal;
        } else {
            let zeros = (result.digits.len() - result.digits.trim_end_matches('0').len()).min(extra);
            result.digits.truncate(result.digits.len() - zeros);
            result.exponent += zeros as i64;
        }
        Some(result)
    }

    pub fn round_to_precision(self, precision: usize, rounding: &str) -> Option<(Self, Loss)> {
        if self.digits.len() <= precision {
            return Some((self, Loss::Nothing));
        }
        let exponent = self.magnitude() - precision as i64;
        let (mut rounded, loss) = self.round_to_exponent(exponent, rounding)?;
        // 999 became 1000.
        if rounded.digits.len() > precision {
            rounded.digits.pop();
            rounded.exponent += 1;
        }
        Some((rounded, loss))
    }

    pub fn round_to_exponent(self, exponent: i64, rounding: &str) -> Option<(Self, Loss)> {
        let distance = Some(exponent.abs_diff(self.exponent) as usize).filter(|&distance| distance <= MAX_DIGITS)?;
        if exponent <= self.exponent || self.is_zero() {
            let digits = trimmed(self.digits + &"0".repeat(distance));
            return Some((Self { digits, exponent, ..self }, Loss::Nothing));
        }
        let padded = format!("{:0>width$}", self.digits, width = distance + 1);
        let (kept, lost) = padded.split_at(padded.len() - distance);
        let (lost, last) = (lost.trim_end_matches('0'), kept.as_bytes()[kept.len() - 1] - b'0');
        let goes_up = !lost.is_empty()
            && match rounding {
                "ROUND_DOWN" => false,
                "ROUND_UP" => true,
                "ROUND_CEILING" => !self.is_negative,
                "ROUND_FLOOR" => self.is_negative,
                "ROUND_HALF_UP" => lost >= "5",
                "ROUND_HALF_DOWN" => lost > "5",
                "ROUND_HALF_EVEN" => lost > "5" || lost == "5" && last % 2 == 1,
                "ROUND_05UP" => last % 5 == 0,
                _ => return None,
            };
        let mut rounded = Self { digits: trimmed(kept.into()), exponent, ..self };
        if goes_up {
            rounded.digits = text_of(&(rounded.coefficient(0)? + 1u8));
        }
        Some((rounded, if lost.is_empty() { Loss::Zeros } else { Loss::Value }))
    }
}

fn text_of(value: &BigUint) -> String {
    u64::try_from(value).map_or_else(|_| value.to_string(), |small| small.to_string())
}

fn trimmed(mut digits: String) -> String {
    let zeros = digits.len() - digits.trim_start_matches('0').len();
    digits.drain(..zeros.min(digits.len() - 1));
    digits
}
