//! Subscripts, displays, unpacking and iteration.

use super::cursor::Cursor;
use super::frames::Frame;
use super::numbers;
use crate::builtins::iter::{IterStatus, PositionIterInternal};
use crate::builtins::list::PyListIterator;
use crate::builtins::range::PyRangeIterator;
use crate::builtins::tuple::PyTupleIterator;
use crate::builtins::{PyCoroutine, PyDict, PyGenerator, PyList, PyStr, PyTuple};
use crate::heimdall::objects::known::{exact, immortal, none, small_int};
use crate::protocol::{PyIter, PyIterReturn};
use crate::{AsObject, PyObject, PyObjectRef, PyResult, TryFromObject, VirtualMachine};

#[inline(always)]
fn position(index: i64, length: usize) -> usize {
    (if index < 0 { index.wrapping_add(length as i64) } else { index }) as usize
}

/// An item of a list or a tuple.
#[inline(always)]
pub(super) fn item(container: &PyObject, key: &PyObject) -> Option<PyObjectRef> {
    let index = small_int(key)?;
    let pick = |items: &[PyObjectRef]| items.get(position(index, items.len())).cloned();
    match exact::<PyList>(container) {
        Some(list) => pick(&list.elements.try_read()?),
        None => pick(exact::<PyTuple>(container)?.as_slice()),
    }
}

fn ascii_character(container: &PyObject, key: &PyObject, vm: &VirtualMachine) -> Option<PyObjectRef> {
    let (text, index) = (exact::<PyStr>(container)?, small_int(key)?);
    let bytes = Some(text.as_bytes()).filter(|bytes| bytes.len() == text.char_len())?;
    Some(vm.ctx.ascii_char_cache[usize::from(*bytes.get(position(index, bytes.len()))?)].clone().into())
}

#[inline(never)]
pub(super) fn subscript(at: Cursor, vm: &VirtualMachine) -> PyResult<()> {
    let (container, key) = (at.a(), at.b());
    at.finish(match exact::<PyDict>(container) {
        Some(dict) => dict.entries.get(vm, key)?.ok_or_else(|| vm.new_key_error(key.to_owned()))?,
        None => ascii_character(container, key, vm).map_or_else(|| container.get_item(key, vm), Ok)?,
    });
    Ok(())
}

/// Gives the item that it replaced in a list.
#[inline(always)]
pub(super) fn replace_item(at: Cursor) -> Option<PyObjectRef> {
    let (list, index) = (exact::<PyList>(at.a())?, small_int(at.b())?);
    let mut items = list.elements.try_write()?;
    let position = position(index, items.len());
    let item = items.get_mut(position)?;
    Some(std::mem::replace(item, at.take(at.op().target)))
}

#[inline(never)]
pub(super) fn store_subscript(at: Cursor, vm: &VirtualMachine) -> PyResult<()> {
    let (container, key, value) = (at.a(), at.b(), at.take(at.op().target));
    match exact::<PyDict>(container) {
        Some(dict) => dict.entries.insert(vm, key, value)?,
        None => container.set_item(key, value, vm)?,
    }
    at.release_both();
    Ok(())
}

#[inline(always)]
fn gather(at: Cursor) -> Vec<PyObjectRef> {
    at.list().iter().map(|operand| at.take(operand.operand())).collect()
}

#[inline(never)]
pub(super) fn build_tuple(at: Cursor, vm: &VirtualMachine) {
    at.write(at.op().target, vm.ctx.new_tuple(gather(at)).into());
}

#[inline(never)]
pub(super) fn build_list(at: Cursor, vm: &VirtualMachine) {
    at.write(at.op().target, vm.ctx.new_list(gather(at)).into());
}

#[inline(never)]
pub(super) fn append(at: Cursor) {
    exact::<PyList>(at.a()).expect("a comprehension builds a list").borrow_vec_mut().push(at.take(at.op().b));
}

#[inline(never)]
pub(super) fn unpack(at: Cursor, frame: Frame, vm: &VirtualMachine) -> PyResult<()> {
    let (op, sequence) = (at.op(), at.take(at.op().a));
    let spread = |items: &[PyObjectRef]| {
        let fits = items.len() == op.b.0 as usize;
        if fits {
            items.iter().rev().enumerate().for_each(|(place, item)| at.write(op.target.plus(place), item.clone()));
        }
        fits
    };
    if exact::<PyTuple>(&sequence).is_some_and(|tuple| spread(tuple.as_slice()))
        || exact::<PyList>(&sequence).is_some_and(|list| spread(&list.borrow_vec()))
    {
        return Ok(());
    }
    at.write(op.target, sequence);
    frame.set_depth(op.target.0 as usize / size_of::<usize>() - frame.variables().len() + 1);
    let outcome = frame.executing(vm).unpack_sequence(op.b.0.cast_unsigned(), vm);
    frame.set_depth(0);
    outcome.map(drop)
}

#[inline(never)]
pub(super) fn iterate(at: Cursor, vm: &VirtualMachine) -> PyResult<()> {
    PyIter::try_from_object(vm, at.take(at.op().a)).map(|iterator| at.write(at.op().target, iterator.into()))
}

#[inline(always)]
fn advance<T>(
    state: &mut PositionIterInternal<T>,
    item: impl Fn(&T, usize) -> Option<PyObjectRef>,
) -> Option<PyObjectRef> {
    let IterStatus::Active(sequence) = &state.status else { return None };
    item(sequence, state.position).inspect(|_| state.position += 1)
}

/// Writes the next item of a range, a list or a tuple. Their ends are left to [`next`].
#[inline(always)]
pub(super) fn next_simply(at: Cursor) -> Option<()> {
    let iterator = at.peek(at.op().a)?;
    let item = if let Some(list) = exact::<PyListIterator>(iterator) {
        advance(&mut *list.internal.try_lock()?, |list, position| list.elements.try_read()?.get(position).cloned())?
    } else if let Some(range) = exact::<PyRangeIterator>(iterator) {
        return range.fast_next().map(|number| numbers::write_int(at, number as i64));
    } else {
        let tuple = exact::<PyTupleIterator>(iterator)?;
        advance(&mut *tuple.internal.try_lock()?, |tuple, position| tuple.as_slice().get(position).cloned())?
    };
    at.write(at.op().target, item);
    Some(())
}

/// Says whether there was an item.
#[inline(never)]
pub(super) fn next(at: Cursor, vm: &VirtualMachine) -> PyResult<bool> {
    let iterator = at.a();
    let outcome = match exact::<PyGenerator>(iterator) {
        Some(generator) => generator.as_coro().send(iterator, immortal(none()), vm),
        None => PyIter::new(iterator).next(vm),
    };
    let PyIterReturn::Return(item) = outcome? else { return Ok(false) };
    at.write(at.op().target, item);
    Ok(true)
}

/// Says whether the receiver yielded, and so has not returned.
#[inline(never)]
pub(super) fn send(at: Cursor, frame: Frame, vm: &VirtualMachine) -> PyResult<bool> {
    let (receiver, value) = (at.a(), at.take(at.op().b));
    let coroutine = exact::<PyCoroutine>(receiver).map(|it| it.as_coro());
    let outcome = match coroutine.or_else(|| exact::<PyGenerator>(receiver).map(|it| it.as_coro())) {
        Some(coroutine) => coroutine.send(receiver, value, vm),
        None => frame.executing(vm)._send(receiver, value, vm),
    };
    let (result, has_yielded) = match outcome? {
        PyIterReturn::Return(item) => (item, true),
        PyIterReturn::StopIteration(result) => (vm.unwrap_or_none(result), false),
    };
    at.write(at.op().target, result);
    Ok(has_yielded)
}
