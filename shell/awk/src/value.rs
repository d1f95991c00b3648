//! awk's values, and the conversions between numbers and strings.

use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;

use super::array::Array;
use super::pattern::Pattern;

const SHORT_TEXT: usize = 22;

pub(super) type ArrayRef = Rc<RefCell<Array>>;

#[derive(Clone, Default)]
pub(super) enum Value {
    #[default]
    Unset,
    Number(f64),
    String(Text),
    /// Text from outside the program, which counts as a number if it looks like one.
    Input(Text),
    Regex(Rc<Pattern>),
    Array(ArrayRef),
}

/// Bytes that are cheap to clone. Most fields and keys are short, and need no allocation.
#[derive(Clone)]
pub(super) enum Text {
    Short(u8, [u8; SHORT_TEXT]),
    Long(Rc<Vec<u8>>),
}

impl Text {
    pub fn append(&mut self, more: &[u8]) {
        match self {
            Self::Long(bytes) => Rc::make_mut(bytes).extend_from_slice(more),
            Self::Short(..) => *self = [self, more].concat().into(),
        }
    }
}

impl Deref for Text {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Short(length, bytes) => &bytes[..usize::from(*length)],
            Self::Long(bytes) => bytes,
        }
    }
}

impl From<&[u8]> for Text {
    fn from(text: &[u8]) -> Self {
        if text.len() > SHORT_TEXT {
            return Self::Long(Rc::new(text.to_vec()));
        }
        let mut bytes = [0; SHORT_TEXT];
        bytes[..text.len()].copy_from_slice(text);
        Self::Short(text.len() as u8, bytes)
    }
}

impl From<Vec<u8>> for Text {
    fn from(text: Vec<u8>) -> Self {
        if text.len() > SHORT_TEXT { Self::Long(Rc::new(text)) } else { text[..].into() }
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        text.as_bytes().into()
    }
}

impl<T: Into<Text>> From<T> for Value {
    fn from(text: T) -> Self {
        Self::String(text.into())
    }
}

impl Value {
    pub fn input(text: &[u8]) -> Self {
        Self::Input(text.into())
    }

    pub fn count(count: usize) -> Self {
        Self::Number(count as f64)
    }

    pub fn flag(truth: bool) -> Self {
        Self::Number(truth.into())
    }

    /// The text of anything but a number, which needs a format.
    pub fn as_bytes(&self) -> Option<&[u8]> {
        match self {
            Self::String(text) | Self::Input(text) => Some(text),
            Self::Regex(pattern) => Some(&pattern.source),
            Self::Unset | Self::Array(_) => Some(b""),
            Self::Number(_) => None,
        }
    }

    pub fn number(&self) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::String(text) | Self::Input(text) => to_number(text),
            _ => 0.0,
        }
    }

    /// The number that this is, if it compares as one.
    pub fn numeric(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Unset => Some(0.0),
            Self::Input(text) => {
                let text = text.trim_ascii();
                let (number, length) = leading_number(text);
                (length == text.len() && length > 0).then_some(number)
            }
            _ => None,
        }
    }

    pub fn is_true(&self) -> bool {
        self.numeric().map_or_else(|| self.as_bytes() != Some(b""), |number| number != 0.0)
    }
}

pub(super) fn to_number(text: &[u8]) -> f64 {
    leading_number(text.trim_ascii()).0
}

/// The decimal number that `text` starts with, and its length.
fn leading_number(text: &[u8]) -> (f64, usize) {
    let digits_from = |start: usize| start + text[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let start = usize::from(matches!(text, [b'+' | b'-', ..]));
    let integer_end = digits_from(start);
    let mut end = if text.get(integer_end) == Some(&b'.') { digits_from(integer_end + 1) } else { integer_end };
    if matches!(text[start..end], [] | [b'.']) {
        let is_special = start == 1 && [b"inf", b"nan"].iter().any(|name| text[1..].eq_ignore_ascii_case(*name));
        end = if is_special { text.len() } else { return (0.0, 0) };
    }
    match text[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] => end = digits_from(end + 1),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => end = digits_from(end + 2),
        _ if start == 0 && end == integer_end && end < 16 => {
            return (text[..end].iter().fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0')) as f64, end);
        }
        _ => {}
    }
    (str::from_utf8(&text[..end]).ok().and_then(|number| number.parse().ok()).unwrap_or(0.0), end)
}

/// As in source code and `strtonum`, where `0x1F` is hexadecimal and `017` octal.
pub(super) fn prefixed_number(text: &[u8]) -> (f64, usize) {
    let decimal = leading_number(text);
    let (start, radix) = match text {
        [b'0', b'x' | b'X', digit, ..] if digit.is_ascii_hexdigit() => (2, 16),
        [b'0', ..] if text[..decimal.1].iter().all(|digit| (b'0'..=b'7').contains(digit)) => (1, 8),
        _ => return decimal,
    };
    let digits = text[start..].iter().map_while(|&digit| char::from(digit).to_digit(radix));
    digits.fold((0.0, start), |(sum, length), digit| (sum * f64::from(radix) + f64::from(digit), length + 1))
}
