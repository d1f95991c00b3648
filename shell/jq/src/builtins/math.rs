//! The functions of C's maths library.

use heimdall_json::Value;

use super::Builtin;
use crate::error::{Result, error, fail};

/// The Bessel functions take time in proportion to their order, and cannot be stopped.
const MAX_ORDER: f64 = 1e6;

fn number(value: &Value) -> Result<f64> {
    value.as_number().map_or_else(|| fail(value, "number required"), Ok)
}

/// A function of the input.
macro_rules! unary {
    ($name:literal, $function:expr) => {
        ($name, 0, |_, input, _| Ok($function(number(&input)?).into()))
    };
}

/// A function of two arguments.
macro_rules! binary {
    ($name:literal, $function:expr) => {
        ($name, 2, |_, _, given| Ok($function(number(&given[0])?, number(&given[1])?).into()))
    };
}

pub(super) const BUILTINS: &[Builtin] = &[
    ("infinite", 0, |_, _, _| Ok(f64::INFINITY.into())),
    ("nan", 0, |_, _, _| Ok(f64::NAN.into())),
    ("isinfinite", 0, |_, input, _| Ok(input.as_number().is_some_and(f64::is_infinite).into())),
    ("isnan", 0, |_, input, _| Ok(input.as_number().is_some_and(f64::is_nan).into())),
    ("isnormal", 0, |_, input, _| Ok(input.as_number().is_some_and(f64::is_normal).into())),
    unary!("floor", f64::floor),
    unary!("ceil", f64::ceil),
    unary!("round", f64::round),
    unary!("rint", f64::round_ties_even),
    unary!("nearbyint", f64::round_ties_even),
    unary!("trunc", f64::trunc),
    unary!("fabs", f64::abs),
    unary!("sqrt", f64::sqrt),
    unary!("cbrt", f64::cbrt),
    unary!("exp", f64::exp),
    unary!("exp2", f64::exp2),
    unary!("exp10", |x| 10f64.powf(x)),
    unary!("expm1", f64::exp_m1),
    unary!("log", f64::ln),
    unary!("log2", f64::log2),
    unary!("log10", f64::log10),
    unary!("log1p", f64::ln_1p),
    unary!("sin", f64::sin),
    unary!("cos", f64::cos),
    unary!("tan", f64::tan),
    unary!("asin", f64::asin),
    unary!("acos", f64::acos),
    unary!("atan", f64::atan),
    unary!("sinh", f64::sinh),
    unary!("cosh", f64::cosh),
    unary!("tanh", f64::tanh),
    unary!("asinh", libm::asinh),
    unary!("acosh", libm::acosh),
    unary!("atanh", libm::atanh),
    unary!("erf", libm::erf),
    unary!("erfc", libm::erfc),
    unary!("gamma", libm::lgamma),
    unary!("lgamma", libm::lgamma),
    unary!("tgamma", libm::tgamma),
    unary!("j0", libm::j0),
    unary!("j1", libm::j1),
    unary!("y0", libm::y0),
    unary!("y1", libm::y1),
    unary!("logb", logb),
    unary!("significand", |x| libm::frexp(x).0 * 2.0),
    unary!("frexp", |x| pair(libm::frexp(x))),
    unary!("modf", |x| pair(libm::modf(x))),
    unary!("lgamma_r", |x| pair(libm::lgamma_r(x))),
    binary!("pow", f64::powf),
    binary!("atan2", f64::atan2),
    binary!("hypot", f64::hypot),
    binary!("copysign", f64::copysign),
    binary!("fmin", f64::min),
    binary!("fmax", f64::max),
    binary!("fmod", libm::fmod),
    binary!("fdim", libm::fdim),
    binary!("drem", libm::remainder),
    binary!("remainder", libm::remainder),
    binary!("nextafter", libm::nextafter),
    binary!("nexttoward", libm::nextafter),
    binary!("ldexp", scale),
    binary!("scalbln", scale),
    binary!("scalb", |x, exponent: f64| if exponent.trunc() == exponent { scale(x, exponent) } else { f64::NAN }),
    ("jn", 2, |_, _, given| Ok(libm::jn(order(&given[0])?, number(&given[1])?).into())),
    ("yn", 2, |_, _, given| Ok(libm::yn(order(&given[0])?, number(&given[1])?).into())),
    ("fma", 3, |_, _, given| Ok(number(&given[0])?.mul_add(number(&given[1])?, number(&given[2])?).into())),
];

fn pair((first, second): (f64, impl Into<f64>)) -> Vec<Value> {
    vec![first.into(), second.into().into()]
}

fn scale(x: f64, exponent: f64) -> f64 {
    libm::ldexp(x, exponent as i32)
}

fn logb(x: f64) -> f64 {
    if x == 0.0 || !x.is_finite() { x.abs().log2() } else { libm::ilogb(x).into() }
}

fn order(value: &Value) -> Result<i32> {
    let order = number(value)?;
    if order.abs() > MAX_ORDER {
        return Err(error(format_args!("the order of a Bessel function is past the limit of {MAX_ORDER}")));
    }
    Ok(order as i32)
}
