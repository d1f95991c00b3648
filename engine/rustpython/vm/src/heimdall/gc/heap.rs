//! The objects that one interpreter tracks, with the oldest first. A generation is a range of them.
//!
//! Only the holder of the interpreter's GIL touches its heap, or the thread that frees it after its end. An object that
//! is freed leaves a hole, which stays until its range is compacted.

use std::cell::UnsafeCell;
use std::ptr::{self, NonNull};
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crate::PyObject;
use crate::heimdall::gil;
use crate::heimdall::objects::{gc_head, gc_head_unchecked};

pub(super) const YOUNG: usize = 0;
pub(super) const OLD: usize = 2;
/// The number of no heap.
const UNTRACKED: u16 = 0;

/// By number, for an object that is freed after its interpreter's end.
static HEAPS: [AtomicPtr<Heap>; 1 << u16::BITS] = [const { AtomicPtr::new(ptr::null_mut()) }; _];

pub(crate) struct Heap {
    /// With 65,535 interpreters alive, a further one has none, and collects nothing.
    number: u16,
    list: UnsafeCell<List>,
}

#[derive(Default)]
pub(super) struct List {
    pub objects: Vec<Option<NonNull<PyObject>>>,
    /// Where each generation starts. The frozen objects lie before the oldest.
    pub starts: [usize; 3],
    pub live: usize,
    /// The length at which to ask whether a collection is due.
    pub limit: usize,
}

impl Heap {
    pub fn new() -> Box<Self> {
        let mut heap = Box::new(Self { number: UNTRACKED, list: UnsafeCell::default() });
        let address = &raw mut *heap;
        let claim =
            |&number: &u16| HEAPS[usize::from(number)].compare_exchange(ptr::null_mut(), address, Acquire, Relaxed);
        heap.number = (1..=u16::MAX).find(|number| claim(number).is_ok()).unwrap_or(UNTRACKED);
        heap
    }

    /// The action must neither make nor free an object.
    #[inline(always)]
    pub(super) fn with<R>(&self, action: impl FnOnce(&mut List) -> R) -> R {
        // SAFETY: one thread at a time comes here, and not from inside the action.
        action(unsafe { &mut *self.list.get() })
    }

    pub(super) fn get(&self, index: usize) -> Option<&PyObject> {
        // SAFETY: an object leaves the list before it is freed.
        self.with(|list| *list.objects.get(index)?).map(|object| unsafe { object.as_ref() })
    }

    #[inline(always)]
    pub(super) fn index_of(&self, object: &PyObject) -> Option<usize> {
        gc_head(object).filter(|head| head.heap.get() == self.number).map(|head| head.index.get() as usize)
    }

    /// Says whether the limit has been reached.
    ///
    /// # Safety
    /// The object has a head, and is in no heap.
    #[inline(always)]
    pub(super) unsafe fn insert(&self, object: &PyObject) -> bool {
        // SAFETY: our caller says that it has one.
        let head = unsafe { gc_head_unchecked(object) };
        self.with(|list| {
            let Some(index) = u32::try_from(list.objects.len()).ok().filter(|_| self.number != UNTRACKED) else {
                return false;
            };
            head.index.set(index);
            head.heap.set(self.number);
            list.objects.push(Some(object.into()));
            list.live += 1;
            list.objects.len() >= list.limit
        })
    }
}

impl List {
    /// Closes the holes from this place on.
    pub fn compact(&mut self, from: usize) {
        let (mut next, mut kept) = (from, from);
        for generation in (0..=self.starts.len()).rev() {
            let end = generation.checked_sub(1).map_or(self.objects.len(), |younger| self.starts[younger]);
            if end < from {
                continue;
            }
            for index in next..end {
                let Some(object) = self.objects[index] else { continue };
                if index != kept {
                    self.objects[kept] = Some(object);
                    // SAFETY: an object in the list is allocated, and has a head.
                    unsafe { gc_head_unchecked(object.as_ref()) }.index.set(kept as u32);
                }
                kept += 1;
            }
            next = end;
            if let Some(younger) = generation.checked_sub(1) {
                self.starts[younger] = kept;
            }
        }
        self.objects.truncate(kept);
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        for object in self.list.get_mut().objects.iter().flatten() {
            // SAFETY: an object in the list is allocated, and has a head.
            unsafe { gc_head_unchecked(object.as_ref()) }.heap.set(UNTRACKED);
        }
        HEAPS[usize::from(self.number)].store(ptr::null_mut(), Release);
    }
}

/// Puts an object in the heap of the running interpreter, if there is one.
///
/// # Safety
/// The object has a head, and is in no heap.
#[inline(always)]
pub(crate) unsafe fn track(object: &PyObject) {
    // SAFETY: our caller keeps the same contract.
    if let Some(state) = gil::held().filter(|state| unsafe { state.local.heap.insert(object) }) {
        super::count_the_young(state);
    }
}

#[inline(always)]
pub(crate) fn is_tracked(object: &PyObject) -> bool {
    gc_head(object).is_some_and(|head| head.heap.get() != UNTRACKED)
}

#[inline(always)]
pub(crate) fn untrack(object: &PyObject) {
    let Some(head) = gc_head(object).filter(|head| head.heap.get() != UNTRACKED) else { return };
    // SAFETY: a heap lets its objects go before it is freed.
    let heap = unsafe { &*HEAPS[usize::from(head.heap.replace(UNTRACKED))].load(Relaxed) };
    heap.with(|list| {
        let index = head.index.get() as usize;
        list.live -= 1;
        if index + 1 == list.objects.len() && index >= list.starts[YOUNG] {
            list.objects.pop();
        } else {
            list.objects[index] = None;
        }
    });
}
