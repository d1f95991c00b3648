//! Prints JSON as jq does.

use std::fmt;

use bstr::ByteSlice;

use super::{MAX_TEXT, Value, sorted_keys};

const KEY_COLOUR: &str = "34;1";

#[derive(Clone, Copy, Default)]
pub(crate) struct Style {
    /// One level's indentation. With none, all is on one line.
    pub indent: &'static str,
    pub sort_keys: bool,
    pub ascii: bool,
    pub coloured: bool,
}

impl Style {
    /// False if the value is too large. Shared parts can make its text far longer than the memory that it takes.
    pub fn write(&self, value: &Value, out: &mut Vec<u8>) -> bool {
        self.write_at(value, 0, out);
        out.len() <= MAX_TEXT && !matches!(value, Value::TooLarge)
    }

    fn write_at(&self, value: &Value, level: usize, out: &mut Vec<u8>) {
        let colour = match value {
            Value::Null => "1;30",
            Value::String(_) => "0;32",
            Value::Array(_) | Value::Object(_) => "1;39",
            _ => "0;39",
        };
        self.colour(colour, out);
        match value {
            Value::Null => out.extend(b"null"),
            Value::Bool(truth) => out.extend(if *truth { &b"true"[..] } else { b"false" }),
            Value::Number(number) => write_number(*number, out),
            Value::Literal(literal) => out.extend(literal.1.bytes()),
            Value::String(text) => write_string(text.as_bytes(), self.ascii, out),
            Value::Array(items) => self.write_items(b"[]", items.iter().map(|item| (None, item)), level, out),
            Value::Object(map) if self.sort_keys => {
                self.write_items(b"{}", sorted_keys(map).into_iter().map(|key| (Some(&**key), &map[key])), level, out);
            }
            Value::Object(map) => {
                self.write_items(b"{}", map.iter().map(|(key, item)| (Some(&**key), item)), level, out)
            }
            Value::TooLarge => out.extend(b"..."),
        }
        self.colour("0", out);
    }

    fn write_items<'a>(
        &self,
        [open, close]: &[u8; 2],
        items: impl ExactSizeIterator<Item = (Option<&'a str>, &'a Value)>,
        level: usize,
        out: &mut Vec<u8>,
    ) {
        const OWN_COLOUR: &str = "1;39";
        out.push(*open);
        let is_empty = items.len() == 0;
        for (index, (key, item)) in items.enumerate() {
            if out.len() > MAX_TEXT {
                return;
            } else if index > 0 {
                out.push(b',');
            }
            self.new_line(level + 1, out);
            if let Some(key) = key {
                self.colour("0", out);
                self.colour(KEY_COLOUR, out);
                write_string(key.as_bytes(), self.ascii, out);
                self.colour("0", out);
                self.colour(OWN_COLOUR, out);
                out.extend(if self.indent.is_empty() { &b":"[..] } else { b": " });
                self.colour("0", out);
            }
            self.write_at(item, level + 1, out);
            self.colour(OWN_COLOUR, out);
        }
        if !is_empty {
            self.new_line(level, out);
            self.colour(OWN_COLOUR, out);
        }
        out.push(*close);
    }

    fn new_line(&self, level: usize, out: &mut Vec<u8>) {
        if !self.indent.is_empty() {
            out.push(b'\n');
            (0..level).for_each(|_| out.extend(self.indent.as_bytes()));
        }
    }

    fn colour(&self, code: &str, out: &mut Vec<u8>) {
        if self.coloured {
            out.extend(["\x1b[", code, "m"].concat().bytes());
        }
    }
}

/// Writes valid UTF-8 in quotes.
pub(crate) fn write_string(mut text: &[u8], ascii: bool, out: &mut Vec<u8>) {
    let needs_escape = |byte: &u8| matches!(byte, ..0x20 | b'"' | b'\\' | 0x7f) || (ascii && !byte.is_ascii());
    out.push(b'"');
    while let Some(plain) = text.iter().position(needs_escape) {
        out.extend_from_slice(&text[..plain]);
        let (c, width) = bstr::decode_utf8(&text[plain..]);
        match b"\"\\\n\t\r\x08\x0c".find_byte(text[plain]) {
            Some(index) => out.extend([b'\\', b"\"\\ntrbf"[index]]),
            None => {
                for unit in c.unwrap_or(char::REPLACEMENT_CHARACTER).encode_utf16(&mut [0; 2]) {
                    out.extend(format!("\\u{unit:04x}").bytes());
                }
            }
        }
        text = &text[plain + width..];
    }
    out.extend_from_slice(text);
    out.push(b'"');
}

/// The shortest digits that read back as `number`, with an exponent where jq uses one.
fn write_number(number: f64, out: &mut Vec<u8>) {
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

impl Value {
    pub fn to_json(&self) -> Self {
        let mut text = Vec::new();
        if Style::default().write(self, &mut text) { text[..].into() } else { Self::TooLarge }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut text = Vec::new();
        Style::default().write(self, &mut text);
        formatter.write_str(&text.to_str_lossy())
    }
}
