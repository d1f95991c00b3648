//! `decimal.Decimal`.

use std::cmp::Ordering;

use heimdall_decimal::{Calculation, Conditions, Context, Decimal, Format, Kind, Notation, Punctuation, Rounding};
use rustpython_vm::builtins::{PyComplex, PyDict, PyInt, PyIntRef, PyStr, PyStrRef, PyType, PyTypeRef};
use rustpython_vm::common::hash::{PyHash, hash_object_id};
use rustpython_vm::function::{FuncArgs, OptionalArg, PyComparisonValue};
use rustpython_vm::protocol::PyNumberMethods;
use rustpython_vm::stdlib::_warnings;
use rustpython_vm::types::{AsNumber, Comparable, Constructor, Hashable, PyComparisonOp, Representable};
use rustpython_vm::{
    AsObject, FromArgs, Py, PyObject, PyObjectRef, PyPayload, PyRef, PyResult, VirtualMachine, pyclass,
};

use super::context::{Operation, PyContext, calculate, integer, rounding_named};
use super::conversion::{self, operand, required};
use super::operations::{Binary, DecimalOperations, InContext, Unary, WithOther};
use super::state::State;

/// A number in decimal floating point, made exactly from an int, a string, a float or a tuple.
#[pyclass(module = "decimal", name = "Decimal")]
#[derive(Debug, PyPayload)]
pub(super) struct PyDecimal(pub Decimal);

#[derive(FromArgs)]
pub(super) struct NewArguments {
    #[pyarg(any, optional, py_default = "'0'")]
    value: OptionalArg<PyObjectRef>,
    #[pyarg(any, optional)]
    context: Option<PyObjectRef>,
}

#[derive(FromArgs)]
struct RoundingArguments {
    #[pyarg(any, optional)]
    rounding: Option<PyObjectRef>,
    #[pyarg(any, optional)]
    context: Option<PyObjectRef>,
}

#[derive(FromArgs)]
struct QuantizeArguments {
    exp: PyObjectRef,
    #[pyarg(flatten)]
    how: RoundingArguments,
}

#[derive(FromArgs)]
struct FmaArguments {
    other: PyObjectRef,
    third: PyObjectRef,
    #[pyarg(any, optional)]
    context: Option<PyObjectRef>,
}

impl RoundingArguments {
    fn run<const N: usize>(
        self,
        operands: [&Decimal; N],
        vm: &VirtualMachine,
        operation: impl Operation<N, Decimal>,
    ) -> PyResult<PyDecimal> {
        let context = PyContext::given_or_current(self.context, vm)?;
        let mut limits = context.limits();
        if let Some(name) = &self.rounding {
            limits.rounding = rounding_named(name, vm)?;
        }
        let (result, conditions) = calculate(limits, operands, vm, operation)?;
        context.signal(conditions, vm).map(|()| PyDecimal(result))
    }
}

impl PyDecimal {
    /// Runs an operation that no context bears on.
    fn convert<T: Send + 'static>(&self, vm: &VirtualMachine, operation: impl Operation<1, T>) -> PyResult<T> {
        calculate(Context::WIDEST, [&self.0], vm, operation).map(|(result, _)| result)
    }

    fn text(&self, vm: &VirtualMachine) -> PyResult<String> {
        if !self.0.is_plain() {
            return PyContext::current(vm)?.text(&self.0, Notation::Scientific, vm);
        }
        self.convert(vm, |_: &mut Calculation, [a]: [&Decimal; 1]| Ok(a.to_text(Notation::Scientific, true)))
    }

    fn require_finite(&self, target: &str, vm: &VirtualMachine) -> PyResult<()> {
        match self.0.kind() {
            Kind::Finite => Ok(()),
            Kind::Infinite => Err(vm.new_overflow_error(format!("cannot convert Infinity to {target}"))),
            _ => Err(vm.new_value_error(format!("cannot convert NaN to {target}"))),
        }
    }

    fn to_int(&self, rounding: Rounding, vm: &VirtualMachine) -> PyResult {
        self.require_finite("integer", vm)?;
        let whole = |it: &mut Calculation, [a]: [&Decimal; 1]| it.to_integer(a);
        calculate(Context { rounding, ..Context::WIDEST }, [&self.0], vm, whole).map(|(it, _)| vm.new_pyobj(it))
    }

    fn to_float(&self, vm: &VirtualMachine) -> PyResult<f64> {
        if self.0.kind() == Kind::SignalingNan {
            return Err(vm.new_value_error("cannot convert signaling NaN to float"));
        }
        self.convert(vm, |_: &mut Calculation, [a]: [&Decimal; 1]| Ok(a.to_float()))
    }

    /// A subclass gets the value through its own constructor.
    fn of_class(class: &Py<PyType>, number: Decimal, vm: &VirtualMachine) -> PyResult {
        let number = Self(number).into_pyobject(vm);
        if class.is(Self::class(&vm.ctx)) { Ok(number) } else { class.as_object().call((number,), vm) }
    }
}

/// Takes what `locale.localeconv` gives, but with the sizes of the groups as the characters of a string.
fn punctuation(locale: &PyObject, vm: &VirtualMachine) -> PyResult<Punctuation> {
    let locale =
        locale.downcast_ref::<PyDict>().ok_or_else(|| vm.new_type_error("optional argument must be a dict"))?;
    let text = |key: &str, default: &str| -> PyResult<String> {
        locale.get_item_opt(key, vm)?.map_or_else(|| Ok(default.into()), |value| value.try_into_value(vm))
    };
    let (point, separator, groups) = (text("decimal_point", ".")?, text("thousands_sep", "")?, text("grouping", "")?);
    if !(1..=4).contains(&point.len()) || separator.len() > 4 || !groups.is_ascii() {
        return Err(vm.new_value_error("invalid override dict"));
    }
    Ok(Punctuation { point, separator, groups: groups.into_bytes() })
}

#[pyclass(
    flags(BASETYPE, IMMUTABLETYPE),
    with(Constructor, AsNumber, Comparable, Hashable, Representable, DecimalOperations)
)]
impl PyDecimal {
    #[pyslot]
    fn slot_str(zelf: &PyObject, vm: &VirtualMachine) -> PyResult<PyStrRef> {
        zelf.try_to_ref::<Self>(vm)?.text(vm).map(|text| vm.ctx.new_str(text))
    }

    /// Make a Decimal with the exact value of a float or an int.
    #[pyclassmethod]
    fn from_float(cls: PyTypeRef, f: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        Self::of_class(&cls, conversion::of_float_or_int(&f, vm)?, vm)
    }

    /// Make a Decimal with the exact value of a float, an int or a Decimal.
    #[pyclassmethod]
    fn from_number(cls: PyTypeRef, number: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        if cls.is(Self::class(&vm.ctx)) && number.class().is(&cls) {
            return Ok(number);
        }
        let exact =
            conversion::of_float(&number).map_or_else(|| required(&number, vm).map(|it| it.into_owned()), Ok)?;
        Self::of_class(&cls, exact, vm)
    }

    #[pygetset]
    fn real(zelf: PyRef<Self>) -> PyRef<Self> {
        zelf
    }

    #[pygetset]
    fn imag(_zelf: &Py<Self>) -> Self {
        Self(0.into())
    }

    /// Return itself, since it is real.
    #[pymethod]
    fn conjugate(zelf: PyRef<Self>) -> PyRef<Self> {
        zelf
    }

    /// Return itself, since it is always canonical.
    #[pymethod]
    fn canonical(zelf: PyRef<Self>) -> PyRef<Self> {
        zelf
    }

    /// Return True.
    #[pymethod]
    fn is_canonical(_zelf: &Py<Self>) -> bool {
        true
    }

    /// Return Decimal(10).
    #[pymethod]
    fn radix(_zelf: &Py<Self>) -> Self {
        Self(10.into())
    }

    /// Return the power of ten of the first digit.
    #[pymethod]
    fn adjusted(zelf: &Py<Self>) -> i64 {
        zelf.0.adjusted()
    }

    /// Return it without its sign, unrounded.
    #[pymethod]
    fn copy_abs(zelf: &Py<Self>) -> Self {
        Self(zelf.0.with_sign(false))
    }

    /// Return it with the other sign, unrounded.
    #[pymethod]
    fn copy_negate(zelf: &Py<Self>) -> Self {
        Self(zelf.0.with_sign(!zelf.0.is_negative()))
    }

    /// Return whether it is finite, not zero, and not subnormal.
    #[pymethod]
    fn is_normal(zelf: &Py<Self>, arguments: InContext, vm: &VirtualMachine) -> PyResult<bool> {
        Ok(zelf.0.is_normal(&PyContext::given_or_current(arguments.context, vm)?.limits()))
    }

    /// Return whether it is too small to have the full precision.
    #[pymethod]
    fn is_subnormal(zelf: &Py<Self>, arguments: InContext, vm: &VirtualMachine) -> PyResult<bool> {
        Ok(zelf.0.is_subnormal(&PyContext::given_or_current(arguments.context, vm)?.limits()))
    }

    /// Return its class, such as '+Normal' or 'NaN'.
    #[pymethod]
    fn number_class(zelf: &Py<Self>, arguments: InContext, vm: &VirtualMachine) -> PyResult<&'static str> {
        Ok(zelf.0.class(&PyContext::given_or_current(arguments.context, vm)?.limits()))
    }

    /// Write it, with a multiple of three if it needs an exponent.
    #[pymethod]
    fn to_eng_string(zelf: &Py<Self>, arguments: InContext, vm: &VirtualMachine) -> PyResult<String> {
        PyContext::given_or_current(arguments.context, vm)?.text(&zelf.0, Notation::Engineering, vm)
    }

    /// Return whether both have the same exponent.
    #[pymethod]
    fn same_quantum(zelf: &Py<Self>, arguments: WithOther, vm: &VirtualMachine) -> PyResult<bool> {
        PyContext::given(arguments.context, vm)?;
        Ok(zelf.0.has_same_quantum(&*required(&arguments.other, vm)?))
    }

    /// Round it to the exponent of exp, as in price.quantize(Decimal('0.01')).
    #[pymethod]
    fn quantize(zelf: &Py<Self>, arguments: QuantizeArguments, vm: &VirtualMachine) -> PyResult<Self> {
        let pattern = required(&arguments.exp, vm)?;
        arguments.how.run([&zelf.0, &pattern], vm, |it: &mut Calculation, [a, b]: [&Decimal; 2]| it.quantize(a, b))
    }

    /// Round it to a whole number, silently.
    #[pymethod(name = "to_integral")]
    #[pymethod]
    fn to_integral_value(zelf: &Py<Self>, how: RoundingArguments, vm: &VirtualMachine) -> PyResult<Self> {
        how.run([&zelf.0], vm, |it: &mut Calculation, [a]: [&Decimal; 1]| it.to_integral(a))
    }

    /// Round it to a whole number, and signal Rounded and Inexact.
    #[pymethod]
    fn to_integral_exact(zelf: &Py<Self>, how: RoundingArguments, vm: &VirtualMachine) -> PyResult<Self> {
        how.run([&zelf.0], vm, |it: &mut Calculation, [a]: [&Decimal; 1]| it.to_integral_exact(a))
    }

    /// Return self * other + third, rounded once.
    #[pymethod]
    fn fma(zelf: &Py<Self>, arguments: FmaArguments, vm: &VirtualMachine) -> PyResult<Self> {
        let context = PyContext::given_or_current(arguments.context, vm)?;
        let (other, third) = (required(&arguments.other, vm)?, required(&arguments.third, vm)?);
        context.ternary([&zelf.0, &other, &third], Calculation::fused_multiply_add, vm)
    }

    /// Return its sign, its digits and its exponent.
    #[pymethod]
    fn as_tuple(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult {
        let digits = zelf.convert(vm, |_: &mut Calculation, [a]: [&Decimal; 1]| {
            let is_left_out = a.is_nan() && a.coefficient().is_zero();
            Ok(if is_left_out { String::new() } else { a.coefficient().with_digits(str::to_owned) })
        })?;
        let digits = vm.ctx.new_tuple(digits.bytes().map(|digit| vm.new_pyobj(digit - b'0')).collect());
        let exponent = match zelf.0.kind() {
            Kind::Finite => vm.new_pyobj(zelf.0.exponent()),
            Kind::Infinite => vm.new_pyobj("F"),
            Kind::QuietNan => vm.new_pyobj("n"),
            Kind::SignalingNan => vm.new_pyobj("N"),
        };
        State::of(vm)?.helper("DecimalTuple", vm)?.call((u8::from(zelf.0.is_negative()), digits, exponent), vm)
    }

    /// Return its exact value as a numerator and a positive denominator, in lowest terms.
    #[pymethod]
    fn as_integer_ratio(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult {
        zelf.require_finite("integer ratio", vm)?;
        zelf.convert(vm, |it: &mut Calculation, [a]: [&Decimal; 1]| it.to_fraction(a)).map(|pair| vm.new_pyobj(pair))
    }

    #[pymethod]
    fn __copy__(zelf: PyRef<Self>) -> PyRef<Self> {
        zelf
    }

    #[pymethod]
    fn __deepcopy__(zelf: PyRef<Self>, _memo: PyObjectRef) -> PyRef<Self> {
        zelf
    }

    #[pymethod]
    fn __reduce__(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<(PyTypeRef, (String,))> {
        Ok((zelf.class().to_owned(), (zelf.text(vm)?,)))
    }

    #[pymethod]
    fn __sizeof__(zelf: &Py<Self>) -> usize {
        size_of::<Py<Self>>() + zelf.0.coefficient().allocated()
    }

    #[pymethod]
    fn __round__(zelf: &Py<Self>, ndigits: OptionalArg<PyObjectRef>, vm: &VirtualMachine) -> PyResult {
        let Some(places) = ndigits.into_option() else { return zelf.to_int(Rounding::HalfEven, vm) };
        if !places.downcastable::<PyInt>() {
            return Err(vm.new_type_error("optional arg must be an integer"));
        }
        let exponent = integer(&places, vm)?.saturating_neg();
        let round = move |it: &mut Calculation, [a]: [&Decimal; 1]| it.quantize_to(a, exponent);
        Ok(Self(PyContext::current(vm)?.run([&zelf.0], vm, round)?).into_pyobject(vm))
    }

    #[pymethod]
    fn __trunc__(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult {
        zelf.to_int(Rounding::Down, vm)
    }

    #[pymethod]
    fn __floor__(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult {
        zelf.to_int(Rounding::Floor, vm)
    }

    #[pymethod]
    fn __ceil__(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult {
        zelf.to_int(Rounding::Ceiling, vm)
    }

    #[pymethod]
    fn __complex__(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult {
        Ok(vm.ctx.new_complex(zelf.to_float(vm)?.into()).into())
    }

    /// The kind `n` needs nothing from the locale, since there is only `C`.
    #[pymethod]
    fn __format__(
        zelf: &Py<Self>,
        format_spec: PyObjectRef,
        locale: OptionalArg<PyObjectRef>,
        vm: &VirtualMachine,
    ) -> PyResult<String> {
        let text = format_spec.downcast_ref::<PyStr>().ok_or_else(|| vm.new_type_error("format arg must be str"))?;
        let mut format =
            text.to_str().and_then(Format::parse).ok_or_else(|| vm.new_value_error("invalid format string"))?;
        format.punctuation = locale.into_option().map(|locale| punctuation(&locale, vm)).transpose()?;
        if format.kind == Some('N') {
            let message = "Format specifier 'N' is deprecated and slated for removal in Python 3.18";
            _warnings::warn(vm.ctx.exceptions.deprecation_warning, message.into(), 1, vm)?;
        }
        let context = PyContext::current(vm)?;
        let has_capitals = context.has_capitals();
        context.run([&zelf.0], vm, move |it: &mut Calculation, [a]: [&Decimal; 1]| it.format(a, &format, has_capitals))
    }
}

impl Constructor for PyDecimal {
    type Args = NewArguments;

    fn slot_new(class: PyTypeRef, args: FuncArgs, vm: &VirtualMachine) -> PyResult {
        let arguments: NewArguments = args.bind_for(vm, "Decimal")?;
        if let (OptionalArg::Present(value), None) = (&arguments.value, &arguments.context)
            && class.is(Self::class(&vm.ctx))
            && value.class().is(&class)
        {
            return Ok(value.clone());
        }
        Self::py_new(&class, arguments, vm)?.into_ref_with_type(vm, class).map(Into::into)
    }

    fn py_new(_: &Py<PyType>, arguments: NewArguments, vm: &VirtualMachine) -> PyResult<Self> {
        let context = PyContext::given(arguments.context, vm)?;
        let signal = |conditions| context.clone().map_or_else(|| PyContext::current(vm), Ok)?.signal(conditions, vm);
        let Some(value) = arguments.value.into_option() else { return Ok(Self(0.into())) };
        let condition = match conversion::of_any(&value, true, signal, vm)? {
            Some(number) if number.is_in_range() => return Ok(Self(number)),
            Some(_) => Conditions::INVALID_OPERATION,
            None => Conditions::CONVERSION_SYNTAX,
        };
        signal(condition).map(|()| Self(Decimal::NAN))
    }
}

impl Representable for PyDecimal {
    fn repr_str(this: &Py<Self>, vm: &VirtualMachine) -> PyResult<String> {
        Ok(format!("Decimal('{}')", this.text(vm)?))
    }
}

impl Hashable for PyDecimal {
    fn hash(this: &Py<Self>, vm: &VirtualMachine) -> PyResult<PyHash> {
        if this.0.kind() == Kind::SignalingNan {
            return Err(vm.new_type_error("Cannot hash a signaling NaN value"));
        }
        Ok(this.0.python_hash().unwrap_or_else(|| hash_object_id(this.get_id())))
    }
}

/// A float, or for equality a complex number that is real. Ordering with one may be trapped.
fn inexact_operand(other: &PyObject, is_equality: bool, vm: &VirtualMachine) -> PyResult<Option<Decimal>> {
    let complex =
        || other.downcast_ref::<PyComplex>().map(|it| it.as_complex()).filter(|it| is_equality && it.im == 0.0);
    let Some(number) = conversion::of_float(other).or_else(|| complex().map(|it| Decimal::from_float(it.re))) else {
        return Ok(None);
    };
    let context = PyContext::current(vm)?;
    context.note(Conditions::FLOAT_OPERATION);
    if !is_equality {
        context.signal(Conditions::FLOAT_OPERATION, vm)?;
    }
    Ok(Some(number))
}

impl Comparable for PyDecimal {
    fn cmp(this: &Py<Self>, other: &PyObject, op: PyComparisonOp, vm: &VirtualMachine) -> PyResult<PyComparisonValue> {
        let is_equality = op == PyComparisonOp::Eq || op == PyComparisonOp::Ne;
        let with = |number: &Decimal| (this.0.compare(number), number.kind());
        let (order, kind): (Option<Ordering>, _) = if let Some(number) = operand(other) {
            with(&number)
        } else if let Some(number) = inexact_operand(other, is_equality, vm)? {
            with(&number)
        } else if !vm.is_none(other) && other.is_instance(&*State::of(vm)?.helper("Rational", vm)?, vm)? {
            let part = |name: &'static str| -> PyResult<PyIntRef> { other.get_attr(name, vm)?.try_index(vm) };
            (
                this.0.compare_with_fraction(part("numerator")?.as_bigint(), part("denominator")?.as_bigint()),
                Kind::Finite,
            )
        } else {
            return Ok(PyComparisonValue::NotImplemented);
        };
        if order.is_none() && (!is_equality || [kind, this.0.kind()].contains(&Kind::SignalingNan)) {
            PyContext::current(vm)?.signal(Conditions::INVALID_OPERATION, vm)?;
        }
        Ok(order.map_or(op == PyComparisonOp::Ne, |order| op.eval_ord(order)).into())
    }
}

fn unary(a: &Py<PyDecimal>, operation: Unary, vm: &VirtualMachine) -> PyResult {
    Ok(PyContext::current(vm)?.unary(&a.0, operation, vm)?.into_pyobject(vm))
}

fn binary(a: &PyObject, b: &PyObject, operation: Binary, vm: &VirtualMachine) -> PyResult {
    let (Some(a), Some(b)) = (operand(a), operand(b)) else { return Ok(vm.ctx.not_implemented()) };
    Ok(PyContext::current(vm)?.binary(&a, &b, operation, vm)?.into_pyobject(vm))
}

fn divmod(a: &PyObject, b: &PyObject, vm: &VirtualMachine) -> PyResult {
    let (Some(a), Some(b)) = (operand(a), operand(b)) else { return Ok(vm.ctx.not_implemented()) };
    PyContext::current(vm)?.divide_with_remainder(&a, &b, vm)
}

fn power(a: &PyObject, b: &PyObject, modulus: &PyObject, vm: &VirtualMachine) -> PyResult {
    if vm.is_none(modulus) {
        return binary(a, b, Calculation::power, vm);
    }
    let [Some(a), Some(b), Some(c)] = [a, b, modulus].map(operand) else { return Ok(vm.ctx.not_implemented()) };
    Ok(PyContext::current(vm)?.ternary([&a, &b, &c], Calculation::power_modulo, vm)?.into_pyobject(vm))
}

impl AsNumber for PyDecimal {
    fn as_number() -> &'static PyNumberMethods {
        static METHODS: PyNumberMethods = PyNumberMethods {
            add: Some(|a, b, vm| binary(a, b, Calculation::add, vm)),
            subtract: Some(|a, b, vm| binary(a, b, Calculation::subtract, vm)),
            multiply: Some(|a, b, vm| binary(a, b, Calculation::multiply, vm)),
            true_divide: Some(|a, b, vm| binary(a, b, Calculation::divide, vm)),
            floor_divide: Some(|a, b, vm| binary(a, b, Calculation::divide_whole, vm)),
            remainder: Some(|a, b, vm| binary(a, b, Calculation::remainder, vm)),
            divmod: Some(divmod),
            power: Some(power),
            negative: Some(|a, vm| unary(PyDecimal::number_downcast(a), Calculation::minus, vm)),
            positive: Some(|a, vm| unary(PyDecimal::number_downcast(a), Calculation::plus, vm)),
            absolute: Some(|a, vm| unary(PyDecimal::number_downcast(a), Calculation::abs, vm)),
            boolean: Some(|a, _| Ok(!PyDecimal::number_downcast(a).0.is_zero())),
            int: Some(|a, vm| PyDecimal::number_downcast(a).to_int(Rounding::Down, vm)),
            float: Some(|a, vm| PyDecimal::number_downcast(a).to_float(vm).map(|it| vm.new_pyobj(it))),
            ..PyNumberMethods::NOT_IMPLEMENTED
        };
        &METHODS
    }
}
