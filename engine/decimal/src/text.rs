//! Reading a number, and writing it in the specification's two notations.

use crate::{Coefficient, Decimal, Kind};

/// Where the point goes in a number that is written with an exponent.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Notation {
    /// After the first digit.
    Scientific,
    /// So that the exponent is a multiple of three.
    Engineering,
}

fn without_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [sign @ (b'+' | b'-'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, text),
    }
}

/// The digits that it starts with, and the rest.
fn leading_digits(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count())
}

fn parse_special(text: &[u8]) -> Option<(Kind, Coefficient)> {
    let (word, payload) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
    let kind = match &word.to_ascii_lowercase()[..] {
        b"inf" | b"infinity" if payload.is_empty() => Kind::Infinite,
        b"nan" => Kind::QuietNan,
        b"snan" => Kind::SignalingNan,
        _ => return None,
    };
    payload.iter().all(u8::is_ascii_digit).then(|| (kind, Coefficient::from_digits(payload)))
}

fn parse_exponent(text: &[u8]) -> Option<i64> {
    let [b'e' | b'E', rest @ ..] = text else { return text.is_empty().then_some(0) };
    let (is_negative, digits) = without_sign(rest);
    if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
        return None;
    }
    let size = digits.iter().fold(0i64, |size, digit| size.saturating_mul(10).saturating_add((digit - b'0').into()));
    Some(if is_negative { -size } else { size })
}

pub(crate) fn push_zeros(text: &mut String, count: i64) {
    text.extend(std::iter::repeat_n('0', count.max(0) as usize));
}

pub(crate) fn push_exponent(text: &mut String, exponent: i64, has_capitals: bool) {
    text.push(if has_capitals { 'E' } else { 'e' });
    if exponent >= 0 {
        text.push('+');
    }
    text.push_str(itoa::Buffer::new().format(exponent));
}

/// Writes the digits with a point after `place` of them, and with zeros where that lies outside them.
pub(crate) fn push_with_point(text: &mut String, digits: &str, place: i64) {
    let (whole, fraction) = digits.split_at(place.clamp(0, digits.len() as i64) as usize);
    text.push_str(if whole.is_empty() { "0" } else { whole });
    push_zeros(text, place - digits.len() as i64);
    if !fraction.is_empty() {
        text.push('.');
        push_zeros(text, -place);
        text.push_str(fraction);
    }
}

impl Decimal {
    /// Reads the specification's syntax, with no spaces or underscores. As with [`Self::from_parts`], the exponent may be
    /// out of range.
    pub fn parse(text: &str) -> Option<Self> {
        let (is_negative, text) = without_sign(text.as_bytes());
        let (whole, rest) = leading_digits(text);
        let (fraction, rest) = rest.strip_prefix(b".").map_or((&[][..], rest), leading_digits);
        let coefficient = match whole.len() + fraction.len() {
            0 => return parse_special(text).map(|(kind, payload)| Self::from_parts(kind, is_negative, payload, 0)),
            1..20 => {
                let value = whole.iter().chain(fraction).fold(0, |value, digit| value * 10 + u64::from(digit - b'0'));
                u128::from(value).into()
            }
            _ => Coefficient::from_digits(&[whole, fraction].concat()),
        };
        let exponent = parse_exponent(rest)?.saturating_sub(fraction.len() as i64);
        Some(Self::from_parts(Kind::Finite, is_negative, coefficient, exponent))
    }

    /// Whether the specification writes it with no exponent.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.exponent <= 0 && self.adjusted() >= -6
    }

    /// Text that reads back as the same digits and exponent, in scientific notation at least.
    pub fn to_text(&self, notation: Notation, has_capitals: bool) -> String {
        self.coefficient.with_digits(|digits| {
            let mut text = String::with_capacity(digits.len() + 2);
            if self.is_negative {
                text.push('-');
            }
            if !self.is_finite() {
                text.push_str(match self.kind {
                    Kind::Infinite => "Infinity",
                    Kind::SignalingNan => "sNaN",
                    _ => "NaN",
                });
                text.push_str(digits.trim_start_matches('0'));
                return text;
            }
            let natural = self.adjusted() + 1;
            let place = match notation {
                _ if self.is_plain() => natural,
                Notation::Scientific => 1,
                Notation::Engineering if self.is_zero() => (natural + 1).rem_euclid(3) - 1,
                Notation::Engineering => (natural - 1).rem_euclid(3) + 1,
            };
            push_with_point(&mut text, digits, place);
            if place != natural {
                push_exponent(&mut text, natural - place, has_capitals);
            }
            text
        })
    }
}
