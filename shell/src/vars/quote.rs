//! Writing values so that the shell can read them back, in each of the styles that bash uses.

use bstr::ByteSlice;

use super::{Value, Var};

/// Whether only `$'…'` can show it.
fn has_unprintable(text: &[u8]) -> bool {
    text.to_str().map_or(true, |text| text.chars().any(char::is_control))
}

fn is_special(text: &[u8], at: usize) -> bool {
    match text[at] {
        b'#' => at == 0,
        b'~' => at == 0 || matches!(text[at - 1], b'=' | b':'),
        byte => b" \t\n'\"\\|&;()<>!{}*[?]^$`".contains(&byte),
    }
}

fn has_special(text: &[u8]) -> bool {
    (0..text.len()).any(|at| is_special(text, at))
}

/// `$'…'`
fn ansi_c(text: &[u8]) -> Vec<u8> {
    let mut out = b"$'".to_vec();
    for (start, end, character) in text.char_indices() {
        let bytes = &text[start..end];
        match "\x07\x08\x1b\x0c\n\r\t\x0b\\'".find(character) {
            Some(at) => out.extend([b'\\', b"abEfnrtv\\'"[at]]),
            None if has_unprintable(bytes) => bytes.iter().for_each(|byte| out.extend(format!("\\{byte:03o}").bytes())),
            None => out.extend_from_slice(bytes),
        }
    }
    out.push(b'\'');
    out
}

/// `$'…'` in the C locale, where no byte past ASCII is printable.
pub(crate) fn bytewise(text: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    for byte in ansi_c(text) {
        if byte.is_ascii() { out.push(byte) } else { out.extend(format!("\\{byte:03o}").bytes()) }
    }
    out
}

/// `'…'`
pub(crate) fn single(text: &[u8]) -> Vec<u8> {
    if text == b"'" { b"\\'".to_vec() } else { [b"'", &*text.replace("'", "'\\''"), b"'"].concat() }
}

/// As `${name@Q}`.
pub(crate) fn always(text: &[u8]) -> Vec<u8> {
    if has_unprintable(text) { ansi_c(text) } else { single(text) }
}

/// As `set` lists a value.
pub(crate) fn if_needed(text: &[u8]) -> Vec<u8> {
    if has_unprintable(text) || has_special(text) { always(text) } else { text.to_vec() }
}

/// As `set -x` shows a word.
pub(crate) fn traced(text: &[u8]) -> Vec<u8> {
    if text.is_empty() || has_special(text) { single(text) } else { if_needed(text) }
}

/// As `printf %q`.
pub(crate) fn backslashed(text: &[u8]) -> Vec<u8> {
    if text.is_empty() || has_unprintable(text) {
        return always(text);
    }
    let mut out = Vec::with_capacity(text.len());
    for (at, &byte) in text.iter().enumerate() {
        if byte == b',' || is_special(text, at) {
            out.push(b'\\');
        }
        out.push(byte);
    }
    out
}

/// As `declare -p` shows a value.
pub(crate) fn double(text: &[u8]) -> Vec<u8> {
    if has_unprintable(text) {
        return ansi_c(text);
    }
    let mut out = vec![b'"'];
    for &byte in text {
        if matches!(byte, b'"' | b'\\' | b'$' | b'`') {
            out.push(b'\\');
        }
        out.push(byte);
    }
    out.push(b'"');
    out
}

/// As `declare -p` shows a key.
pub(crate) fn key(text: &[u8]) -> Vec<u8> {
    if has_unprintable(text) || has_special(text) || text == b"@" { double(text) } else { text.to_vec() }
}

/// `=value` or `=(…)`, with a scalar quoted by `scalar`. It is empty for a variable without a value.
pub(crate) fn assigned(value: &Value, scalar: fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let elements = || {
        let pairs = value.keys().into_iter().zip(value.items());
        bstr::join(" ", pairs.map(|(name, item)| [b"[", &*key(&name), b"]=", &double(&item)].concat()))
    };
    match value {
        Value::Unset => Vec::new(),
        Value::Scalar(text) => [b"=", &*scalar(text)].concat(),
        Value::Assoc(array) if array.len() > 0 => [b"=(", &*elements(), b" )"].concat(),
        _ => [b"=(", &*elements(), b")"].concat(),
    }
}

/// The `declare` command that would make this variable.
pub(crate) fn declaration(name: &str, var: &Var, scalar: fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let letters = var.attributes.letters();
    let letters = if letters.is_empty() { b"-" } else { &letters[..] };
    [b"declare -", letters, b" ", name.as_bytes(), &assigned(&var.value, scalar)].concat()
}
