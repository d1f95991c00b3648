//! The collector of cycles, under the names by which the rest of RustPython knows it.
//!
//! Each interpreter has a heap of its own, with three generations. A collection runs under that interpreter's GIL, so
//! it stops no other.

mod cycles;
mod heap;

use std::ptr::NonNull;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
use std::time::Instant;

use parking_lot::Mutex;

use self::heap::{FROZEN, OLD, YOUNG};
use super::eval_breaker::COLLECT;
use crate::builtins::PyListRef;
use crate::common::lock::PyMutex;
use crate::object::{GC_NO_OWNER, GcOwner};
use crate::stdlib::gc::invoke_callbacks;
use crate::vm::thread::try_with_current_vm;
use crate::{Context, PyObject, PyObjectRef, VirtualMachine};

/// Fewer new survivors than this are not worth a full collection.
const MIN_GROWTH: usize = 10_000;

/// Lets the collector follow these fields of a class that is declared with `traverse = "manual"`.
macro_rules! traverse {
    ($class:ty: $($($field:ident).+),+) => {
        // SAFETY: each field owns its references, and is named once.
        unsafe impl $crate::object::Traverse for $class {
            fn traverse(&self, visit: &mut $crate::object::TraverseFn<'_>) {
                $($crate::object::Traverse::traverse(&self.$($field).+, visit);)+
            }
        }
    };
}
pub(crate) use traverse;

bitflags::bitflags! {
    /// The `DEBUG_` constants of the `gc` module.
    #[derive(Clone, Copy)]
    pub struct GcDebugFlags: u32 {
        const STATS = 1;
        const COLLECTABLE = 2;
        const UNCOLLECTABLE = 4;
        const SAVEALL = 32;
        const LEAK = 38;
    }
}

/// The figures of one collection, or their sums for a generation.
#[derive(Clone, Copy, Default)]
pub struct CollectResult {
    pub collections: usize,
    pub candidates: usize,
    pub collected: usize,
    pub uncollectable: usize,
    pub duration: f64,
}

/// One interpreter's settings and figures.
pub struct GcInterpreterState {
    owner: GcOwner,
    is_enabled: AtomicBool,
    is_collecting: AtomicBool,
    debug: AtomicU32,
    thresholds: [AtomicU32; 3],
    /// For each generation, the collections of the next younger one since its own.
    younger_collections: [AtomicU32; 3],
    /// The old objects after the last full collection.
    survivors: AtomicUsize,
    stats: Mutex<[CollectResult; 3]>,
    /// It stays empty, since no cycle is uncollectable.
    pub garbage: PyMutex<Vec<PyObjectRef>>,
    pub py_garbage: PyListRef,
    pub py_callbacks: PyListRef,
}

impl GcInterpreterState {
    pub fn new(context: &Context) -> Self {
        Self {
            owner: heap::new_owner(),
            is_enabled: true.into(),
            is_collecting: false.into(),
            debug: 0.into(),
            thresholds: [2000, 10, 10].map(AtomicU32::new),
            younger_collections: Default::default(),
            survivors: 0.into(),
            stats: Mutex::default(),
            garbage: PyMutex::default(),
            py_garbage: context.new_list(Vec::new()),
            py_callbacks: context.new_list(Vec::new()),
        }
    }

    pub fn is_enabled(&self) -> bool {
        self.is_enabled.load(Relaxed)
    }

    pub fn enable(&self) {
        self.is_enabled.store(true, Relaxed);
    }

    pub fn disable(&self) {
        self.is_enabled.store(false, Relaxed);
    }

    pub fn get_debug(&self) -> GcDebugFlags {
        GcDebugFlags::from_bits_retain(self.debug.load(Relaxed))
    }

    pub fn set_debug(&self, flags: GcDebugFlags) {
        self.debug.store(flags.bits(), Relaxed);
    }

    pub fn get_threshold(&self) -> (u32, u32, u32) {
        self.thresholds.each_ref().map(|threshold| threshold.load(Relaxed)).into()
    }

    pub fn set_threshold(&self, young: u32, middle: Option<u32>, old: Option<u32>) {
        for (threshold, value) in self.thresholds.iter().zip([Some(young), middle, old]) {
            threshold.store(value.unwrap_or(threshold.load(Relaxed)), Relaxed);
        }
    }

    pub fn get_stats(&self) -> [CollectResult; 3] {
        *self.stats.lock()
    }

    pub fn get_objects(&self, generation: Option<i32>) -> Vec<PyObjectRef> {
        let heap = heap::lock(self.owner);
        let chosen = (YOUNG..=OLD).filter(|&it| generation.is_none_or(|generation| generation == i32::from(it)));
        chosen.flat_map(|it| heap.objects(it)).filter_map(PyObject::try_to_owned).collect()
    }

    pub fn freeze(&self) {
        let mut heap = heap::lock(self.owner);
        for generation in YOUNG..=OLD {
            heap.drain(generation, |heap, object| heap.insert(object, FROZEN));
        }
    }

    pub fn unfreeze(&self) {
        heap::lock(self.owner).drain(FROZEN, |heap, object| heap.insert(object, OLD));
    }

    /// Collects, even if that is disabled. This thread must be in the interpreter.
    pub fn collect_force(&self, generation: usize) -> CollectResult {
        let generation = u8::try_from(generation).unwrap_or(OLD).min(OLD);
        // Not `try_with_current_vm` itself, which keeps a borrow that a finaliser could meet.
        let vm = try_with_current_vm(std::ptr::from_ref);
        // SAFETY: the current VM outlives this call, which it made.
        vm.and_then(|vm| self.collect(generation, unsafe { &*vm })).unwrap_or_default()
    }

    fn collect(&self, generation: u8, vm: &VirtualMachine) -> Option<CollectResult> {
        if self.owner == GC_NO_OWNER || self.is_collecting.swap(true, Relaxed) {
            return None;
        }
        let _end = scopeguard::guard((), |()| self.is_collecting.store(false, Relaxed));
        let (start, index) = (Instant::now(), usize::from(generation));
        crate::vm::thread::qsbr_checkpoint();
        heap::lock(self.owner).adopt_orphans(self.owner);
        let mut result = cycles::collect(self, generation, vm)?;
        result.duration = start.elapsed().as_secs_f64();

        self.younger_collections[..=index].iter().for_each(|count| count.store(0, Relaxed));
        match self.younger_collections.get(index + 1) {
            Some(count) => count.store(count.load(Relaxed).saturating_add(1), Relaxed),
            None => self.survivors.store(heap::lock(self.owner).counts[index], Relaxed),
        }
        let sums = &mut self.stats.lock()[index];
        sums.collections += 1;
        sums.candidates += result.candidates;
        sums.collected += result.collected;
        sums.duration += result.duration;
        Some(result)
    }

    /// The oldest generation is due when it has grown by half, which keeps the cost of all collections linear.
    fn generation_due(&self) -> u8 {
        let old = heap::lock(self.owner).counts[usize::from(OLD)];
        let survivors = self.survivors.fetch_min(old, Relaxed).min(old);
        if old - survivors > MIN_GROWTH.max(survivors / 2) {
            OLD
        } else {
            u8::from(self.younger_collections[1].load(Relaxed) >= self.thresholds[1].load(Relaxed))
        }
    }
}

impl Drop for GcInterpreterState {
    fn drop(&mut self) {
        heap::end_owner(self.owner);
    }
}

pub(super) fn collect_what_is_due(vm: &VirtualMachine) {
    let state = &vm.state.gc;
    if !state.is_enabled() || state.is_collecting.load(Relaxed) || vm.state.gil.is_hurried() {
        return;
    }
    let generation = state.generation_due();
    // What a callback allocates must not start another collection, which would call it again.
    let announce = |phase, result: &CollectResult| {
        state.is_collecting.store(true, Relaxed);
        invoke_callbacks(vm, phase, generation.into(), result);
        state.is_collecting.store(false, Relaxed);
    };
    announce("start", &CollectResult::default());
    let result = state.collect(generation, vm).unwrap_or_default();
    announce("stop", &result);
}

/// The calls that come with no interpreter at hand.
pub struct GcState;

pub fn gc_state() -> GcState {
    GcState
}

impl GcState {
    /// # Safety
    /// The object must be alive, and not tracked.
    pub unsafe fn track_object(&self, object: NonNull<PyObject>, owner: GcOwner) {
        // SAFETY: our caller says that it is alive.
        let object = unsafe { object.as_ref() };
        object.set_gc_tracked();
        object.set_gc_owner(owner);
        heap::lock(owner).insert(object, YOUNG);
    }

    /// # Safety
    /// The object's header must still be there.
    #[inline]
    pub unsafe fn untrack_object(&self, object: NonNull<PyObject>) {
        // SAFETY: our caller says that the header is there.
        heap::untrack(unsafe { object.as_ref() });
    }

    pub fn get_count(&self) -> (usize, u32, u32) {
        let since =
            |generation: usize| try_with_current_vm(|vm| vm.state.gc.younger_collections[generation].load(Relaxed));
        (heap::lock(current_owner()).counts[usize::from(YOUNG)], since(1).unwrap_or(0), since(2).unwrap_or(0))
    }

    pub fn get_freeze_count(&self) -> usize {
        heap::lock(current_owner()).counts[usize::from(FROZEN)]
    }
}

fn current<'a>() -> Option<&'a GcInterpreterState> {
    // SAFETY: it belongs to the VM that this thread is in, and no caller keeps it past its own end.
    crate::vm::thread::current_gc_state().map(|state| unsafe { state.as_ref() })
}

pub fn current_owner() -> GcOwner {
    current().map_or(GC_NO_OWNER, |state| state.owner)
}

/// # Safety
/// The objects must be new, with none of the collector's bits set.
#[inline]
unsafe fn track_new<const COUNT: usize>(objects: [NonNull<PyObject>; COUNT]) {
    let state = current();
    let owner = state.map_or(GC_NO_OWNER, |state| state.owner);
    let mut heap = heap::lock(owner);
    for object in objects {
        // SAFETY: our caller has just made it.
        let object = unsafe { object.as_ref() };
        object.init_gc_tracked_bit();
        object.set_gc_owner(owner);
        heap.insert(object, YOUNG);
    }
    let young = heap.counts[usize::from(YOUNG)];
    drop(heap);
    let is_due = |state: &GcInterpreterState| {
        (1..young).contains(&(state.thresholds[0].load(Relaxed) as usize)) && state.is_enabled()
    };
    if state.is_some_and(is_due) {
        request_collection();
    }
}

#[cold]
fn request_collection() {
    try_with_current_vm(|vm| {
        if !vm.state.eval_breaker.has(COLLECT) {
            vm.state.eval_breaker.raise(COLLECT);
        }
    });
}

/// # Safety
/// As for [`track_new`].
pub(crate) unsafe fn track_new_object(object: NonNull<PyObject>) {
    // SAFETY: our caller keeps the same contract.
    unsafe { track_new([object]) }
}

/// # Safety
/// As for [`track_new`].
pub(crate) unsafe fn track_new_pair(generator: NonNull<PyObject>, frame: NonNull<PyObject>) {
    // SAFETY: our caller keeps the same contract.
    unsafe { track_new([generator, frame]) }
}
