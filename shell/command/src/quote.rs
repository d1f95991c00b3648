//! GNU's ways of showing a name or a value.

use std::fmt::Write;

use bstr::ByteSlice;

/// `'name'`, in a form that a shell would read back.
pub fn quoted(name: &[u8]) -> String {
    let needs_escape = |(character, bytes): (Option<char>, _)| printable(character).is_none().then_some(bytes);
    if name.contains(&b'\'')
        && name.find_byteset("!\"$&()*;<=>?[\\^`|").is_none()
        && pieces(name).find_map(needs_escape).is_none()
    {
        return format!("\"{}\"", name.as_bstr());
    }
    let (mut text, mut escaping) = (String::from("'"), false);
    for (character, bytes) in pieces(name) {
        match printable(character) {
            Some('\'') => text.push_str("'\\''"),
            Some(character) if escaping => text.extend(['\'', '\'', character]),
            Some(character) => text.push(character),
            None => {
                text.push_str(if escaping { "" } else { "'$'" });
                bytes.iter().for_each(|&byte| push_escape(&mut text, byte));
            }
        }
        escaping = printable(character).is_none();
    }
    text + "'"
}

/// The name, [`quoted`] only if a shell would need that.
pub fn shell_quoted(name: &[u8]) -> String {
    let is_plain = !matches!(name, [] | [b'#' | b'~', ..] | b"{" | b"}")
        && name.find_byteset(" !\"$&'()*;<=>?[\\^`|").is_none()
        && pieces(name).all(|(character, _)| printable(character).is_some());
    if is_plain { name.to_str_lossy().into_owned() } else { quoted(name) }
}

/// The name as it stands before a colon in a message.
pub fn bare(name: &[u8]) -> String {
    if name.contains(&b':') { quoted(name) } else { shell_quoted(name) }
}

/// `‘value’`
pub fn curly(value: &[u8]) -> String {
    format!("‘{}’", escaped(value, ""))
}

/// The text with C's escapes, and a backslash before each character of `special`.
pub fn escaped(value: &[u8], special: &str) -> String {
    let mut text = String::new();
    for (character, bytes) in pieces(value) {
        match printable(character) {
            Some(character) if character == '\\' || special.contains(character) => text.extend(['\\', character]),
            Some(character) => text.push(character),
            None => bytes.iter().for_each(|&byte| push_escape(&mut text, byte)),
        }
    }
    text
}

/// The text with `?` for all that cannot be printed.
pub fn masked(value: &[u8]) -> String {
    pieces(value).map(|(character, _)| printable(character).unwrap_or('?')).collect()
}

fn pieces(mut text: &[u8]) -> impl Iterator<Item = (Option<char>, &[u8])> {
    std::iter::from_fn(move || {
        let (character, length) = bstr::decode_utf8(text);
        text.split_off(..length).filter(|bytes| !bytes.is_empty()).map(|bytes| (character, bytes))
    })
}

fn printable(character: Option<char>) -> Option<char> {
    character.filter(|character| !character.is_control())
}

/// The letter of C's escape for a control character, if it has one.
pub fn escape_letter(byte: u8) -> Option<char> {
    b"abtnvfr".get(usize::from(byte.checked_sub(7)?)).map(|&letter| char::from(letter))
}

fn push_escape(text: &mut String, byte: u8) {
    match escape_letter(byte) {
        Some(letter) => text.extend(['\\', letter]),
        None => _ = write!(text, "\\{byte:03o}"),
    }
}
