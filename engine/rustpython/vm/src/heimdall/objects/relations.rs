//! The answers to `isinstance` and to comparisons that take no call. Each declines what it is not sure of.

use std::ptr;

use super::known::{Known, exact, float, small_int};
use crate::builtins::{PyBytes, PyStr, PyTuple, PyType};
use crate::types::{PyComparisonOp, fn_addr};
use crate::{AsObject, PyObject, VirtualMachine, identifier};

/// Whether `value.__class__` is sure to be its real class.
#[inline(always)]
fn tells_its_class(value: &PyObject, vm: &VirtualMachine) -> bool {
    let (class, object) = (value.class(), vm.ctx.types.object_type);
    let getter = |class: &PyType| class.slots.getattro.load().map(fn_addr);
    let descriptor =
        |class| vm.state.local.attributes.find(class, identifier!(vm, __class__)).value().map(ptr::from_ref);
    (getter(class) == getter(object) || getter(class) == getter(PyType::exact_class()))
        && descriptor(class) == descriptor(object)
}

/// For a class with no metaclass of its own, or a flat tuple of those.
#[inline]
pub(crate) fn is_instance(value: &PyObject, classes: &PyObject, vm: &VirtualMachine) -> Option<bool> {
    let order = value.class().order();
    let is_one = |class: &PyObject| exact::<PyType>(class).map(|_| order.iter().any(|base| base.is(class)));
    let mut is_honest = None;
    let mut test = |class: &PyObject| {
        is_one(class).filter(|&is_one| is_one || *is_honest.get_or_insert_with(|| tells_its_class(value, vm)))
    };
    let Some(classes) = exact::<PyTuple>(classes) else { return test(classes) };
    classes.as_slice().iter().map(|class| test(class)).find(|&answer| answer != Some(false)).unwrap_or(Some(false))
}

/// For two integers, floats, strings or byte strings.
#[inline]
pub(crate) fn compare(a: &PyObject, b: &PyObject, operator: PyComparisonOp) -> Option<bool> {
    let of_bytes = |a: &[u8], b: &[u8]| match operator {
        PyComparisonOp::Eq => a == b,
        PyComparisonOp::Ne => a != b,
        _ => operator.eval_ord(a.cmp(b)),
    };
    if !a.class().is(b.class()) {
        None
    } else if let Some(a) = exact::<PyStr>(a) {
        // The order of UTF-8 is that of the characters.
        Some(of_bytes(a.as_bytes(), exact::<PyStr>(b)?.as_bytes()))
    } else if let Some(a) = small_int(a) {
        Some(operator.eval_ord(a.cmp(&small_int(b)?)))
    } else if let Some(a) = float(a) {
        Some(operator.eval_ord(a.partial_cmp(&float(b)?)?))
    } else {
        Some(of_bytes(exact::<PyBytes>(a)?.as_bytes(), exact::<PyBytes>(b)?.as_bytes()))
    }
}
