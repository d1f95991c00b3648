//! `_frame_objects`: between Python's objects and columns. `python/_frame_objects.pyi` has the types.

pub(super) use module::module_def;

#[rustpython_vm::pymodule(name = "_frame_objects")]
mod module {
    use std::sync::Arc;

    use heimdall_arrays::guard::{self, Pace};
    use heimdall_arrays::{Array, DType, Kind, Scalar};
    use heimdall_frames::text::{Builder, Text};
    use heimdall_frames::{numbers, take};
    use heimdall_numpy::bridge::{self, OrRaise};
    use rustpython_vm::builtins::{PyBytes, PyFloat, PyInt, PyListRef, PyStr, PyStrRef, PyTypeRef};
    use rustpython_vm::class::PyClassImpl;
    use rustpython_vm::function::OptionalArg;
    use rustpython_vm::types::PyComparisonOp;
    use rustpython_vm::{AsObject, PyObject, PyObjectRef, PyRef, PyResult, VirtualMachine};

    use crate::columns::{self, Flags, Ints, array, bytes_of, text, vector};
    use crate::text::{PyText, part};

    /// The types, beside `float`, that have a value which is not equal to itself.
    const WITH_NAN: [&str; 8] =
        ["NaTType", "Decimal", "float32", "float16", "datetime64", "timedelta64", "complex", "complex128"];

    #[pyattr(name = "Text")]
    fn text_class(_vm: &VirtualMachine) -> PyTypeRef {
        PyText::make_static_type()
    }

    fn is_nan(object: &PyObject) -> bool {
        object.downcast_ref::<PyFloat>().is_some_and(|float| float.to_f64().is_nan())
    }

    fn is_missing(object: &PyObject, vm: &VirtualMachine) -> PyResult<bool> {
        if object.downcastable::<PyStr>() || object.downcastable::<PyInt>() {
            return Ok(false);
        }
        if object.downcastable::<PyFloat>() || vm.is_none(object) {
            return Ok(vm.is_none(object) || is_nan(object));
        }
        let name = object.class().name().to_string();
        if WITH_NAN.contains(&&*name) {
            return object.to_owned().rich_compare(object.to_owned(), PyComparisonOp::Ne, vm)?.try_to_bool(vm);
        }
        Ok(name == "NAType")
    }

    #[pyfunction]
    fn is_na(object: PyObjectRef, vm: &VirtualMachine) -> PyResult<bool> {
        is_missing(&object, vm)
    }

    /// Which of these objects are missing values.
    #[pyfunction]
    fn missing(objects: PyListRef, vm: &VirtualMachine) -> PyResult {
        let (objects, mut pace) = (objects.borrow_vec().to_vec(), Pace::default());
        let mut flags = guard::reserve(objects.len()).or_raise(vm)?;
        for object in &objects {
            pace.step(8).or_raise(vm)?;
            flags.push(u8::from(is_missing(object, vm)?));
        }
        vector(Ok(flags), vm)
    }

    /// An array of exactly these objects, whatever they hold.
    #[pyfunction]
    fn objects(items: PyListRef, vm: &VirtualMachine) -> PyResult {
        let items = items.borrow_vec().to_vec();
        guard::admit(items.len(), 48).or_raise(vm)?;
        bridge::to_python(Array::from_objects(items.into_iter().map(|item| Some(Arc::new(item) as _)).collect()), vm)
    }

    /// The column of a list of plain booleans, integers or floats, or `None`. Floats may have `None` among them.
    #[pyfunction]
    fn numbers_of(items: PyListRef, vm: &VirtualMachine) -> PyResult {
        let items = items.borrow_vec();
        guard::admit(items.len(), 16).or_raise(vm)?;
        let is_bool = |item: &PyObjectRef| item.class().is(vm.ctx.types.bool_type);
        let int = |item: &PyObjectRef| {
            item.downcast_ref::<PyInt>().filter(|_| !is_bool(item)).and_then(|int| i64::try_from(int.as_bigint()).ok())
        };
        let float = |item: &PyObjectRef| match item.downcast_ref::<PyFloat>() {
            Some(float) => Some(float.to_f64()),
            None if vm.is_none(item) => Some(f64::NAN),
            None => int(item).map(|int| int as f64),
        };
        let found = if items.iter().all(|item| vm.is_none(item)) {
            None
        } else if items.iter().all(is_bool) {
            Some(Array::vector(items.iter().map(|item| u8::from(item.is(&vm.ctx.true_value))).collect()))
        } else if let Some(ints) = items.iter().map(int).collect::<Option<Vec<_>>>() {
            Some(Array::vector(ints))
        } else {
            items.iter().map(float).collect::<Option<Vec<_>>>().map(Array::vector)
        };
        found.map_or_else(|| Ok(vm.ctx.none()), |array| bridge::to_python(array, vm))
    }

    /// The column of a list of strings and missing values, or `None` if it holds anything else.
    #[pyfunction]
    fn text_of(items: PyListRef, vm: &VirtualMachine) -> PyResult {
        let (items, mut builder) = (items.borrow_vec().to_vec(), Builder::default());
        for item in &items {
            let value = item.downcast_ref::<PyStr>().map(bytes_of);
            if value.is_none() && !is_missing(item, vm)? {
                return Ok(vm.ctx.none());
            }
            builder.push(value).or_raise(vm)?;
        }
        text(Ok(builder.finish()), vm)
    }

    #[pyfunction]
    fn text_of_bytes(items: Vec<PyRef<PyBytes>>, vm: &VirtualMachine) -> PyResult {
        text(Text::collect(items.iter().map(|item| Some(item.as_bytes()))), vm)
    }

    /// The `repr` of each `int64` or `float64`. A NaN is missing.
    #[pyfunction]
    fn numerals(values: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        let values = array(&values, vm)?;
        guard::admit(values.size(), 24).or_raise(vm)?;
        if values.dtype().kind() == Kind::Float {
            let values = values.dense::<f64>().or_raise(vm)?;
            let values = &*values.read();
            let write = |row: usize, out: &mut _| {
                numbers::write_float(values[row], out);
                !values[row].is_nan()
            };
            return text(Text::generate(values.len(), write), vm);
        }
        let values = values.dense::<i64>().or_raise(vm)?;
        let values = &*values.read();
        let write = |row: usize, out: &mut _| {
            numbers::write_int(values[row], out);
            true
        };
        text(Text::generate(values.len(), write), vm)
    }

    /// Each string as a float, or NaN.
    #[pyfunction]
    fn parse_floats(column: PyRef<PyText>, vm: &VirtualMachine) -> PyResult {
        vector(column.rows().map(f64::NAN, |value| numbers::parse_float(value).unwrap_or(f64::NAN)), vm)
    }

    #[pyfunction]
    fn concat_text(parts: Vec<PyRef<PyText>>, vm: &VirtualMachine) -> PyResult {
        text(Text::concat(&parts.iter().map(|part| part.rows().clone()).collect::<Vec<_>>()), vm)
    }

    #[pyfunction]
    fn join_rows(parts: Vec<PyObjectRef>, length: usize, vm: &VirtualMachine) -> PyResult {
        let parts: Vec<_> = parts.iter().map(|object| part(object, vm)).collect::<PyResult<_>>()?;
        text(Text::join_rows(&parts, length), vm)
    }

    /// With `fill`, the position -1 takes it.
    #[pyfunction]
    fn take(values: PyObjectRef, positions: Ints, fill: OptionalArg<PyObjectRef>, vm: &VirtualMachine) -> PyResult {
        let values = array(&values, vm)?;
        let scalar = |fill: PyObjectRef| -> PyResult<_> {
            Ok(match values.dtype() {
                DType::Object => Scalar::Object(Some(Arc::new(fill))),
                _ if fill.downcastable::<PyFloat>() => Scalar::Float(fill.try_float(vm)?.to_f64()),
                DType::U64 => Scalar::UInt(fill.try_into_value(vm)?),
                _ => Scalar::Int(fill.try_into_value(vm)?),
            })
        };
        let fill = fill.into_option().map(scalar).transpose()?;
        bridge::to_python(take::from_array(&values, &positions.0.read(), fill).or_raise(vm)?, vm)
    }

    #[pyfunction]
    fn has_gaps(positions: Ints) -> bool {
        positions.0.read().iter().fold(0, |all, position| all | position) < 0
    }

    #[pyfunction]
    fn flagged(flags: Flags, vm: &VirtualMachine) -> PyResult {
        vector(take::flagged(&flags.0.read()), vm)
    }

    #[pyfunction]
    fn count_flagged(flags: Flags) -> usize {
        flags.0.read().iter().filter(|&&flag| flag != 0).count()
    }

    /// Whether nothing but this list can reach the elements of the array that is the `attribute` of one of its items.
    /// They may then be changed in place, and nobody can tell that from a copy.
    #[pyfunction]
    fn is_unshared(holder: PyListRef, place: usize, attribute: PyStrRef, vm: &VirtualMachine) -> PyResult<bool> {
        // Each count includes the reference that is taken here.
        let item = holder.borrow_vec().get(place).cloned();
        let Some(item) = item.filter(|item| item.strong_count() == 2) else { return Ok(false) };
        let values = item.get_attr(&attribute, vm)?;
        let is_sole = |array: Array| array.view_count() == 2 && array.writable && array.is_contiguous();
        Ok(values.strong_count() == 2 && columns::array(&values, vm).is_ok_and(is_sole))
    }
}
