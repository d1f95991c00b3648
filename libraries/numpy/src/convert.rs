//! Python objects into arrays.

use std::sync::Arc;

use heimdall_arrays::guard::{self, Pace};
use heimdall_arrays::{Array, DType, Error, Index, Kind, Scalar, shape_text};
use rustpython_vm::builtins::{PyBaseExceptionRef, PyBytes, PyComplex, PyFloat, PyInt, PyList, PyStr, PyTuple};
use rustpython_vm::{AsObject, PyObject, PyObjectRef, PyRef, PyResult, VirtualMachine};

use super::array::{NdArray, OBJECT_BYTES};
use super::host::OrRaise;
use super::registry::Registry;
use super::values::{Value, plain};

const MAX_DEPTH: usize = 64;

/// The type and value of a Python or NumPy number or time, unless it is too large for any.
pub(super) fn number(object: &PyObject, vm: &VirtualMachine) -> Option<(DType, Scalar)> {
    if let Some(float) = object.downcast_ref::<PyFloat>() {
        Some((DType::F64, Scalar::Float(float.to_f64())))
    } else if object.class().is(vm.ctx.types.bool_type) {
        Some((DType::Bool, Scalar::Bool(object.is(&vm.ctx.true_value))))
    } else if let Some(int) = object.downcast_ref::<PyInt>() {
        let signed = i64::try_from(int.as_bigint()).map(|value| (DType::I64, Scalar::Int(value)));
        signed.or_else(|_| u64::try_from(int.as_bigint()).map(|value| (DType::U64, Scalar::UInt(value)))).ok()
    } else if let Some(scalar) = object.downcast_ref::<Value>() {
        Some((scalar.dtype.clone(), scalar.value.clone()))
    } else {
        object.downcast_ref::<PyComplex>().map(|complex| (DType::C128, Scalar::Complex(complex.to_complex())))
    }
}

/// The type that an object has as an element, if it is plainly no sequence.
fn own_type(object: &PyObject, vm: &VirtualMachine) -> Option<DType> {
    (number(object, vm).map(|(dtype, _)| dtype))
        .or_else(|| object.downcast_ref::<PyStr>().map(|text| DType::Str(text.char_len().max(1))))
        .or_else(|| object.downcast_ref::<PyBytes>().map(|bytes| DType::Bytes(bytes.as_bytes().len().max(1))))
        .or_else(|| vm.is_none(object).then_some(DType::Object))
}

fn is_for_python(dtype: &DType) -> bool {
    matches!(dtype.kind(), Kind::DateTime | Kind::TimeDelta | Kind::Record)
}

/// An object as one element of a type that is not [for Python](is_for_python).
pub(super) fn element(object: &PyObject, dtype: &DType, vm: &VirtualMachine) -> PyResult<Scalar> {
    let call = |class: &'static rustpython_vm::Py<rustpython_vm::builtins::PyType>| {
        class.as_object().call((object.to_owned(),), vm)
    };
    Ok(match (dtype.kind(), number(object, vm)) {
        (Kind::Object, _) => Scalar::Object(Some(Arc::new(object.to_owned()))),
        (Kind::Str | Kind::Bytes, _) => text(object, dtype, vm)?,
        (Kind::Bool | Kind::Float | Kind::Complex, Some((_, value)))
            if dtype.kind() != Kind::Float || !object.downcastable::<PyComplex>() =>
        {
            value
        }
        (Kind::Signed | Kind::Unsigned, Some((_, Scalar::Int(value)))) if *dtype == DType::I64 => Scalar::Int(value),
        (Kind::Signed | Kind::Unsigned, Some((_, value))) if object.downcastable::<Value>() => value,
        _ if object.downcastable::<PyList>() || object.downcastable::<PyTuple>() => {
            return Err(vm.new_value_error("setting an array element with a sequence."));
        }
        (Kind::Bool, _) => Scalar::Bool(object.to_owned().try_to_bool(vm)?),
        (Kind::Signed | Kind::Unsigned, _) => integer(object, dtype, vm)?,
        _ if vm.is_none(object) => Scalar::Float(f64::NAN),
        (kind, _) => {
            let converted =
                call(if kind == Kind::Complex { vm.ctx.types.complex_type } else { vm.ctx.types.float_type })?;
            number(&converted, vm).map_or(Scalar::Float(f64::NAN), |(_, value)| value)
        }
    })
}

fn integer(object: &PyObject, dtype: &DType, vm: &VirtualMachine) -> PyResult<Scalar> {
    let (int, (least, most)) = (object.try_int(vm)?, dtype.range());
    match i128::try_from(int.as_bigint()) {
        Ok(value) if (least..=most).contains(&value) => Ok(Scalar::Int(value as i64)),
        Ok(value) if i64::try_from(value).is_ok() => {
            let (sign, bits) = (if least == 0 { "u" } else { "" }, dtype.size() * 8);
            Err(vm.new_overflow_error(format!("Python integer {value} out of bounds for {sign}int{bits}")))
        }
        _ => Err(vm.new_overflow_error("Python int too large to convert to C long")),
    }
}

fn text(object: &PyObject, dtype: &DType, vm: &VirtualMachine) -> PyResult<Scalar> {
    Ok(match (dtype, object.downcast_ref::<PyBytes>()) {
        (DType::Bytes(_), Some(bytes)) => Scalar::Bytes(bytes.as_bytes().into()),
        (DType::Bytes(_), None) => Scalar::Bytes(object.str(vm)?.to_string_lossy().as_bytes().into()),
        (_, Some(bytes)) => Scalar::Str(String::from_utf8_lossy(bytes.as_bytes()).into()),
        (_, None) => Scalar::Str(object.str(vm)?.to_string_lossy().into()),
    })
}

/// An array of these elements. A text type of no length gets that of the longest.
fn fill(objects: &[PyObjectRef], mut dtype: DType, shape: &[usize], vm: &VirtualMachine) -> PyResult<Array> {
    if is_for_python(&dtype) {
        return cast(&fill(objects, DType::Object, shape, vm)?, &dtype, vm);
    }
    if let DType::Str(0) | DType::Bytes(0) = dtype {
        let mut longest = 1;
        for object in objects {
            longest = longest.max(match text(object, &dtype, vm)? {
                Scalar::Bytes(bytes) => bytes.len(),
                Scalar::Str(text) => text.chars().count(),
                _ => 0,
            });
        }
        dtype = with_length(&dtype, longest);
    }
    let (array, mut pace) = (Array::zeros(dtype, shape).or_raise(vm)?, Pace::default());
    for (n, object) in objects.iter().enumerate() {
        array.write((n * array.dtype().size()).cast_signed(), &element(object, array.dtype(), vm)?);
        pace.step(32).or_raise(vm)?;
    }
    Ok(array)
}

fn with_length(text: &DType, length: usize) -> DType {
    if text.kind() == Kind::Str { DType::Str(length) } else { DType::Bytes(length) }
}

/// The array itself if it has the type.
pub(super) fn cast(array: &Array, dtype: &DType, vm: &VirtualMachine) -> PyResult<Array> {
    let dtype = match (dtype, array.dtype().text_length()) {
        (DType::Str(0) | DType::Bytes(0), Some(length)) => with_length(dtype, length),
        _ => dtype.clone(),
    };
    match array.cast(&dtype) {
        Err(Error::Unsupported) => {}
        outcome => return outcome.or_raise(vm),
    }
    let registry = Registry::of(vm)?;
    if is_for_python(&dtype) || is_for_python(array.dtype()) {
        let arguments = (registry.array(array.clone(), vm)?, registry.dtype(&dtype, vm)?);
        return Ok(registry.hook("cast", arguments, vm)?.try_into_value::<PyRef<NdArray>>(vm)?.get());
    }
    guard::admit(array.size(), OBJECT_BYTES).or_raise(vm)?;
    // NumPy's scalars print with the digits of their own type, and name themselves when they cannot be parsed.
    let is_printed = matches!(dtype.kind(), Kind::Str | Kind::Bytes) && array.dtype().rank() > Some(1)
        || array.dtype().kind() == Kind::Str && dtype.is_number();
    let object =
        |offset| if is_printed { registry.element(array, offset, vm) } else { Ok(plain(array.read(offset), vm)) };
    let objects: Vec<_> = array.offsets().or_raise(vm)?.into_iter().map(object).collect::<PyResult<_>>()?;
    fill(&objects, dtype, array.shape(), vm)
}

/// What one object of a nested sequence holds.
enum Contents {
    Element,
    Items(Vec<PyObjectRef>),
    Block(Array),
}

fn contents(object: &PyObject, wanted: Option<&DType>, vm: &VirtualMachine) -> PyResult<Contents> {
    Ok(if own_type(object, vm).is_some() {
        Contents::Element
    } else if let Some(list) = object.downcast_ref::<PyList>() {
        Contents::Items(list.borrow_vec().to_vec())
    } else if let Some(tuple) = object.downcast_ref::<PyTuple>() {
        if matches!(wanted, Some(DType::Record(_))) {
            Contents::Element
        } else {
            Contents::Items(tuple.as_slice().to_vec())
        }
    } else if let Some(array) = object.downcast_ref::<NdArray>() {
        Contents::Block(array.get())
    } else {
        // The hook gives a list, an array or `None`.
        let unpacked = Registry::of(vm)?.hook("unpack", (object.to_owned(),), vm)?;
        vm.with_recursion("while making an array", || contents(&unpacked, wanted, vm))?
    })
}

fn ragged(shape: &[usize], vm: &VirtualMachine) -> PyBaseExceptionRef {
    vm.new_value_error(format!(
        "setting an array element with a sequence. The requested array has an inhomogeneous shape after {} dimensions. The detected shape was {} + inhomogeneous part.",
        shape.len(),
        shape_text(shape).replace(',', ", ").replace(", )", ",)")
    ))
}

fn common_type(types: impl Iterator<Item = DType>) -> DType {
    types.reduce(|common, next| common.promote(&next).unwrap_or(DType::Object)).unwrap_or(DType::F64)
}

fn stack(blocks: &[Array], wanted: Option<&DType>, shape: &[usize], vm: &VirtualMachine) -> PyResult<Array> {
    let blocks: Vec<_> =
        blocks.iter().map(|block| cast(block, wanted.unwrap_or(block.dtype()), vm)).collect::<PyResult<_>>()?;
    let (dtype, inner) = (common_type(blocks.iter().map(|block| block.dtype().clone())), blocks[0].shape());
    let stacked = Array::zeros(dtype, &[&[blocks.len()], inner].concat()).or_raise(vm)?;
    for (n, block) in (0..).zip(&blocks) {
        stacked.set(&[Index::At(n)], &cast(block, stacked.dtype(), vm)?).or_raise(vm)?;
    }
    stacked.reshape(&[shape, inner].concat()).or_raise(vm)
}

/// As `asarray`. Nested sequences are opened one level at a time.
pub(super) fn to_array(object: &PyObject, wanted: Option<&DType>, vm: &VirtualMachine) -> PyResult<Array> {
    if let Some(array) = object.downcast_ref::<NdArray>().map(|array| array.get()) {
        return wanted.map_or_else(|| Ok(array.clone()), |dtype| cast(&array, dtype, vm));
    }
    if let Some(scalar) = object.downcast_ref::<Value>() {
        let array = Array::from_scalar(&scalar.value, scalar.dtype.clone()).or_raise(vm)?;
        return cast(&array, wanted.unwrap_or(&scalar.dtype), vm);
    }
    let (mut level, mut shape) = (vec![object.to_owned()], Vec::new());
    while !level.is_empty() && shape.len() <= MAX_DEPTH {
        match open(&mut level, wanted, vm)? {
            Level::Elements => break,
            Level::Opened(length) => shape.push(length),
            Level::Blocks(blocks) => return stack(&blocks, wanted, &shape, vm),
            Level::Ragged if wanted == Some(&DType::Object) => break,
            Level::Ragged => return Err(ragged(&shape, vm)),
        }
    }
    let found = || common_type(level.iter().map(|object| own_type(object, vm).unwrap_or(DType::Object)));
    fill(&level, wanted.cloned().unwrap_or_else(found), &shape, vm)
}

enum Level {
    Elements,
    /// Each object was replaced by this many.
    Opened(usize),
    /// Arrays of one shape.
    Blocks(Vec<Array>),
    Ragged,
}

fn open(level: &mut Vec<PyObjectRef>, wanted: Option<&DType>, vm: &VirtualMachine) -> PyResult<Level> {
    let mut blocks: Vec<Array> = Vec::new();
    if !level[0].downcastable::<PyList>() {
        for object in level.iter() {
            match contents(object, wanted, vm)? {
                Contents::Block(block) if blocks.first().is_none_or(|first| first.shape() == block.shape()) => {
                    blocks.push(block)
                }
                _ => break,
            }
        }
    }
    if blocks.len() == level.len() {
        return Ok(Level::Blocks(blocks));
    }
    let (count, mut next, mut common, mut pace) = (level.len(), Vec::new(), None, Pace::default());
    for object in level.iter_mut() {
        let items = match contents(object, wanted, vm)? {
            Contents::Element => None,
            Contents::Items(items) => Some(items),
            Contents::Block(block) if block.ndim() == 0 => {
                *object = Registry::of(vm)?.result(block, vm)?;
                None
            }
            Contents::Block(block) => Some(Registry::of(vm)?.array(block, vm)?.try_to_value(vm)?),
        };
        let length = items.as_ref().map(Vec::len);
        if common.is_none() {
            next = guard::reserve(count.saturating_mul(length.unwrap_or(0))).or_raise(vm)?;
        }
        if *common.get_or_insert(length) != length {
            return Ok(Level::Ragged);
        }
        next.extend(items.into_iter().flatten());
        pace.step(length.unwrap_or(0) + 16).or_raise(vm)?;
    }
    let Some(length) = common.flatten() else { return Ok(Level::Elements) };
    *level = next;
    Ok(Level::Opened(length))
}
