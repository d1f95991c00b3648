//! Reads a stream of JSON values, with jq's tolerance and jq's error messages.

use std::collections::VecDeque;
use std::rc::Rc;

use bstr::ByteSlice;

use super::{MAX_DEPTH, Map, Value};

/// How many recent keys are kept, so that the records of one input share their keys.
const KEY_CACHE: usize = 256;
/// The most entries that room is made for before they come.
const MAX_EXPECTED_SIZE: usize = 16;
/// What starts each value of `--seq`.
const RECORD_SEPARATOR: u8 = 0x1e;

type Step<T> = Result<T, &'static str>;

/// A container whose end is still to come.
enum Open {
    /// With how many items it has had, which a stream of events does not keep.
    Array(Vec<Value>, usize),
    /// With the key whose value comes next, and whether a comma has come.
    Object(Map, Option<Rc<str>>, bool),
}

/// Takes its input in whole lines, which no token can span.
#[derive(Default)]
pub struct Reader {
    /// `--stream`: gives paths and leaves as they come, in place of whole values.
    streams: bool,
    /// `--seq`: reading starts, and starts again after a mistake, at a record separator.
    is_sequence: bool,
    awaits_separator: bool,
    has_started: bool,
    events: VecDeque<Value>,
    /// `pending` only stands for a container whose events have been given.
    pending_is_streamed: bool,
    /// Where in a streamed value the last mistake was.
    pub error_path: Value,
    text: Vec<u8>,
    position: usize,
    /// How many lines the text before this one had, and how far into this one they have been counted.
    lines: usize,
    counted: usize,
    open: Vec<Open>,
    /// A value that waits for what follows it.
    pending: Option<Value>,
    keys: Vec<Option<Rc<str>>>,
    /// How many entries the last object at each depth had. The next one is likely to have as many.
    object_sizes: [u8; 16],
}

impl Reader {
    pub fn new(streams: bool, is_sequence: bool) -> Self {
        Self { streams, is_sequence, awaits_separator: is_sequence, ..Self::default() }
    }

    /// The next text is the start of a file.
    pub fn allow_byte_order_mark(&mut self) {
        self.has_started = false;
    }

    /// To be called when [`Self::advance`] has used up the text.
    pub fn feed(&mut self, lines: &[u8]) {
        self.line();
        let is_first = !std::mem::replace(&mut self.has_started, true);
        self.text.clear();
        self.text.extend_from_slice(if is_first { heimdall_base::text::without_mark(lines) } else { lines });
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
        while self.events.is_empty()
            && let Some(&byte) = self.text.get(self.position)
        {
            self.position += 1;
            if self.awaits_separator {
                self.awaits_separator = byte != RECORD_SEPARATOR;
            } else if let Err(message) = self.token(byte) {
                return Err(self.error(message));
            } else if self.open.is_empty()
                && !self.is_in_broken_word(byte)
                && let Some(value) = self.pending.take()
            {
                if !self.streams {
                    return Ok(Some(value));
                }
                self.add_leaf(value);
            }
        }
        Ok(self.events.pop_front())
    }

    /// A word ends only with the byte behind it, so it is not a value if that byte is a mistake.
    fn is_in_broken_word(&self, first: u8) -> bool {
        !b"\"]}".contains(&first) && self.text.get(self.position).is_some_and(|next| b",:]}".contains(next))
    }

    /// Fails if the input has ended in the middle of a value.
    pub fn finish(&mut self) -> Result<(), String> {
        let problem = if self.awaits_separator && !self.text.is_empty() {
            "Unfinished abandoned text"
        } else if !self.open.is_empty() {
            "Unfinished JSON term"
        } else {
            return Ok(());
        };
        self.position = self.text.len() + 1;
        Err(self.error(problem))
    }

    fn path(&self) -> Value {
        let step = |open: &Open| match open {
            Open::Array(_, count) => (*count).into(),
            Open::Object(_, key, _) => key.clone().map_or(Value::Null, Value::from),
        };
        self.open.iter().map(step).collect()
    }

    fn add_leaf(&mut self, value: Value) {
        if !std::mem::take(&mut self.pending_is_streamed) {
            self.events.push_back(vec![self.path(), value].into());
        }
    }

    /// A position past the end means that the mistake showed there.
    fn error(&mut self, message: &str) -> String {
        let at_end = if self.position > self.text.len() { " at EOF" } else { "" };
        self.position = self.position.min(self.text.len());
        let lines = self.line();
        let line = lines + 1 - self.text[self.position..self.counted].find_iter("\n").count();
        let column = self.text[..self.position].rsplit_str("\n").next().unwrap_or_default().len();
        let is_between_records = !at_end.is_empty() || self.text[..self.position].ends_with(&[RECORD_SEPARATOR]);
        self.awaits_separator = self.is_sequence && !is_between_records;
        if !self.is_sequence {
            self.position = self.text.len();
        }
        self.error_path = self.path();
        self.open.clear();
        (self.pending, self.pending_is_streamed) = (None, false);
        let advice = if self.awaits_separator { " (need RS to resync)" } else { "" };
        format!("{message}{at_end} at line {line}, column {column}{advice}")
    }

    fn token(&mut self, byte: u8) -> Step<()> {
        let value = match byte {
            b' ' | b'\t' | b'\r' | b'\n' => return Ok(()),
            RECORD_SEPARATOR if self.is_sequence && self.open.is_empty() => return Ok(()),
            RECORD_SEPARATOR if self.is_sequence => return Err("Truncated value"),
            b'[' | b'{' if self.pending.is_some() => return Err("Expected separator between values"),
            b'[' | b'{' if self.open.len() >= MAX_DEPTH.into() => return Err("Exceeds depth limit for parsing"),
            b'[' | b'{' => {
                let size = self.object_sizes.get(self.open.len()).copied().unwrap_or(0);
                self.open.push(if byte == b'[' {
                    Open::Array(Vec::new(), 0)
                } else {
                    Open::Object(Map::with_capacity(size.into()), None, false)
                });
                return Ok(());
            }
            b':' => return self.colon(),
            b',' => return self.comma(),
            b']' | b'}' => self.close(byte)?,
            b'"' => self.string()?,
            _ => {
                let value = self.literal()?;
                // jq notices a word that is out of place at the byte behind it.
                self.position += usize::from(self.pending.is_some());
                value
            }
        };
        self.pending.replace(value).map_or(Ok(()), |_| Err("Expected separator between values"))
    }

    fn colon(&mut self) -> Step<()> {
        match (self.pending.take(), self.open.last_mut()) {
            (Some(Value::String(name)), Some(Open::Object(_, key @ None, _))) => *key = Some(name.into_key()),
            (Some(_), Some(Open::Object(_, None, _))) => return Err("Object keys must be strings"),
            (None, _) => return Err("Expected string key before ':'"),
            _ => return Err("':' not as part of an object"),
        }
        Ok(())
    }

    /// Puts a value into the innermost container, or into an event.
    fn store(&mut self, value: Value) -> Step<()> {
        match self.open.last_mut() {
            Some(Open::Object(_, None, _)) => return Err("Objects must consist of key:value pairs"),
            _ if self.streams => self.add_leaf(value),
            Some(Open::Array(items, _)) => items.push(value),
            Some(Open::Object(map, key, _)) => map.insert(key.take().unwrap_or_default(), value),
            None => {}
        }
        Ok(())
    }

    fn comma(&mut self) -> Step<()> {
        let value = self.pending.take().filter(|_| !self.open.is_empty()).ok_or("Expected value before ','")?;
        self.store(value)?;
        match self.open.last_mut() {
            Some(Open::Array(_, count)) => *count += 1,
            Some(Open::Object(_, key, has_comma)) => (*key, *has_comma) = (None, true),
            None => {}
        }
        Ok(())
    }

    fn close(&mut self, bracket: u8) -> Step<Value> {
        match (bracket, self.open.last(), self.pending.take()) {
            (b']', Some(Open::Array(_, 0)), None) | (b'}', Some(Open::Object(_, None, false)), None) => {}
            (b']', Some(Open::Array(..)), None) => return Err("Expected another array element"),
            (b'}', Some(Open::Object(_, None, true)), None) => return Err("Expected another key-value pair"),
            (b']', Some(Open::Array(..)), Some(last)) | (b'}', Some(Open::Object(..)), Some(last)) => {
                self.store(last)?;
                if self.streams {
                    self.events.push_back(vec![self.path()].into());
                    self.pending_is_streamed = true;
                }
            }
            (b']', ..) => return Err("Unmatched ']'"),
            (_, Some(_), Some(_)) => return Err("Objects must consist of key:value pairs"),
            _ => return Err("Unmatched '}'"),
        }
        Ok(match self.open.pop() {
            Some(Open::Array(items, _)) => items.into(),
            Some(Open::Object(map, ..)) => {
                if let Some(size) = self.object_sizes.get_mut(self.open.len()) {
                    *size = map.len().min(MAX_EXPECTED_SIZE) as u8;
                }
                map.into()
            }
            None => Value::Null,
        })
    }

    fn literal(&mut self) -> Step<Value> {
        let rest = &self.text[self.position - 1..];
        let ends_word = |byte: &u8| {
            matches!(byte, b',' | b'}' | b']' | b' ' | b'\n' | b'"' | b'[' | b'{' | b':' | b'\t' | b'\r')
                || (*byte == RECORD_SEPARATOR && self.is_sequence)
        };
        let (word, after) = rest.split_at(rest.iter().position(ends_word).unwrap_or(rest.len()));
        self.position += word.len() - 1;
        let value = match word {
            b"null" => Ok(Value::Null),
            b"true" => Ok(Value::Bool(true)),
            b"false" => Ok(Value::Bool(false)),
            [b't' | b'f', ..] | [b'n', b'u', ..] => Err("Invalid literal"),
            [b'\'', ..] => Err("Invalid string literal; expected \", but got '"),
            _ if self.is_sequence && self.open.is_empty() && matches!(after, [] | [RECORD_SEPARATOR, ..]) => {
                Err("Potentially truncated top-level numeric value")
            }
            _ => Value::parse_number(word).ok_or("Invalid numeric literal"),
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
        if !matches!(self.open.last(), Some(Open::Object(_, None, _))) {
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
            [b'\\', b'u', ..] if raw.len() < 6 => return Err("Invalid \\uXXXX escape"),
            [b'\\', b'u', ..] => {
                let first = code_unit(raw).ok_or("Invalid characters in \\uXXXX escape")?;
                let decoded = char::decode_utf16([first].into_iter().chain(code_unit(&raw[6..]))).next();
                let c = match decoded {
                    Some(Ok(c)) => c,
                    _ if first < 0xdc00 => return Err("Invalid \\uXXXX\\uXXXX surrogate pair escape"),
                    _ => char::REPLACEMENT_CHARACTER,
                };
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

/// A text that holds exactly one value.
pub fn parse_one(text: &[u8]) -> Result<Value, String> {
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
