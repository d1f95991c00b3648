//! Prints JSON as jq does.

use std::fmt;

use bstr::ByteSlice;

use super::{MAX_TEXT, Value};

/// The terminal's codes for null, false, true, numbers, strings, arrays, objects and keys.
pub type Palette<'a> = [&'a str; 8];

const KEY_COLOUR: usize = 7;

#[derive(Clone, Copy, Default)]
pub struct Style<'a> {
    /// One level's indentation. With none, all is on one line.
    pub indent: Option<&'a str>,
    pub sort_keys: bool,
    pub ascii: bool,
    pub palette: Option<&'a Palette<'a>>,
}

impl Style<'_> {
    /// False if the value is too large. Shared parts can make its text far longer than the memory that it takes.
    pub fn write(&self, value: &Value, out: &mut Vec<u8>) -> bool {
        self.write_start(value, MAX_TEXT, out);
        out.len() <= MAX_TEXT && !matches!(value, Value::TooLarge)
    }

    /// Leaves out the items that would start after `limit` bytes.
    pub fn write_start(&self, value: &Value, limit: usize, out: &mut Vec<u8>) {
        Writer { style: *self, limit }.write_at(value, 0, out);
    }
}

struct Writer<'a> {
    style: Style<'a>,
    limit: usize,
}

impl Writer<'_> {
    fn write_at(&self, value: &Value, level: usize, out: &mut Vec<u8>) {
        match value {
            Value::Null => self.paint(0, out, |out| out.extend_from_slice(b"null")),
            Value::Bool(false) => self.paint(1, out, |out| out.extend_from_slice(b"false")),
            Value::Bool(true) => self.paint(2, out, |out| out.extend_from_slice(b"true")),
            Value::Number(number) | Value::Decimal { number, .. } => {
                self.paint(3, out, |out| value.write_number(*number, out));
            }
            Value::LongDecimal(long) => self.paint(3, out, |out| value.write_number(long.number, out)),
            Value::String(text) => self.paint(4, out, |out| write_string(text.as_bytes(), self.style.ascii, out)),
            Value::Array(items) => self.write_items(5, b"[]", items.iter().map(|item| (None, item)), level, out),
            Value::Object(map) if self.style.sort_keys => {
                let entries = map.sorted().into_iter().map(|(key, item)| (Some(&**key), item));
                self.write_items(6, b"{}", entries, level, out);
            }
            Value::Object(map) => {
                self.write_items(6, b"{}", map.iter().map(|(key, item)| (Some(&**key), item)), level, out);
            }
            Value::TooLarge => out.extend(b"..."),
        }
    }

    fn write_items<'v>(
        &self,
        colour: usize,
        brackets: &[u8; 2],
        items: impl Iterator<Item = (Option<&'v str>, &'v Value)>,
        level: usize,
        out: &mut Vec<u8>,
    ) {
        let mut items = items.peekable();
        if items.peek().is_none() {
            return self.paint(colour, out, |out| out.extend_from_slice(brackets));
        }
        for (index, (key, item)) in items.enumerate() {
            if out.len() > self.limit {
                break;
            }
            self.paint(colour, out, |out| out.push(if index == 0 { brackets[0] } else { b',' }));
            self.new_line(level + 1, out);
            if let Some(key) = key {
                self.paint(KEY_COLOUR, out, |out| write_string(key.as_bytes(), self.style.ascii, out));
                self.paint(colour, out, |out| out.push(b':'));
                if self.style.indent.is_some() {
                    out.push(b' ');
                }
            }
            self.write_at(item, level + 1, out);
        }
        if out.len() <= self.limit {
            self.new_line(level, out);
        }
        self.paint(colour, out, |out| out.push(brackets[1]));
    }

    fn new_line(&self, level: usize, out: &mut Vec<u8>) {
        if let Some(indent) = self.style.indent {
            out.push(b'\n');
            for _ in 0..level {
                out.extend_from_slice(indent.as_bytes());
            }
        }
    }

    /// `colour` is a place in the [`Palette`].
    #[inline]
    fn paint(&self, colour: usize, out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
        let Some(palette) = self.style.palette else { return write(out) };
        out.extend(["\x1b[", palette[colour], "m"].concat().bytes());
        write(out);
        out.extend_from_slice(b"\x1b[0m");
    }
}

/// Any bytes as a JSON string.
pub fn quoted(text: &[u8]) -> String {
    let mut out = Vec::new();
    write_string(String::from_utf8_lossy(text).as_bytes(), false, &mut out);
    String::from_utf8_lossy(&out).into_owned()
}

/// Writes valid UTF-8 in quotes.
pub fn write_string(mut text: &[u8], ascii: bool, out: &mut Vec<u8>) {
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

impl Value {
    pub fn to_json(&self) -> Self {
        let mut text = Vec::new();
        if Style::default().write(self, &mut text) { text[..].into() } else { Self::TooLarge }
    }

    /// A string as it is, and anything else as JSON.
    pub fn into_string(self) -> Self {
        if let Self::String(_) = self { self } else { self.to_json() }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut text = Vec::new();
        Style::default().write(self, &mut text);
        formatter.write_str(&text.to_str_lossy())
    }
}
