//! The base of `ndarray`, its iterator, and its buffer.

use std::sync::atomic::{AtomicI64, Ordering};

use heimdall_arrays::guard::{self, Pace};
use heimdall_arrays::{Array, DType, Index, Kind};
use rustpython_vm::builtins::PyTypeRef;
use rustpython_vm::common::borrow::{BorrowedValue, BorrowedValueMut};
use rustpython_vm::common::lock::PyRwLock as RwLock;
use rustpython_vm::convert::ToPyObject;
use rustpython_vm::function::{Either, PyComparisonValue};
use rustpython_vm::protocol::{
    BufferDescriptor, BufferMethods, PyBuffer, PyIterReturn, PyMappingMethods, PyNumberMethods, PySequenceMethods,
};
use rustpython_vm::types::{
    AsBuffer, AsMapping, AsNumber, AsSequence, Comparable, Constructor, IterNext, Iterable, PyComparisonOp, SelfIter,
};
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, PyPayload, PyRef, PyResult, VirtualMachine, pyclass};

use super::host::OrRaise;
use super::registry::Registry;
use super::values::{DataType, plain};
use super::{indexing, operators};

/// About what a Python object costs, with its place in a list.
pub(super) const OBJECT_BYTES: usize = 80;

#[pyclass(module = "_numpy", name = "Array")]
#[derive(Debug, PyPayload)]
pub(super) struct NdArray {
    /// It changes when Python sets the shape or a flag.
    array: RwLock<Array>,
    base: Option<PyObjectRef>,
}

pub(super) fn tuple_of<T: ToPyObject + Copy>(items: &[T], vm: &VirtualMachine) -> PyObjectRef {
    vm.ctx.new_tuple(items.iter().map(|&item| vm.new_pyobj(item)).collect()).into()
}

impl NdArray {
    pub fn new(array: Array, base: Option<PyObjectRef>) -> Self {
        Self { array: RwLock::new(array), base }
    }

    pub fn get(&self) -> Array {
        self.array.read().clone()
    }

    /// Wraps an array that was made from `this`, which is its base if they share their elements.
    pub fn derive(this: &Py<Self>, array: Array, vm: &VirtualMachine) -> PyResult {
        let is_view = array.shares_storage(&this.array.read());
        let base = is_view.then(|| this.base.clone().unwrap_or_else(|| this.to_owned().into()));
        let registry = Registry::of(vm)?;
        registry.in_class_of(&[this.as_object()], registry.view(array, base, vm)?, vm)
    }

    /// The element or the view at an index of the first axis.
    pub fn row(this: &Py<Self>, index: i64, vm: &VirtualMachine) -> PyResult {
        let array = this.get();
        if array.ndim() == 1 {
            return Registry::of(vm)?.element(&array, array.locate(&[index]).or_raise(vm)?, vm);
        }
        Self::derive(this, array.get(&[Index::At(index)]).or_raise(vm)?, vm)
    }

    fn length(&self, vm: &VirtualMachine) -> PyResult<usize> {
        let length = self.array.read().shape().first().copied();
        length.ok_or_else(|| vm.new_type_error("len() of unsized object"))
    }
}

fn nested_lists(array: &Array, axis: usize, offset: isize, pace: &mut Pace, vm: &VirtualMachine) -> PyResult {
    pace.step(64).or_raise(vm)?;
    let Some(&length) = array.shape().get(axis) else {
        return match array.dtype().kind() {
            Kind::DateTime | Kind::TimeDelta | Kind::Record => {
                Registry::of(vm)?.element(array, offset, vm)?.get_attr("item", vm)?.call((), vm)
            }
            _ => Ok(plain(array.read(offset), vm)),
        };
    };
    let rows =
        (0..length.cast_signed()).map(|n| nested_lists(array, axis + 1, offset + n * array.strides()[axis], pace, vm));
    Ok(vm.ctx.new_list(rows.collect::<PyResult<_>>()?).into())
}

#[pyclass(flags(BASETYPE), with(AsBuffer, AsMapping, AsNumber, AsSequence, Comparable, Constructor, Iterable))]
impl NdArray {
    #[pygetset]
    fn shape(this: &Py<Self>, vm: &VirtualMachine) -> PyObjectRef {
        tuple_of(this.get().shape(), vm)
    }

    #[pygetset(setter)]
    fn set_shape(this: PyRef<Self>, shape: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        let reshaped = vm.call_method(this.as_object(), "reshape", (shape,))?.try_into_value::<PyRef<Self>>(vm)?.get();
        if !reshaped.shares_storage(&this.get()) {
            return Err(vm.new_attribute_error(
                "Incompatible shape for in-place modification. Use `.reshape()` to make a copy with the desired shape.",
            ));
        }
        *this.array.write() = reshaped;
        Ok(())
    }

    #[pygetset]
    fn strides(this: &Py<Self>, vm: &VirtualMachine) -> PyObjectRef {
        tuple_of(this.get().strides(), vm)
    }

    #[pygetset]
    fn ndim(this: &Py<Self>) -> usize {
        this.array.read().ndim()
    }

    #[pygetset]
    fn size(this: &Py<Self>) -> usize {
        this.array.read().size()
    }

    #[pygetset]
    fn dtype(this: &Py<Self>, vm: &VirtualMachine) -> PyResult {
        Registry::of(vm)?.dtype(this.get().dtype(), vm)
    }

    #[pygetset]
    fn base(this: &Py<Self>) -> Option<PyObjectRef> {
        this.base.clone()
    }

    #[pygetset(name = "T")]
    fn transposed(this: PyRef<Self>, vm: &VirtualMachine) -> PyResult {
        Self::derive(&this, this.get().transpose(), vm)
    }

    #[pygetset]
    fn _offset(this: &Py<Self>) -> isize {
        this.array.read().offset()
    }

    #[pygetset]
    fn _contiguous(this: &Py<Self>) -> bool {
        this.array.read().is_contiguous()
    }

    #[pygetset]
    fn _writable(this: &Py<Self>) -> bool {
        this.array.read().writable
    }

    #[pymethod]
    fn _allow_writes(this: &Py<Self>, writable: bool) {
        this.array.write().writable = writable;
    }

    #[pymethod]
    fn _become(this: &Py<Self>, other: PyRef<Self>) {
        let new = other.get();
        let _old = std::mem::replace(&mut *this.array.write(), new);
    }

    /// A view that is an instance of a subclass.
    #[pymethod]
    fn _as_class(this: &Py<Self>, class: PyTypeRef, vm: &VirtualMachine) -> PyResult<PyRef<Self>> {
        if !class.fast_issubclass(Self::class(&vm.ctx)) {
            return Err(vm.new_value_error("Type must be a sub-type of ndarray type"));
        }
        Self::new(this.get(), this.base.clone()).into_ref_with_type(vm, class)
    }

    #[pymethod]
    fn _shares(this: &Py<Self>, other: PyRef<Self>) -> bool {
        this.get().shares_storage(&other.get())
    }

    #[pymethod]
    fn _copy(this: &Py<Self>, vm: &VirtualMachine) -> PyResult {
        Self::derive(this, this.get().copy().or_raise(vm)?, vm)
    }

    #[pymethod]
    fn _reshape(this: PyRef<Self>, shape: Vec<usize>, vm: &VirtualMachine) -> PyResult {
        Self::derive(&this, this.get().reshape(&shape).or_raise(vm)?, vm)
    }

    #[pymethod]
    fn _permute(this: PyRef<Self>, axes: Vec<usize>, vm: &VirtualMachine) -> PyResult {
        Self::derive(&this, this.get().permute(&axes).or_raise(vm)?, vm)
    }

    #[pymethod]
    fn _view(
        this: PyRef<Self>,
        dtype: PyRef<DataType>,
        shape: Vec<usize>,
        strides: Vec<isize>,
        shift: isize,
        vm: &VirtualMachine,
    ) -> PyResult {
        Self::derive(&this, this.get().reinterpret(dtype.0.clone(), &shape, &strides, shift).or_raise(vm)?, vm)
    }

    #[pymethod]
    fn tolist(this: &Py<Self>, vm: &VirtualMachine) -> PyResult {
        let array = this.get();
        guard::admit(array.shape().iter().take_while(|&&length| length > 0).product(), OBJECT_BYTES).or_raise(vm)?;
        nested_lists(&array, 0, array.offset(), &mut Pace::default(), vm)
    }
}

impl AsNumber for NdArray {
    fn as_number() -> &'static PyNumberMethods {
        &operators::ARRAY_ARITHMETIC
    }
}

impl Comparable for NdArray {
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

impl AsMapping for NdArray {
    fn as_mapping() -> &'static PyMappingMethods {
        static METHODS: PyMappingMethods = PyMappingMethods {
            length: Some(|mapping, vm| NdArray::mapping_downcast(mapping).length(vm)),
            subscript: Some(|mapping, key, vm| indexing::get(NdArray::mapping_downcast(mapping), key, vm)),
            ass_subscript: Some(|mapping, key, value, vm| match value {
                Some(value) => indexing::set(NdArray::mapping_downcast(mapping), key, &value, vm),
                None => Err(vm.new_value_error("cannot delete array elements")),
            }),
        };
        &METHODS
    }
}

impl AsSequence for NdArray {
    fn as_sequence() -> &'static PySequenceMethods {
        static METHODS: PySequenceMethods = PySequenceMethods {
            length: Some(|sequence, vm| NdArray::sequence_downcast(sequence).length(vm)),
            item: Some(|sequence, index, vm| NdArray::row(NdArray::sequence_downcast(sequence), index as i64, vm)),
            ..PySequenceMethods::NOT_IMPLEMENTED
        };
        &METHODS
    }
}

impl Iterable for NdArray {
    fn iter(array: PyRef<Self>, vm: &VirtualMachine) -> PyResult {
        let length = array.length(vm).map_err(|_| vm.new_type_error("iteration over a 0-d array"))?;
        Ok(Rows { array, length: length as i64, next: AtomicI64::new(0) }.into_pyobject(vm))
    }
}

#[pyclass(module = "_numpy", name = "Rows")]
#[derive(Debug, PyPayload)]
pub(super) struct Rows {
    array: PyRef<NdArray>,
    length: i64,
    next: AtomicI64,
}

#[pyclass(flags(DISALLOW_INSTANTIATION), with(IterNext, Iterable))]
impl Rows {}

impl SelfIter for Rows {}

impl IterNext for Rows {
    fn next(this: &Py<Self>, vm: &VirtualMachine) -> PyResult<PyIterReturn> {
        match this.next.fetch_add(1, Ordering::Relaxed) {
            index if index < this.length => NdArray::row(&this.array, index, vm).map(PyIterReturn::Return),
            _ => Ok(PyIterReturn::StopIteration(None)),
        }
    }
}

/// Keeps the storage of a buffer alive, whatever becomes of the array that lent it.
#[pyclass(module = "_numpy", name = "Export")]
#[derive(Debug, PyPayload)]
pub(super) struct Export(Array);

#[pyclass(flags(DISALLOW_INSTANTIATION))]
impl Export {}

static BUFFER: BufferMethods = BufferMethods {
    obj_bytes: |buffer| BorrowedValue::MappedReadLock(buffer.obj_as::<Export>().0.bytes()),
    obj_bytes_mut: |buffer| BorrowedValueMut::MappedWriteLock(buffer.obj_as::<Export>().0.bytes_mut()),
    release: |_| {},
    retain: |_| {},
};

impl AsBuffer for NdArray {
    fn as_buffer(this: &Py<Self>, vm: &VirtualMachine) -> PyResult<PyBuffer> {
        const FORMATS: [&str; 14] = ["?", "b", "h", "i", "l", "B", "H", "I", "L", "e", "f", "d", "Zf", "Zd"];
        let array = this.get();
        let itemsize = array.dtype().size();
        let format = match (array.dtype(), DType::NUMBERS.iter().position(|number| number == array.dtype())) {
            (_, Some(number)) => FORMATS[number].into(),
            (DType::Str(length @ 1..), _) => format!("{length}w").into(),
            (DType::Bytes(1..) | DType::Record(_), _) if itemsize > 0 => format!("{itemsize}s").into(),
            (dtype, _) => {
                return Err(vm.new_value_error(format!("cannot include dtype '{}' in a buffer", dtype.kind().letter())));
            }
        };
        let descriptor = BufferDescriptor {
            len: array.size().saturating_mul(itemsize),
            offset: if array.size() == 0 { 0 } else { array.offset() },
            readonly: !array.writable,
            itemsize,
            format,
            dim_desc: array.shape().iter().zip(array.strides()).map(|(&length, &stride)| (length, stride, 0)).collect(),
        };
        Ok(PyBuffer::new(Export(array).into_pyobject(vm), descriptor, &BUFFER))
    }
}
