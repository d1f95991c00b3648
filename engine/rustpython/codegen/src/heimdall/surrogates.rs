//! Carries Python strings through the syntax tree, whose Rust strings cannot hold a lone surrogate.

use rustpython_wtf8::{CodePoint, Wtf8, Wtf8Buf};

/// Followed by itself it stands for itself, and otherwise for the surrogate that is `SHIFT` below the next character.
const ESCAPE: char = char::MAX;
const SHIFT: u32 = 0x800;

pub fn escape(text: &Wtf8) -> Box<str> {
    if let Some(plain) = text.as_str().ok().filter(|plain| !plain.contains(ESCAPE)) {
        return plain.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for point in text.code_points() {
        match point.to_char() {
            Some(ESCAPE) => escaped.extend([ESCAPE, ESCAPE]),
            Some(character) => escaped.push(character),
            None => escaped.extend([Some(ESCAPE), char::from_u32(point.to_u32() + SHIFT)].into_iter().flatten()),
        }
    }
    escaped.into()
}

pub fn unescape(escaped: &str) -> Wtf8Buf {
    if !escaped.contains(ESCAPE) {
        return escaped.into();
    }
    let (mut text, mut characters) = (Wtf8Buf::new(), escaped.chars());
    while let Some(character) = characters.next() {
        let next = if character == ESCAPE { characters.next().filter(|&next| next != ESCAPE) } else { None };
        let surrogate = next.and_then(|next| CodePoint::from_u32(u32::from(next).checked_sub(SHIFT)?));
        text.push(surrogate.unwrap_or(character.into()));
    }
    text
}
