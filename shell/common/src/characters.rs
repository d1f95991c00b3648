//! How text looks on a screen.

use bstr::ByteSlice;
use heimdall_command::Context;
use unicode_width::UnicodeWidthChar;

/// Whether the locale variables ask for single-byte characters.
pub fn is_c_locale(context: &Context) -> bool {
    let mut names = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().filter_map(|name| context.variable(name));
    matches!(names.find(|name| !name.is_empty()).as_deref(), Some(b"C" | b"POSIX"))
}

/// The columns that `text` takes. Control characters take none.
pub fn display_width(text: &[u8]) -> usize {
    text.chars().filter(|character| !character.is_control()).filter_map(UnicodeWidthChar::width).sum()
}

#[inline]
pub fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// As C's `isspace`, which unlike Rust's counts the vertical tab.
#[inline]
pub fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// As C's `isprint`.
#[inline]
pub fn is_printable(byte: &u8) -> bool {
    matches!(byte, b' '..=b'~')
}
