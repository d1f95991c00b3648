//! Comparing the values that heaps, `bisect`, `min` and `max` mostly see, without calling their types.

use std::cmp::Ordering;

use crate::builtins::{PyFloat, PyInt, PyList, PyStr, PyTuple};
use crate::protocol::PyIterReturn;
use crate::types::PyComparisonOp;
use crate::{AsObject, PyObject, PyObjectRef, PyResult, VirtualMachine};

/// The order of two integers, floats or strings. NaN has none.
#[inline]
fn of_scalars(left: &PyObject, right: &PyObject, vm: &VirtualMachine) -> Option<Ordering> {
    let (class, types) = (left.class(), &vm.ctx.types);
    if !class.is(right.class()) {
        None
    } else if class.is(types.int_type) {
        Some(left.downcast_ref::<PyInt>()?.as_bigint().cmp(right.downcast_ref::<PyInt>()?.as_bigint()))
    } else if class.is(types.float_type) {
        left.downcast_ref::<PyFloat>()?.to_f64().partial_cmp(&right.downcast_ref::<PyFloat>()?.to_f64())
    } else if class.is(types.str_type) {
        Some(left.downcast_ref::<PyStr>()?.as_bytes().cmp(right.downcast_ref::<PyStr>()?.as_bytes()))
    } else {
        None
    }
}

/// As `of_scalars`, and also of two tuples that differ early in such values.
#[inline]
pub(crate) fn of_plain(left: &PyObject, right: &PyObject, vm: &VirtualMachine) -> Option<Ordering> {
    const EARLY: usize = 4;
    let Some(left) = left.downcast_ref_if_exact::<PyTuple>(vm) else { return of_scalars(left, right, vm) };
    let (left, right) = (left.as_slice(), right.downcast_ref_if_exact::<PyTuple>(vm)?.as_slice());
    for (left, right) in left.iter().zip(right).take(EARLY) {
        let order = of_scalars(left, right, vm)?;
        if order.is_ne() {
            return Some(order);
        }
    }
    (left.len().min(right.len()) <= EARLY).then(|| left.len().cmp(&right.len()))
}

/// The first of the least or the greatest values. It holds no more than two at a time.
pub(crate) fn extreme(
    values: Vec<PyObjectRef>,
    key: Option<PyObjectRef>,
    better: PyComparisonOp,
    vm: &VirtualMachine,
) -> PyResult<Option<PyObjectRef>> {
    let mut best: Option<(PyObjectRef, Option<PyObjectRef>)> = None;
    let mut consider = |value: PyObjectRef| -> PyResult<()> {
        let rank = key.as_ref().map(|key| key.call((value.clone(),), vm)).transpose()?;
        let wins = match &best {
            Some((old, old_rank)) => {
                rank.as_ref().unwrap_or(&value).rich_compare_bool(old_rank.as_ref().unwrap_or(old), better, vm)?
            }
            None => true,
        };
        if wins {
            best = Some((value, rank));
        }
        Ok(())
    };
    match &values[..] {
        [only] if let Some(list) = only.downcast_ref_if_exact::<PyList>(vm) => {
            (0..).map_while(|index| list.borrow_vec().get(index).cloned()).try_for_each(&mut consider)?;
        }
        [only] => {
            let iterator = only.get_iter(vm)?;
            while let PyIterReturn::Return(value) = iterator.next(vm)? {
                consider(value)?;
            }
        }
        _ => values.into_iter().try_for_each(&mut consider)?,
    }
    Ok(best.map(|(value, _)| value))
}
