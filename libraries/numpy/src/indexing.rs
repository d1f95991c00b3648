//! `a[key]` and `a[key] = value`.

use heimdall_arrays::{Array, DType, Index};
use rustpython_vm::builtins::{PyInt, PyList, PySlice, PyStr, PyTuple};
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, PyResult, VirtualMachine};

use super::array::NdArray;
use super::convert::{self, to_array};
use super::host::OrRaise;
use super::registry::Registry;

const INVALID: &str = "only integers, slices (`:`), ellipsis (`...`), numpy.newaxis (`None`) and integer or boolean arrays are valid indices";

fn integer(object: &PyObject, vm: &VirtualMachine) -> Option<i64> {
    convert::number(object, vm).filter(|(dtype, _)| dtype.is_integer()).map(|(_, value)| value.to_i64())
}

fn bound(object: Option<&PyObjectRef>, vm: &VirtualMachine) -> PyResult<Option<i64>> {
    let Some(object) = object.filter(|object| !vm.is_none(object)) else { return Ok(None) };
    let int = (object.try_index(vm))
        .map_err(|_| vm.new_type_error("slice indices must be integers or None or have an __index__ method"))?;
    let far = || if *int.as_bigint() < 0.into() { -i64::MAX } else { i64::MAX };
    Ok(Some(i64::try_from(int.as_bigint()).unwrap_or_else(|_| far())))
}

fn index(object: &PyObject, vm: &VirtualMachine) -> PyResult<Index> {
    if let Some(index) = integer(object, vm) {
        return Ok(Index::At(index));
    } else if let Some(slice) = object.downcast_ref::<PySlice>() {
        let step = bound(slice.step.as_ref(), vm)?.unwrap_or(1);
        return Ok(Index::Slice { start: bound(slice.start.as_ref(), vm)?, stop: bound(Some(&slice.stop), vm)?, step });
    } else if vm.is_none(object) {
        return Ok(Index::NewAxis);
    } else if object.is(&vm.ctx.ellipsis) {
        return Ok(Index::Ellipsis);
    } else if let Some(array) = object.downcast_ref::<NdArray>() {
        return Ok(Index::Array(array.get()));
    }
    match to_array(object, None, vm)? {
        array if array.size() == 0 => convert::cast(&array, &DType::I64, vm).map(Index::Array),
        array if array.dtype().rank().is_some_and(|rank| rank < 2) => Ok(Index::Array(array)),
        _ => Err(vm.new_index_error(INVALID)),
    }
}

fn indices(key: &PyObject, vm: &VirtualMachine) -> PyResult<Vec<Index>> {
    match key.downcast_ref::<PyTuple>() {
        Some(tuple) => tuple.as_slice().iter().map(|part| index(part, vm)).collect(),
        None => Ok(vec![index(key, vm)?]),
    }
}

/// The offset of the element, if the key is an integer for each of a few axes.
fn single_element(array: &Array, key: &PyObject, vm: &VirtualMachine) -> PyResult<Option<isize>> {
    let mut position = [0; 4];
    let is_complete = match key.downcast_ref::<PyTuple>().map(|tuple| tuple.as_slice()) {
        Some(parts) if parts.len() == array.ndim() && parts.len() <= position.len() => {
            position.iter_mut().zip(parts).all(|(place, part)| integer(part, vm).map(|index| *place = index).is_some())
        }
        None if array.ndim() == 1 => integer(key, vm).map(|index| position[0] = index).is_some(),
        _ => false,
    };
    is_complete.then(|| array.locate(&position[..array.ndim()]).or_raise(vm)).transpose()
}

fn names_fields(array: &Array, key: &PyObject) -> bool {
    let is_name = |object: &PyObjectRef| object.downcastable::<PyStr>();
    matches!(array.dtype(), DType::Record(_))
        && (key.downcastable::<PyStr>()
            || key.downcast_ref::<PyList>().is_some_and(|list| list.borrow_vec().first().is_some_and(is_name)))
}

pub(super) fn get(this: &Py<NdArray>, key: &PyObject, vm: &VirtualMachine) -> PyResult {
    let array = this.get();
    if let Some(offset) = single_element(&array, key, vm)? {
        return Registry::of(vm)?.element(&array, offset, vm);
    } else if names_fields(&array, key) {
        return Registry::of(vm)?.hook("fields", (this.to_owned(), key.to_owned()), vm);
    }
    let indices = indices(key, vm)?;
    let part = array.get(&indices).or_raise(vm)?;
    if part.ndim() == 0 && !indices.iter().any(|index| matches!(index, Index::Ellipsis)) {
        return Registry::of(vm)?.result(part, vm);
    }
    NdArray::derive(this, part, vm)
}

pub(super) fn set(this: &Py<NdArray>, key: &PyObject, value: &PyObject, vm: &VirtualMachine) -> PyResult<()> {
    let array = this.get();
    array.check_writable().or_raise(vm)?;
    if names_fields(&array, key) {
        return get(this, key, vm)?.set_item(vm.ctx.ellipsis.as_object(), value.to_owned(), vm);
    }
    let Some(offset) = single_element(&array, key, vm)? else {
        return array.set(&indices(key, vm)?, &to_array(value, Some(array.dtype()), vm)?).or_raise(vm);
    };
    let is_plain = array.dtype().is_number() && (value.downcastable::<PyInt>() || convert::number(value, vm).is_some());
    if is_plain || *array.dtype() == DType::Object {
        array.write(offset, &convert::element(value, array.dtype(), vm)?);
        return Ok(());
    }
    match to_array(value, Some(array.dtype()), vm)? {
        value if value.size() == 1 => array.view_at(offset).assign(&value).or_raise(vm),
        _ => Err(vm.new_value_error("setting an array element with a sequence.")),
    }
}
