//! Operators, comparisons and tests of truth, for operands of any class.

use super::cursor::Cursor;
use super::numbers;
use crate::builtins::{PyDict, PyList, PyStr, PyTuple};
use crate::bytecode::oparg::COMPARE_OP_BOOL_MASK;
use crate::bytecode::{BinaryOperator, ComparisonOperator};
use crate::heimdall::objects::known::{boolean, exact, float, immortal, new_float, new_int, none, small_int};
use crate::heimdall::objects::part;
use crate::heimdall::room;
use crate::object::payload_offset;
use crate::types::PyComparisonOp;
use crate::{AsObject, PyObject, PyResult, VirtualMachine};

pub(crate) fn binary(operator: BinaryOperator, a: &PyObject, b: &PyObject, vm: &VirtualMachine) -> PyResult {
    use BinaryOperator::*;
    let method: fn(&VirtualMachine, &PyObject, &PyObject) -> PyResult = match operator {
        Add => VirtualMachine::_add,
        Subtract => VirtualMachine::_sub,
        Multiply => VirtualMachine::_mul,
        MatrixMultiply => VirtualMachine::_matmul,
        TrueDivide => VirtualMachine::_truediv,
        FloorDivide => VirtualMachine::_floordiv,
        Remainder => VirtualMachine::_mod,
        Lshift => VirtualMachine::_lshift,
        Rshift => VirtualMachine::_rshift,
        And => VirtualMachine::_and,
        Or => VirtualMachine::_or,
        Xor => VirtualMachine::_xor,
        InplaceAdd => VirtualMachine::_iadd,
        InplaceSubtract => VirtualMachine::_isub,
        InplaceMultiply => VirtualMachine::_imul,
        InplaceMatrixMultiply => VirtualMachine::_imatmul,
        InplaceTrueDivide => VirtualMachine::_itruediv,
        InplaceFloorDivide => VirtualMachine::_ifloordiv,
        InplaceRemainder => VirtualMachine::_imod,
        InplaceLshift => VirtualMachine::_ilshift,
        InplaceRshift => VirtualMachine::_irshift,
        InplaceAnd => VirtualMachine::_iand,
        InplaceOr => VirtualMachine::_ior,
        InplaceXor => VirtualMachine::_ixor,
        Power => return vm._pow(a, b, vm.ctx.none.as_object()),
        InplacePower => return vm._ipow(a, b, vm.ctx.none.as_object()),
        Subscr => return a.get_item(b, vm),
    };
    method(vm, a, b)
}

/// Adds to a string in place, if the result is to replace the only reference to it.
#[inline]
fn append(at: Cursor, vm: &VirtualMachine) -> Option<PyResult<()>> {
    let (text, piece) = (exact::<PyStr>(at.a())?, exact::<PyStr>(at.b())?);
    let is_replaced = at.peek(at.op().target).is_some_and(|old| old.is(text));
    (is_replaced && text.as_object().strong_count() == 1 && !text.is(piece)).then(|| {
        // Asking for room costs more than appending, so it is done once a megabyte.
        let (before, after) = (text.as_bytes().len(), text.as_bytes().len() + piece.as_bytes().len());
        if before >> 20 != after >> 20 {
            room::check(after / 2, vm)?;
        }
        // SAFETY: nothing else refers to it.
        unsafe { PyStr::append_in_place(part(text.as_object(), payload_offset::<PyStr>().cast_signed()), piece) };
        at.release_both();
        Ok(())
    })
}

#[inline(never)]
pub(super) fn apply(at: Cursor, vm: &VirtualMachine) -> PyResult<()> {
    let operator = BinaryOperator::try_from(u32::from(at.op().detail.get())).expect("the translator checked it");
    if numbers::arithmetic(at, operator).is_some() {
        return Ok(());
    }
    let appended = matches!(operator, BinaryOperator::Add | BinaryOperator::InplaceAdd).then(|| append(at, vm));
    appended.flatten().unwrap_or_else(|| binary(operator, at.a(), at.b(), vm).map(|result| at.finish(result)))
}

#[inline(never)]
pub(super) fn negate(at: Cursor, vm: &VirtualMachine) -> PyResult<()> {
    let value = at.a();
    let quick =
        small_int(value).and_then(i64::checked_neg).map(new_int).or_else(|| float(value).map(|it| new_float(-it)));
    quick.map_or_else(|| vm._neg(value), Ok).map(|result| at.finish(result))
}

#[inline(always)]
pub(super) fn truth(value: &PyObject, vm: &VirtualMachine) -> PyResult<bool> {
    #[inline(never)]
    fn of_any(value: &PyObject, vm: &VirtualMachine) -> PyResult<bool> {
        if let Some(number) = small_int(value) {
            Ok(number != 0)
        } else if let Some(list) = exact::<PyList>(value) {
            Ok(!list.borrow_vec().is_empty())
        } else if let Some(text) = exact::<PyStr>(value) {
            Ok(!text.as_bytes().is_empty())
        } else if let Some(tuple) = exact::<PyTuple>(value) {
            Ok(!tuple.as_slice().is_empty())
        } else {
            value.try_to_bool(vm)
        }
    }
    if value.is(boolean(true)) {
        Ok(true)
    } else if value.is(boolean(false)) || value.is(none()) {
        Ok(false)
    } else {
        of_any(value, vm)
    }
}

#[inline(never)]
pub(super) fn contains(at: Cursor, vm: &VirtualMachine) -> PyResult<bool> {
    let (item, container) = (at.a(), at.b());
    let is_in =
        exact::<PyDict>(container).map_or_else(|| vm._contains(container, item), |it| it.entries.contains(vm, item))?;
    at.release_both();
    Ok(is_in)
}

/// The orderings for which the comparison with this argument gives this result. The highest bit is that result.
pub(super) fn jump_mask(argument: u32, result: bool) -> Option<u8> {
    let holds = match ComparisonOperator::try_from(argument).ok()? {
        ComparisonOperator::Less => 0b0001,
        ComparisonOperator::LessOrEqual => 0b0011,
        ComparisonOperator::Equal => 0b0010,
        ComparisonOperator::NotEqual => 0b1101,
        ComparisonOperator::Greater => 0b0100,
        ComparisonOperator::GreaterOrEqual => 0b0110,
    };
    Some(if result { holds | 0x80 } else { holds ^ 0b1111 })
}

/// Whether the comparison gives the result that the operation's mask is for, if that takes no call.
#[inline(always)]
fn compare_simply(at: Cursor) -> Option<bool> {
    let (a, b) = (at.a(), at.b());
    let ordering = match (exact::<PyStr>(a), exact::<PyStr>(b)) {
        (Some(a), Some(b)) if a.is(b) => 2,
        // The order of UTF-8 is that of the characters.
        (Some(a), Some(b)) => 1 << (a.as_bytes().cmp(b.as_bytes()) as i8 + 1),
        _ => numbers::mixed_ordering(a, b)?,
    };
    Some(at.op().detail.get() & ordering != 0)
}

fn compare_richly(at: Cursor, vm: &VirtualMachine) -> PyResult {
    let operator = ComparisonOperator::try_from(at.op().version.get()).expect("the translator checked it");
    at.a().rich_compare(at.b(), PyComparisonOp::from(operator), vm)
}

#[inline(never)]
pub(super) fn compare(at: Cursor, vm: &VirtualMachine) -> PyResult<()> {
    let result = match compare_simply(at) {
        Some(is_false) => immortal(boolean(!is_false)),
        None if at.op().version.get() & COMPARE_OP_BOOL_MASK == 0 => compare_richly(at, vm)?,
        None => immortal(boolean(truth(&*compare_richly(at, vm)?, vm)?)),
    };
    at.finish(result);
    Ok(())
}

/// Says whether to jump.
#[inline(never)]
pub(super) fn compare_to_jump(at: Cursor, vm: &VirtualMachine) -> PyResult<bool> {
    let jumps = match compare_simply(at) {
        Some(jumps) => jumps,
        None => truth(&*compare_richly(at, vm)?, vm)? == (at.op().detail.get() & 0x80 != 0),
    };
    at.release_both();
    Ok(jumps)
}
