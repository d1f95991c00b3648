//! Subscripts, displays, unpacking and iteration.

use super::cursor::Cursor;
use super::frames::Frame;
use super::generators::{self, deliver};
use super::numbers;
use super::program::Kind;
use crate::builtins::dict::PyDictItemIterator;
use crate::builtins::range::PyRangeIterator;
use crate::builtins::{PyBytes, PyDict, PyEnumerate, PyList, PyStr, PyTuple, PyZip};
use crate::heimdall::iterators::{Pair, step_simply};
use crate::heimdall::objects::known::{cached_int, exact, none, small_int};
use crate::protocol::PyIter;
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

/// A byte, or a character of an ASCII string.
fn unit(container: &PyObject, key: &PyObject, vm: &VirtualMachine) -> Option<PyObjectRef> {
    let index = small_int(key)?;
    if let Some(bytes) = exact::<PyBytes>(container).map(|it| it.as_bytes()) {
        return cached_int((*bytes.get(position(index, bytes.len()))?).into());
    }
    let text = exact::<PyStr>(container)?;
    let bytes = Some(text.as_bytes()).filter(|bytes| bytes.len() == text.char_len())?;
    Some(vm.ctx.ascii_char_cache[usize::from(*bytes.get(position(index, bytes.len()))?)].clone().into())
}

#[inline(never)]
pub(super) fn subscript(at: Cursor, vm: &VirtualMachine) -> PyResult<()> {
    let (container, key) = (at.a(), at.b());
    at.finish(match exact::<PyDict>(container) {
        Some(dict) => dict.entries.get(vm, key)?.ok_or_else(|| vm.new_key_error(key.to_owned()))?,
        None => unit(container, key, vm).map_or_else(|| container.get_item(key, vm), Ok)?,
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

/// Writes the next item of a range, a list or a tuple. Their ends are left to [`next`].
#[inline(always)]
pub(super) fn next_simply(at: Cursor) -> Option<()> {
    let iterator = at.peek(at.op().a)?;
    match exact::<PyRangeIterator>(iterator) {
        Some(range) => range.fast_next().map(|number| numbers::write_int(at, number as i64)),
        None => step_simply(iterator).map(|item| at.write(at.op().target, item)),
    }
}

#[inline(always)]
fn next_pair(iterator: &PyObject, vm: &VirtualMachine) -> Option<Pair> {
    if let Some(items) = exact::<PyDictItemIterator>(iterator) {
        items.next_pair()
    } else if let Some(numbered) = exact::<PyEnumerate>(iterator) {
        numbered.next_pair(vm)
    } else {
        exact::<PyZip>(iterator)?.next_pair(vm)
    }
}

/// Gives the operation to go on at. That is the one after an `Unpack` whose work it has done.
#[inline(never)]
pub(super) fn next(at: Cursor, vm: &VirtualMachine) -> PyResult<Cursor> {
    let (iterator, following) = (at.a(), at.next().op());
    let is_unpacked = following.kind == Kind::Unpack && following.b.0 == 2 && following.a == at.op().target.owned();
    if is_unpacked && let Some(pair) = next_pair(iterator, vm) {
        let Some([first, second]) = pair? else { return Ok(at.jump()) };
        at.write(following.target, second);
        at.write(following.target.plus(1), first);
        return Ok(at.next().next());
    }
    PyIter::new(iterator).next(vm).map(|outcome| deliver(at, outcome))
}

/// Gives the operation to go on at.
#[inline(never)]
pub(super) fn send(at: Cursor, frame: Frame, vm: &VirtualMachine) -> PyResult<Cursor> {
    let (receiver, value) = (at.a(), at.take(at.op().b));
    let outcome = match generators::state(receiver) {
        Some(generator) => generator.send(receiver, value, vm),
        None if value.is(none()) => PyIter::new(receiver).next(vm),
        None => frame.executing(vm)._send(receiver, value, vm),
    };
    outcome.map(|outcome| deliver(at, outcome))
}
