//! `decimal.Context`: its settings, and running an operation under them.

use std::ops::RangeInclusive;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU8, Ordering::Relaxed};

use heimdall_decimal::{Calculation, Conditions, Context, Decimal, Notation, Outcome, Rounding, TooLong};
use rustpython_vm::builtins::{PyInt, PyStr, PyType};
use rustpython_vm::function::{FuncArgs, OptionalArg, PySetterValue};
use rustpython_vm::heimdall::{interruptible, room};
use rustpython_vm::types::{Constructor, Initializer, Representable, SetAttr};
use rustpython_vm::{
    AsObject, FromArgs, Py, PyObject, PyObjectRef, PyPayload, PyRef, PyResult, Traverse, VirtualMachine, pyclass,
};

use super::conversion::{self, required};
use super::number::PyDecimal;
use super::operations::ContextOperations;
use super::signals::{self, SignalDictMixin, SignalSet};
use super::state::State;

/// The name of each of [`Rounding::ALL`].
pub(super) const ROUNDINGS: [&str; 8] = [
    "ROUND_UP",
    "ROUND_DOWN",
    "ROUND_CEILING",
    "ROUND_FLOOR",
    "ROUND_HALF_UP",
    "ROUND_HALF_DOWN",
    "ROUND_HALF_EVEN",
    "ROUND_05UP",
];
/// Up to this many digits an operation takes some tens of milliseconds at most, and needs no thread of its own.
pub(super) const QUICK_DIGITS: i64 = 150_000;
/// With the working room of a multiplication.
const BYTES_PER_DIGIT: usize = 2;

/// An operation that can go to another thread.
pub(super) trait Operation<const N: usize, T>:
    Fn(&mut Calculation, [&Decimal; N]) -> Outcome<T> + Clone + Send + 'static
{
}

impl<const N: usize, T, F> Operation<N, T> for F where
    F: Fn(&mut Calculation, [&Decimal; N]) -> Outcome<T> + Clone + Send + 'static
{
}

/// Runs an operation. A long one can be stopped, and first makes sure of its memory.
#[inline]
pub(super) fn calculate<const N: usize, T: Send + 'static>(
    context: Context,
    operands: [&Decimal; N],
    vm: &VirtualMachine,
    operation: impl Operation<N, T>,
) -> PyResult<(T, Conditions)> {
    let mut digits = operands.iter().map(|operand| operand.digits()).sum();
    if digits <= QUICK_DIGITS {
        let mut calculation = Calculation::new(context, QUICK_DIGITS);
        match operation(&mut calculation, operands) {
            Ok(result) => return Ok((result, calculation.conditions)),
            Err(TooLong(needed)) => digits = needed,
        }
    }
    loop {
        let allowed = digits.saturating_mul(2);
        room::check((allowed as usize).saturating_mul(BYTES_PER_DIGIT), vm)?;
        let (operands, operation) = (operands.map(Decimal::clone), operation.clone());
        let work = move || {
            let mut calculation = Calculation::new(context, allowed);
            operation(&mut calculation, operands.each_ref()).map(|result| (result, calculation.conditions))
        };
        match interruptible::abandonable(vm, work)? {
            Ok(result) => return Ok(result),
            Err(TooLong(needed)) => digits = needed,
        }
    }
}

pub(super) fn integer(value: &PyObject, vm: &VirtualMachine) -> PyResult<i64> {
    let value = value.downcast_ref::<PyInt>().ok_or_else(|| vm.new_type_error("an integer is required"))?;
    value.try_to_primitive::<isize>(vm).map(|value| value as i64)
}

pub(super) fn rounding_named(name: &PyObject, vm: &VirtualMachine) -> PyResult<Rounding> {
    let name = name.downcast_ref::<PyStr>().and_then(|name| name.to_str());
    ROUNDINGS.iter().position(|known| Some(*known) == name).map(|place| Rounding::ALL[place]).ok_or_else(|| {
        vm.new_type_error(
            "valid values for rounding are:\n  [ROUND_CEILING, ROUND_FLOOR, ROUND_UP, ROUND_DOWN,\n   \
             ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_HALF_EVEN,\n   ROUND_05UP]",
        )
    })
}

/// The precision, the rounding and the range of results, the signals that have occurred, and those that raise.
#[pyclass(module = "decimal", name = "Context")]
#[derive(Debug, PyPayload)]
pub(super) struct PyContext {
    precision: AtomicI64,
    min_exponent: AtomicI64,
    max_exponent: AtomicI64,
    rounding: AtomicU8,
    clamps: AtomicBool,
    has_capitals: AtomicBool,
    flags: SignalSet,
    traps: SignalSet,
    /// The mappings of those two, once they are asked for. They refer to no object, so they are in no cycle.
    views: [OnceLock<PyObjectRef>; 2],
}

#[derive(FromArgs)]
pub(super) struct Settings {
    #[pyarg(any, optional)]
    prec: Option<PyObjectRef>,
    #[pyarg(any, optional)]
    rounding: Option<PyObjectRef>,
    #[pyarg(any, name = "Emin", optional)]
    min_exponent: Option<PyObjectRef>,
    #[pyarg(any, name = "Emax", optional)]
    max_exponent: Option<PyObjectRef>,
    #[pyarg(any, optional)]
    capitals: Option<PyObjectRef>,
    #[pyarg(any, optional)]
    clamp: Option<PyObjectRef>,
    #[pyarg(any, optional)]
    flags: Option<PyObjectRef>,
    #[pyarg(any, optional)]
    traps: Option<PyObjectRef>,
}

impl PyContext {
    pub fn new(limits: Context, traps: Conditions) -> Self {
        Self {
            precision: limits.precision.into(),
            min_exponent: limits.min_exponent.into(),
            max_exponent: limits.max_exponent.into(),
            rounding: (limits.rounding as u8).into(),
            clamps: limits.clamps.into(),
            has_capitals: true.into(),
            flags: SignalSet::new(Conditions::NONE),
            traps: SignalSet::new(traps),
            views: Default::default(),
        }
    }

    pub fn duplicate(&self) -> Self {
        let copy = Self::new(self.limits(), self.traps.get());
        copy.has_capitals.store(self.has_capitals(), Relaxed);
        copy.flags.set(self.flags.get());
        copy
    }

    pub fn current(vm: &VirtualMachine) -> PyResult<PyRef<Self>> {
        State::of(vm)?.context(vm)
    }

    pub fn given(context: Option<PyObjectRef>, vm: &VirtualMachine) -> PyResult<Option<PyRef<Self>>> {
        context
            .map(|it| it.downcast().map_err(|_| vm.new_type_error("optional argument must be a context")))
            .transpose()
    }

    pub fn given_or_current(context: Option<PyObjectRef>, vm: &VirtualMachine) -> PyResult<PyRef<Self>> {
        Self::given(context, vm)?.map_or_else(|| Self::current(vm), Ok)
    }

    #[inline]
    pub fn limits(&self) -> Context {
        Context {
            precision: self.precision.load(Relaxed),
            rounding: Rounding::ALL[usize::from(self.rounding.load(Relaxed))],
            min_exponent: self.min_exponent.load(Relaxed),
            max_exponent: self.max_exponent.load(Relaxed),
            clamps: self.clamps.load(Relaxed),
        }
    }

    pub fn has_capitals(&self) -> bool {
        self.has_capitals.load(Relaxed)
    }

    /// Sets the flags, and raises nothing.
    pub fn note(&self, conditions: Conditions) {
        self.flags.set(self.flags.get() | conditions);
    }

    /// Sets the flags, and raises if one of them is trapped.
    #[inline]
    pub fn signal(&self, conditions: Conditions, vm: &VirtualMachine) -> PyResult<()> {
        if conditions == Conditions::NONE {
            return Ok(());
        }
        self.note(conditions);
        let trapped = conditions & self.traps.get();
        if trapped == Conditions::NONE { Ok(()) } else { Err(signals::exception(trapped, vm)) }
    }

    #[inline]
    pub fn run<const N: usize, T: Send + 'static>(
        &self,
        operands: [&Decimal; N],
        vm: &VirtualMachine,
        operation: impl Operation<N, T>,
    ) -> PyResult<T> {
        let (result, conditions) = calculate(self.limits(), operands, vm, operation)?;
        self.signal(conditions, vm).map(|()| result)
    }

    pub fn text(&self, number: &Decimal, notation: Notation, vm: &VirtualMachine) -> PyResult<String> {
        let has_capitals = self.has_capitals();
        self.run([number], vm, move |_: &mut Calculation, [a]: [&Decimal; 1]| Ok(a.to_text(notation, has_capitals)))
    }

    pub fn apply(this: &Py<Self>, settings: Settings, vm: &VirtualMachine) -> PyResult<()> {
        let Settings { prec, rounding, min_exponent, max_exponent, capitals, clamp, flags, traps } = settings;
        prec.map(|value| Self::set_prec(this, value, vm)).transpose()?;
        rounding.map(|value| Self::set_rounding(this, value, vm)).transpose()?;
        min_exponent.map(|value| Self::set_min_exponent(this, value, vm)).transpose()?;
        max_exponent.map(|value| Self::set_max_exponent(this, value, vm)).transpose()?;
        capitals.map(|value| Self::set_capitals(this, value, vm)).transpose()?;
        clamp.map(|value| Self::set_clamp(this, value, vm)).transpose()?;
        for (set, value) in [(&this.traps, traps), (&this.flags, flags)] {
            if let Some(value) = value {
                set.set(signals::conditions_of_argument(&value, vm)?);
            }
        }
        Ok(())
    }

    fn view(&self, place: usize, vm: &VirtualMachine) -> PyResult {
        if let Some(view) = self.views[place].get() {
            return Ok(view.clone());
        }
        let view = SignalDictMixin::view([&self.flags, &self.traps][place], vm)?;
        Ok(self.views[place].get_or_init(|| view).clone())
    }
}

fn within(value: &PyObject, range: RangeInclusive<i64>, complaint: &str, vm: &VirtualMachine) -> PyResult<i64> {
    Some(integer(value, vm)?).filter(|value| range.contains(value)).ok_or_else(|| vm.new_value_error(complaint))
}

#[derive(FromArgs)]
struct CreateArguments {
    #[pyarg(positional, optional, py_default = "'0'")]
    num: OptionalArg<PyObjectRef>,
}

#[derive(FromArgs)]
struct PowerArguments {
    a: PyObjectRef,
    b: PyObjectRef,
    #[pyarg(any, optional)]
    modulo: Option<PyObjectRef>,
}

#[pyclass(flags(BASETYPE, IMMUTABLETYPE), with(Constructor, Initializer, Representable, SetAttr, ContextOperations))]
impl PyContext {
    #[pygetset]
    fn prec(zelf: &Py<Self>) -> i64 {
        zelf.limits().precision
    }

    #[pygetset(setter)]
    fn set_prec(zelf: &Py<Self>, value: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        let value = within(&value, 1..=Context::MAX_PRECISION, "valid range for prec is [1, MAX_PREC]", vm)?;
        zelf.precision.store(value, Relaxed);
        Ok(())
    }

    #[pygetset]
    fn rounding(zelf: &Py<Self>, vm: &VirtualMachine) -> PyObjectRef {
        vm.ctx.intern_str(ROUNDINGS[zelf.limits().rounding as usize]).to_object()
    }

    #[pygetset(setter)]
    fn set_rounding(zelf: &Py<Self>, value: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        zelf.rounding.store(rounding_named(&value, vm)? as u8, Relaxed);
        Ok(())
    }

    #[pygetset(name = "Emin")]
    fn min_exponent(zelf: &Py<Self>) -> i64 {
        zelf.limits().min_exponent
    }

    #[pygetset(setter, name = "Emin")]
    fn set_min_exponent(zelf: &Py<Self>, value: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        let value = within(&value, -Context::MAX_EXPONENT..=0, "valid range for Emin is [MIN_EMIN, 0]", vm)?;
        zelf.min_exponent.store(value, Relaxed);
        Ok(())
    }

    #[pygetset(name = "Emax")]
    fn max_exponent(zelf: &Py<Self>) -> i64 {
        zelf.limits().max_exponent
    }

    #[pygetset(setter, name = "Emax")]
    fn set_max_exponent(zelf: &Py<Self>, value: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        let value = within(&value, 0..=Context::MAX_EXPONENT, "valid range for Emax is [0, MAX_EMAX]", vm)?;
        zelf.max_exponent.store(value, Relaxed);
        Ok(())
    }

    #[pygetset]
    fn capitals(zelf: &Py<Self>) -> u8 {
        zelf.has_capitals().into()
    }

    #[pygetset(setter)]
    fn set_capitals(zelf: &Py<Self>, value: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        zelf.has_capitals.store(within(&value, 0..=1, "valid values for capitals are 0 or 1", vm)? == 1, Relaxed);
        Ok(())
    }

    #[pygetset]
    fn clamp(zelf: &Py<Self>) -> u8 {
        zelf.limits().clamps.into()
    }

    #[pygetset(setter)]
    fn set_clamp(zelf: &Py<Self>, value: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        zelf.clamps.store(within(&value, 0..=1, "valid values for clamp are 0 or 1", vm)? == 1, Relaxed);
        Ok(())
    }

    #[pygetset]
    fn flags(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult {
        zelf.view(0, vm)
    }

    #[pygetset(setter)]
    fn set_flags(zelf: &Py<Self>, value: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        signals::conditions_of_mapping(&value, vm).map(|conditions| zelf.flags.set(conditions))
    }

    #[pygetset]
    fn traps(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult {
        zelf.view(1, vm)
    }

    #[pygetset(setter)]
    fn set_traps(zelf: &Py<Self>, value: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        signals::conditions_of_mapping(&value, vm).map(|conditions| zelf.traps.set(conditions))
    }

    /// Unset every flag.
    #[pymethod]
    pub fn clear_flags(zelf: &Py<Self>) {
        zelf.flags.set(Conditions::NONE);
    }

    /// Unset every trap.
    #[pymethod]
    fn clear_traps(zelf: &Py<Self>) {
        zelf.traps.set(Conditions::NONE);
    }

    /// Return a context with the same settings, flags and traps.
    #[pymethod]
    fn copy(zelf: &Py<Self>) -> Self {
        zelf.duplicate()
    }

    #[pymethod]
    fn __copy__(zelf: &Py<Self>) -> Self {
        zelf.duplicate()
    }

    #[pymethod]
    fn __reduce__(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult {
        let numbers =
            [Self::min_exponent(zelf), Self::max_exponent(zelf), Self::capitals(zelf).into(), Self::clamp(zelf).into()];
        let mut arguments = vec![vm.new_pyobj(Self::prec(zelf)), Self::rounding(zelf, vm)];
        arguments.extend(numbers.map(|number| vm.new_pyobj(number)));
        arguments.extend([zelf.flags.classes(vm)?, zelf.traps.classes(vm)?].map(|classes| vm.new_pyobj(classes)));
        Ok(vm.new_pyobj((zelf.class().to_owned(), vm.ctx.new_tuple(arguments))))
    }

    /// Return Emin - prec + 1, the exponent of the least number above zero.
    #[pymethod(name = "Etiny")]
    fn tiny_exponent(zelf: &Py<Self>) -> i64 {
        zelf.limits().tiny_exponent()
    }

    /// Return Emax - prec + 1, the exponent of the greatest finite number.
    #[pymethod(name = "Etop")]
    fn top_exponent(zelf: &Py<Self>) -> i64 {
        zelf.limits().top_exponent()
    }

    /// Return Decimal(10).
    #[pymethod]
    fn radix(_zelf: &Py<Self>) -> PyDecimal {
        PyDecimal(10.into())
    }

    /// Make a Decimal that is rounded to this context. Text may have no spaces or underscores.
    #[pymethod]
    fn create_decimal(zelf: &Py<Self>, arguments: CreateArguments, vm: &VirtualMachine) -> PyResult<PyDecimal> {
        let Some(value) = arguments.num.into_option() else { return Ok(PyDecimal(0.into())) };
        match conversion::of_any(&value, false, |conditions| zelf.signal(conditions, vm), vm)? {
            Some(number) => zelf.unary(&number, Calculation::adopt, vm),
            None => zelf.signal(Conditions::CONVERSION_SYNTAX, vm).map(|()| PyDecimal(Decimal::NAN)),
        }
    }

    /// Make a Decimal from a float or an int, rounded to this context.
    #[pymethod]
    fn create_decimal_from_float(zelf: &Py<Self>, f: PyObjectRef, vm: &VirtualMachine) -> PyResult<PyDecimal> {
        zelf.unary(&conversion::of_float_or_int(&f, vm)?, Calculation::adopt, vm)
    }

    /// Return x, which is always canonical.
    #[pymethod]
    fn canonical(_zelf: &Py<Self>, x: PyObjectRef, vm: &VirtualMachine) -> PyResult<PyRef<PyDecimal>> {
        x.downcast().map_err(|_| vm.new_type_error("argument must be a Decimal"))
    }

    /// Return True.
    #[pymethod]
    fn is_canonical(zelf: &Py<Self>, x: PyObjectRef, vm: &VirtualMachine) -> PyResult<bool> {
        Self::canonical(zelf, x, vm).map(|_| true)
    }

    /// Return whether x is finite, not zero, and not subnormal.
    #[pymethod]
    fn is_normal(zelf: &Py<Self>, x: PyObjectRef, vm: &VirtualMachine) -> PyResult<bool> {
        Ok(required(&x, vm)?.is_normal(&zelf.limits()))
    }

    /// Return whether x is too small to have the full precision.
    #[pymethod]
    fn is_subnormal(zelf: &Py<Self>, x: PyObjectRef, vm: &VirtualMachine) -> PyResult<bool> {
        Ok(required(&x, vm)?.is_subnormal(&zelf.limits()))
    }

    /// Return the class of x, such as '+Normal' or 'NaN'.
    #[pymethod]
    fn number_class(zelf: &Py<Self>, x: PyObjectRef, vm: &VirtualMachine) -> PyResult<&'static str> {
        Ok(required(&x, vm)?.class(&zelf.limits()))
    }

    /// Return whether x and y have the same exponent.
    #[pymethod]
    fn same_quantum(_zelf: &Py<Self>, x: PyObjectRef, y: PyObjectRef, vm: &VirtualMachine) -> PyResult<bool> {
        Ok(required(&x, vm)?.has_same_quantum(&*required(&y, vm)?))
    }

    /// Write x, in scientific notation if it needs an exponent.
    #[pymethod]
    fn to_sci_string(zelf: &Py<Self>, x: PyObjectRef, vm: &VirtualMachine) -> PyResult<String> {
        zelf.text(&*required(&x, vm)?, Notation::Scientific, vm)
    }

    /// Write x, with a multiple of three if it needs an exponent.
    #[pymethod]
    fn to_eng_string(zelf: &Py<Self>, x: PyObjectRef, vm: &VirtualMachine) -> PyResult<String> {
        zelf.text(&*required(&x, vm)?, Notation::Engineering, vm)
    }

    /// Return (x // y, x % y).
    #[pymethod]
    fn divmod(zelf: &Py<Self>, x: PyObjectRef, y: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        zelf.divide_with_remainder(&*required(&x, vm)?, &*required(&y, vm)?, vm)
    }

    /// Return x * y + z, rounded once.
    #[pymethod]
    fn fma(
        zelf: &Py<Self>,
        x: PyObjectRef,
        y: PyObjectRef,
        z: PyObjectRef,
        vm: &VirtualMachine,
    ) -> PyResult<PyDecimal> {
        let (x, y, z) = (required(&x, vm)?, required(&y, vm)?, required(&z, vm)?);
        zelf.ternary([&x, &y, &z], Calculation::fused_multiply_add, vm)
    }

    /// Return a ** b, or with three whole numbers the exact (a ** b) % modulo.
    #[pymethod]
    fn power(zelf: &Py<Self>, arguments: PowerArguments, vm: &VirtualMachine) -> PyResult<PyDecimal> {
        let (a, b) = (required(&arguments.a, vm)?, required(&arguments.b, vm)?);
        match &arguments.modulo {
            Some(modulo) => zelf.ternary([&a, &b, &*required(modulo, vm)?], Calculation::power_modulo, vm),
            None => zelf.binary(&a, &b, Calculation::power, vm),
        }
    }
}

impl Constructor for PyContext {
    type Args = FuncArgs;

    fn py_new(_: &Py<PyType>, _: FuncArgs, vm: &VirtualMachine) -> PyResult<Self> {
        Ok(State::of(vm)?.default.duplicate())
    }
}

impl Initializer for PyContext {
    type Args = Settings;

    fn init(this: &Py<Self>, settings: Settings, vm: &VirtualMachine) -> PyResult<()> {
        Self::apply(this, settings, vm)
    }
}

impl SetAttr for PyContext {
    fn setattro(this: &Py<Self>, name: &Py<PyStr>, value: PySetterValue, vm: &VirtualMachine) -> PyResult<()> {
        match value {
            PySetterValue::Delete => Err(vm.new_attribute_error("context attributes cannot be deleted")),
            PySetterValue::Assign(_) => this.as_object().generic_setattr(name, value, vm),
        }
    }
}

impl Representable for PyContext {
    fn repr_str(this: &Py<Self>, _: &VirtualMachine) -> PyResult<String> {
        let Context { precision, rounding, min_exponent, max_exponent, .. } = this.limits();
        Ok(format!(
            "Context(prec={precision}, rounding={}, Emin={min_exponent}, Emax={max_exponent}, capitals={}, clamp={}, \
             flags=[{}], traps=[{}])",
            ROUNDINGS[rounding as usize],
            Self::capitals(this),
            Self::clamp(this),
            this.flags.names(),
            this.traps.names(),
        ))
    }
}

/// What `localcontext` returns.
#[pyclass(module = "decimal", name = "ContextManager", traverse)]
#[derive(Debug, PyPayload)]
pub(super) struct ContextManager {
    pub inner: PyRef<PyContext>,
    pub outer: PyRef<PyContext>,
}

#[pyclass(flags(DISALLOW_INSTANTIATION, IMMUTABLETYPE))]
impl ContextManager {
    #[pymethod]
    fn __enter__(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<PyRef<PyContext>> {
        State::of(vm)?.set_context(zelf.inner.clone(), vm).map(|()| zelf.inner.clone())
    }

    #[pymethod]
    fn __exit__(zelf: &Py<Self>, _error: FuncArgs, vm: &VirtualMachine) -> PyResult<()> {
        State::of(vm)?.set_context(zelf.outer.clone(), vm)
    }
}
