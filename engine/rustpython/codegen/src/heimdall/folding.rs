//! Arithmetic on constants at compile time, which must give just what it would give at run time.

use num_complex::Complex64;
use num_traits::ToPrimitive;
use rustpython_compiler_core::bytecode::{BinaryOperator, ConstantData};

/// Folds the `1 + 2j` that spells a complex number, and leaves other complex arithmetic to the interpreter.
pub(crate) fn complex(left: &ConstantData, right: &ConstantData, operator: BinaryOperator) -> Option<ConstantData> {
    let (real, value) = match (left, right) {
        (ConstantData::Integer { value: whole }, &ConstantData::Complex { value }) => (whole.to_f64()?, value),
        (&ConstantData::Float { value: real }, &ConstantData::Complex { value }) => (real, value),
        _ => return None,
    };
    let value = match operator {
        BinaryOperator::Add => Complex64::new(real + value.re, value.im),
        BinaryOperator::Subtract => Complex64::new(real - value.re, -value.im),
        _ => return None,
    };
    value.is_finite().then_some(ConstantData::Complex { value })
}
