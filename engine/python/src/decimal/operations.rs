//! The operations that are methods of `Context`, and most of them of `Decimal` too.

use heimdall_decimal::{Calculation, Decimal, Kind, Outcome};
use rustpython_vm::{FromArgs, Py, PyObjectRef, PyPayload, PyResult, VirtualMachine, pyclass};

use super::context::PyContext;
use super::conversion::required;
use super::number::PyDecimal;

pub(super) type Unary = fn(&mut Calculation, &Decimal) -> Outcome;
pub(super) type Binary = fn(&mut Calculation, &Decimal, &Decimal) -> Outcome;
type Ternary = fn(&mut Calculation, &Decimal, &Decimal, &Decimal) -> Outcome;

impl PyContext {
    pub fn unary(&self, a: &Decimal, operation: Unary, vm: &VirtualMachine) -> PyResult<PyDecimal> {
        self.run([a], vm, move |it: &mut Calculation, [a]: [&Decimal; 1]| operation(it, a)).map(PyDecimal)
    }

    pub fn binary(&self, a: &Decimal, b: &Decimal, operation: Binary, vm: &VirtualMachine) -> PyResult<PyDecimal> {
        self.run([a, b], vm, move |it: &mut Calculation, [a, b]: [&Decimal; 2]| operation(it, a, b)).map(PyDecimal)
    }

    pub fn ternary(&self, operands: [&Decimal; 3], operation: Ternary, vm: &VirtualMachine) -> PyResult<PyDecimal> {
        self.run(operands, vm, move |it: &mut Calculation, [a, b, c]: [&Decimal; 3]| operation(it, a, b, c))
            .map(PyDecimal)
    }

    pub fn divide_with_remainder(&self, a: &Decimal, b: &Decimal, vm: &VirtualMachine) -> PyResult {
        let divide = |it: &mut Calculation, [a, b]: [&Decimal; 2]| it.divide_with_remainder(a, b);
        self.run([a, b], vm, divide).map(|(quotient, rest)| vm.new_pyobj((PyDecimal(quotient), PyDecimal(rest))))
    }
}

#[derive(FromArgs)]
pub(super) struct InContext {
    #[pyarg(any, optional)]
    pub context: Option<PyObjectRef>,
}

#[derive(FromArgs)]
pub(super) struct WithOther {
    pub other: PyObjectRef,
    #[pyarg(any, optional)]
    pub context: Option<PyObjectRef>,
}

/// Each entry is a docstring, a method's name, and what it does.
macro_rules! operations {
    (
        predicates { $($p_doc:tt $p_name:ident: $predicate:expr,)* }
        unary { $($u_doc:tt $u_name:ident: $unary:expr,)* }
        binary { $($b_doc:tt $b_name:ident: $binary:expr,)* }
        unary_of_context { $($cu_doc:tt $cu_name:ident: $context_unary:expr,)* }
        binary_of_context { $($cb_doc:tt $cb_name:ident: $context_binary:expr,)* }
    ) => {
        #[pyclass]
        pub(super) trait DecimalOperations: PyPayload {
            $(
                #[doc = $p_doc]
                #[pymethod]
                fn $p_name(zelf: &Py<PyDecimal>) -> bool {
                    let predicate: fn(&Decimal) -> bool = $predicate;
                    predicate(&zelf.0)
                }
            )*
            $(
                #[doc = $u_doc]
                #[pymethod]
                fn $u_name(zelf: &Py<PyDecimal>, arguments: InContext, vm: &VirtualMachine) -> PyResult<PyDecimal> {
                    PyContext::given_or_current(arguments.context, vm)?.unary(&zelf.0, $unary, vm)
                }
            )*
            $(
                #[doc = $b_doc]
                #[pymethod]
                fn $b_name(zelf: &Py<PyDecimal>, arguments: WithOther, vm: &VirtualMachine) -> PyResult<PyDecimal> {
                    let context = PyContext::given_or_current(arguments.context, vm)?;
                    context.binary(&zelf.0, &*required(&arguments.other, vm)?, $binary, vm)
                }
            )*
        }

        operations! {
            predicates { $($p_doc $p_name: $predicate,)* }
            unary { $($u_doc $u_name: $unary,)* $($cu_doc $cu_name: $context_unary,)* }
            binary { $($b_doc $b_name: $binary,)* $($cb_doc $cb_name: $context_binary,)* }
        }
    };
    (
        predicates { $($p_doc:tt $p_name:ident: $predicate:expr,)* }
        unary { $($u_doc:tt $u_name:ident: $unary:expr,)* }
        binary { $($b_doc:tt $b_name:ident: $binary:expr,)* }
    ) => {
        #[pyclass]
        pub(super) trait ContextOperations: PyPayload {
            $(
                #[doc = $p_doc]
                #[pymethod]
                fn $p_name(_zelf: &Py<PyContext>, x: PyObjectRef, vm: &VirtualMachine) -> PyResult<bool> {
                    let predicate: fn(&Decimal) -> bool = $predicate;
                    Ok(predicate(&*required(&x, vm)?))
                }
            )*
            $(
                #[doc = $u_doc]
                #[pymethod]
                fn $u_name(zelf: &Py<PyContext>, x: PyObjectRef, vm: &VirtualMachine) -> PyResult<PyDecimal> {
                    zelf.unary(&*required(&x, vm)?, $unary, vm)
                }
            )*
            $(
                #[doc = $b_doc]
                #[pymethod]
                fn $b_name(zelf: &Py<PyContext>, x: PyObjectRef, y: PyObjectRef, vm: &VirtualMachine) -> PyResult<PyDecimal> {
                    zelf.binary(&*required(&x, vm)?, &*required(&y, vm)?, $binary, vm)
                }
            )*
        }
    };
}

operations! {
    predicates {
        "Return whether it is neither infinite nor a NaN." is_finite: Decimal::is_finite,
        "Return whether it is an infinity." is_infinite: Decimal::is_infinite,
        "Return whether it is a NaN of either kind." is_nan: Decimal::is_nan,
        "Return whether it is a quiet NaN." is_qnan: |a| a.kind() == Kind::QuietNan,
        "Return whether it has a minus sign, as a zero or a NaN may too." is_signed: Decimal::is_negative,
        "Return whether it is a signaling NaN." is_snan: |a| a.kind() == Kind::SignalingNan,
        "Return whether it is a zero of either sign." is_zero: Decimal::is_zero,
    }
    unary {
        "Return e to this power, rounded to the nearest." exp: Calculation::exp,
        "Return the natural logarithm, rounded to the nearest." ln: Calculation::ln,
        "Return the logarithm to the base ten, rounded to the nearest." log10: Calculation::log10,
        "Return the power of ten of the first digit." logb: Calculation::logb,
        "Swap the zeros and ones that it is written with." logical_invert: Calculation::invert,
        "Return the greatest number of the context that is less." next_minus: Calculation::next_minus,
        "Return the least number of the context that is greater." next_plus: Calculation::next_plus,
        "Round it, and drop the zeros at its end." normalize: Calculation::normalize,
        "Return the square root, rounded to the nearest." sqrt: Calculation::sqrt,
    }
    binary {
        "Return -1, 0 or 1 as a Decimal, or a NaN." compare: Calculation::compare,
        "Compare, and take any NaN as invalid." compare_signal: Calculation::compare_signal,
        "Compare in an order that tells all representations apart."
            compare_total: |_, a, b| Ok((a.compare_total(b) as i64).into()),
        "Compare as compare_total does, without the signs."
            compare_total_mag: |_, a, b| Ok((a.with_sign(false).compare_total(&b.with_sign(false)) as i64).into()),
        "Return the first with the sign of the second, unrounded." copy_sign: |_, a, b| Ok(a.with_sign(b.is_negative())),
        "Return the 'and' of two numbers that are written with zeros and ones." logical_and: Calculation::and,
        "Return the 'or' of two numbers that are written with zeros and ones." logical_or: Calculation::or,
        "Return the 'exclusive or' of two numbers that are written with zeros and ones." logical_xor: Calculation::xor,
        "Return the greater. A quiet NaN loses to any number." max: Calculation::max,
        "Return the one farther from zero." max_mag: Calculation::max_magnitude,
        "Return the lesser. A quiet NaN loses to any number." min: Calculation::min,
        "Return the one nearer to zero." min_mag: Calculation::min_magnitude,
        "Return the neighbour of the first on the side of the second." next_toward: Calculation::next_toward,
        "Return what is left after the nearest multiple of the second." remainder_near: Calculation::remainder_near,
        "Move the digits left by so many places, round in a circle." rotate: Calculation::rotate,
        "Multiply the first by ten to the power of the second." scaleb: Calculation::scaleb,
        "Move the digits left by so many places, and fill with zeros." shift: Calculation::shift,
    }
    unary_of_context {
        "Round x to this context." _apply: |it, a| it.finish(a.clone()),
        "Return abs(x)." abs: Calculation::abs,
        "Return x without its sign, unrounded." copy_abs: |_, a| Ok(a.with_sign(false)),
        "Return x as a Decimal, unrounded." copy_decimal: |_, a| Ok(a.clone()),
        "Return x with the other sign, unrounded." copy_negate: |_, a| Ok(a.with_sign(!a.is_negative())),
        "Return -x." minus: Calculation::minus,
        "Return +x." plus: Calculation::plus,
        "Round x to a whole number, silently." to_integral: Calculation::to_integral,
        "Round x to a whole number, and signal Rounded and Inexact." to_integral_exact: Calculation::to_integral_exact,
        "Round x to a whole number, silently." to_integral_value: Calculation::to_integral,
    }
    binary_of_context {
        "Return x + y." add: Calculation::add,
        "Return x / y." divide: Calculation::divide,
        "Return x // y." divide_int: Calculation::divide_whole,
        "Return x * y." multiply: Calculation::multiply,
        "Return x, rounded to the exponent of y." quantize: Calculation::quantize,
        "Return x % y." remainder: Calculation::remainder,
        "Return x - y." subtract: Calculation::subtract,
    }
}

impl DecimalOperations for PyDecimal {}
impl ContextOperations for PyContext {}
