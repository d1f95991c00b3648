//! The edges of arithmetic.

use malachite_bigint::BigInt;
use num_traits::Signed;

use crate::builtins::PyComplex;
use crate::function::FuncArgs;
use crate::{AsObject, PyResult, VirtualMachine};

/// The largest float, with its sign, if a quotient that is beyond it still rounds to it.
#[cold]
pub(crate) fn rounded_to_largest(numerator: &BigInt, denominator: &BigInt) -> Option<f64> {
    let halfway_to_infinity = (BigInt::from(1) << 1024u32) - (BigInt::from(1) << 970u32);
    let largest = if numerator.is_negative() == denominator.is_negative() { f64::MAX } else { f64::MIN };
    (numerator.abs() < halfway_to_infinity * denominator.abs()).then_some(largest)
}

/// Unless `complex` gets one positional argument alone, it takes the two parts, each of which should be real.
pub(crate) fn check_complex_parts(args: &FuncArgs, vm: &VirtualMachine) -> PyResult<()> {
    if args.args.len() > 2 || (args.args.len() == 1 && args.kwargs.is_empty()) {
        return Ok(());
    }
    for (position, name) in ["real", "imag"].into_iter().enumerate() {
        let Some(part) = args.args.get(position).or_else(|| args.kwargs.get(name)) else { continue };
        let (slots, is_complex) = (&part.class().slots.as_number, part.downcastable::<PyComplex>());
        let is_real = slots.float.load().is_some() || slots.index.load().is_some();
        if is_real && !(is_complex && name == "imag") {
            continue;
        }
        let kind = part.class().fully_qualified_name(vm)?;
        let message = format!("complex() argument '{name}' must be a real number, not {kind}");
        if !is_complex && (name == "imag" || !part.class().has_attr(vm.ctx.names.__complex__)) {
            return Err(vm.new_type_error(message));
        }
        crate::stdlib::_warnings::warn(vm.ctx.exceptions.deprecation_warning, message, 1, vm)?;
    }
    Ok(())
}
