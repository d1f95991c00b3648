//! x86's 80-bit `long double`, as far as reading and printing go.
//!
//! Bash prints through this type, and it shows: `printf %.1f 0.15` is 0.2, where an `f64` gives 0.1.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::float::Float;

/// Powers of ten past this overflow or vanish.
const MAX_DECIMAL_EXPONENT: i64 = 4933;
/// No value has more decimals than this.
const MAX_DECIMALS: usize = 16_600;
/// Digits past these cannot change a 64-bit mantissa, short of an exact tie.
const MAX_DIGITS: usize = 800;

/// `mantissa × 2^exponent`, unless it is special.
#[derive(Clone, Copy, Debug, Default)]
pub struct LongDouble {
    negative: bool,
    special: Option<&'static str>,
    mantissa: u64,
    exponent: i32,
}

impl LongDouble {
    /// As `strtold`: the number that `text` starts with, and how many bytes it takes (0 if there is none).
    pub fn parse_prefix(text: &[u8]) -> (Self, usize) {
        let mut rest = text.trim_ascii_start();
        let negative = rest.starts_with(b"-");
        if let [b'-' | b'+', tail @ ..] = rest {
            rest = tail;
        }
        for (spelling, name) in [("infinity", "inf"), ("inf", "inf"), ("nan", "nan")] {
            if rest.get(..spelling.len()).is_some_and(|start| start.eq_ignore_ascii_case(spelling.as_bytes())) {
                let value = Self { negative, special: Some(name), ..Self::default() };
                return (value, text.len() - rest.len() + spelling.len());
            }
        }
        let hexadecimal = matches!(rest, [b'0', b'x' | b'X', digit, ..] if digit.is_ascii_hexdigit());
        if hexadecimal {
            rest = &rest[2..];
        }
        let Some((digits, shift)) = read_digits(&mut rest, if hexadecimal { 16 } else { 10 }) else {
            return (Self::default(), 0);
        };
        let value = if hexadecimal {
            Self::scaled(digits, 2, shift * 4 + read_exponent(&mut rest, b'p'))
        } else {
            Self::scaled(digits, 10, shift + read_exponent(&mut rest, b'e'))
        };
        (Self { negative, ..value }, text.len() - rest.len())
    }

    /// The value nearest to `digits × base^power`.
    fn scaled(digits: BigUint, base: u32, power: i64) -> Self {
        let magnitude = (digits.bits() as f64 * 2f64.log10() + power as f64 * f64::from(base).log10()) as i64;
        if digits.is_zero() || magnitude < -MAX_DECIMAL_EXPONENT {
            return Self::default();
        }
        if magnitude > MAX_DECIMAL_EXPONENT {
            return Self { special: Some("inf"), ..Self::default() };
        }
        let (top, bottom) = times_power((digits, 1u8.into()), base, power as i32);
        let mut exponent = top.bits() as i32 - bottom.bits() as i32 - 64;
        loop {
            if let Some(mantissa) = rounded(times_power((top.clone(), bottom.clone()), 2, -exponent)).to_u64() {
                return Self { mantissa, exponent, ..Self::default() };
            }
            exponent += 1;
        }
    }

    /// The digits of the magnitude times `10^power`, rounded to a whole number.
    fn digits(&self, power: i32) -> String {
        let exact = times_power((self.mantissa.into(), 1u8.into()), 2, self.exponent);
        rounded(times_power(exact, 10, power)).to_string()
    }
}

/// Reads digits with an optional point. The value is the first result times `radix` to the second.
fn read_digits(rest: &mut &[u8], radix: u32) -> Option<(BigUint, i64)> {
    let (mut digits, mut shift, mut any, mut after_point) = (Vec::new(), 0, false, false);
    while let Some((&byte, tail)) = rest.split_first() {
        match char::from(byte).to_digit(radix) {
            Some(digit) => {
                any = true;
                shift -= i64::from(after_point);
                if digits.len() == MAX_DIGITS {
                    shift += 1;
                } else if digit != 0 || !digits.is_empty() {
                    digits.push(digit as u8);
                }
            }
            None if byte == b'.' && !after_point => after_point = true,
            None => break,
        }
        *rest = tail;
    }
    any.then(|| (BigUint::from_radix_be(&digits, radix).unwrap_or_default(), shift))
}

fn read_exponent(rest: &mut &[u8], marker: u8) -> i64 {
    let (sign, digits) = match *rest {
        [first, ..] if first.to_ascii_lowercase() != marker => return 0,
        [_, b'-', digits @ ..] => (-1, digits),
        [_, b'+', digits @ ..] | [_, digits @ ..] => (1, digits),
        [] => return 0,
    };
    let len = digits.iter().take_while(|byte| byte.is_ascii_digit()).count();
    if len > 0 {
        *rest = &digits[len..];
    }
    sign * digits[..len].iter().fold(0, |value, digit| (value * 10 + i64::from(digit - b'0')).min(1 << 40))
}

fn times_power((top, bottom): (BigUint, BigUint), base: u32, power: i32) -> (BigUint, BigUint) {
    let factor = BigUint::from(base).pow(power.unsigned_abs());
    if power >= 0 { (top * factor, bottom) } else { (top, bottom * factor) }
}

/// Divides, with ties going to the even neighbour.
fn rounded((top, bottom): (BigUint, BigUint)) -> BigUint {
    let (quotient, remainder) = top.div_rem(&bottom);
    let twice = remainder << 1;
    let up = twice > bottom || (twice == bottom && quotient.is_odd());
    quotient + u8::from(up)
}

impl From<i64> for LongDouble {
    fn from(value: i64) -> Self {
        Self { negative: value < 0, ..Self::scaled(value.unsigned_abs().into(), 10, 0) }
    }
}

impl Float for LongDouble {
    fn is_negative(&self) -> bool {
        self.negative
    }

    fn special(&self) -> Option<&'static str> {
        self.special
    }

    fn fixed(&self, decimals: usize) -> String {
        let exact = decimals.min(MAX_DECIMALS);
        let mut digits = format!("{:0>1$}", self.digits(exact as i32), exact + 1);
        if exact > 0 {
            digits.insert(digits.len() - exact, '.');
        }
        digits + &"0".repeat(decimals - exact)
    }

    fn scientific(&self, decimals: usize) -> (String, i32) {
        if self.mantissa == 0 {
            return (self.fixed(decimals), 0);
        }
        let exact = decimals.min(MAX_DECIMALS);
        // Never too high, so the loop only has to climb.
        let mut power = (f64::from(self.exponent + 63) * 2f64.log10()).floor() as i32 - 1;
        loop {
            let mut digits = self.digits(exact as i32 - power);
            if digits.len() <= exact + 1 {
                if exact > 0 {
                    digits.insert(1, '.');
                }
                return (digits + &"0".repeat(decimals - exact), power);
            }
            power += 1;
        }
    }

    fn hexadecimal(&self) -> (u64, i32) {
        if self.mantissa == 0 { (0, 0) } else { (self.mantissa, self.exponent + 60) }
    }
}
