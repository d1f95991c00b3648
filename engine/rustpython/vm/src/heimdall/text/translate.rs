//! `str.translate`.

use num_traits::ToPrimitive;

use super::Builder;
use crate::builtins::{PyDict, PyInt, PyStr, PyStrRef};
use crate::common::wtf8::{CodePoint, Wtf8Buf};
use crate::heimdall::eval_breaker;
use crate::{AsObject, PyObject, PyResult, VirtualMachine};

/// In the table of bytes: it is no ASCII character, or does not become one, or has not been looked up.
const OTHER: u8 = 0xff;

enum Target {
    Nothing,
    Character(CodePoint),
    Text(PyStrRef),
}

fn look_up(table: &PyObject, point: CodePoint, vm: &VirtualMachine) -> PyResult<Target> {
    let key = vm.new_pyobj(point.to_u32());
    let found = match table.downcast_ref_if_exact::<PyDict>(vm) {
        Some(table) => table.get_item_opt(&*key, vm)?,
        None => match table.get_item(&*key, vm) {
            Err(error) if error.fast_isinstance(vm.ctx.exceptions.lookup_error) => None,
            outcome => Some(outcome?),
        },
    };
    let Some(value) = found else { return Ok(Target::Character(point)) };
    if let Some(number) = value.downcast_ref::<PyInt>() {
        let point = number.as_bigint().to_u32().and_then(CodePoint::from_u32).map(Target::Character);
        return point.ok_or_else(|| vm.new_value_error("character mapping must be in range(0x110000)"));
    }
    match value.downcast::<PyStr>() {
        Ok(text) => Ok(match *text.as_bytes() {
            [only] => Target::Character(only.into()),
            _ => Target::Text(text),
        }),
        Err(value) if vm.is_none(&value) => Ok(Target::Nothing),
        Err(_) => Err(vm.new_type_error("character mapping must return integer, None or str")),
    }
}

pub(crate) fn translate(text: &PyStr, table: &PyObject, vm: &VirtualMachine) -> PyResult<Wtf8Buf> {
    // CPython also asks any table only once for each character of an ASCII text.
    let may_remember = text.kind().is_ascii() || table.class().is(vm.ctx.types.dict_type);
    let mut ascii = [OTHER; 256];
    // The last of the other characters that was seen, for each value of its low bits.
    let mut recent: [Option<(CodePoint, Target)>; 64] = [const { None }; 64];

    let (mut translated, mut at) = (Builder::with_capacity(text.byte_len(), vm)?, 0);
    loop {
        eval_breaker::poll(vm)?;
        at += translated.push_mapped(&text.as_bytes()[at..], &ascii)?;
        let Some(point) = text.as_wtf8()[at..].code_points().next() else { return Ok(translated.into_buffer()) };
        at += point.len_wtf8();
        let (_, target) = match &mut recent[point.to_u32() as usize % 64] {
            Some(known) if known.0 == point && may_remember => known,
            place => place.insert((point, look_up(table, point, vm)?)),
        };
        match *target {
            Target::Nothing => {}
            Target::Text(ref text) => translated.push(text)?,
            Target::Character(new) => {
                translated.push_character(new)?;
                if may_remember && point.is_ascii() && new.is_ascii() {
                    ascii[point.to_u32() as usize] = new.to_u32() as u8;
                }
            }
        }
    }
}
