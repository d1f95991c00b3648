//! The order of `sort -V` and `ls -v`, as a key that compares byte by byte.

use crate::arguments::take_while;

const TILDE: u8 = 1;
const END: u8 = 2;
/// Stands before a byte that is no letter, since those sort after all letters.
const OTHER: u8 = 0xfe;

/// Appends the key of `text`. No key is the start of another.
pub fn push_version_key(key: &mut Vec<u8>, text: &[u8]) {
    key.push(match text {
        b"" => 0,
        b"." => 1,
        b".." => 2,
        [b'.', ..] => 3,
        _ => 4,
    });
    push_parts(key, without_extensions(text));
    push_parts(key, text);
}

/// Appends the key of an unsigned integer of any length.
#[inline]
pub fn push_integer_key(key: &mut Vec<u8>, mut digits: &[u8]) {
    take_while(&mut digits, |&digit| digit == b'0');
    match u8::try_from(digits.len()) {
        Ok(length) if length < u8::MAX => key.push(length),
        _ => {
            key.push(u8::MAX);
            key.extend((digits.len() as u64).to_be_bytes());
        }
    }
    key.extend(digits.chunks(2).map(|pair| pair.iter().fold(0, |value, digit| value * 10 + (digit - b'0'))));
}

fn push_parts(key: &mut Vec<u8>, mut text: &[u8]) {
    loop {
        for &byte in take_while(&mut text, |byte| !byte.is_ascii_digit()) {
            match byte {
                b'~' => key.push(TILDE),
                _ if byte.is_ascii_alphabetic() => key.push(byte),
                _ => key.extend([OTHER, byte]),
            }
        }
        key.push(END);
        push_integer_key(key, take_while(&mut text, u8::is_ascii_digit));
        if text.is_empty() {
            return key.push(END);
        }
    }
}

/// Strips what matches `(\.[A-Za-z~][A-Za-z0-9~]*)*$`.
fn without_extensions(mut text: &[u8]) -> &[u8] {
    while let Some(dot) = text.iter().rposition(|&byte| !byte.is_ascii_alphanumeric() && byte != b'~')
        && matches!(text[dot..], [b'.', first, ..] if !first.is_ascii_digit())
    {
        text = &text[..dot];
    }
    text
}
