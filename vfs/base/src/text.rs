//! Text as editors save it: UTF-8, or whatever a byte-order mark says.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

/// The text, without its mark. Bytes that are not valid become U+FFFD.
///
/// ```
/// assert_eq!(heimdall_base::text::decode(b"\xff\xfeh\0i\0"), "hi");
/// ```
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}

/// As [`decode`], for a reader that works on bytes: unless they are UTF-16, those that are not valid stay as they are.
///
/// ```
/// assert_eq!(*heimdall_base::text::unmarked(b"\xef\xbb\xbfcaf\xe9"), *b"caf\xe9");
/// ```
pub fn unmarked(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        None => Cow::Borrowed(bytes),
        Some((encoding, mark)) if encoding == UTF_8 => Cow::Borrowed(&bytes[mark..]),
        Some(_) => Cow::Owned(decode(bytes).into_owned().into_bytes()),
    }
}

/// The start of a stream that can only be UTF-8, without its mark.
pub fn without_mark(bytes: &[u8]) -> &[u8] {
    let mark = Encoding::for_bom(bytes).filter(|(encoding, _)| *encoding == UTF_8);
    &bytes[mark.map_or(0, |(_, len)| len)..]
}
