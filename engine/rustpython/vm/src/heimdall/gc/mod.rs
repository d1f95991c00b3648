//! The collector of cycles, under the names by which the rest of RustPython knows it.
//!
//! Each interpreter has a heap of its own, with three generations. A collection runs under that interpreter's GIL, so
//! it stops no other.

mod cycles;
pub(crate) mod heap;

use std::ptr::NonNull;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
use std::time::Instant;

use parking_lot::Mutex;

pub(crate) use self::cycles::sweep;
use self::heap::{List, OLD, YOUNG};
use super::eval_breaker::COLLECT;
use super::gil;
use super::objects::gc_head;
use crate::builtins::PyListRef;
use crate::common::lock::PyMutex;
use crate::stdlib::gc::invoke_callbacks;
use crate::vm::PyGlobalState;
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
    is_enabled: AtomicBool,
    is_collecting: AtomicBool,
    debug: AtomicU32,
    thresholds: [AtomicU32; 3],
    /// For each generation, the collections of the next younger one since its own.
    younger_collections: [AtomicU32; 3],
    /// The objects after the last full collection.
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
        with_heap(|list| list.limit = 0);
    }

    pub fn get_stats(&self) -> [CollectResult; 3] {
        *self.stats.lock()
    }

    pub fn get_objects(&self, generation: Option<i32>) -> Vec<PyObjectRef> {
        let (oldest, youngest) = generation.map_or((OLD, YOUNG), |it| ((it as usize).min(OLD), it as usize));
        with_heap(|list| {
            let end = youngest.checked_sub(1).map_or(list.objects.len(), |younger| list.starts[younger.min(OLD)]);
            let objects = list.objects[list.starts[oldest]..end].iter().flatten();
            // SAFETY: an object leaves the list before it is freed.
            objects.filter_map(|object| unsafe { object.as_ref() }.try_to_owned()).collect()
        })
    }

    pub fn freeze(&self) {
        with_heap(|list| list.starts.fill(list.objects.len()));
    }

    pub fn unfreeze(&self) {
        with_heap(|list| list.starts[OLD] = 0);
    }

    /// Collects, even if that is disabled. This thread must be in the interpreter.
    pub fn collect_force(&self, generation: usize) -> CollectResult {
        let generation = generation.min(OLD);
        // Not `try_with_current_vm` itself, which keeps a borrow that a finaliser could meet.
        let vm = try_with_current_vm(std::ptr::from_ref);
        // SAFETY: the current VM outlives this call, which it made.
        vm.and_then(|vm| self.collect(generation, unsafe { &*vm })).unwrap_or_default()
    }

    fn collect(&self, generation: usize, vm: &VirtualMachine) -> Option<CollectResult> {
        if self.is_collecting.swap(true, Relaxed) {
            return None;
        }
        let _end = scopeguard::guard((), |()| self.is_collecting.store(false, Relaxed));
        let start = Instant::now();
        let mut result = cycles::collect(generation, vm)?;
        result.duration = start.elapsed().as_secs_f64();

        self.younger_collections[..=generation].iter().for_each(|count| count.store(0, Relaxed));
        match self.younger_collections.get(generation + 1) {
            Some(count) => count.store(count.load(Relaxed).saturating_add(1), Relaxed),
            None => self.survivors.store(with_heap(|list| list.live), Relaxed),
        }
        let sums = &mut self.stats.lock()[generation];
        sums.collections += 1;
        sums.candidates += result.candidates;
        sums.collected += result.collected;
        sums.duration += result.duration;
        Some(result)
    }

    /// The oldest generation is due when it has grown by half, which keeps the cost of all collections linear.
    fn generation_due(&self) -> usize {
        let old = with_heap(|list| list.live);
        let survivors = self.survivors.fetch_min(old, Relaxed).min(old);
        if old - survivors > MIN_GROWTH.max(survivors / 2) {
            OLD
        } else {
            usize::from(self.younger_collections[1].load(Relaxed) >= self.thresholds[1].load(Relaxed))
        }
    }
}

fn with_heap<R: Default>(action: impl FnOnce(&mut List) -> R) -> R {
    gil::held().map(|state| state.local.heap.with(action)).unwrap_or_default()
}

/// Asks for a collection if there are enough young objects, and says when to count them again.
#[cold]
#[inline(never)]
fn count_the_young(state: &PyGlobalState) {
    let threshold = state.gc.thresholds[YOUNG].load(Relaxed) as usize;
    let young = state.local.heap.with(|list| {
        list.compact(list.starts[YOUNG]);
        let young = list.objects.len() - list.starts[YOUNG];
        list.limit = list.objects.len() + 1 + threshold.saturating_sub(young).max(young / 2);
        young
    });
    if (1..young).contains(&threshold) && state.gc.is_enabled() && !state.eval_breaker.has(COLLECT) {
        state.eval_breaker.raise(COLLECT);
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
        invoke_callbacks(vm, phase, generation, result);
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
    /// The object must be alive.
    pub unsafe fn track_object(&self, object: NonNull<PyObject>, (): ()) {
        // SAFETY: our caller says that it is alive.
        let object = unsafe { object.as_ref() };
        if gc_head(object).is_some() && !heap::is_tracked(object) {
            // SAFETY: that was just checked.
            unsafe { heap::track(object) };
        }
    }

    /// # Safety
    /// The object must be alive.
    pub unsafe fn untrack_object(&self, object: NonNull<PyObject>) {
        // SAFETY: our caller says that it is alive.
        heap::untrack(unsafe { object.as_ref() });
    }

    pub fn get_count(&self) -> (usize, u32, u32) {
        let since = |generation: usize| gil::held().map_or(0, |it| it.gc.younger_collections[generation].load(Relaxed));
        (with_heap(|list| list.objects[list.starts[YOUNG]..].iter().flatten().count()), since(1), since(2))
    }

    pub fn get_freeze_count(&self) -> usize {
        with_heap(|list| list.objects[..list.starts[OLD]].iter().flatten().count())
    }
}

/// An object always goes to the running interpreter's heap.
pub fn current_owner() {}

/// # Safety
/// The objects must be alive.
pub(crate) unsafe fn track_new_pair(generator: NonNull<PyObject>, frame: NonNull<PyObject>) {
    // SAFETY: our caller keeps the same contract.
    [generator, frame].into_iter().for_each(|object| unsafe { GcState.track_object(object, ()) });
}
