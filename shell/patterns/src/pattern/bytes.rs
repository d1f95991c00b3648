//! Matching in the C locale, where each byte is a character. A byte past ASCII is swapped for a private
//! character that has no case and is in no class, in both the pattern and the text.

use super::{characters, first_char};

const BASE: u32 = 0x10_ff00;

pub(super) fn stands_for_a_byte(code: u32) -> bool {
    code >= BASE + 0x80
}

pub fn widen(text: &[u8]) -> Vec<u8> {
    let wide = |&byte: &u8| char::from_u32(if byte.is_ascii() { 0 } else { BASE } + u32::from(byte));
    text.iter().filter_map(wide).collect::<String>().into()
}

pub fn narrow(text: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    for character in characters(text) {
        match first_char(character) {
            Some((code, _)) if stands_for_a_byte(code) => out.push(code as u8),
            _ => out.extend_from_slice(character),
        }
    }
    out
}
