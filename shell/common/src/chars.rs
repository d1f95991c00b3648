//! What a character is: a UTF-8 sequence, or under `LC_ALL=C` a byte.

use bstr::ByteSlice;
use heimdall_command::Context;

use crate::characters::is_c_locale;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Chars {
    #[default]
    Utf8,
    Bytes,
}

impl Chars {
    /// As the locale variables say.
    pub fn of(context: &Context) -> Self {
        if is_c_locale(context) { Self::Bytes } else { Self::Utf8 }
    }

    pub fn are_bytes(self) -> bool {
        self == Self::Bytes
    }

    /// Each character in turn. A byte that is no part of a valid sequence stands alone.
    pub fn split(self, mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
        std::iter::from_fn(move || {
            let width = match bstr::decode_utf8(text) {
                (Some(_), width) if self == Self::Utf8 => width,
                _ => 1,
            };
            text.split_off(..width)
        })
    }

    pub fn count(self, text: &[u8]) -> usize {
        if self.are_bytes() || text.is_ascii() { text.len() } else { self.split(text).count() }
    }

    /// How many bytes the first `count` characters take.
    pub fn offset(self, text: &[u8], count: usize) -> usize {
        let prefix = &text[..count.min(text.len())];
        if self.are_bytes() || prefix.is_ascii() {
            prefix.len()
        } else {
            self.split(text).take(count).map(<[u8]>::len).sum()
        }
    }

    pub fn encode(self, code: u32, out: &mut Vec<u8>) {
        match char::from_u32(code) {
            Some(c) if self == Self::Utf8 => out.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
            _ => out.push(code as u8),
        }
    }

    /// Appends `text` in upper or else lower case. As in C, one character never becomes two.
    pub fn push_cased(self, text: &[u8], upper: bool, out: &mut Vec<u8>) {
        if self.are_bytes() || text.is_ascii() {
            return out.extend(text.iter().map(if upper { u8::to_ascii_uppercase } else { u8::to_ascii_lowercase }));
        }
        for unit in self.split(text) {
            let cased = if upper { unit.to_uppercase() } else { unit.to_lowercase() };
            out.extend_from_slice(if cased.chars().count() == 1 { &cased } else { unit });
        }
    }
}
