//! The sets of `tr`: escapes, ranges, classes and repeats.

use bstr::ByteSlice;
use heimdall_command::quote::curly;
use heimdall_command::{Failure, Outcome};
use heimdall_shell_common::characters::{is_blank, is_printable, is_space};

/// No set needs more places than this to pair off with another.
const MAX_REPEAT: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Set {
    pub bytes: Vec<u8>,
    /// Where `[c*]` stands, and its `c`.
    pub filler: Option<(usize, u8)>,
    /// Whether it names a class other than upper and lower.
    pub has_unordered_class: bool,
    /// Where each `[:upper:]` and `[:lower:]` starts.
    pub case_classes: Vec<usize>,
    pub has_equivalence: bool,
}

/// A byte, and whether a backslash took away its special meaning.
type Token = (u8, bool);

impl Set {
    pub fn parse(text: &[u8]) -> Outcome<Self> {
        let (tokens, mut set) = (unescape(text), Self::default());
        let mut rest = &tokens[..];
        while !rest.is_empty() {
            let used = match (set.bracket(rest)?, rest) {
                (Some(used), _) => used,
                (None, [(first, _), (b'-', false), (last, _), ..]) => {
                    if first > last {
                        let range = [*first, b'-', *last].escape_ascii().to_string();
                        return Err(Failure::new(format!(
                            "range-endpoints of '{range}' are in reverse collating sequence order"
                        )));
                    }
                    set.bytes.extend(*first..=*last);
                    3
                }
                (None, _) => {
                    set.bytes.push(rest[0].0);
                    1
                }
            };
            rest = &rest[used..];
        }
        Ok(set)
    }

    /// Adds a leading `[:class:]`, `[=c=]` or `[c*n]`, and says how many tokens it takes.
    fn bracket(&mut self, tokens: &[Token]) -> Outcome<Option<usize>> {
        let text_before = |tokens: &[Token], end: &[Token]| {
            let length = tokens.windows(end.len()).position(|window| window == end)?;
            Some(tokens[..length].iter().map(|(byte, _)| *byte).collect::<Vec<u8>>())
        };
        match tokens {
            [(b'[', false), (b'=', false), (byte, _), (b'=', false), (b']', false), ..] => {
                self.bytes.push(*byte);
                self.has_equivalence = true;
                Ok(Some(5))
            }
            [(b'[', false), (byte, _), (b'*', false), rest @ ..] => {
                let Some(digits) = text_before(rest, &[(b']', false)]) else { return Ok(None) };
                let radix = if digits.starts_with(b"0") { 8 } else { 10 };
                match usize::from_str_radix(&format!("0{}", digits.as_bstr()), radix) {
                    Ok(0) if self.filler.is_some() => {
                        return Err(Failure::new("only one [c*] repeat construct may appear in string2"));
                    }
                    Ok(0) => self.filler = Some((self.bytes.len(), *byte)),
                    Ok(count) => self.bytes.extend(std::iter::repeat_n(*byte, count.min(MAX_REPEAT))),
                    Err(_) => {
                        return Err(Failure::new(format!(
                            "invalid repeat count {} in [c*n] construct",
                            curly(&digits)
                        )));
                    }
                }
                Ok(Some(digits.len() + 4))
            }
            [(b'[', false), (b':', false), rest @ ..] => {
                let Some(name) = text_before(rest, &[(b':', false), (b']', false)]) else { return Ok(None) };
                let test =
                    class(&name).ok_or_else(|| Failure::new(format!("invalid character class {}", curly(&name))))?;
                match &name[..] {
                    b"upper" | b"lower" => self.case_classes.push(self.bytes.len()),
                    _ => self.has_unordered_class = true,
                }
                self.bytes.extend((0..=u8::MAX).filter(test));
                Ok(Some(name.len() + 4))
            }
            _ => Ok(None),
        }
    }

    pub fn members(&self) -> [bool; 256] {
        let mut members = [false; 256];
        for byte in self.bytes.iter().copied().chain(self.filler.map(|(_, byte)| byte)) {
            members[usize::from(byte)] = true;
        }
        members
    }

    pub fn complement(&mut self) {
        let members = self.members();
        self.bytes = (0..=u8::MAX).filter(|&byte| !members[usize::from(byte)]).collect();
    }
}

fn class(name: &[u8]) -> Option<fn(&u8) -> bool> {
    Some(match name {
        b"alnum" => u8::is_ascii_alphanumeric,
        b"alpha" => u8::is_ascii_alphabetic,
        b"blank" => is_blank,
        b"cntrl" => u8::is_ascii_control,
        b"digit" => u8::is_ascii_digit,
        b"graph" => u8::is_ascii_graphic,
        b"lower" => u8::is_ascii_lowercase,
        b"print" => is_printable,
        b"punct" => u8::is_ascii_punctuation,
        b"space" => is_space,
        b"upper" => u8::is_ascii_uppercase,
        b"xdigit" => u8::is_ascii_hexdigit,
        _ => return None,
    })
}

fn unescape(mut text: &[u8]) -> Vec<Token> {
    let mut tokens = Vec::new();
    loop {
        let (token, length) = match *text {
            [] => return tokens,
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => (octal(&[a, b, c]), 4),
            [b'\\', a @ b'0'..=b'7', b @ b'0'..=b'7', ..] => (octal(&[a, b]), 3),
            [b'\\', a @ b'0'..=b'7', ..] => (octal(&[a]), 2),
            [b'\\', letter, ..] => ((b"abtnvfr".find_byte(letter).map_or(letter, |index| 7 + index as u8), true), 2),
            [byte, ..] => ((byte, false), 1),
        };
        tokens.push(token);
        text = &text[length..];
    }
}

fn octal(digits: &[u8]) -> Token {
    (digits.iter().fold(0, |value, digit| value * 8 + (digit - b'0')), true)
}
