//! The usual templates of `str.format` and `%`. A template is read to its end before any value's code runs, so the
//! general code can still take over one that is unusual or wrong.

use std::ops::Range;

use super::Builder;
use super::layout::{Layout, take, take_number};
use crate::builtins::{PyDict, PyStr, PyTuple};
use crate::common::wtf8::{Wtf8, Wtf8Buf};
use crate::function::FuncArgs;
use crate::{AsObject, PyObject, PyObjectRef, PyResult, VirtualMachine};

#[derive(Clone, Copy)]
enum Conversion {
    None,
    Str,
    Repr,
}

struct Field {
    value: PyObjectRef,
    conversion: Conversion,
    layout: Option<Layout>,
    /// Where the specification is in the template, for a value that the layout does not suit.
    spec: Range<usize>,
}

/// Literal text, and the field after it.
type Part = (Range<usize>, Option<Field>);

fn fill(template: &Wtf8, parts: Vec<Part>, vm: &VirtualMachine) -> PyResult<Wtf8Buf> {
    let mut output = Builder::with_capacity(template.len() + 8 * parts.len(), vm)?;
    for (literal, field) in parts {
        output.push(&template[literal])?;
        let Some(Field { value, conversion, layout, spec }) = field else { continue };
        let value = match conversion {
            Conversion::None => value,
            Conversion::Str => value.str(vm)?.into(),
            Conversion::Repr => value.repr(vm)?.into(),
        };
        // `%` does not call the `__format__` of a subclass of `str`.
        let value = match value.downcast_ref::<PyStr>() {
            Some(text) if spec.end == 0 => super::piece(text, 0..text.byte_len(), vm).into(),
            _ => value,
        };
        match layout.and_then(|layout| Some((layout, layout.value(&value, vm)?))) {
            Some((layout, value)) => layout.write(&value, &mut output)?,
            None => output.push(&vm.format(&value, super::copy(&template[spec], vm))?)?,
        }
    }
    Ok(output.into_buffer())
}

/// `template.format(*arguments)`.
pub(crate) fn format(template: &Wtf8, arguments: &FuncArgs, vm: &VirtualMachine) -> Option<PyResult<Wtf8Buf>> {
    let bytes = template.as_bytes();
    let next_brace = |from: usize| Some(from + memchr::memchr2(b'{', b'}', &bytes[from..])?);
    let (mut parts, mut done) = (Vec::with_capacity(8), 0);
    let (mut automatic, mut is_numbered) = (0, false);
    while let Some(open) = next_brace(done) {
        if bytes.get(open + 1) == Some(&bytes[open]) {
            parts.push((done..open + 1, None));
            done = open + 2;
            continue;
        }
        let close = next_brace(open + 1).filter(|&close| [bytes[open], bytes[close]] == *b"{}")?;
        let inside = &bytes[open + 1..close];
        let (mut name, rest) =
            inside.split_at(inside.iter().take_while(|&&it| it.is_ascii_alphanumeric() || it == b'_').count());
        let (conversion, rest) = match rest {
            [b'!', b's', rest @ ..] => (Conversion::Str, rest),
            [b'!', b'r', rest @ ..] => (Conversion::Repr, rest),
            _ => (Conversion::None, rest),
        };
        let (spec @ [] | [b':', spec @ ..]) = rest else { return None };
        let value = match name {
            [] if is_numbered => return None,
            [] => {
                automatic += 1;
                arguments.args.get(automatic - 1)?.clone()
            }
            [b'0'..=b'9', ..] => {
                is_numbered = true;
                arguments.args.get(take_number(&mut name).filter(|_| name.is_empty() && automatic == 0)?)?.clone()
            }
            _ => arguments.get_optional_kwarg(str::from_utf8(name).ok()?)?,
        };
        parts.push((
            done..open,
            Some(Field { value, conversion, layout: Layout::parse(spec), spec: close - spec.len()..close }),
        ));
        done = close + 1;
    }
    parts.push((done..bytes.len(), None));
    Some(fill(template, parts, vm))
}

/// `template % values`.
pub(crate) fn interpolate(template: &Wtf8, values: &PyObject, vm: &VirtualMachine) -> Option<PyResult<Wtf8Buf>> {
    let bytes = template.as_bytes();
    let by_name = values.downcast_ref_if_exact::<PyDict>(vm);
    let only = [values.to_owned()];
    let mut by_position = match values.downcast_ref::<PyTuple>() {
        Some(tuple) => tuple.as_slice(),
        None if by_name.is_some() => &[],
        None => &only[..],
    };
    let (mut parts, mut done) = (Vec::with_capacity(8), 0);
    while let Some(start) = memchr::memchr(b'%', &bytes[done..]).map(|offset| done + offset) {
        let rest = &mut &bytes[start + 1..];
        if take(rest, b"%").is_some() {
            parts.push((done..start + 1, None));
            done = start + 2;
            continue;
        }
        let value = if take(rest, b"(").is_some() {
            let length = memchr::memchr2(b'(', b')', rest).filter(|&length| rest[length] == b')')?;
            *rest = &rest[length + 1..];
            by_name?.get_item_opt(&template[start + 2..start + 2 + length], vm).ok()??
        } else {
            by_position.split_off_first()?.clone()
        };
        let (conversion, layout) = read_specifier(rest)?;
        if matches!(conversion, Conversion::None) {
            layout.value(&value, vm).filter(|_| !value.class().is(vm.ctx.types.str_type))?;
        }
        parts.push((done..start, Some(Field { value, conversion, layout: Some(layout), spec: 0..0 })));
        done = bytes.len() - rest.len();
    }
    parts.push((done..bytes.len(), None));
    by_position.is_empty().then(|| fill(template, parts, vm))
}

fn read_specifier(rest: &mut &[u8]) -> Option<(Conversion, Layout)> {
    let mut layout = Layout::default();
    let is_left = take(rest, b"-").is_some();
    layout.sign = take(rest, b"+ ");
    layout.pads_with_zeros = take(rest, b"0").is_some() && !is_left;
    layout.width = take_number(rest).unwrap_or(0);
    layout.align = Some(if is_left { b'<' } else { b'>' });
    if take(rest, b".").is_some() {
        layout.precision = Some(take_number(rest).unwrap_or(0));
    }
    let for_text = Layout { sign: None, pads_with_zeros: false, ..layout };
    Some(match take(rest, b"srdifegxXo")? {
        b's' => (Conversion::Str, for_text),
        b'r' => (Conversion::Repr, for_text),
        b'i' => (Conversion::None, Layout { kind: Some(b'd'), ..layout }),
        kind => (Conversion::None, Layout { kind: Some(kind), ..layout }),
    })
}
