//! Parts of the built-in iterators and of `itertools`.

use core::sync::atomic::{AtomicUsize, Ordering};

use crate::builtins::PyDictRef;
use crate::builtins::iter::IterStatus;
use crate::common::lock::PyMutex;
use crate::function::IntoFuncArgs;
use crate::protocol::{PyIter, PyIterReturn};
use crate::{PyObject, PyResult, VirtualMachine};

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
