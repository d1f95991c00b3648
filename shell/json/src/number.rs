//! Numbers that keep their digits for as long as nothing is calculated with them.

use std::cmp::Ordering;
use std::rc::Rc;

use bstr::ByteSlice;

use super::Value;

/// How many decimal digits always fit a `u64`.
const INLINE_DIGITS: usize = 19;
/// The range of jq's decimal exponents. Past it a number is infinite, or zero.
const MAX_EXPONENT: i64 = 999_999_999;
const MIN_EXPONENT: i64 = -1_147_483_646;
/// The powers of ten that a double holds exactly.
const POWERS: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
    1e21, 1e22,
];

/// As [`Value::Decimal`], with more digits than fit there.
#[derive(Clone)]
pub struct LongDecimal {
    pub number: f64,
    digits: Vec<u8>,
    exponent: i32,
}

fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] => (false, rest),
        _ => (false, text),
    }
}

fn parse_exponent(text: &[u8]) -> Option<i64> {
    let (is_negative, digits) = split_sign(text);
    if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
        return None;
    }
    let size = digits.iter().fold(0, |size, digit| (size * 10 + i64::from(digit - b'0')).min(1 << 40));
    Some(if is_negative { -size } else { size })
}

impl Value {
    /// A decimal number with an optional sign, point and exponent; or `nan` or `infinity`.
    pub fn parse_number(text: &[u8]) -> Option<Self> {
        let (is_negative, unsigned) = split_sign(text);
        let nearest = || text.to_str().ok()?.parse::<f64>().ok();
        let (mut coefficient, mut significant, mut point, mut length) = (0u64, 0, None, 0);
        for byte in unsigned {
            match byte {
                b'0'..=b'9' => {
                    significant += usize::from(significant > 0 || *byte != b'0');
                    coefficient = coefficient.wrapping_mul(10).wrapping_add(u64::from(byte - b'0'));
                }
                b'.' if point.is_none() => point = Some(length),
                _ => break,
            }
            length += 1;
        }
        if length == usize::from(point.is_some()) {
            return nearest().map(Self::Number);
        }
        let stated = match &unsigned[length..] {
            [] => 0,
            [b'e' | b'E', exponent @ ..] => parse_exponent(exponent)?,
            _ => return None,
        };
        let exponent = stated - point.map_or(0, |point| length - point - 1) as i64;
        if exponent < MIN_EXPONENT || exponent + significant as i64 - 1 > MAX_EXPONENT {
            return nearest().map(Self::Number);
        }
        let exponent = exponent as i32;
        if significant > INLINE_DIGITS {
            let digits = unsigned[..length].iter().copied().filter(u8::is_ascii_digit);
            let digits = digits.skip_while(|digit| *digit == b'0').collect();
            return Some(Self::LongDecimal(Rc::new(LongDecimal { number: nearest()?, digits, exponent })));
        }
        // One operation on two exact doubles is rounded correctly.
        let number = match POWERS.get(exponent.unsigned_abs() as usize) {
            Some(power) if coefficient < 1 << f64::MANTISSA_DIGITS => {
                let size = if exponent < 0 { coefficient as f64 / power } else { coefficient as f64 * power };
                if is_negative { -size } else { size }
            }
            _ => nearest()?,
        };
        Some(Self::Decimal { number, coefficient, exponent })
    }

    /// The number with the other sign and the same digits. As in jq, a written zero comes out positive.
    pub fn negated(&self) -> Option<Self> {
        Some(match *self {
            Self::Number(number) => Self::Number(-number),
            Self::Decimal { number, coefficient, exponent } => {
                Self::Decimal { number: if coefficient == 0 { 0.0 } else { -number }, coefficient, exponent }
            }
            Self::LongDecimal(ref long) => {
                Self::LongDecimal(Rc::new(LongDecimal { number: -long.number, ..LongDecimal::clone(long) }))
            }
            _ => return None,
        })
    }

    /// The digits, without leading zeros, and the exponent of a number that has kept them.
    fn digits<'a>(&'a self, buffer: &'a mut itoa::Buffer) -> Option<(&'a [u8], i64)> {
        match self {
            Self::Decimal { coefficient, exponent, .. } => {
                Some((buffer.format(*coefficient).as_bytes(), (*exponent).into()))
            }
            Self::LongDecimal(long) => Some((&long.digits, long.exponent.into())),
            _ => None,
        }
    }

    /// Decides between two numbers that are nearest to the same double. A calculated one has its shortest digits.
    pub(super) fn order_by_digits(&self, other: &Self) -> Ordering {
        // No two numbers of up to 15 digits share a double.
        let is_short = |value: &Self| match *value {
            Self::Decimal { number, coefficient, .. } => {
                coefficient == 0 || (coefficient < 10u64.pow(15) && number.is_normal())
            }
            _ => matches!(value, Self::Number(_)),
        };
        if is_short(self) && is_short(other) {
            return Ordering::Equal;
        }
        let spelled = |value: &Self| match value {
            Self::Number(number) => {
                let text = format!("{:e}", number.clamp(f64::MIN, f64::MAX));
                Self::parse_number(text.as_bytes()).unwrap_or_default()
            }
            _ => value.clone(),
        };
        let (this, other) = (&spelled(self), &spelled(other));
        let (mut left, mut right) = (itoa::Buffer::new(), itoa::Buffer::new());
        let (Some(left), Some(right)) = (this.digits(&mut left), other.digits(&mut right)) else {
            return Ordering::Equal;
        };
        let sign = |value: &Self, digits: &[u8]| match digits {
            b"0" => 0,
            _ if value.as_number().is_some_and(f64::is_sign_negative) => -1,
            _ => 1,
        };
        fn size((digits, exponent): (&[u8], i64)) -> (i64, &[u8]) {
            (exponent + digits.len() as i64, digits.trim_end_with(|digit| digit == '0'))
        }
        match (sign(this, left.0), sign(other, right.0)) {
            (1, 1) => size(left).cmp(&size(right)),
            (-1, -1) => size(right).cmp(&size(left)),
            (left, right) => left.cmp(&right),
        }
    }

    /// Kept digits are written in the General Decimal Arithmetic's scientific form, so `1e2` is `1E+2`.
    pub(super) fn write_number(&self, number: f64, out: &mut Vec<u8>) {
        let mut buffer = itoa::Buffer::new();
        let Some((digits, exponent)) = self.digits(&mut buffer) else { return write_double(number, out) };
        if number.is_sign_negative() {
            out.push(b'-');
        }
        let whole_digits = digits.len() as i64 + exponent;
        if exponent == 0 {
            out.extend_from_slice(digits);
        } else if exponent > 0 || whole_digits < -5 {
            write_with_point(digits, 1, out);
            out.extend(format!("E{:+}", whole_digits - 1).bytes());
        } else if whole_digits > 0 {
            write_with_point(digits, whole_digits as usize, out);
        } else {
            out.extend_from_slice(&b"0.00000"[..(2 - whole_digits) as usize]);
            out.extend_from_slice(digits);
        }
    }
}

fn write_with_point(digits: &[u8], point: usize, out: &mut Vec<u8>) {
    out.extend_from_slice(&digits[..point]);
    if point < digits.len() {
        out.push(b'.');
        out.extend_from_slice(&digits[point..]);
    }
}

/// The shortest digits that read back as `number`, with an exponent where jq uses one.
fn write_double(number: f64, out: &mut Vec<u8>) {
    if number as i64 as f64 == number && (1.0..1e15).contains(&number.abs()) {
        return out.extend(itoa::Buffer::new().format(number as i64).as_bytes());
    }
    if number.is_nan() {
        return out.extend(b"null");
    }
    let number = number.clamp(f64::MIN, f64::MAX);
    let scientific = format!("{number:e}");
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
    let exponent: i32 = exponent.parse().unwrap_or(0);
    let digits = mantissa.bytes().filter(u8::is_ascii_digit).count() as i32;
    let text = if exponent < -4 || exponent >= digits + 15 {
        format!("{mantissa}e{exponent:+03}")
    } else {
        number.to_string()
    };
    out.extend(text.bytes());
}
