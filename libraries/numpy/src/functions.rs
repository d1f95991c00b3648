//! `_numpy`: the functions under the Python half. `python/_numpy.pyi` has the types.

pub(super) use module::module_def;

#[rustpython_vm::pymodule(name = "_numpy")]
mod module {
    use std::sync::Arc;

    use heimdall_arrays::{Array, Binary, DType, Error, Field, Kind, Record, TimeUnit, Unary, format, linalg, series};
    use rustpython_vm::builtins::{PyStrRef, PyTuple, PyTypeRef};
    use rustpython_vm::class::PyClassImpl;
    use rustpython_vm::function::{ArgBytesLike, OptionalArg, PosArgs};
    use rustpython_vm::{PyObjectRef, PyRef, PyResult, VirtualMachine};

    use crate::array::{Export, NdArray, Rows};
    use crate::convert::{cast, to_array};
    use crate::dispatch::Dispatcher;
    use crate::host::{self, OrRaise};
    use crate::operators;
    use crate::registry::Registry;
    use crate::stream::PyStream;
    use crate::values::{DataType, Value};

    type ArrayRef = PyRef<NdArray>;
    type TypeRef = PyRef<DataType>;

    fn wrap(outcome: heimdall_arrays::Result<Array>, vm: &VirtualMachine) -> PyResult {
        Registry::of(vm)?.array(outcome.or_raise(vm)?, vm)
    }

    /// `None` where no kernel takes the type.
    fn wrap_if_supported(outcome: heimdall_arrays::Result<Array>, vm: &VirtualMachine) -> PyResult {
        if matches!(outcome, Err(Error::Unsupported)) { Ok(vm.ctx.none()) } else { wrap(outcome, vm) }
    }

    fn wrap_all(arrays: &[Array], vm: &VirtualMachine) -> PyResult<Vec<PyObjectRef>> {
        arrays.iter().map(|array| wrap(Ok(array.clone()), vm)).collect()
    }

    fn operation(name: &PyStrRef) -> heimdall_arrays::Result<Binary> {
        Binary::named(&name.to_string_lossy()).ok_or(Error::Unsupported)
    }

    #[pyattr(name = "Array")]
    fn array_class(_vm: &VirtualMachine) -> PyTypeRef {
        let _ = Rows::make_static_type();
        let _ = Export::make_static_type();
        NdArray::make_static_type()
    }

    #[pyattr(name = "Value")]
    fn value_class(_vm: &VirtualMachine) -> PyTypeRef {
        Value::make_static_type()
    }

    #[pyattr(name = "DataType")]
    fn dtype_class(_vm: &VirtualMachine) -> PyTypeRef {
        DataType::make_static_type()
    }

    #[pyattr(name = "Dispatcher")]
    fn dispatcher_class(_vm: &VirtualMachine) -> PyTypeRef {
        Dispatcher::make_class()
    }

    #[pyattr(name = "Stream")]
    fn stream_class(_vm: &VirtualMachine) -> PyTypeRef {
        PyStream::make_static_type()
    }

    #[pyfunction]
    fn register(
        array: PyTypeRef,
        dtype: PyTypeRef,
        scalars: Vec<PyTypeRef>,
        hooks: PyObjectRef,
        vm: &VirtualMachine,
    ) -> PyResult<()> {
        host::install_guard();
        Registry::install(array, dtype, scalars, hooks, vm)
    }

    /// `size` is in characters for text.
    #[pyfunction]
    fn simple_type(kind: PyStrRef, size: u32, unit: PyStrRef, vm: &VirtualMachine) -> PyResult {
        let (size, unit) = (size as usize, TimeUnit::named(&unit.to_string_lossy()));
        let dtype = match kind.to_string_lossy().chars().next().and_then(Kind::from_letter) {
            Some(Kind::Str) => Some(DType::Str(size)),
            Some(Kind::Bytes) => Some(DType::Bytes(size)),
            Some(Kind::Object) => Some(DType::Object),
            Some(Kind::DateTime) => unit.map(DType::DateTime),
            Some(Kind::TimeDelta) => unit.map(DType::TimeDelta),
            kind => kind.and_then(|kind| DType::number(kind, size)),
        };
        dtype.map_or_else(|| Ok(vm.ctx.none()), |dtype| Registry::of(vm)?.dtype(&dtype, vm))
    }

    #[pyfunction]
    fn record_type(
        names: Vec<PyStrRef>,
        types: Vec<TypeRef>,
        offsets: Vec<usize>,
        shapes: Vec<Vec<usize>>,
        size: u32,
        vm: &VirtualMachine,
    ) -> PyResult {
        let parts = names.iter().zip(types).zip(offsets).zip(shapes);
        let field = |(((name, dtype), offset), shape): (((&PyStrRef, TypeRef), _), _)| Field {
            name: name.to_string_lossy().into(),
            dtype: dtype.0.clone(),
            offset,
            shape,
        };
        Registry::of(vm)?
            .dtype(&DType::Record(Arc::new(Record { fields: parts.map(field).collect(), size: size as usize })), vm)
    }

    #[pyfunction]
    fn promote(left: TypeRef, right: TypeRef, right_is_literal: bool, vm: &VirtualMachine) -> PyResult {
        let common = if right_is_literal { left.0.promote_literal(&right.0) } else { left.0.promote(&right.0) };
        common.map_or_else(|| Ok(vm.ctx.none()), |dtype| Registry::of(vm)?.dtype(&dtype, vm))
    }

    /// The object itself if it is an array of the type, and of no subclass.
    #[pyfunction]
    fn asarray(object: PyObjectRef, dtype: OptionalArg<Option<TypeRef>>, vm: &VirtualMachine) -> PyResult {
        let dtype = dtype.flatten();
        let array = to_array(&object, dtype.as_ref().map(|dtype| &dtype.0), vm)?;
        match object.downcast_ref::<NdArray>() {
            Some(given) if given.get().dtype() == array.dtype() && !Registry::of(vm)?.is_of_subclass(&object) => {
                Ok(object)
            }
            _ => wrap(Ok(array), vm),
        }
    }

    /// Whether the class of an operand, or of an array in a tuple such as `out`, might override a ufunc.
    #[pyfunction]
    fn any_foreign(operands: PosArgs, vm: &VirtualMachine) -> PyResult<bool> {
        let registry = Registry::of(vm)?;
        let in_tuple = |operand: &PyObjectRef| {
            operand
                .downcast_ref::<PyTuple>()
                .is_some_and(|tuple| tuple.as_slice().iter().any(|item| registry.is_foreign(item)))
        };
        Ok(operands.iter().any(|operand| registry.is_foreign(operand) || in_tuple(operand)))
    }

    #[pyfunction]
    fn zeros(shape: Vec<usize>, dtype: TypeRef, vm: &VirtualMachine) -> PyResult {
        wrap(Array::zeros(dtype.0.clone(), &shape), vm)
    }

    #[pyfunction]
    fn from_bytes(bytes: ArgBytesLike, vm: &VirtualMachine) -> PyResult {
        let array = Array::zeros(DType::U8, &[bytes.len()]).or_raise(vm)?;
        array.bytes_mut().iter_mut().zip(bytes.borrow_buf().iter()).for_each(|(to, from)| *to = *from);
        wrap(Ok(array), vm)
    }

    #[pyfunction]
    fn count_up(length: usize, vm: &VirtualMachine) -> PyResult {
        wrap(series::count_up(length), vm)
    }

    #[pyfunction]
    fn apply(name: PyStrRef, left: PyObjectRef, right: OptionalArg<PyObjectRef>, vm: &VirtualMachine) -> PyResult {
        match right.into_option() {
            Some(right) => operators::binary(operation(&name).or_raise(vm)?, &left, &right, vm),
            None => operators::unary(
                Unary::named(&name.to_string_lossy()).ok_or(Error::Unsupported).or_raise(vm)?,
                &left,
                vm,
            ),
        }
    }

    #[pyfunction]
    fn choose(
        condition: PyObjectRef,
        yes: PyObjectRef,
        no: PyObjectRef,
        dtype: TypeRef,
        vm: &VirtualMachine,
    ) -> PyResult {
        let side = |object: &PyObjectRef| cast(&to_array(object, None, vm)?, &dtype.0, vm);
        wrap(heimdall_arrays::choose(&to_array(&condition, Some(&DType::Bool), vm)?, &side(&yes)?, &side(&no)?), vm)
    }

    #[pyfunction]
    fn reduce(
        name: PyStrRef,
        array: ArrayRef,
        axes: Vec<usize>,
        dtype: TypeRef,
        keep_axes: bool,
        vm: &VirtualMachine,
    ) -> PyResult {
        wrap_if_supported(
            operation(&name).and_then(|operation| array.get().reduce(operation, &axes, &dtype.0, keep_axes)),
            vm,
        )
    }

    #[pyfunction]
    fn accumulate(name: PyStrRef, array: ArrayRef, axis: usize, dtype: TypeRef, vm: &VirtualMachine) -> PyResult {
        wrap_if_supported(operation(&name).and_then(|operation| array.get().accumulate(operation, axis, &dtype.0)), vm)
    }

    #[pyfunction]
    fn arg_extreme(array: ArrayRef, greatest: bool, vm: &VirtualMachine) -> PyResult {
        wrap_if_supported(array.get().arg_extreme(greatest), vm)
    }

    #[pyfunction]
    fn sort(array: ArrayRef, only: Option<Vec<usize>>, vm: &VirtualMachine) -> PyResult {
        wrap_if_supported(array.get().sorted(only.as_deref()), vm)
    }

    #[pyfunction]
    fn argsort(array: ArrayRef, vm: &VirtualMachine) -> PyResult {
        wrap_if_supported(array.get().argsort(), vm)
    }

    #[pyfunction]
    fn search_sorted(sorted: ArrayRef, values: ArrayRef, after_equals: bool, vm: &VirtualMachine) -> PyResult {
        let sorted = sorted.get();
        wrap_if_supported(
            sorted.reshape(&[sorted.size()]).and_then(|sorted| sorted.search_sorted(&values.get(), after_equals)),
            vm,
        )
    }

    #[pyfunction]
    fn flat_nonzero(array: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        wrap(to_array(&array, Some(&DType::Bool), vm)?.flat_nonzero(), vm)
    }

    #[pyfunction]
    fn bincount(values: ArrayRef, weights: Option<ArrayRef>, least_length: usize, vm: &VirtualMachine) -> PyResult {
        wrap(series::bincount(&values.get(), weights.map(|weights| weights.get()).as_ref(), least_length), vm)
    }

    #[pyfunction]
    fn correlate(signal: ArrayRef, kernel: ArrayRef, overhang: usize, count: usize, vm: &VirtualMachine) -> PyResult {
        wrap(series::correlate(&signal.get(), &kernel.get(), overhang, count), vm)
    }

    #[pyfunction]
    fn fft(array: ArrayRef, vm: &VirtualMachine) -> PyResult {
        wrap(heimdall_arrays::fft::transform(&array.get()), vm)
    }

    #[pyfunction]
    fn matmul(left: ArrayRef, right: ArrayRef, vm: &VirtualMachine) -> PyResult {
        wrap_if_supported(linalg::matmul(&left.get(), &right.get()), vm)
    }

    #[pyfunction]
    fn solve(left: ArrayRef, right: ArrayRef, vm: &VirtualMachine) -> PyResult {
        wrap(linalg::solve(&left.get(), &right.get()), vm)
    }

    #[pyfunction]
    fn decompose(name: PyStrRef, matrix: ArrayRef, full: bool, vm: &VirtualMachine) -> PyResult<Vec<PyObjectRef>> {
        let matrix = matrix.get();
        let parts = match &*name.to_string_lossy() {
            "pivots" => linalg::pivots(&matrix).map(|pivots| vec![pivots]),
            "cholesky" => linalg::cholesky(&matrix).map(|lower| vec![lower]),
            "qr" => linalg::qr(&matrix, full).map(Vec::from),
            "svd" => linalg::svd(&matrix, full).map(Vec::from),
            "eigh" => linalg::eigh(&matrix).map(Vec::from),
            "eig" => linalg::eig(&matrix).map(Vec::from),
            _ => Err(Error::Unsupported),
        };
        wrap_all(&parts.or_raise(vm)?, vm)
    }

    #[pyfunction]
    fn positional(value: f64, dtype: TypeRef, precision: Option<usize>) -> String {
        format::positional(value, &dtype.0, precision)
    }

    #[pyfunction]
    fn scientific(value: f64, dtype: TypeRef, precision: Option<usize>) -> (String, i32) {
        format::scientific(value, &dtype.0, precision)
    }

    #[pyfunction]
    fn new_stream() -> PyStream {
        PyStream::new()
    }
}
