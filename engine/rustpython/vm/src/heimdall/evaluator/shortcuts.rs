//! The commonest cases of the commonest native functions, on borrowed arguments. Each declines what it is not sure of.

use std::ptr;

use super::program::Op;
use crate::builtins::builtin_func::PyNativeFunction;
use crate::builtins::descriptor::PyMethodDescriptor;
use crate::builtins::range::PyRange;
use crate::builtins::{PyDict, PyFloat, PyInt, PyList, PySet, PyStr, PyTuple, PyType};
use crate::function::PyMethodDef;
use crate::heimdall::objects::known::{Known, boolean, exact, float, immortal, new_float, new_int, none, small_int};
use crate::{AsObject, Py, PyObject, PyObjectRef, PyPayload, PyResult, VirtualMachine};

type Shortcut = fn(&[&PyObject], &VirtualMachine) -> Option<PyResult>;

/// By the name of the module or the class, and of the function.
static SHORTCUTS: &[(&str, &str, Shortcut)] = &[
    ("builtins", "len", len),
    ("builtins", "isinstance", isinstance),
    ("builtins", "getattr", getattr),
    ("builtins", "hasattr", hasattr),
    ("builtins", "abs", abs),
    ("builtins", "min", |values, _| extreme(values, |a, b| b < a, |a, b| b < a)),
    ("builtins", "max", |values, _| extreme(values, |a, b| b > a, |a, b| b > a)),
    ("builtins", "ord", ord),
    ("builtins", "id", |values, _| Some(Ok(new_int(i64::try_from(only(values)?.get_id()).ok()?)))),
    ("math", "sqrt", |values, _| Some(Ok(new_float(float(only(values)?).filter(|&it| it >= 0.0)?.sqrt())))),
    ("list", "append", append),
    ("list", "pop", pop),
    ("dict", "get", get),
    ("set", "add", add),
    ("str", "startswith", |values, _| test_text(values, <[u8]>::starts_with)),
    ("str", "endswith", |values, _| test_text(values, <[u8]>::ends_with)),
];

/// The operation remembers the last definition that it called, and that one's shortcut.
#[inline(always)]
pub(super) fn call_native(
    op: &Op,
    callable: &PyObject,
    definition: &'static PyMethodDef,
    values: &[&PyObject],
    vm: &VirtualMachine,
) -> Option<PyResult> {
    #[cold]
    fn find(callable: &PyObject, name: &str) -> Option<usize> {
        let is_from = |owner: &str| match (exact::<PyMethodDescriptor>(callable), exact::<PyNativeFunction>(callable)) {
            (Some(descriptor), _) => *descriptor.common.typ.slot_name() == *owner,
            (_, Some(function)) => match function.module.deref().and_then(exact::<PyStr>) {
                Some(module) => module.as_bytes() == owner.as_bytes(),
                None => function.zelf.as_ref().is_some_and(|receiver| *receiver.class().slot_name() == *owner),
            },
            _ => false,
        };
        SHORTCUTS.iter().position(|&(owner, function, _)| function == name && is_from(owner))
    }
    if op.cached.replace(ptr::from_ref(definition).addr()) != ptr::from_ref(definition).addr() {
        op.detail.set(find(callable, definition.name).map_or(u8::MAX, |index| index as u8));
    }
    SHORTCUTS.get(usize::from(op.detail.get()))?.2(values, vm)
}

pub(super) fn call_class(class: &Py<PyType>, values: &[&PyObject], vm: &VirtualMachine) -> Option<PyResult> {
    if class.is(vm.ctx.types.range_type) {
        let number = |value: &PyObject| exact::<PyInt>(value).map(Py::to_owned);
        let (start, stop) = match *values {
            [stop] => (vm.ctx.new_int(0), number(stop)?),
            [start, stop] => (number(start)?, number(stop)?),
            _ => return None,
        };
        return Some(Ok(PyRange { start, stop, step: vm.ctx.new_int(1) }.into_pyobject(vm)));
    }
    let value = only(values)?;
    let result = if class.is(PyType::exact_class()) {
        value.class().to_owned().into()
    } else if class.is(PyStr::exact_class()) {
        return Some(value.str(vm).map(Into::into));
    } else if class.is(PyFloat::exact_class()) {
        small_int(value).map(|it| new_float(it as f64)).or_else(|| float(value).map(|_| value.to_owned()))?
    } else if class.is(PyInt::exact_class()) {
        let truncated = float(value).filter(|it| it.abs() < 1e18).map(|it| new_int(it as i64));
        truncated.or_else(|| exact::<PyInt>(value).map(|_| value.to_owned()))?
    } else {
        return None;
    };
    Some(Ok(result))
}

#[inline(always)]
fn only<'a>(values: &[&'a PyObject]) -> Option<&'a PyObject> {
    if let [value] = *values { Some(value) } else { None }
}

fn len(values: &[&PyObject], vm: &VirtualMachine) -> Option<PyResult> {
    let value = only(values)?;
    let length = if let Some(list) = exact::<PyList>(value) {
        Ok(list.borrow_vec().len())
    } else if let Some(text) = exact::<PyStr>(value) {
        Ok(text.char_len())
    } else if let Some(tuple) = exact::<PyTuple>(value) {
        Ok(tuple.as_slice().len())
    } else {
        value.length(vm)
    };
    Some(length.map(|length| new_int(length as i64)))
}

fn isinstance(values: &[&PyObject], vm: &VirtualMachine) -> Option<PyResult> {
    let [value, class] = *values else { return None };
    Some(value.is_instance(class, vm).map(|is_one| immortal(boolean(is_one))))
}

fn getattr(values: &[&PyObject], vm: &VirtualMachine) -> Option<PyResult> {
    Some(match *values {
        [owner, name] => owner.get_attr(exact::<PyStr>(name)?, vm),
        [owner, name, default] => {
            vm.get_attribute_opt(owner, exact::<PyStr>(name)?).map(|it| it.unwrap_or_else(|| default.to_owned()))
        }
        _ => return None,
    })
}

fn hasattr(values: &[&PyObject], vm: &VirtualMachine) -> Option<PyResult> {
    let [owner, name] = *values else { return None };
    Some(vm.get_attribute_opt(owner, exact::<PyStr>(name)?).map(|found| immortal(boolean(found.is_some()))))
}

fn abs(values: &[&PyObject], _: &VirtualMachine) -> Option<PyResult> {
    let value = only(values)?;
    Some(Ok(match small_int(value) {
        Some(0..) => value.to_owned(),
        Some(number) => new_int(number.checked_abs()?),
        None => new_float(float(value)?.abs()),
    }))
}

/// `min` or `max` of two numbers of one kind. The tests say whether the second wins.
#[inline(always)]
fn extreme(values: &[&PyObject], ints: fn(i64, i64) -> bool, floats: fn(f64, f64) -> bool) -> Option<PyResult> {
    let [a, b] = *values else { return None };
    let is_second = match (small_int(a), small_int(b)) {
        (Some(a), Some(b)) => ints(a, b),
        _ => floats(float(a)?, float(b)?),
    };
    Some(Ok(if is_second { b } else { a }.to_owned()))
}

fn ord(values: &[&PyObject], _: &VirtualMachine) -> Option<PyResult> {
    let &[byte] = exact::<PyStr>(only(values)?)?.as_bytes() else { return None };
    Some(Ok(new_int(byte.into())))
}

fn append(values: &[&PyObject], _: &VirtualMachine) -> Option<PyResult> {
    let [list, item] = *values else { return None };
    exact::<PyList>(list)?.borrow_vec_mut().push(item.to_owned());
    Some(Ok(immortal(none())))
}

fn pop(values: &[&PyObject], _: &VirtualMachine) -> Option<PyResult> {
    exact::<PyList>(only(values)?)?.borrow_vec_mut().pop().map(Ok)
}

fn get(values: &[&PyObject], vm: &VirtualMachine) -> Option<PyResult> {
    let (dict, key, default) = match *values {
        [dict, key] => (dict, key, none()),
        [dict, key, default] => (dict, key, default),
        _ => return None,
    };
    let found: PyResult<Option<PyObjectRef>> = exact::<PyDict>(dict)?.entries.get(vm, key);
    Some(found.map(|value| value.unwrap_or_else(|| default.to_owned())))
}

fn add(values: &[&PyObject], vm: &VirtualMachine) -> Option<PyResult> {
    let [set, item] = *values else { return None };
    Some(exact::<PySet>(set)?.add(item.to_owned(), vm).map(|()| immortal(none())))
}

#[inline(always)]
fn test_text(values: &[&PyObject], test: fn(&[u8], &[u8]) -> bool) -> Option<PyResult> {
    let [text, part] = *values else { return None };
    Some(Ok(immortal(boolean(test(exact::<PyStr>(text)?.as_bytes(), exact::<PyStr>(part)?.as_bytes())))))
}
