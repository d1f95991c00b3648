//! Python's values as decimals.

use std::borrow::Cow;

use heimdall_decimal::{Coefficient, Conditions, Decimal, Kind};
use rustpython_vm::builtins::{PyBaseExceptionRef, PyFloat, PyInt, PyList, PyStr, PyTuple};
use rustpython_vm::common::str::transform_decimal_and_space_to_ascii;
use rustpython_vm::heimdall::interruptible;
use rustpython_vm::{PyObject, PyObjectRef, PyResult, VirtualMachine};

use super::context::{QUICK_DIGITS, integer};
use super::number::PyDecimal;

/// What arithmetic takes: a `Decimal` or an `int`.
#[inline]
pub(super) fn operand(value: &PyObject) -> Option<Cow<'_, Decimal>> {
    match value.downcast_ref::<PyDecimal>() {
        Some(number) => Some(Cow::Borrowed(&number.0)),
        None => value.downcast_ref::<PyInt>().map(|integer| Cow::Owned(integer.as_bigint().into())),
    }
}

#[inline]
pub(super) fn required<'a>(value: &'a PyObject, vm: &VirtualMachine) -> PyResult<Cow<'a, Decimal>> {
    operand(value).ok_or_else(|| unsupported(value, vm))
}

pub(super) fn unsupported(value: &PyObject, vm: &VirtualMachine) -> PyBaseExceptionRef {
    vm.new_type_error(format!("conversion from {} to Decimal is not supported", value.class().slot_name()))
}

pub(super) fn of_float(value: &PyObject) -> Option<Decimal> {
    value.downcast_ref::<PyFloat>().map(|float| Decimal::from_float(float.to_f64()))
}

pub(super) fn of_float_or_int(value: &PyObject, vm: &VirtualMachine) -> PyResult<Decimal> {
    let of_int = || value.downcast_ref::<PyInt>().map(|integer| integer.as_bigint().into());
    of_float(value).or_else(of_int).ok_or_else(|| vm.new_type_error("argument must be int or float"))
}

/// Whatever a constructor takes. There is none for text that is no number. The exponent may be out of range.
pub(super) fn of_any(
    value: &PyObject,
    is_lenient: bool,
    signal: impl FnOnce(Conditions) -> PyResult<()>,
    vm: &VirtualMachine,
) -> PyResult<Option<Decimal>> {
    if let Some(text) = value.downcast_ref::<PyStr>() {
        return text.to_str().map_or(Ok(None), |text| of_text(text, is_lenient, vm));
    }
    if let Some(number) = operand(value) {
        return Ok(Some(number.into_owned()));
    }
    if let Some(number) = of_float(value) {
        return signal(Conditions::FLOAT_OPERATION).map(|()| Some(number));
    }
    of_parts(&items(value).ok_or_else(|| unsupported(value, vm))?, vm).map(Some)
}

/// Leniency allows underscores, and spaces at the ends.
fn of_text(text: &str, is_lenient: bool, vm: &VirtualMachine) -> PyResult<Option<Decimal>> {
    let is_space = |it: char| it.is_whitespace() || ('\x1c'..='\x1f').contains(&it);
    let mut text = transform_decimal_and_space_to_ascii(if is_lenient { text.trim_matches(is_space) } else { text });
    if is_lenient && text.contains('_') {
        text = text.replace('_', "").into();
    }
    if text.len() as i64 <= QUICK_DIGITS {
        return Ok(Decimal::parse(&text));
    }
    let text = text.into_owned();
    interruptible::abandonable(vm, move || Decimal::parse(&text))
}

fn items(value: &PyObject) -> Option<Vec<PyObjectRef>> {
    let of_list = || value.downcast_ref::<PyList>().map(|list| list.borrow_vec().to_vec());
    value.downcast_ref::<PyTuple>().map(|tuple| tuple.as_slice().to_vec()).or_else(of_list)
}

/// What `as_tuple` gives.
fn of_parts(parts: &[PyObjectRef], vm: &VirtualMachine) -> PyResult<Decimal> {
    let [sign, digits, exponent] = parts else {
        return Err(vm.new_value_error("argument must be a sequence of length 3"));
    };
    let below = |limit: i64, value: &PyObject, complaint: &str| {
        let number = value.downcastable::<PyInt>().then(|| integer(value, vm)).transpose()?;
        number.filter(|number| (0..limit).contains(number)).ok_or_else(|| vm.new_value_error(complaint))
    };
    let is_negative = below(2, sign, "sign must be an integer with the value 0 or 1")? == 1;
    let (kind, exponent) = match exponent.downcast_ref::<PyStr>().map(|letter| letter.to_str()) {
        Some(Some("F")) => (Kind::Infinite, 0),
        Some(Some("n")) => (Kind::QuietNan, 0),
        Some(Some("N")) => (Kind::SignalingNan, 0),
        Some(_) => return Err(vm.new_value_error("string argument in the third position must be 'F', 'n' or 'N'")),
        None if exponent.downcastable::<PyInt>() => (Kind::Finite, integer(exponent, vm)?),
        None => return Err(vm.new_value_error("exponent must be an integer")),
    };
    let complaint = "coefficient must be a tuple of digits";
    let digits = items(digits).ok_or_else(|| vm.new_value_error(complaint))?;
    let digits: Vec<u8> =
        digits.iter().map(|it| Ok(b'0' + below(10, it, complaint)? as u8)).collect::<PyResult<_>>()?;
    Ok(Decimal::from_parts(kind, is_negative, Coefficient::from_digits(&digits), exponent))
}
