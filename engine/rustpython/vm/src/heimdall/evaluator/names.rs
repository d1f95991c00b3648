//! Global and module-level names, and cells.
//!
//! An operation keeps the address of a value in a dict, with the dict's stamp. While the stamp is the same no key has
//! come or gone, so the value has not moved. For a built-in name it keeps the stamps of the globals and the builtins.

use std::ptr;

use super::cursor::Cursor;
use super::frames::Frame;
use super::program::{Kind, NO_VERSION, Op};
use crate::builtins::function::PyCell;
use crate::builtins::{PyBaseExceptionRef, PyDict};
use crate::heimdall::objects::known::exact;
use crate::{AsObject, Py, PyObject, PyObjectRef, PyResult, VirtualMachine};

#[inline(always)]
pub(super) fn locals<'a>(frame: Frame) -> Option<&'a Py<PyDict>> {
    exact(frame.get().locals.get()?.obj())
}

/// The cached place of the name's value.
#[inline(always)]
fn cell(op: &Op, scope: &Py<PyDict>, frame: Frame) -> Option<*mut PyObjectRef> {
    let is_still_built_in = || {
        let builtins = exact::<PyDict>(frame.get().builtins()).filter(|_| scope.is(frame.get().globals()));
        builtins.is_some_and(|builtins| builtins.entries.stamp() == op.extra.get().cast_unsigned())
    };
    (scope.entries.stamp() == op.version.get() && (op.extra.get() == 0 || is_still_built_in()))
        .then(|| ptr::with_exposed_provenance_mut(op.cached.get()))
}

#[inline(always)]
pub(super) fn load_cached(at: Cursor, scope: &Py<PyDict>, frame: Frame) -> Option<()> {
    // SAFETY: the stamps say that the value is still there.
    cell(at.op(), scope, frame).map(|cell| at.write(at.op().target, unsafe { &*cell }.clone()))
}

#[inline(always)]
pub(super) fn store_cached(at: Cursor, scope: &Py<PyDict>, frame: Frame) -> Option<()> {
    // SAFETY: as above.
    cell(at.op(), scope, frame).map(|cell| drop(unsafe { cell.replace(at.take(at.op().a)) }))
}

/// Fills the cache, if the name is in the scope or, for a load, is built in.
fn remember<'a>(at: Cursor, frame: Frame, is_load: bool) -> Option<&'a Py<PyDict>> {
    let (op, globals) = (at.op(), frame.get().globals());
    op.version.set(NO_VERSION);
    let scope =
        if matches!(op.kind, Kind::LoadName | Kind::StoreName) { locals(frame) } else { exact(globals.as_object()) }?;
    let stamp = |dict: &Py<PyDict>| Some(dict.entries.assign_stamp()).filter(|&stamp| stamp != 0);
    let (cell, builtins_stamp) = match scope.entries.find_name(at.name()).ok()? {
        Some(position) => (scope.entries.value_cell(position), 0),
        None => {
            let builtins = exact::<PyDict>(frame.get().builtins()).filter(|_| is_load && scope.is(globals))?;
            (builtins.entries.value_cell(builtins.entries.find_name(at.name()).ok()??), stamp(builtins)?)
        }
    };
    op.cached.set(cell.expose_provenance());
    op.extra.set(builtins_stamp.cast_signed());
    op.version.set(stamp(scope)?);
    Some(scope)
}

#[inline(never)]
pub(super) fn load(at: Cursor, frame: Frame, vm: &VirtualMachine) -> PyResult<()> {
    if remember(at, frame, true).and_then(|scope| load_cached(at, scope, frame)).is_some() {
        return Ok(());
    }
    let executing = frame.executing(vm);
    let local = match at.op().kind {
        Kind::LoadName => executing.mapping_get_optional(frame.get().locals.as_object(vm), at.name(), vm)?,
        _ => None,
    };
    at.write(at.op().target, local.map_or_else(|| executing.load_global_or_builtin(at.name(), vm), Ok)?);
    Ok(())
}

#[inline(never)]
pub(super) fn store(at: Cursor, frame: Frame, vm: &VirtualMachine) -> PyResult<()> {
    if remember(at, frame, false).and_then(|scope| store_cached(at, scope, frame)).is_some() {
        return Ok(());
    }
    let scope: &PyObject = match at.op().kind {
        Kind::StoreName => frame.get().locals.as_object(vm),
        _ => frame.get().globals().as_object(),
    };
    scope.set_item(at.name(), at.take(at.op().a), vm)
}

#[inline(always)]
pub(super) fn variable_cell<'a>(at: Cursor) -> &'a Py<PyCell> {
    at.peek(at.op().a).and_then(exact).expect("the compiler makes a cell before it uses one")
}

#[cold]
pub(super) fn empty_cell(at: Cursor, frame: Frame, vm: &VirtualMachine) -> PyBaseExceptionRef {
    frame.executing(vm).unbound_cell_exception(at.op().a.0 as usize / size_of::<usize>(), vm)
}
