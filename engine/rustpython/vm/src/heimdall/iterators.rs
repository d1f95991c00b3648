//! Parts of the built-in iterators and of `itertools`.

use core::sync::atomic::{AtomicUsize, Ordering};

use super::objects::known::exact;
use crate::builtins::PyDictRef;
use crate::builtins::iter::{IterStatus, PositionIterInternal};
use crate::builtins::list::PyListIterator;
use crate::builtins::tuple::PyTupleIterator;
use crate::common::lock::PyMutex;
use crate::function::IntoFuncArgs;
use crate::protocol::{PyIter, PyIterReturn};
use crate::{PyObject, PyObjectRef, PyResult, VirtualMachine};

/// The two parts of an iterator's next item, if it has one.
pub(crate) type Pair = PyResult<Option<[PyObjectRef; 2]>>;

/// The next item of a list or a tuple. Their ends are left to `__next__`.
#[inline(always)]
pub(crate) fn step_simply(iterator: &PyObject) -> Option<PyObjectRef> {
    #[inline(always)]
    fn advance<T>(
        state: &mut PositionIterInternal<T>,
        item: impl Fn(&T, usize) -> Option<PyObjectRef>,
    ) -> Option<PyObjectRef> {
        let IterStatus::Active(sequence) = &state.status else { return None };
        item(sequence, state.position).inspect(|_| state.position += 1)
    }
    if let Some(list) = exact::<PyListIterator>(iterator) {
        advance(&mut *list.internal.try_lock()?, |list, position| list.elements.try_read()?.get(position).cloned())
    } else {
        let tuple = exact::<PyTupleIterator>(iterator)?;
        advance(&mut *tuple.internal.try_lock()?, |tuple, position| tuple.as_slice().get(position).cloned())
    }
}

/// The next item of any iterator. It may not look for a signal.
#[inline(always)]
pub(crate) fn step(iterator: &PyIter, vm: &VirtualMachine) -> PyResult<Option<PyObjectRef>> {
    match step_simply(iterator.as_ref()) {
        None => iterator.next(vm).map(|outcome| outcome.into_result().ok()),
        item => Ok(item),
    }
}

/// An iterator that is let go when it first ends. A file or a queue may have more later, which must not be read.
#[derive(Debug)]
pub(crate) struct Fused {
    source: PyMutex<Option<PyIter>>,
}

super::gc::traverse!(Fused: source);

impl From<PyIter> for Fused {
    fn from(source: PyIter) -> Self {
        Self { source: PyMutex::new(Some(source)) }
    }
}

impl Fused {
    pub(crate) fn next(&self, vm: &VirtualMachine) -> PyResult<PyIterReturn> {
        let Some(source) = self.source.lock().clone() else { return Ok(PyIterReturn::StopIteration(None)) };
        let step = source.next(vm)?;
        if matches!(step, PyIterReturn::StopIteration(_)) {
            let _ended = self.source.lock().take();
        }
        Ok(step)
    }
}

/// Calls a predicate or a key function, whose `StopIteration` ends the iteration.
pub(crate) fn call_back(function: &PyObject, args: impl IntoFuncArgs, vm: &VirtualMachine) -> PyResult<PyIterReturn> {
    PyIterReturn::from_pyresult(function.call(args, vm), vm)
}

/// How many more entries an iterator over a dict may give. One more means that keys were swapped under it.
#[derive(Debug)]
pub(crate) struct Remaining(AtomicUsize);

impl From<usize> for Remaining {
    fn from(count: usize) -> Self {
        Self(count.into())
    }
}

impl Remaining {
    /// The caller holds the iterator's lock.
    #[inline]
    pub(crate) fn take_one(&self) -> bool {
        let count = self.0.load(Ordering::Relaxed);
        self.0.store(count.saturating_sub(1), Ordering::Relaxed);
        count > 0
    }

    pub(crate) fn hint(&self, status: &IterStatus<PyDictRef>, len_at_start: usize) -> usize {
        match status {
            IterStatus::Active(dict) if dict.__len__() == len_at_start => self.0.load(Ordering::Relaxed),
            _ => 0,
        }
    }
}
