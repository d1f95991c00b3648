//! Bracket expressions.

use std::ops::RangeInclusive;

use bstr::ByteSlice;

use super::first_char;

#[derive(Default)]
pub(super) struct Class {
    negated: bool,
    ignore_case: bool,
    ranges: Vec<RangeInclusive<u32>>,
    named: Vec<fn(char) -> bool>,
}

impl Class {
    pub fn either_case(character: u32) -> Self {
        Self { ignore_case: true, ranges: vec![character..=character], ..Self::default() }
    }

    /// Reads what follows a `[`, and returns the text after the `]`.
    pub fn parse(mut text: &[u8], ignore_case: bool) -> Option<(Self, &[u8])> {
        let mut class = Self { ignore_case, ..Self::default() };
        if let [b'!' | b'^', rest @ ..] = text {
            (class.negated, text) = (true, rest);
        }
        // The first member may be a `]`.
        loop {
            if let Some((name, rest)) = text.strip_prefix(b"[:").and_then(|rest| rest.split_once_str(":]")) {
                class.named.push(named(name));
                text = rest;
            } else {
                let low = member(&mut text)?;
                let is_range = matches!(text, [b'-', next, ..] if *next != b']');
                text = &text[usize::from(is_range)..];
                class.ranges.push(low..=if is_range { member(&mut text)? } else { low });
            }
            if let Some(rest) = text.strip_prefix(b"]") {
                return Some((class, rest));
            }
        }
    }

    pub fn contains(&self, code: u32) -> bool {
        let in_ranges = |code: u32| self.ranges.iter().any(|range| range.contains(&code));
        let found = in_ranges(code)
            || char::from_u32(code).filter(|_| !super::bytes::stands_for_a_byte(code)).is_some_and(|character| {
                self.named.iter().any(|test| test(character))
                    || (self.ignore_case
                        && character.to_lowercase().chain(character.to_uppercase()).any(|it| in_ranges(it.into())))
            });
        found != self.negated
    }
}

fn member(text: &mut &[u8]) -> Option<u32> {
    if let [b'[', open @ (b'.' | b'='), byte, close, b']', rest @ ..] = *text
        && open == close
    {
        *text = rest;
        return Some((*byte).into());
    }
    let unescaped = text.strip_prefix(b"\\").unwrap_or(text);
    let (character, len) = first_char(unescaped)?;
    *text = &unescaped[len..];
    Some(character)
}

fn named(name: &[u8]) -> fn(char) -> bool {
    match name {
        b"alnum" => char::is_alphanumeric,
        b"alpha" => char::is_alphabetic,
        b"ascii" => |it| it.is_ascii(),
        b"blank" => |it| it == ' ' || it == '\t',
        b"cntrl" => char::is_control,
        b"digit" => |it| it.is_ascii_digit(),
        b"graph" => |it| !it.is_control() && !it.is_whitespace(),
        b"lower" => char::is_lowercase,
        b"print" => |it| !it.is_control(),
        b"punct" => |it| !it.is_control() && !it.is_whitespace() && !it.is_alphanumeric(),
        b"space" => |it| it.is_whitespace() && it != '\u{a0}',
        b"upper" => char::is_uppercase,
        b"word" => |it| it.is_alphanumeric() || it == '_',
        b"xdigit" => |it| it.is_ascii_hexdigit(),
        _ => |_| false,
    }
}
