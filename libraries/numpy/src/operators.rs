//! Arithmetic and comparisons, for arrays and scalars alike.

use heimdall_arrays::{Array, Binary, DType, Error, Faults, Scalar, Unary};
use rustpython_vm::builtins::{PyBytes, PyComplex, PyFloat, PyInt, PyList, PyStr, PyTuple};
use rustpython_vm::function::{Either, PyComparisonValue};
use rustpython_vm::protocol::PyNumberMethods;
use rustpython_vm::types::PyComparisonOp;
use rustpython_vm::{AsObject, PyObject, PyObjectRef, PyResult, VirtualMachine};

use super::array::NdArray;
use super::convert::{number, to_array};
use super::dispatch::overridden;
use super::host::OrRaise;
use super::registry::Registry;

pub(super) const ARITHMETIC_METHODS: PyNumberMethods = PyNumberMethods {
    add: Some(|a, b, vm| operator(Binary::Add, a, b, vm)),
    subtract: Some(|a, b, vm| operator(Binary::Subtract, a, b, vm)),
    multiply: Some(|a, b, vm| operator(Binary::Multiply, a, b, vm)),
    true_divide: Some(|a, b, vm| operator(Binary::Divide, a, b, vm)),
    floor_divide: Some(|a, b, vm| operator(Binary::FloorDivide, a, b, vm)),
    remainder: Some(|a, b, vm| operator(Binary::Remainder, a, b, vm)),
    divmod: Some(divmod),
    power: Some(
        |a, b, modulus, vm| {
            if vm.is_none(modulus) { operator(Binary::Power, a, b, vm) } else { Ok(vm.ctx.not_implemented()) }
        },
    ),
    and: Some(|a, b, vm| operator(Binary::And, a, b, vm)),
    or: Some(|a, b, vm| operator(Binary::Or, a, b, vm)),
    xor: Some(|a, b, vm| operator(Binary::Xor, a, b, vm)),
    lshift: Some(|a, b, vm| operator(Binary::LeftShift, a, b, vm)),
    rshift: Some(|a, b, vm| operator(Binary::RightShift, a, b, vm)),
    negative: Some(|a, vm| unary_operator(Unary::Negative, &a, vm)),
    positive: Some(|a, vm| unary_operator(Unary::Positive, &a, vm)),
    absolute: Some(|a, vm| unary_operator(Unary::Absolute, &a, vm)),
    invert: Some(|a, vm| unary_operator(Unary::Invert, &a, vm)),
    ..PyNumberMethods::NOT_IMPLEMENTED
};

pub(super) static ARITHMETIC: PyNumberMethods = ARITHMETIC_METHODS;

pub(super) static ARRAY_ARITHMETIC: PyNumberMethods = PyNumberMethods {
    inplace_add: Some(|a, b, vm| in_place(Binary::Add, a, b, vm)),
    inplace_subtract: Some(|a, b, vm| in_place(Binary::Subtract, a, b, vm)),
    inplace_multiply: Some(|a, b, vm| in_place(Binary::Multiply, a, b, vm)),
    inplace_true_divide: Some(|a, b, vm| in_place(Binary::Divide, a, b, vm)),
    inplace_floor_divide: Some(|a, b, vm| in_place(Binary::FloorDivide, a, b, vm)),
    inplace_remainder: Some(|a, b, vm| in_place(Binary::Remainder, a, b, vm)),
    inplace_power: Some(|a, b, _, vm| in_place(Binary::Power, a, b, vm)),
    inplace_and: Some(|a, b, vm| in_place(Binary::And, a, b, vm)),
    inplace_or: Some(|a, b, vm| in_place(Binary::Or, a, b, vm)),
    inplace_xor: Some(|a, b, vm| in_place(Binary::Xor, a, b, vm)),
    inplace_lshift: Some(|a, b, vm| in_place(Binary::LeftShift, a, b, vm)),
    inplace_rshift: Some(|a, b, vm| in_place(Binary::RightShift, a, b, vm)),
    ..ARITHMETIC_METHODS
};

pub(super) fn compare(
    left: &PyObject,
    right: &PyObject,
    op: PyComparisonOp,
    vm: &VirtualMachine,
) -> PyResult<Either<PyObjectRef, PyComparisonValue>> {
    let operation = match op {
        PyComparisonOp::Eq => Binary::Equal,
        PyComparisonOp::Ne => Binary::NotEqual,
        PyComparisonOp::Lt => Binary::Less,
        PyComparisonOp::Le => Binary::LessEqual,
        PyComparisonOp::Gt => Binary::Greater,
        _ => Binary::GreaterEqual,
    };
    let result = operator(operation, left, right, vm)?;
    Ok(if result.is(&vm.ctx.not_implemented) {
        Either::B(PyComparisonValue::NotImplemented)
    } else {
        Either::A(result)
    })
}

/// As [`binary`], but an operand of another class may override it, and a sequence is repeated by a scalar.
fn operator(operation: Binary, left: &PyObject, right: &PyObject, vm: &VirtualMachine) -> PyResult {
    if let Some(result) = quickly(operation, left, right, vm) {
        return result;
    }
    if let Some(result) = overridden(operation.name(), &[left, right], false, vm)? {
        return Ok(result);
    }
    let has_array = left.downcastable::<NdArray>() || right.downcastable::<NdArray>();
    let is_sequence = |side: &PyObject| {
        side.downcastable::<PyList>()
            || side.downcastable::<PyTuple>()
            || side.downcastable::<PyStr>()
            || side.downcastable::<PyBytes>()
    };
    if operation == Binary::Multiply && !has_array && (is_sequence(left) || is_sequence(right)) {
        return Ok(vm.ctx.not_implemented());
    }
    in_full(operation, left, right, vm)
}

fn unary_operator(operation: Unary, operand: &PyObject, vm: &VirtualMachine) -> PyResult {
    overridden(operation.name(), &[operand], false, vm)?.map_or_else(|| unary(operation, operand, vm), Ok)
}

fn divmod(left: &PyObject, right: &PyObject, vm: &VirtualMachine) -> PyResult {
    if let Some(result) = overridden("divmod", &[left, right], false, vm)? {
        return Ok(result);
    }
    Ok(vm.new_pyobj((binary(Binary::FloorDivide, left, right, vm)?, binary(Binary::Remainder, left, right, vm)?)))
}

pub(super) fn binary(operation: Binary, left: &PyObject, right: &PyObject, vm: &VirtualMachine) -> PyResult {
    quickly(operation, left, right, vm).unwrap_or_else(|| in_full(operation, left, right, vm))
}

/// The everyday arithmetic of two 64-bit scalars, when nothing goes wrong in it.
fn quickly(operation: Binary, left: &PyObject, right: &PyObject, vm: &VirtualMachine) -> Option<PyResult> {
    use Binary::*;
    let wide = |object| {
        number(object, vm).filter(|(dtype, _)| matches!(dtype, DType::I64 | DType::F64)).map(|(_, value)| value)
    };
    let (dtype, value) = match (wide(left)?, wide(right)?) {
        (Scalar::Int(x), Scalar::Int(y)) if operation.is_comparison() => {
            (DType::Bool, Scalar::Bool(operation.holds(Some(x.cmp(&y)))))
        }
        (x, y) if operation.is_comparison() => {
            (DType::Bool, Scalar::Bool(operation.holds(x.to_f64().partial_cmp(&y.to_f64()))))
        }
        (Scalar::Int(x), Scalar::Int(y)) if operation != Divide => {
            let result = match operation {
                Add => x.checked_add(y),
                Subtract => x.checked_sub(y),
                Multiply => x.checked_mul(y),
                FloorDivide if y > 0 => x.checked_div_euclid(y),
                Remainder if y > 0 => x.checked_rem_euclid(y),
                _ => None,
            };
            (DType::I64, Scalar::Int(result?))
        }
        (x, y) => {
            let (x, y) = (x.to_f64(), y.to_f64());
            let result = match operation {
                Add => x + y,
                Subtract => x - y,
                Multiply => x * y,
                Divide => x / y,
                Power => x.powf(y),
                _ => return None,
            };
            (DType::F64, Scalar::Float(result.is_finite().then_some(result)?))
        }
    };
    Some(Registry::of(vm).and_then(|registry| registry.scalar(&dtype, value, vm)))
}

/// Both as arrays. A Python number takes the other's type if that is of its kind, and with `strict` must fit it.
pub(super) fn operands(left: &PyObject, right: &PyObject, strict: bool, vm: &VirtualMachine) -> PyResult<[Array; 2]> {
    let registry = Registry::of(vm)?;
    let literal_type = |object: &PyObject| match () {
        () if registry.is_wide_scalar(object) || object.class().is(vm.ctx.types.bool_type) => None,
        () if object.downcastable::<PyInt>() => Some(DType::I64),
        () if object.downcastable::<PyFloat>() => Some(DType::F64),
        () => object.downcastable::<PyComplex>().then_some(DType::C128),
    };
    let beside = |literal: &PyObject, own: DType, other: &PyObject| {
        let other = to_array(other, None, vm)?;
        let dtype = other.dtype().promote_literal(&own).filter(DType::is_number);
        let literal = to_array(literal, dtype.as_ref(), vm)
            .or_else(|error| if strict { Err(error) } else { to_array(literal, None, vm) });
        PyResult::Ok([literal?, other])
    };
    match (literal_type(left), literal_type(right)) {
        (Some(own), None) => beside(left, own, right),
        (None, Some(own)) => beside(right, own, left).map(|[right, left]| [left, right]),
        _ => Ok([to_array(left, None, vm)?, to_array(right, None, vm)?]),
    }
}

fn in_full(operation: Binary, left: &PyObject, right: &PyObject, vm: &VirtualMachine) -> PyResult {
    let sources = [left, right];
    let is_scalar = !left.downcastable::<NdArray>() && !right.downcastable::<NdArray>();
    let [left, right] = operands(left, right, !operation.is_comparison() && operation != Binary::Divide, vm)?;
    let mut faults = Faults::default();
    let outcome = operation.apply(&left, &right, &mut faults);
    if let (Ok(result), true) = (&outcome, is_scalar && left.ndim() + right.ndim() == 0) {
        faults.overflow |= has_wrapped(operation, [&left, &right, result]);
    }
    let prefix = if is_scalar && left.ndim() + right.ndim() == 0 { "scalar " } else { "" };
    Registry::of(vm)?.in_class_of(
        &sources,
        finish(outcome, [prefix, operation.name()], &[left, right], faults, vm)?,
        vm,
    )
}

/// NumPy warns when integer scalars wrap round, though not when arrays do.
fn has_wrapped(operation: Binary, values: [&Array; 3]) -> bool {
    let [x, y, result] = values.map(|array| array.read(array.offset()).to_f64());
    let exact = match operation {
        Binary::Add => x + y,
        Binary::Subtract => x - y,
        Binary::Multiply => x * y,
        _ => result,
    };
    values[2].dtype().is_integer() && (exact - result).abs() > values[2].dtype().range().1 as f64
}

pub(super) fn unary(operation: Unary, operand: &PyObject, vm: &VirtualMachine) -> PyResult {
    let (array, mut faults) = (to_array(operand, None, vm)?, Faults::default());
    let outcome = operation.apply(&array, &mut faults);
    Registry::of(vm)?.in_class_of(&[operand], finish(outcome, ["", operation.name()], &[array], faults, vm)?, vm)
}

fn finish(
    outcome: heimdall_arrays::Result<Array>,
    [prefix, name]: [&str; 2],
    operands: &[Array],
    faults: Faults,
    vm: &VirtualMachine,
) -> PyResult {
    let registry = Registry::of(vm)?;
    if matches!(outcome, Err(Error::Unsupported)) {
        let operands: Vec<_> =
            operands.iter().map(|array| registry.array(array.clone(), vm)).collect::<PyResult<_>>()?;
        return registry.hook("apply", (name.to_owned(), vm.ctx.new_list(operands)), vm);
    }
    let result = outcome.or_raise(vm)?;
    if faults != Faults::default() {
        registry.hook("report", (format!("{prefix}{name}"), faults.divide, faults.overflow, faults.invalid), vm)?;
    }
    registry.result(result, vm)
}

fn in_place(operation: Binary, target: &PyObject, operand: &PyObject, vm: &VirtualMachine) -> PyResult {
    if let Some(result) = overridden(operation.name(), &[target, operand], true, vm)? {
        return Ok(result);
    }
    let result = in_full(operation, target, operand, vm)?;
    let (to, from) = (to_array(target, None, vm)?, to_array(&result, None, vm)?);
    if to.dtype() != from.dtype() || to.shape() != from.shape() || !to.writable {
        return Registry::of(vm)?.hook("store", (operation.name().to_owned(), result, target.to_owned()), vm);
    }
    to.assign(&from).or_raise(vm).map(|()| target.to_owned())
}
