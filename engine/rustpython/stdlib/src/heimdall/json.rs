//! The strings and integers of JSON.

use std::borrow::Cow;

use num_traits::ToPrimitive;
use rustpython_common::json::{DecodeError, ESCAPE_CHARS, scan_string};
use rustpython_vm::builtins::{PyInt, PyStr};
use rustpython_vm::common::wtf8::{Wtf8, Wtf8Buf};
use rustpython_vm::heimdall::text;
use rustpython_vm::{AsObject, PyObject, VirtualMachine};

/// For each byte, 1 if a string cannot hold it as it is, and 2 if one of printable ASCII cannot.
const SPECIAL: [u8; 256] = {
    let (mut table, mut byte) = ([0; 256], 0);
    while byte < table.len() {
        table[byte] = match byte as u8 {
            ..0x20 | b'"' | b'\\' => 3,
            0x7f.. => 2,
            _ => 0,
        };
        byte += 1;
    }
    table
};

#[inline]
fn first_special(text: &Wtf8, is_ascii_only: bool) -> Option<usize> {
    text.as_bytes().iter().position(|&byte| SPECIAL[usize::from(byte)] & (1 + u8::from(is_ascii_only)) != 0)
}

/// The string that starts at an offset and an index, the index after its closing quote, and how many bytes it took.
#[inline]
pub(crate) fn read_string(
    document: &PyStr,
    offset: usize,
    index: usize,
    is_strict: bool,
) -> Result<(Cow<'_, Wtf8>, usize, usize), DecodeError> {
    let rest = &document.as_wtf8()[offset..];
    match first_special(rest, false) {
        Some(end) if rest.as_bytes()[end] == b'"' => {
            let count = if document.kind().is_ascii() { end } else { text::count_characters(&rest.as_bytes()[..end]) };
            Ok((Cow::Borrowed(&rest[..end]), index + count + 1, end + 1))
        }
        _ => scan_string(rest, index, is_strict).map(|(text, index, size)| (Cow::Owned(text), index, size)),
    }
}

pub(crate) fn write_string(mut text: &Wtf8, is_ascii_only: bool, output: &mut Wtf8Buf) {
    output.reserve(text.len() + 2);
    output.push_str("\"");
    while let Some(at) = first_special(text, is_ascii_only) {
        output.push_wtf8(&text[..at]);
        let mut points = text[at..].code_points();
        match points.next().map_or(0, |point| point.to_u32()) {
            control @ ..0x20 => output.push_str(ESCAPE_CHARS[control as usize]),
            0x22 => output.push_str("\\\""),
            0x5c => output.push_str("\\\\"),
            point @ ..0x1_0000 => write_unit(point, output),
            point => {
                write_unit(0xd7c0 + (point >> 10), output);
                write_unit(0xdc00 | point & 0x3ff, output);
            }
        }
        text = points.as_wtf8();
    }
    output.push_wtf8(text);
    output.push_str("\"");
}

fn write_unit(unit: u32, output: &mut Wtf8Buf) {
    let digit = |shift: u32| b"0123456789abcdef"[(unit >> shift & 15) as usize];
    output.push_str(str::from_utf8(&[b'\\', b'u', digit(12), digit(8), digit(4), digit(0)]).expect("it is ASCII"));
}

#[inline]
pub(crate) fn write_integer(number: &PyInt, output: &mut Wtf8Buf) {
    match number.as_bigint().to_i64() {
        Some(small) => output.push_str(itoa::Buffer::new().format(small)),
        None => output.push_str(&number.as_bigint().to_string()),
    }
}

/// Whether it is the function of this module with this name. No other built-in one has these names.
pub(crate) fn is_own_escaper(function: &PyObject, name: &str, vm: &VirtualMachine) -> bool {
    let is_named = |own: &PyObject| own.downcast_ref::<PyStr>().is_some_and(|own| own.as_bytes() == name.as_bytes());
    function.class().is(vm.ctx.types.builtin_function_or_method_type)
        && function.get_attr(vm.ctx.names.__name__, vm).is_ok_and(|own| is_named(&own))
}
