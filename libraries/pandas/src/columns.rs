//! Columns as arguments and as results.

use heimdall_arrays::{Array, DType, Dense, Element, Error, Kind, Result, guard};
use heimdall_frames::factorize::{self, Factors};
use heimdall_frames::text::Text;
use heimdall_frames::{MISSING, sort};
use heimdall_numpy::bridge::{self, OrRaise};
use rustpython_vm::builtins::{PyStr, PyStrRef, PyTuple};
use rustpython_vm::common::wtf8::Wtf8;
use rustpython_vm::{Py, PyObject, PyObjectRef, PyPayload, PyResult, TryFromObject, VirtualMachine};

use crate::text::PyText;

/// About what a Python object costs, with its place in a list.
pub const OBJECT_BYTES: usize = 80;

pub fn array(object: &PyObject, vm: &VirtualMachine) -> PyResult<Array> {
    let vector = bridge::array_of(object).filter(|array| array.ndim() == 1);
    vector.ok_or_else(|| vm.new_type_error("expected an array of one dimension"))
}

/// An argument that is an array, with its elements converted to `T`.
pub struct Vector<T>(pub Dense<T>);

impl<T: Element> TryFromObject for Vector<T> {
    fn try_from_object(vm: &VirtualMachine, object: PyObjectRef) -> PyResult<Self> {
        array(&object, vm)?.dense().map(Self).or_raise(vm)
    }
}

pub type Ints = Vector<i64>;
pub type Floats = Vector<f64>;
pub type Flags = Vector<u8>;

pub fn vector<T: Element>(values: Result<Vec<T>>, vm: &VirtualMachine) -> PyResult {
    bridge::to_python(Array::vector(values.or_raise(vm)?), vm)
}

pub fn two_vectors(pair: Result<(Vec<i64>, Vec<i64>)>, vm: &VirtualMachine) -> PyResult {
    let (first, second) = pair.or_raise(vm)?;
    Ok(vm.new_pyobj((vector(Ok(first), vm)?, vector(Ok(second), vm)?)))
}

pub fn text(text: Result<Text>, vm: &VirtualMachine) -> PyResult {
    Ok(PyText::new(text.or_raise(vm)?).into_pyobject(vm))
}

/// `None` where the kernel leaves the work to Python.
pub fn if_supported<T>(outcome: Result<T>, wrap: impl FnOnce(Result<T>) -> PyResult, vm: &VirtualMachine) -> PyResult {
    if matches!(outcome, Err(Error::Unsupported)) { Ok(vm.ctx.none()) } else { wrap(outcome) }
}

pub fn bytes_of(text: &Py<PyStr>) -> &[u8] {
    text.as_wtf8().as_bytes()
}

pub fn string(bytes: &[u8], vm: &VirtualMachine) -> PyObjectRef {
    match Wtf8::from_bytes(bytes) {
        Some(text) => vm.ctx.new_str(text).into(),
        None => vm.new_pyobj(String::from_utf8_lossy(bytes).into_owned()),
    }
}

/// The option with this name.
pub fn choice<T: Copy>(name: &PyStrRef, options: &[(&str, T)], vm: &VirtualMachine) -> PyResult<T> {
    let found = options.iter().find(|(known, _)| known.as_bytes() == bytes_of(name));
    found
        .map(|(_, value)| *value)
        .ok_or_else(|| vm.new_value_error(format!("'{}' is not an option", name.to_string_lossy())))
}

/// A column to compare rows by: a `Text`, an array, or a pair of integers and the one that marks a missing row.
pub enum Key {
    Text(Text),
    Floats(Dense<f64>),
    Ints(Dense<i64>, Option<i64>),
}

impl TryFromObject for Key {
    fn try_from_object(vm: &VirtualMachine, object: PyObjectRef) -> PyResult<Self> {
        if let Some(text) = object.downcast_ref::<PyText>() {
            return Ok(Self::Text(text.distinct().or_raise(vm)?));
        }
        if let Some([values, marker]) = object.downcast_ref::<PyTuple>().map(|pair| pair.as_slice()) {
            return Ok(Self::Ints(array(values, vm)?.dense().or_raise(vm)?, Some(marker.clone().try_into_value(vm)?)));
        }
        let values = array(&object, vm)?;
        let key = match values.dtype() {
            dtype if dtype.kind() == Kind::Float => values.dense().map(Self::Floats),
            // Moving unsigned numbers down by half their range keeps their order.
            DType::U64 => values.dense::<u64>().and_then(|values| {
                let moved = guard::collect(values.read().iter().map(|value| value.cast_signed() ^ i64::MIN))?;
                Ok(Self::Ints(Array::vector(moved).dense()?, None))
            }),
            _ => values.dense().map(|values| Self::Ints(values, None)),
        };
        key.or_raise(vm)
    }
}

impl Key {
    pub fn factorize(&self) -> Result<Factors> {
        match self {
            Self::Text(text) => text.factorize(),
            Self::Floats(values) => factorize::floats(&values.read()),
            Self::Ints(values, marker) => factorize::integers(&values.read(), *marker),
        }
    }

    pub fn take(&self, rows: &[i64]) -> Result<Self> {
        use heimdall_frames::take::gather;
        Ok(match self {
            Self::Text(text) => Self::Text(text.take(rows)?),
            Self::Floats(values) => Self::Floats(Array::vector(gather(&values.read(), rows, None)?).dense()?),
            Self::Ints(values, marker) => {
                Self::Ints(Array::vector(gather(&values.read(), rows, None)?).dense()?, *marker)
            }
        })
    }

    pub fn ordinals(self) -> Result<Dense<i64>> {
        let ordinals = match self {
            Self::Text(text) => text.ordinals()?,
            Self::Floats(values) => sort::float_ordinals(&values.read())?,
            Self::Ints(values, Some(MISSING)) => return Ok(values),
            Self::Ints(values, None) if !values.read().contains(&MISSING) => return Ok(values),
            // The least integer would be taken for a missing one, so the values are replaced by their ranks.
            Self::Ints(values, None) => {
                let values = values.read();
                let mut sorted = guard::collect(values.iter().copied())?;
                sorted.sort_unstable();
                guard::collect(values.iter().map(|value| sorted.partition_point(|held| held < value) as i64))?
            }
            Self::Ints(values, Some(marker)) => {
                guard::collect(values.read().iter().map(|&value| if value == marker { MISSING } else { value }))?
            }
        };
        Array::vector(ordinals).dense()
    }
}
