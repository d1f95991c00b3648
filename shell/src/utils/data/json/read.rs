//! Reads a stream of JSON values, with jq's tolerance and jq's error messages.

use std::rc::Rc;

use bstr::ByteSlice;

use super::{MAX_DEPTH, Map, Value};

/// How many recent keys are kept, so that the records of one input share their keys.
const KEY_CACHE: usize = 256;
/// Integers with more digits may not fit a double, and keep their spelling.
const EXACT_DIGITS: usize = 15;

type Step<T> = Result<T, &'static str>;

enum Open {
    Array(Vec<Value>),
    /// With the key whose value comes next.
    Object(Map, Option<Rc<str>>),
}

/// Takes its input in whole lines, which no token can span.
#[derive(Default)]
pub(crate) struct Reader {
    /// Every number keeps its spelling.
    pub keeps_literals: bool,
    text: Vec<u8>,
    position: usize,
    /// How many lines the text before this one had, and how far into this one they have been counted.
    lines: usize,
    counted: usize,
    open: Vec<Open>,
    /// A value that waits for what follows it.
    pending: Option<Value>,
    keys: Vec<Option<Rc<str>>>,
}

impl Reader {
    /// To be called when [`Self::advance`] has used up the text.
    pub fn feed(&mut self, lines: &[u8]) {
        let is_first = self.line() == 0 && self.text.is_empty();
        self.text.clear();
        self.text.extend_from_slice(lines.strip_prefix(b"\xef\xbb\xbf").filter(|_| is_first).unwrap_or(lines));
        (self.position, self.counted) = (0, 0);
    }

    /// How many lines have been read, if they are read one at a time.
    pub fn line(&mut self) -> usize {
        let last = self.position.saturating_sub(1);
        let end = self.text[last..].find_byte(b'\n').map_or(self.text.len(), |newline| last + newline + 1);
        self.lines += memchr::memchr_iter(b'\n', &self.text[self.counted.min(end)..end]).count();
        self.counted = self.counted.max(end);
        self.lines
    }

    /// The next value, or nothing if the text runs out first.
    pub fn advance(&mut self) -> Result<Option<Value>, String> {
        while let Some(&byte) = self.text.get(self.position) {
            self.position += 1;
            match self.token(byte) {
                Ok(()) if self.open.is_empty() && self.pending.is_some() => return Ok(self.pending.take()),
                Ok(()) => {}
                Err(message) => return Err(self.error(message)),
            }
        }
        Ok(None)
    }

    /// Fails if the input has ended in the middle of a value.
    pub fn finish(&mut self) -> Result<(), String> {
        self.position = self.text.len() + 1;
        let outcome = if self.open.is_empty() { Ok(()) } else { Err(self.error("Unfinished JSON term")) };
        self.position = self.text.len();
        outcome
    }

    /// A position past the end means that the mistake showed there.
    fn error(&mut self, message: &str) -> String {
        let at_end = if self.position > self.text.len() { " at EOF" } else { "" };
        self.position = self.position.min(self.text.len());
        let lines = self.line();
        let line = lines + 1 - self.text[self.position..self.counted].find_iter("\n").count();
        let column = self.text[..self.position].rsplit_str("\n").next().unwrap_or_default().len();
        self.position = self.text.len();
        self.open.clear();
        self.pending = None;
        format!("{message}{at_end} at line {line}, column {column}")
    }

    fn token(&mut self, byte: u8) -> Step<()> {
        let value = match byte {
            // 0x1e separates the values of `--seq`.
            b' ' | b'\t' | b'\r' | b'\n' | 0x1e => return Ok(()),
            b'[' | b'{' if self.pending.is_some() => return Err("Expected separator between values"),
            b'[' | b'{' if self.open.len() >= MAX_DEPTH.into() => return Err("Exceeds depth limit for parsing"),
            b'[' | b'{' => {
                self.open.push(if byte == b'[' { Open::Array(Vec::new()) } else { Open::Object(Map::default(), None) });
                return Ok(());
            }
            b':' => return self.colon(),
            b',' => return self.comma(),
            b']' | b'}' => self.close(byte)?,
            b'"' => self.string()?,
            _ => self.literal()?,
        };
        self.pending.replace(value).map_or(Ok(()), |_| Err("Expected separator between values"))
    }

    fn colon(&mut self) -> Step<()> {
        match (self.pending.take(), self.open.last_mut()) {
            (Some(Value::String(name)), Some(Open::Object(_, key @ None))) => *key = Some(name),
            (Some(_), Some(Open::Object(_, None))) => return Err("Object keys must be strings"),
            (None, Some(_)) => return Err("Expected string key before ':'"),
            _ => return Err("':' not as part of an object"),
        }
        Ok(())
    }

    fn comma(&mut self) -> Step<()> {
        match (self.pending.take(), self.open.last_mut()) {
            (Some(value), Some(Open::Array(items))) => items.push(value),
            (Some(value), Some(Open::Object(map, key))) => {
                map.insert(key.take().ok_or("Objects must consist of key:value pairs")?, value);
            }
            _ => return Err("Expected value before ','"),
        }
        Ok(())
    }

    fn close(&mut self, bracket: u8) -> Step<Value> {
        match (bracket, self.open.pop(), self.pending.take()) {
            (b']', Some(Open::Array(items)), None) if !items.is_empty() => Err("Expected another array element"),
            (b']', Some(Open::Array(mut items)), last) => {
                items.extend(last);
                Ok(items.into())
            }
            (b']', ..) => Err("Unmatched ']'"),
            (_, Some(Open::Object(mut map, Some(key))), Some(last)) => {
                map.insert(key, last);
                Ok(map.into())
            }
            (_, Some(Open::Object(map, None)), None) if map.is_empty() => Ok(map.into()),
            (_, Some(Open::Object(_, None)), None) => Err("Expected another key-value pair"),
            (_, Some(_), Some(_)) => Err("Objects must consist of key:value pairs"),
            _ => Err("Unmatched '}'"),
        }
    }

    fn literal(&mut self) -> Step<Value> {
        let rest = &self.text[self.position - 1..];
        let word = &rest[..rest.iter().position(|byte| b",}] \n\"[{:\t\r".contains(byte)).unwrap_or(rest.len())];
        self.position += word.len() - 1;
        let value = match word {
            b"null" => Ok(Value::Null),
            b"true" => Ok(Value::Bool(true)),
            b"false" => Ok(Value::Bool(false)),
            b"nan" => Ok(Value::Number(f64::NAN)),
            [b't' | b'f' | b'n', ..] => Err("Invalid literal"),
            _ => word
                .to_str()
                .ok()
                .and_then(|word| Value::parse_number(word, self.keeps_literals))
                .ok_or("Invalid numeric literal"),
        };
        // jq notices a bad word at the byte behind it.
        self.position += usize::from(value.is_err());
        value
    }

    fn string(&mut self) -> Step<Value> {
        let start = self.position;
        let (mut end, mut is_plain) = (start, true);
        loop {
            let rest = self.text.get(end..).unwrap_or_default();
            let Some(length) = rest.iter().position(|byte| matches!(byte, b'"' | b'\\' | ..0x20)) else {
                self.position = self.text.len() + 1;
                return Err("Unfinished string");
            };
            end += length;
            if self.text[end] == b'"' {
                break;
            }
            end += if self.text[end] == b'\\' { 2 } else { 1 };
            is_plain = false;
        }
        self.position = end + 1;
        let raw = &self.text[start..end];
        if !is_plain {
            return unescape(raw).map(|bytes| bytes[..].into());
        }
        if !matches!(self.open.last(), Some(Open::Object(_, None))) {
            return Ok(raw.into());
        }
        self.keys.resize(KEY_CACHE, None);
        let cached = &mut self.keys[raw.iter().fold(0, |hash, byte| (hash * 31 + usize::from(*byte)) % KEY_CACHE)];
        cached.take_if(|key| key.as_bytes() != raw);
        Ok(cached.get_or_insert_with(|| raw.to_str_lossy().into()).clone().into())
    }
}

fn unescape(mut raw: &[u8]) -> Step<Vec<u8>> {
    let code_unit = |text: &[u8]| u16::from_str_radix(text.strip_prefix(b"\\u")?.get(..4)?.to_str().ok()?, 16).ok();
    let mut out = Vec::with_capacity(raw.len());
    loop {
        let used = match raw {
            [] => return Ok(out),
            [..0x20, ..] => {
                return Err("Invalid string: control characters from U+0000 through U+001F must be escaped");
            }
            [b'\\', b'u', ..] => {
                let first = code_unit(raw).ok_or("Invalid characters in \\uXXXX escape")?;
                let decoded = char::decode_utf16([first].into_iter().chain(code_unit(&raw[6..]))).next();
                let c = decoded.and_then(Result::ok).unwrap_or(char::REPLACEMENT_CHARACTER);
                out.extend(c.encode_utf8(&mut [0; 4]).bytes());
                6 * c.len_utf16()
            }
            [b'\\', letter, ..] => {
                out.push(b"\"\\/\x08\x0c\n\r\t"[b"\"\\/bfnrt".find_byte(*letter).ok_or("Invalid escape")?]);
                2
            }
            [byte, ..] => {
                out.push(*byte);
                1
            }
        };
        raw = &raw[used..];
    }
}

impl Value {
    /// A decimal number. It keeps its spelling if it is a long integer, or with `keep_literal`.
    pub fn parse_number(text: &str, keep_literal: bool) -> Option<Self> {
        let number: f64 = text.parse().ok()?;
        let digits = text.strip_prefix('-').unwrap_or(text);
        let keep = match digits.bytes().all(|byte| byte.is_ascii_digit()) && !digits.starts_with('0') {
            true => digits.len() > EXACT_DIGITS,
            false => keep_literal,
        };
        Some(if keep { Self::Literal(Rc::new((number, text.to_owned()))) } else { Self::Number(number) })
    }
}

/// A text that holds exactly one value.
pub(crate) fn parse_one(text: &[u8]) -> Result<Value, String> {
    let mut reader = Reader::default();
    reader.feed(text);
    let values = reader.advance().and_then(|first| Ok((first, reader.advance()?, reader.finish()?)));
    let problem = match values {
        Ok((Some(value), None, ())) => return Ok(value),
        Ok((None, ..)) => "Expected JSON value".to_owned(),
        Ok(_) => "Unexpected extra JSON values".to_owned(),
        Err(message) => message,
    };
    Err(format!("{problem} (while parsing '{}')", text.to_str_lossy()))
}
