//! Scalars and data types.

use heimdall_arrays::{DType, Scalar};
use rustpython_vm::builtins::PyType;
use rustpython_vm::common::hash::PyHash;
use rustpython_vm::function::{Either, FuncArgs, PyComparisonValue};
use rustpython_vm::protocol::{PyNumber, PyNumberMethods};
use rustpython_vm::types::{AsNumber, Comparable, Constructor, Hashable, PyComparisonOp};
use rustpython_vm::{Py, PyObject, PyObjectRef, PyPayload, PyResult, VirtualMachine, pyclass};

use super::array::NdArray;
use super::operators;
use super::registry::Registry;

/// The subclasses have a `__new__`. Without this one, the bases would inherit one that makes no payload.
macro_rules! made_only_by_subclasses {
    ($($type:ty),*) => {$(
        impl Constructor for $type {
            type Args = FuncArgs;

            fn py_new(class: &Py<PyType>, _: FuncArgs, vm: &VirtualMachine) -> PyResult<Self> {
                Err(vm.new_type_error(format!("cannot create '{}' instances", class.name())))
            }
        }
    )*};
}
made_only_by_subclasses!(NdArray, Value, DataType);

/// The nearest of Python's own types.
pub(super) fn plain(value: Scalar, vm: &VirtualMachine) -> PyObjectRef {
    match value {
        Scalar::Bool(value) => vm.new_pyobj(value),
        Scalar::Int(value) => vm.new_pyobj(value),
        Scalar::UInt(value) => vm.new_pyobj(value),
        Scalar::Float(value) => vm.new_pyobj(value),
        Scalar::Complex(value) => vm.new_pyobj(value),
        Scalar::Str(text) => vm.new_pyobj(text),
        Scalar::Bytes(bytes) => vm.ctx.new_bytes(bytes).into(),
        Scalar::Object(object) => {
            vm.unwrap_or_none(object.and_then(|object| object.downcast_ref::<PyObjectRef>().cloned()))
        }
    }
}

/// A scalar that is no subclass of a Python type.
#[pyclass(module = "_numpy", name = "Value")]
#[derive(Debug, PyPayload)]
pub(super) struct Value {
    pub dtype: DType,
    pub value: Scalar,
}

#[pyclass(flags(BASETYPE), with(AsNumber, Comparable, Constructor, Hashable))]
impl Value {
    #[pygetset]
    fn _dtype(this: &Py<Self>, vm: &VirtualMachine) -> PyResult {
        Registry::of(vm)?.dtype(&this.dtype, vm)
    }

    #[pygetset]
    fn _plain(this: &Py<Self>, vm: &VirtualMachine) -> PyObjectRef {
        plain(this.value.clone(), vm)
    }

    fn of(number: PyNumber<'_>) -> &Scalar {
        &Self::number_downcast(number).value
    }
}

impl AsNumber for Value {
    fn as_number() -> &'static PyNumberMethods {
        static METHODS: PyNumberMethods = PyNumberMethods {
            boolean: Some(|number, _| Ok(Value::of(number).is_nonzero())),
            float: Some(|number, vm| Ok(vm.new_pyobj(Value::of(number).to_f64()))),
            int: Some(|number, vm| match *Value::of(number) {
                Scalar::Bool(value) => Ok(vm.new_pyobj(u8::from(value))),
                ref value => plain(value.clone(), vm).try_int(vm).map(Into::into),
            }),
            index: Some(|number, vm| {
                if Value::number_downcast(number).dtype.is_integer() {
                    return Ok(plain(Value::of(number).clone(), vm));
                }
                Err(vm.new_type_error(format!(
                    "'numpy.{}' object cannot be interpreted as an integer",
                    number.class().name()
                )))
            }),
            ..operators::ARITHMETIC_METHODS
        };
        &METHODS
    }
}

impl Comparable for Value {
    fn slot_richcompare(
        left: &PyObject,
        right: &PyObject,
        op: PyComparisonOp,
        vm: &VirtualMachine,
    ) -> PyResult<Either<PyObjectRef, PyComparisonValue>> {
        operators::compare(left, right, op, vm)
    }

    fn cmp(_: &Py<Self>, _: &PyObject, _: PyComparisonOp, _: &VirtualMachine) -> PyResult<PyComparisonValue> {
        Ok(PyComparisonValue::NotImplemented)
    }
}

impl Hashable for Value {
    fn hash(this: &Py<Self>, vm: &VirtualMachine) -> PyResult<PyHash> {
        plain(this.value.clone(), vm).hash(vm)
    }
}

#[pyclass(module = "_numpy", name = "DataType")]
#[derive(Debug, PyPayload)]
pub(super) struct DataType(pub DType);

#[pyclass(flags(BASETYPE), with(Constructor))]
impl DataType {
    #[pygetset]
    fn kind(this: &Py<Self>) -> String {
        this.0.kind().letter().into()
    }

    #[pygetset]
    fn itemsize(this: &Py<Self>) -> usize {
        this.0.size()
    }

    #[pygetset]
    fn _unit(this: &Py<Self>) -> String {
        if let DType::DateTime(unit) | DType::TimeDelta(unit) = this.0 { unit.name().into() } else { String::new() }
    }

    /// The name, type, offset and shape of each.
    #[pygetset]
    fn _fields(this: &Py<Self>, vm: &VirtualMachine) -> PyResult<Vec<PyObjectRef>> {
        let DType::Record(record) = &this.0 else { return Ok(Vec::new()) };
        let registry = Registry::of(vm)?;
        let describe = |field: &heimdall_arrays::Field| {
            let shape = super::array::tuple_of(&field.shape, vm);
            Ok(vm.new_pyobj((field.name.clone(), registry.dtype(&field.dtype, vm)?, field.offset, shape)))
        };
        record.fields.iter().map(describe).collect()
    }
}
