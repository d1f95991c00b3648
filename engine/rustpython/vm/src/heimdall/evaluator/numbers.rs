//! Arithmetic on integers that fit in a word, and on floats. A result takes the place of a number that is about to be
//! freed, so a loop seldom allocates. Whatever would raise an error is left to the general operator.

use super::cursor::Cursor;
use crate::PyObject;
use crate::bytecode::BinaryOperator;
use crate::heimdall::objects::known::{cached_int, float, is_cached, new_float, new_int, small_int};

/// Every integer up to this is a float exactly.
const EXACT: u64 = 1 << f64::MANTISSA_DIGITS;

#[inline(always)]
pub(super) fn finish_int(at: Cursor, value: i64) {
    #[inline(never)]
    fn elsewhere(at: Cursor, value: i64) {
        let b = at.op().b;
        at.finish(if b.is_owned() && at.overwrite_int(b, value) { at.take(b) } else { new_int(value) });
    }
    if let Some(cached) = cached_int(value) {
        at.finish(cached);
    } else if at.overwrite_int(at.op().target, value) {
        at.release_both();
    } else {
        elsewhere(at, value);
    }
}

#[inline(always)]
pub(super) fn finish_float(at: Cursor, value: f64) {
    #[inline(never)]
    fn elsewhere(at: Cursor, value: f64) {
        let b = at.op().b;
        at.finish(if b.is_owned() && at.overwrite_float(b, value) { at.take(b) } else { new_float(value) });
    }
    if at.overwrite_float(at.op().target, value) { at.release_both() } else { elsewhere(at, value) }
}

/// For an operation with no operand to release.
#[inline(always)]
pub(super) fn write_int(at: Cursor, value: i64) {
    if is_cached(value) || !at.overwrite_int(at.op().target, value) {
        at.write(at.op().target, new_int(value));
    }
}

/// Gives `None` unless it computed the result.
#[inline(always)]
pub(super) fn of_one_kind(
    at: Cursor,
    ints: impl Fn(i64, i64) -> Option<i64>,
    floats: impl Fn(f64, f64) -> f64,
) -> Option<()> {
    let (a, b) = (at.a(), at.b());
    if let (Some(a), Some(b)) = (small_int(a), small_int(b)) {
        finish_int(at, ints(a, b)?);
    } else {
        finish_float(at, floats(float(a)?, float(b)?));
    }
    Some(())
}

fn as_float(number: &PyObject) -> Option<f64> {
    float(number).or_else(|| small_int(number).map(|it| it as f64))
}

fn floor_divide(a: i64, b: i64) -> Option<(i64, i64)> {
    let (quotient, remainder) = (a.checked_div(b)?, a % b);
    Some(if remainder != 0 && (remainder < 0) != (b < 0) {
        (quotient - 1, remainder + b)
    } else {
        (quotient, remainder)
    })
}

/// Gives `None` unless it computed the result.
#[inline(always)]
pub(super) fn arithmetic(at: Cursor, operator: BinaryOperator) -> Option<()> {
    use BinaryOperator::*;
    if let (Some(a), Some(b)) = (small_int(at.a()), small_int(at.b())) {
        let result = match operator {
            And | InplaceAnd => a & b,
            Or | InplaceOr => a | b,
            Xor | InplaceXor => a ^ b,
            FloorDivide | InplaceFloorDivide => floor_divide(a, b)?.0,
            Remainder | InplaceRemainder => floor_divide(a, b)?.1,
            Rshift | InplaceRshift if b >= 0 => a >> b.min(63),
            Lshift | InplaceLshift if (0..63).contains(&b) => a.checked_mul(1 << b)?,
            Power | InplacePower => a.checked_pow(b.try_into().ok()?)?,
            TrueDivide | InplaceTrueDivide if b != 0 && a.unsigned_abs().max(b.unsigned_abs()) <= EXACT => {
                finish_float(at, a as f64 / b as f64);
                return Some(());
            }
            _ => return None,
        };
        finish_int(at, result);
    } else {
        let (a, b) = (as_float(at.a())?, as_float(at.b())?);
        let result = match operator {
            Add | InplaceAdd => a + b,
            Subtract | InplaceSubtract => a - b,
            Multiply | InplaceMultiply => a * b,
            TrueDivide | InplaceTrueDivide if b != 0.0 => a / b,
            Power | InplacePower if a > 0.0 || b == 2.0 => Some(a.powf(b)).filter(|it| it.is_finite())?,
            _ => return None,
        };
        finish_float(at, result);
    }
    Some(())
}

/// The bit for how two numbers compare: less, equal, greater, or none of those.
#[inline(always)]
pub(super) fn ordering(a: &PyObject, b: &PyObject) -> Option<u8> {
    if let (Some(a), Some(b)) = (small_int(a), small_int(b)) {
        return Some(1 << (u8::from(a >= b) + u8::from(a > b)));
    }
    Some(float_ordering(float(a)?, float(b)?))
}

#[inline(always)]
fn float_ordering(a: f64, b: f64) -> u8 {
    a.partial_cmp(&b).map_or(8, |ordering| 1 << (ordering as i8 + 1))
}

/// As above, and for an integer beside a float.
pub(super) fn mixed_ordering(a: &PyObject, b: &PyObject) -> Option<u8> {
    let exactly = |it| float(it).or_else(|| small_int(it).filter(|it| it.unsigned_abs() <= EXACT).map(|it| it as f64));
    ordering(a, b).or_else(|| Some(float_ordering(exactly(a)?, exactly(b)?)))
}
