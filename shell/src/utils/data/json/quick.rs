//! Reads an array or an object that is well formed and wholly at hand, as most are.
//!
//! It gives up on anything else, which the [`Reader`](super::Reader) then reads token by token, to wait for more text
//! or to say what is wrong.

use std::rc::Rc;

use super::read::unescape;
use super::{Map, Value};

/// How deep this recurses.
const MAX_LEVELS: usize = 64;
/// How many recent keys are kept, so that the records of one input share their keys.
const KEY_CACHE: usize = 256;
/// The most entries that room is made for before they come.
const MAX_EXPECTED_SIZE: usize = 16;

/// What is remembered from one value to the next.
pub(super) struct QuickReader {
    keys: [Option<Rc<str>>; KEY_CACHE],
    /// How many entries the last object at each level had. The next one is likely to have as many.
    object_sizes: [usize; MAX_LEVELS],
}

impl Default for QuickReader {
    fn default() -> Self {
        Self { keys: [const { None }; KEY_CACHE], object_sizes: [0; MAX_LEVELS] }
    }
}

/// Takes the next byte that is not blank.
#[inline]
fn next_token(text: &mut &[u8]) -> Option<u8> {
    loop {
        let byte = *text.split_off_first()?;
        if !matches!(byte, b' ' | b'\n' | b'\t' | b'\r') {
            return Some(byte);
        }
    }
}

/// Takes the next token if it is `closer`.
#[inline]
fn closes(text: &mut &[u8], closer: u8) -> bool {
    let mut rest = *text;
    let is_closed = next_token(&mut rest) == Some(closer);
    if is_closed {
        *text = rest;
    }
    is_closed
}

/// Takes the rest of a string. Also says whether it has no escapes.
#[inline]
fn string<'a>(text: &mut &'a [u8]) -> Option<(&'a [u8], bool)> {
    let (mut end, mut is_plain) = (0, true);
    loop {
        end += text.get(end..)?.iter().position(|byte| matches!(byte, b'"' | b'\\' | ..0x20))?;
        if text[end] == b'"' {
            let raw = &text[..end];
            *text = &text[end + 1..];
            return Some((raw, is_plain));
        }
        (end, is_plain) = (end + 2, false);
    }
}

impl QuickReader {
    /// Takes a value from the front of the text. What follows it is left to the caller to check.
    pub fn value(&mut self, text: &mut &[u8], level: usize) -> Option<Value> {
        let whole = *text;
        let first = next_token(text)?;
        let mut word = |rest: &[u8], value| text.strip_prefix(rest).map(|after| *text = after).map(|()| value);
        match first {
            b't' => word(b"rue", Value::Bool(true)),
            b'f' => word(b"alse", Value::Bool(false)),
            b'n' => word(b"ull", Value::Null),
            b'[' if level < MAX_LEVELS => self.array(text, level),
            b'{' if level < MAX_LEVELS => self.object(text, level),
            b'"' => match string(text)? {
                (raw, true) => Some(raw.into()),
                (raw, false) => Some(unescape(raw).ok()?[..].into()),
            },
            _ => {
                let start = &whole[whole.len() - text.len() - 1..];
                let length =
                    start.iter().position(|byte| !matches!(byte, b'0'..=b'9' | b'.' | b'-' | b'+' | b'e' | b'E'))?;
                *text = &start[length..];
                Value::parse_number(&start[..length])
            }
        }
    }

    fn array(&mut self, text: &mut &[u8], level: usize) -> Option<Value> {
        let mut items = Vec::new();
        if closes(text, b']') {
            return Some(items.into());
        }
        loop {
            items.push(self.value(text, level + 1)?);
            match next_token(text)? {
                b',' => {}
                b']' => return Some(items.into()),
                _ => return None,
            }
        }
    }

    fn object(&mut self, text: &mut &[u8], level: usize) -> Option<Value> {
        if closes(text, b'}') {
            return Some(Map::default().into());
        }
        let mut map = Map::with_capacity(self.object_sizes[level]);
        loop {
            next_token(text).filter(|token| *token == b'"')?;
            let key = match string(text)? {
                (raw, true) => self.key(raw)?,
                (raw, false) => str::from_utf8(&unescape(raw).ok()?).ok()?.into(),
            };
            next_token(text).filter(|token| *token == b':')?;
            map.insert(key, self.value(text, level + 1)?);
            match next_token(text)? {
                b',' => {}
                b'}' => break,
                _ => return None,
            }
        }
        self.object_sizes[level] = map.len().min(MAX_EXPECTED_SIZE);
        Some(map.into())
    }

    #[inline]
    fn key(&mut self, raw: &[u8]) -> Option<Rc<str>> {
        let hash = raw.iter().fold(0usize, |hash, byte| hash.wrapping_mul(31).wrapping_add((*byte).into()));
        match &mut self.keys[hash % KEY_CACHE] {
            Some(known) if known.as_bytes() == raw => Some(known.clone()),
            slot => Some(slot.insert(str::from_utf8(raw).ok()?.into()).clone()),
        }
    }
}
