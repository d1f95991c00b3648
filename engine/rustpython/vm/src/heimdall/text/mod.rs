//! The methods of `str` that programs spend their time in. They work on its WTF-8 bytes.

mod builder;
pub(crate) mod layout;
pub(crate) mod methods;
pub mod numbers;
pub(crate) mod search;
pub(crate) mod templates;
pub(crate) mod translate;

use std::ops::Range;

pub use builder::Builder;

use crate::builtins::{PyStr, PyStrRef};
use crate::common::str::{StrData, StrKind};
use crate::common::wtf8::{Wtf8, Wtf8Buf};
use crate::{AsObject, Py, PyPayload, VirtualMachine};

/// Over so few bytes, counting characters is quicker than a string's index of them.
const NEAR: usize = 96;

#[inline]
fn kind_of(bytes: &[u8], at_most: StrKind) -> StrKind {
    if at_most == StrKind::Ascii || bytes.is_ascii() {
        StrKind::Ascii
    } else if at_most == StrKind::Utf8 || !has_surrogate(bytes) {
        StrKind::Utf8
    } else {
        StrKind::Wtf8
    }
}

fn has_surrogate(bytes: &[u8]) -> bool {
    memchr::memchr_iter(0xed, bytes).any(|at| bytes.get(at + 1).is_some_and(|&second| second >= 0xa0))
}

/// The strings that exist once: the empty one, and those of one character of Latin-1.
#[inline]
fn shared(bytes: &[u8], vm: &VirtualMachine) -> Option<PyStrRef> {
    match *bytes {
        [] => Some(vm.ctx.empty_str.to_owned()),
        [only] => Some(vm.ctx.latin1_char(only)),
        [first @ (0xc2 | 0xc3), second] => Some(vm.ctx.latin1_char(first << 6 | second & 0x3f)),
        _ => None,
    }
}

#[inline]
fn allocate(text: Box<Wtf8>, at_most: StrKind, vm: &VirtualMachine) -> PyStrRef {
    let kind = kind_of(text.as_bytes(), at_most);
    // SAFETY: the kind was found from the text, or from a text that it is a part of.
    PyStr::from(unsafe { StrData::new_str_unchecked(text, kind) }).into_ref(&vm.ctx)
}

#[inline]
pub fn new(text: Wtf8Buf, vm: &VirtualMachine) -> PyStrRef {
    shared(text.as_bytes(), vm).unwrap_or_else(|| allocate(text.into_box(), StrKind::Wtf8, vm))
}

#[inline]
pub fn copy(text: &Wtf8, vm: &VirtualMachine) -> PyStrRef {
    shared(text.as_bytes(), vm).unwrap_or_else(|| allocate(text.into(), StrKind::Wtf8, vm))
}

/// The part between two offsets, as an exact `str`.
#[inline]
pub fn piece(whole: &Py<PyStr>, range: Range<usize>, vm: &VirtualMachine) -> PyStrRef {
    if range.len() == whole.byte_len() && whole.class().is(vm.ctx.types.str_type) {
        return whole.to_owned();
    }
    let part = &whole.as_wtf8()[range];
    shared(part.as_bytes(), vm).unwrap_or_else(|| allocate(part.into(), whole.kind(), vm))
}

#[inline]
fn starts_character(byte: u8) -> bool {
    byte & 0xc0 != 0x80
}

#[inline]
pub fn count_characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| starts_character(byte)).count()
}

/// The offset after so many characters, or the end.
#[inline]
pub(crate) fn skip_characters(bytes: &[u8], count: usize) -> usize {
    (0..bytes.len()).filter(|&at| starts_character(bytes[at])).nth(count).unwrap_or(bytes.len())
}

/// A place in a string, counted in characters and in bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub index: usize,
    pub offset: usize,
}

impl Place {
    /// An index past the end is the end.
    #[inline]
    pub fn of_index(text: &PyStr, index: usize) -> Self {
        let offset = match index {
            0 => 0,
            _ if index >= text.char_len() => return Self { index: text.char_len(), offset: text.byte_len() },
            _ if text.kind().is_ascii() => index,
            _ if text.byte_len() <= NEAR => skip_characters(text.as_bytes(), index),
            _ => text.char_index_to_byte(index),
        };
        Self { index, offset }
    }

    /// The index of the character at another offset.
    #[inline]
    pub fn index_at(self, text: &PyStr, offset: usize) -> usize {
        match offset.checked_sub(self.offset) {
            _ if text.kind().is_ascii() => offset,
            Some(..=NEAR) => self.index + count_characters(&text.as_bytes()[self.offset..offset]),
            _ => text.byte_to_char_index(offset),
        }
    }
}
