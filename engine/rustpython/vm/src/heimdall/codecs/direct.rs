//! UTF-8, ASCII and Latin-1 with the built-in error handlers, which here make no object for each error. Where there is
//! no result, the general code starts over, and calls the handler or raises.

use std::io::Write;

use crate::builtins::{PyStr, PyStrRef, PyUtf8Str};
use crate::common::wtf8::CodePoint;
use crate::heimdall::text::{self, Builder};
use crate::{Py, PyResult, VirtualMachine};

/// Each ASCII byte stands for itself.
const ASCII: [u8; 256] = {
    let (mut table, mut byte) = ([0; 256], 0);
    while byte < table.len() {
        table[byte] = byte as u8;
        byte += 1;
    }
    table
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Encoding {
    Ascii,
    Latin1,
    Utf8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Handler {
    Ignore,
    Replace,
    SurrogateEscape,
    Backslash,
    Xml,
}

impl Handler {
    fn named(name: Option<&Py<PyUtf8Str>>) -> Option<Self> {
        Some(match name?.as_str() {
            "ignore" => Self::Ignore,
            "replace" => Self::Replace,
            "surrogateescape" => Self::SurrogateEscape,
            "backslashreplace" => Self::Backslash,
            "xmlcharrefreplace" => Self::Xml,
            _ => return None,
        })
    }
}

/// Leaves out the start of a character at the end, which later bytes may complete.
pub(crate) fn whole_characters(bytes: &[u8]) -> &[u8] {
    let is_unfinished = |tail: &[u8]| {
        matches!(tail, [0xed, 0xa0..=0xbf])
            || str::from_utf8(tail).is_err_and(|error| error.valid_up_to() == 0 && error.error_len().is_none())
    };
    let cut = (bytes.len().saturating_sub(3)..bytes.len()).find(|&start| is_unfinished(&bytes[start..]));
    &bytes[..cut.unwrap_or(bytes.len())]
}

pub(crate) fn decode(
    mut bytes: &[u8],
    encoding: Encoding,
    errors: Option<&Py<PyUtf8Str>>,
    vm: &VirtualMachine,
) -> PyResult<Option<PyStrRef>> {
    if (encoding == Encoding::Utf8 || bytes.is_ascii())
        && let Ok(valid) = simdutf8::basic::from_utf8(bytes)
    {
        crate::heimdall::room::check(valid.len() / 2, vm)?;
        return Ok(Some(text::copy(valid.as_ref(), vm)));
    }
    let handler = Handler::named(errors);
    if encoding != Encoding::Latin1 && matches!(handler, None | Some(Handler::Backslash | Handler::Xml)) {
        return Ok(None);
    }
    let mut decoded = Builder::with_capacity(bytes.len() + bytes.len() / 4, vm)?;
    let add_invalid = |decoded: &mut Builder, invalid: &[u8]| match handler {
        _ if encoding == Encoding::Latin1 => decoded.push_character(invalid[0]),
        Some(Handler::Replace) if !invalid.is_empty() => decoded.push_character(char::REPLACEMENT_CHARACTER),
        Some(Handler::SurrogateEscape) => {
            invalid.iter().try_for_each(|&it| decoded.push_character(0xdc00 | u16::from(it)))
        }
        _ => Ok(()),
    };
    if encoding == Encoding::Utf8 {
        for chunk in bytes.utf8_chunks() {
            decoded.push(chunk.valid())?;
            add_invalid(&mut decoded, chunk.invalid())?;
        }
    } else {
        while let Some((invalid, rest)) = bytes[decoded.push_mapped(bytes, &ASCII)?..].split_at_checked(1) {
            add_invalid(&mut decoded, invalid)?;
            bytes = rest;
        }
    }
    Ok(Some(decoded.finish()))
}

pub(crate) fn encode(
    text: &PyStr,
    encoding: Encoding,
    errors: Option<&Py<PyUtf8Str>>,
    vm: &VirtualMachine,
) -> PyResult<Option<Vec<u8>>> {
    /// `&#1114111;` and `\U0010ffff` have this length.
    const LONGEST: usize = 10;
    let handler = Handler::named(errors);
    let (mut encoded, mut rest) = (Vec::new(), text.as_wtf8());
    loop {
        let kept = match encoding {
            Encoding::Utf8 => rest.as_bytes().iter().position(|&byte| byte == 0xed),
            _ if text.kind().is_ascii() => None,
            _ => rest.as_bytes().iter().position(|byte| !byte.is_ascii()),
        };
        let spare = if kept.is_some() { LONGEST } else { 0 };
        encoded.try_reserve(rest.len() + spare).map_err(|_| vm.no_memory_error())?;
        let kept = kept.unwrap_or(rest.len());
        encoded.extend_from_slice(&rest.as_bytes()[..kept]);
        let mut points = rest[kept..].code_points();
        let Some(point) = points.next() else { return Ok(Some(encoded)) };
        rest = points.as_wtf8();
        if add_other(&mut encoded, point, encoding, handler).is_none() {
            return Ok(None);
        }
    }
}

#[inline]
fn add_other(encoded: &mut Vec<u8>, point: CodePoint, encoding: Encoding, handler: Option<Handler>) -> Option<()> {
    match (encoding, point.to_u32()) {
        (Encoding::Latin1, value @ ..0x100) => encoded.push(value as u8),
        (Encoding::Utf8, ..0xd800) => encoded.extend_from_slice(point.encode_wtf8(&mut [0; 4]).as_bytes()),
        (_, value) => match (handler?, value) {
            (Handler::Ignore, _) => {}
            (Handler::Replace, _) => encoded.push(b'?'),
            (Handler::SurrogateEscape, 0xdc80..=0xdcff) => encoded.push(value as u8),
            (Handler::SurrogateEscape, _) => return None,
            (Handler::Xml, _) => write!(encoded, "&#{value};").ok()?,
            (Handler::Backslash, ..0x100) => write!(encoded, "\\x{value:02x}").ok()?,
            (Handler::Backslash, 0x100..0x1_0000) => write!(encoded, "\\u{value:04x}").ok()?,
            (Handler::Backslash, _) => write!(encoded, "\\U{value:08x}").ok()?,
        },
    }
    Some(())
}
