//! The Python classes that results are made of, which each import of `numpy` defines anew.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use heimdall_arrays::{Array, DType, Scalar};
use rustpython_vm::builtins::{PyBytes, PyComplex, PyFloat, PyStr, PyTypeRef};
use rustpython_vm::common::lock::PyRwLock as RwLock;
use rustpython_vm::function::IntoFuncArgs;
use rustpython_vm::{AsObject, PyObject, PyObjectRef, PyPayload, PyResult, VirtualMachine};

use super::array::NdArray;
use super::operators;
use super::values::{DataType, Value, plain};
use heimdall_python::Process;

/// By interpreter.
static REGISTRIES: RwLock<BTreeMap<i64, Arc<Registry>>> = RwLock::new(BTreeMap::new());

pub(super) struct Registry {
    process: Weak<Process>,
    hooks: PyObjectRef,
    array: PyTypeRef,
    dtype: PyTypeRef,
    /// In the order of [`slot`].
    scalars: Vec<PyTypeRef>,
    number_dtypes: Vec<PyObjectRef>,
    booleans: [PyObjectRef; 2],
}

/// The numbers, and then text, bytes, dates and durations.
const SCALAR_CLASSES: usize = DType::NUMBERS.len() + 4;

fn slot(dtype: &DType) -> usize {
    use DType::*;
    match dtype {
        Bool => 0,
        I8 => 1,
        I16 => 2,
        I32 => 3,
        I64 => 4,
        U8 => 5,
        U16 => 6,
        U32 => 7,
        U64 => 8,
        F16 => 9,
        F32 => 10,
        F64 => 11,
        C64 => 12,
        C128 => 13,
        Str(_) => 14,
        Bytes(_) => 15,
        DateTime(_) => 16,
        TimeDelta(_) => 17,
        Object | Record(_) => SCALAR_CLASSES,
    }
}

fn instance<T: PyPayload + std::fmt::Debug + Send + Sync>(
    payload: T,
    class: &PyTypeRef,
    vm: &VirtualMachine,
) -> PyResult {
    payload.into_ref_with_type(vm, class.clone()).map(Into::into)
}

impl Registry {
    pub fn install(
        array: PyTypeRef,
        dtype: PyTypeRef,
        scalars: Vec<PyTypeRef>,
        hooks: PyObjectRef,
        vm: &VirtualMachine,
    ) -> PyResult<()> {
        if scalars.len() != SCALAR_CLASSES || scalars.iter().any(|class| class.heaptype_ext.is_none()) {
            return Err(vm.new_type_error("expected a class for each type of scalar"));
        }
        // `float64` and `complex128` cannot inherit NumPy's arithmetic, as they must inherit from Python's numbers.
        for class in [&scalars[slot(&DType::F64)], &scalars[slot(&DType::C128)]] {
            class.slots.as_number.copy_from(&operators::ARITHMETIC);
            class.slots.richcompare.store(Some(operators::compare));
        }
        // Only the slot: a `__getitem__` would make them iterable too.
        for class in &scalars[..DType::NUMBERS.len()] {
            class.slots.as_mapping.subscript.store(Some(|scalar, key, vm| {
                Self::of(vm)?.hook("index_scalar", (scalar.obj.to_owned(), key.to_owned()), vm)
            }));
        }
        let boolean = |value| instance(Value { dtype: DType::Bool, value: Scalar::Bool(value) }, &scalars[0], vm);
        let booleans = [boolean(false)?, boolean(true)?];
        let number_dtypes =
            DType::NUMBERS.into_iter().map(|number| instance(DataType(number), &dtype, vm)).collect::<PyResult<_>>()?;
        let process = Arc::downgrade(&Process::of(vm)?);
        let registry = Arc::new(Self { process, hooks, array, dtype, scalars, number_dtypes, booleans });

        // What is replaced may run Python code as it goes, so it outlives the lock.
        let _replaced: (Vec<_>, _) = {
            let mut all = REGISTRIES.write();
            (
                all.extract_if(.., |_, old| old.process.strong_count() == 0).collect(),
                all.insert(vm.state.interpreter_id, registry),
            )
        };
        Ok(())
    }

    pub fn of(vm: &VirtualMachine) -> PyResult<Arc<Self>> {
        let registry = REGISTRIES.read().get(&vm.state.interpreter_id).cloned();
        registry.ok_or_else(|| vm.new_runtime_error("numpy has not been imported"))
    }

    pub fn hook(&self, name: &'static str, args: impl IntoFuncArgs, vm: &VirtualMachine) -> PyResult {
        self.hooks.get_attr(name, vm)?.call(args, vm)
    }

    pub fn dtype(&self, dtype: &DType, vm: &VirtualMachine) -> PyResult {
        self.number_dtypes
            .get(slot(dtype))
            .map_or_else(|| instance(DataType(dtype.clone()), &self.dtype, vm), |known| Ok(known.clone()))
    }

    pub fn array(&self, array: Array, vm: &VirtualMachine) -> PyResult {
        self.view(array, None, vm)
    }

    pub fn view(&self, array: Array, base: Option<PyObjectRef>, vm: &VirtualMachine) -> PyResult {
        instance(NdArray::new(array, base), &self.array, vm)
    }

    pub fn is_of_subclass(&self, object: &PyObject) -> bool {
        object.downcastable::<NdArray>() && !object.class().is(&self.array)
    }

    /// Whether its class may override NumPy's functions: it is defined in Python, and is none of NumPy's own.
    pub fn is_foreign(&self, object: &PyObject) -> bool {
        let class = object.class();
        class.heaptype_ext.is_some()
            && !class.is(&self.array)
            && !class.is(&self.dtype)
            && !self.scalars.iter().any(|scalar| class.is(scalar))
    }

    /// A result takes the class of the first of its sources that is of a subclass of `ndarray`.
    pub fn in_class_of(&self, sources: &[&PyObject], result: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        match sources.iter().find(|source| self.is_of_subclass(source)) {
            Some(&source) if result.downcastable::<NdArray>() => self.hook("adopt", (result, source.to_owned()), vm),
            _ => Ok(result),
        }
    }

    /// A scalar if the array has no dimensions.
    pub fn result(&self, array: Array, vm: &VirtualMachine) -> PyResult {
        if array.ndim() == 0 { self.element(&array, array.offset(), vm) } else { self.array(array, vm) }
    }

    pub fn element(&self, array: &Array, offset: isize, vm: &VirtualMachine) -> PyResult {
        match array.dtype() {
            DType::Record(_) => self.hook("record", (self.array(array.view_at(offset), vm)?,), vm),
            dtype => self.scalar(dtype, array.read(offset), vm),
        }
    }

    pub fn scalar(&self, dtype: &DType, value: Scalar, vm: &VirtualMachine) -> PyResult {
        let Some(class) = self.scalars.get(slot(dtype)) else { return Ok(plain(value, vm)) };
        match (dtype, value) {
            (_, Scalar::Bool(value)) => Ok(self.booleans[usize::from(value)].clone()),
            (DType::F64, Scalar::Float(value)) => instance(PyFloat::from(value), class, vm),
            (DType::C128, Scalar::Complex(value)) => instance(PyComplex::from(value), class, vm),
            (_, Scalar::Str(text)) => instance(PyStr::from(text), class, vm),
            (_, Scalar::Bytes(bytes)) => instance(PyBytes::from(bytes), class, vm),
            (_, value) => instance(Value { dtype: dtype.clone(), value }, class, vm),
        }
    }

    /// Whether it is a `float64` or a `complex128`.
    pub fn is_wide_scalar(&self, object: &PyObject) -> bool {
        [DType::F64, DType::C128].iter().any(|dtype| object.class().is(&self.scalars[slot(dtype)]))
    }
}
