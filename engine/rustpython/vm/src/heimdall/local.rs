//! What each interpreter keeps for itself, where RustPython has one for the process or for the thread.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::marker::PhantomData;
use std::ptr;

use super::attributes::cache::Cache;
use super::gc::heap::Heap;
use super::gil;

/// The last field of an interpreter's state, so that it outlives the others' objects.
pub(crate) struct Local {
    pub heap: Box<Heap>,
    pub attributes: Cache,
    /// By the address of a static, or of a part of a shared object. None is removed before the end.
    values: RefCell<HashMap<usize, Box<dyn Any>, rapidhash::fast::RandomState>>,
}

// SAFETY: only the holder of the interpreter's GIL touches it.
unsafe impl Send for Local {}
// SAFETY: as above.
unsafe impl Sync for Local {}

impl Default for Local {
    fn default() -> Self {
        Self { heap: Heap::new(), attributes: Cache::default(), values: RefCell::default() }
    }
}

impl Drop for Local {
    fn drop(&mut self) {
        #[cfg(feature = "self-check")]
        let _restore = {
            use crate::common::heimdall::ref_count::check::{ANY, RUNNING};
            scopeguard::guard(RUNNING.replace(ANY), |running| RUNNING.set(running))
        };
        self.values.take();
        super::gc::sweep(&self.heap);
    }
}

/// The running interpreter's own value for something that all share, if it has one.
#[inline]
pub(crate) fn find<K, T: Any>(shared: &K) -> Option<&T> {
    let value = ptr::from_ref(gil::held()?.local.values.borrow().get(&ptr::from_ref(shared).addr())?.downcast_ref()?);
    // SAFETY: the box stays until the interpreter ends, which a caller that has its GIL does not outlast.
    Some(unsafe { &*value })
}

/// Gives `None` if no interpreter is running.
pub(crate) fn find_or_make<K, T: Any>(shared: &K, make: impl FnOnce() -> T) -> Option<&T> {
    find(shared).or_else(|| {
        let (state, value) = (gil::held()?, Box::new(make()));
        state.local.values.borrow_mut().entry(ptr::from_ref(shared).addr()).or_insert(value);
        find(shared)
    })
}

/// A static that has a value for each interpreter, as `thread_local!` has one for each thread. A cache of objects must
/// be one, since only their own interpreter may touch them.
pub struct PerInterpreter<T> {
    /// Gives each static an address of its own.
    _place: std::sync::atomic::AtomicU8,
    value: PhantomData<fn() -> T>,
}

impl<T> PerInterpreter<T> {
    #[allow(clippy::new_without_default, reason = "it is only for statics")]
    pub const fn new() -> Self {
        Self { _place: std::sync::atomic::AtomicU8::new(0), value: PhantomData }
    }
}

impl<T: Any + Default> PerInterpreter<T> {
    fn cell(&'static self) -> &'static RefCell<T> {
        find_or_make(self, RefCell::default).expect("an interpreter is running")
    }

    pub fn with_borrow<R>(&'static self, action: impl FnOnce(&T) -> R) -> R {
        action(&self.cell().borrow())
    }

    pub fn with_borrow_mut<R>(&'static self, action: impl FnOnce(&mut T) -> R) -> R {
        action(&mut self.cell().borrow_mut())
    }
}
