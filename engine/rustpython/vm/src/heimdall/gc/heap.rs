//! The lists of the objects that one interpreter tracks.
//!
//! An object names its heap in its header, because any thread may free it. Interpreters share their native types and
//! nothing else, so a heap's lock is hardly ever contended.

use std::ptr::{self, NonNull};
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{AcqRel, Acquire};

use parking_lot::{Mutex, MutexGuard};

use crate::PyObject;
use crate::common::linked_list::LinkedList;
use crate::object::{GC_NO_OWNER, GC_UNTRACKED, GcLink, GcOwner};

pub(super) type Pointer = NonNull<PyObject>;

pub(super) const YOUNG: u8 = 0;
pub(super) const OLD: u8 = 2;
pub(super) const FROZEN: u8 = 3;
/// Found unreachable, by a collection that has not ended.
pub(super) const DOOMED: u8 = 4;

pub(super) struct Heap {
    lists: [LinkedList<GcLink>; 5],
    pub counts: [usize; 5],
}

// SAFETY: the lists point at Python objects, which any thread may use.
unsafe impl Send for Heap {}

/// By owner. A heap is made on first use, and serves each later interpreter that gets its number.
static HEAPS: [AtomicPtr<Mutex<Heap>>; 1 << GcOwner::BITS] = [const { AtomicPtr::new(ptr::null_mut()) }; _];

static OWNERS: Mutex<Owners> = Mutex::new(Owners { last: GC_NO_OWNER, free: Vec::new(), ended: Vec::new() });

struct Owners {
    last: GcOwner,
    free: Vec<GcOwner>,
    /// Those whose interpreter has gone, and may have left objects.
    ended: Vec<GcOwner>,
}

/// With 65,535 interpreters alive, a further one shares the heap of the built-in objects, which is never collected.
pub(super) fn new_owner() -> GcOwner {
    let mut owners = OWNERS.lock();
    owners
        .free
        .pop()
        .unwrap_or_else(|| owners.last.checked_add(1).inspect(|next| owners.last = *next).unwrap_or(GC_NO_OWNER))
}

pub(super) fn end_owner(owner: GcOwner) {
    if owner != GC_NO_OWNER {
        OWNERS.lock().ended.push(owner);
    }
}

#[inline]
pub(super) fn lock(owner: GcOwner) -> MutexGuard<'static, Heap> {
    let place = &HEAPS[usize::from(owner)];
    // SAFETY: a heap is never freed.
    unsafe { place.load(Acquire).as_ref() }.unwrap_or_else(|| make(place)).lock()
}

#[cold]
fn make(place: &AtomicPtr<Mutex<Heap>>) -> &'static Mutex<Heap> {
    let new = Box::into_raw(Box::new(Mutex::new(Heap { lists: [const { LinkedList::new() }; _], counts: [0; _] })));
    let winner = place.compare_exchange(ptr::null_mut(), new, AcqRel, Acquire).map_or_else(|other| other, |_| new);
    // SAFETY: it came from a box that is never freed.
    unsafe { &*winner }
}

impl Heap {
    /// The object must be in no list.
    #[inline]
    pub fn insert(&mut self, object: &PyObject, generation: u8) {
        object.set_gc_generation(generation);
        self.lists[usize::from(generation)].push_front(NonNull::from(object));
        self.counts[usize::from(generation)] += 1;
    }

    /// The object must be this heap's. Says whether it was in a list.
    #[inline]
    pub fn remove(&mut self, object: &PyObject) -> bool {
        let generation = usize::from(object.gc_generation());
        // SAFETY: its header says that it is in this list.
        let is_removed = |list: &mut LinkedList<GcLink>| unsafe { list.remove(NonNull::from(object)) }.is_some();
        let was_there = self.lists.get_mut(generation).is_some_and(is_removed);
        if was_there {
            self.counts[generation] -= 1;
            object.set_gc_generation(GC_UNTRACKED);
        }
        was_there
    }

    pub fn move_to(&mut self, object: &PyObject, generation: u8) {
        if object.gc_generation() != generation && self.remove(object) {
            self.insert(object, generation);
        }
    }

    /// The newest first.
    pub fn objects(&self, generation: u8) -> impl Iterator<Item = &PyObject> {
        self.lists[usize::from(generation)].iter()
    }

    /// Empties one list, with the oldest object first. They stay allocated while the heap is locked.
    pub fn drain(&mut self, generation: u8, mut visit: impl FnMut(&mut Self, &PyObject)) {
        let pointers: Vec<Pointer> = std::iter::from_fn(|| self.lists[usize::from(generation)].pop_front()).collect();
        self.counts[usize::from(generation)] = 0;
        // SAFETY: an object is not freed before it has been untracked, which takes the lock.
        pointers.iter().rev().for_each(|pointer| visit(self, unsafe { pointer.as_ref() }));
    }

    /// Takes over what interpreters that are gone have left, and gives the number of those objects.
    pub fn adopt_orphans(&mut self, owner: GcOwner) -> usize {
        let (ended, before) = (std::mem::take(&mut OWNERS.lock().ended), self.counts[usize::from(OLD)]);
        for &gone in &ended {
            let mut orphans = lock(gone);
            for generation in YOUNG..=DOOMED {
                orphans.drain(generation, |_, object| {
                    // Its `__del__` must not run with another session's files.
                    object.set_gc_finalized();
                    object.set_gc_owner(owner);
                    self.insert(object, OLD);
                });
            }
        }
        OWNERS.lock().free.extend(ended);
        self.counts[usize::from(OLD)] - before
    }
}

#[inline]
pub(super) fn untrack(object: &PyObject) {
    loop {
        let owner = object.gc_owner();
        let mut heap = lock(owner);
        // It may have been adopted meanwhile.
        if object.gc_owner() == owner {
            if heap.remove(object) {
                object.clear_gc_tracked();
            }
            return;
        }
    }
}
