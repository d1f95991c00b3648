//! Where expanded text goes: into fields, or into one string that may be a pattern.

use std::mem;

use bstr::ByteSlice;
use heimdall_patterns::pattern::{characters, escape};

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Mode {
    /// Unquoted expansions are split, and unquoted wildcards are noted.
    Fields,
    Text,
    /// Quoted text is escaped for a pattern,
    Pattern,
    /// for a regular expression,
    Regex,
    /// or for the replacement in `${name/pattern/replacement}`.
    Replacement,
}

pub(super) struct Sink {
    pub mode: Mode,
    pub text: Vec<u8>,
    pub fields: Vec<Vec<u8>>,
    /// For each field that may be a pattern, its index and its text with the quoted parts escaped.
    pub patterns: Vec<(usize, Vec<u8>)>,
    /// The bytes in `fields`.
    pub finished_bytes: usize,
    /// A `"$@"` gave nothing, so the quotes around it make no empty field.
    pub saw_empty_list: bool,
    pattern: Option<Vec<u8>>,
    /// The field exists even if it stays empty.
    kept: bool,
    /// White space ended the last field, so a delimiter that follows belongs to the same gap.
    after_space: bool,
}

impl Sink {
    pub fn new(mode: Mode) -> Self {
        Self {
            mode,
            text: Vec::new(),
            fields: Vec::new(),
            patterns: Vec::new(),
            finished_bytes: 0,
            saw_empty_list: false,
            pattern: None,
            kept: false,
            after_space: false,
        }
    }

    /// Makes the field exist, as quotes do.
    pub fn keep(&mut self) {
        self.kept = true;
    }

    #[inline]
    pub fn quoted(&mut self, text: &[u8]) {
        match self.mode {
            Mode::Fields | Mode::Text => {
                self.text.extend_from_slice(text);
                if let Some(pattern) = &mut self.pattern {
                    escape(text, pattern);
                }
            }
            Mode::Pattern => escape(text, &mut self.text),
            Mode::Regex => self.escaped(text, b"\\.[]()*+?{}|^$"),
            Mode::Replacement => self.escaped(text, b"\\&"),
        }
    }

    fn escaped(&mut self, text: &[u8], specials: &[u8]) {
        // A backslash is an ordinary member of a regular expression's bracket.
        if self.mode == Mode::Regex && in_bracket(&self.text) {
            return self.text.extend_from_slice(text);
        }
        for &byte in text {
            if specials.contains(&byte) {
                self.text.push(b'\\');
            }
            self.text.push(byte);
        }
    }

    /// Unquoted text that is not split.
    #[inline]
    pub fn literal(&mut self, text: &[u8]) {
        if self.mode == Mode::Fields {
            if self.pattern.is_none() && text.iter().any(|byte| matches!(byte, b'*' | b'?' | b'[' | b'(')) {
                escape(&self.text, self.pattern.insert(Vec::new()));
            }
            if let Some(pattern) = &mut self.pattern {
                pattern.extend_from_slice(text);
            }
        }
        self.text.extend_from_slice(text);
    }

    /// The result of an unquoted expansion, which is split at the characters of `ifs`.
    /// It gives up once there are more than `most` fields.
    pub fn split(&mut self, text: &[u8], ifs: &[u8], most: usize) {
        let (mut start, mut at) = (0, 0);
        for character in characters(text) {
            at += character.len();
            if !is_separator(character, ifs) {
                continue;
            }
            if self.fields.len() > most {
                return;
            }
            self.literal(&text[start..at - character.len()]);
            start = at;
            let (is_space, has_field) = (is_space(character), self.has_field());
            if has_field || !(is_space || self.after_space) {
                self.keep();
                self.end_field();
            }
            self.after_space = is_space && (has_field || self.after_space);
        }
        self.literal(&text[start..]);
    }

    fn has_field(&self) -> bool {
        self.kept || !self.text.is_empty()
    }

    pub fn end_field(&mut self) {
        if let Some(pattern) = self.pattern.take().filter(|pattern| pattern != b"[") {
            self.patterns.push((self.fields.len(), pattern));
        }
        if self.has_field() {
            self.finished_bytes += self.text.len();
            self.fields.push(mem::take(&mut self.text));
        }
        (self.kept, self.after_space) = (false, false);
    }
}

pub(crate) fn is_separator(character: &[u8], ifs: &[u8]) -> bool {
    match character {
        [byte] if byte.is_ascii() => ifs.iter().any(|separator| separator == byte),
        _ => ifs.contains_str(character),
    }
}

/// Whether a separator is of the kind that merges with its neighbours.
pub(crate) fn is_space(character: &[u8]) -> bool {
    matches!(character, [b' ' | b'\t'..=b'\r'])
}

/// Whether a regular expression so far ends inside `[…]`.
fn in_bracket(mut regex: &[u8]) -> bool {
    let mut inside = false;
    loop {
        regex = match (inside, regex) {
            (_, []) => return inside,
            (false, [b'\\', _, rest @ ..]) => rest,
            (false, [b'[', b'^', b']', rest @ ..] | [b'[', b']', rest @ ..] | [b'[', rest @ ..]) => {
                inside = true;
                rest
            }
            (true, [b'[', b':', rest @ ..]) => rest.split_once_str(":]").map_or(rest, |(_, rest)| rest),
            (_, [byte, rest @ ..]) => {
                inside &= *byte != b']';
                rest
            }
        };
    }
}
