//! Decoding characters, and their cases and categories.

use rustpython_unicode::{case, classify};

#[inline]
pub(crate) fn is_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

/// The character at an offset, and the offset after it.
#[inline]
pub(crate) fn next<const UTF8: bool>(subject: &[u8], at: usize) -> Option<(u32, usize)> {
    let first = *subject.get(at)?;
    if !UTF8 || first.is_ascii() {
        return Some((first.into(), at + 1));
    }
    let length = first.leading_ones().clamp(2, 4) as usize;
    let rest = subject.get(at + 1..at + length)?;
    let start = u32::from(first) & (0x7f >> length);
    Some((rest.iter().fold(start, |point, &byte| point << 6 | u32::from(byte & 0x3f)), at + length))
}

/// The offset of the character that ends at this one.
#[inline]
pub(crate) fn previous<const UTF8: bool>(subject: &[u8], at: usize) -> Option<usize> {
    if UTF8 { subject[..at].iter().rposition(|&byte| !is_continuation(byte)) } else { at.checked_sub(1) }
}

/// The UTF-8 of a character, which may be a surrogate.
pub(crate) fn utf8(point: u32) -> Vec<u8> {
    match char::from_u32(point) {
        Some(character) => character.to_string().into_bytes(),
        None => vec![0xe0 | (point >> 12) as u8, 0x80 | (point >> 6 & 0x3f) as u8, 0x80 | (point & 0x3f) as u8],
    }
}

/// The lower case of an ASCII letter. Any other character stays as it is.
#[inline]
pub fn ascii_lower(point: u32) -> u32 {
    u8::try_from(point).map_or(point, |byte| byte.to_ascii_lowercase().into())
}

pub(crate) fn ascii_upper(point: u32) -> u32 {
    u8::try_from(point).map_or(point, |byte| byte.to_ascii_uppercase().into())
}

/// The lower case of a character, as one character.
#[inline]
pub fn unicode_lower(point: u32) -> u32 {
    match char::from_u32(point) {
        Some(character) if !character.is_ascii() => case::simple_lowercase(character).into(),
        _ => ascii_lower(point),
    }
}

pub(crate) fn unicode_upper(point: u32) -> u32 {
    char::from_u32(point).map_or(point, |character| case::simple_uppercase(character).into())
}

/// How `re.IGNORECASE` applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Fold {
    None,
    Ascii,
    /// By the locale, which is always `C`. Unlike the others, it leaves the pattern's own characters as they are.
    Locale,
    Unicode,
}

impl Fold {
    #[inline]
    pub(crate) fn apply(self, point: u32) -> u32 {
        match self {
            Self::None => point,
            Self::Ascii | Self::Locale => ascii_lower(point),
            Self::Unicode => unicode_lower(point),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Category {
    Digit,
    Space,
    Word,
    LineBreak,
}

impl Category {
    #[inline]
    pub(crate) fn has(self, point: u32, is_unicode: bool) -> bool {
        let Some(character) = char::from_u32(point) else { return false };
        if character.is_ascii() {
            return match self {
                Self::Digit => character.is_ascii_digit(),
                Self::Space => matches!(point, 9..=13 | 32) || is_unicode && matches!(point, 28..=31),
                Self::Word => character.is_ascii_alphanumeric() || character == '_',
                Self::LineBreak => point == 10 || is_unicode && matches!(point, 11..=13 | 28..=30),
            };
        }
        is_unicode
            && match self {
                Self::Digit => classify::is_decimal(character),
                Self::Space => classify::is_space(character),
                Self::Word => classify::is_alnum(character),
                Self::LineBreak => matches!(point, 0x85 | 0x2028 | 0x2029),
            }
    }
}
