//! Finding and freeing the objects that only refer to each other.

use std::ptr::NonNull;
use std::sync::atomic::Ordering::Release;

use super::heap::{self, DOOMED, Heap, OLD, Pointer, YOUNG};
use super::{CollectResult, GcDebugFlags, GcInterpreterState};
use crate::builtins::PyType;
use crate::object::{GC_REACHABLE, GcOwner, PyWeak};
use crate::{AsObject, PyObject, PyObjectRef, VirtualMachine};

/// How many objects are looked at between two questions whether to give up.
const STRIDE: usize = 1024;

/// Leaves `GC_REACHABLE` in the header of each candidate that something outside the candidates refers to, directly or
/// not. The caller holds `pins` references to each, and the heap's lock. It gives `None` if it gave up.
fn mark(
    candidates: &mut dyn Iterator<Item = &PyObject>,
    is_candidate: impl Fn(&PyObject) -> bool,
    pins: usize,
    must_give_up: &dyn Fn() -> bool,
) -> Option<Vec<Pointer>> {
    let mut steps = 0usize;
    let mut step = || {
        steps += 1;
        (!steps.is_multiple_of(STRIDE) || !must_give_up()).then_some(())
    };
    // SAFETY: an object is not freed before it has been untracked, which takes the heap's lock.
    let at = |pointer: &Pointer| unsafe { pointer.as_ref() };

    let mut all = Vec::new();
    for object in candidates {
        step()?;
        // One with no references is being freed, and is left alone.
        let count = object.strong_count().checked_sub(pins).filter(|_| object.strong_count() > 0);
        object.set_gc_refs(count.and_then(|count| u32::try_from(count).ok()).unwrap_or(GC_REACHABLE));
        all.push(NonNull::from(object));
    }
    for object in all.iter().map(at).filter(|object| object.strong_count() > 0) {
        step()?;
        object.for_each_referent(&mut |referent| {
            if is_candidate(referent) {
                referent.subtract_gc_ref();
            }
        });
    }
    let is_root = |pointer: &Pointer| at(pointer).gc_refs() > 0 && at(pointer).strong_count() > 0;
    let mut pending: Vec<Pointer> = all.iter().copied().filter(is_root).collect();
    pending.iter().for_each(|root| at(root).set_gc_refs(GC_REACHABLE));
    while let Some(pointer) = pending.pop() {
        step()?;
        at(&pointer).for_each_referent(&mut |referent| {
            if is_candidate(referent) && referent.mark_gc_reachable() {
                pending.push(NonNull::from(referent));
            }
        });
    }
    Some(all)
}

/// Promotes what is reachable, and gives the rest, with the oldest first.
fn find_garbage(
    heap: &mut Heap,
    owner: GcOwner,
    generation: u8,
    must_give_up: &dyn Fn() -> bool,
) -> Option<(Vec<PyObjectRef>, usize)> {
    let is_candidate = |object: &PyObject| object.gc_generation() <= generation && object.gc_owner() == owner;
    let all = mark(&mut (YOUNG..=generation).flat_map(|it| heap.objects(it)), is_candidate, 0, must_give_up)?;
    let mut garbage = Vec::new();
    for (index, pointer) in all.iter().rev().enumerate() {
        // The objects that were not reached stay as they are, for the next collection.
        if index.is_multiple_of(STRIDE) && must_give_up() {
            break;
        }
        // SAFETY: as in `mark`.
        let object = unsafe { pointer.as_ref() };
        match (object.gc_refs() != GC_REACHABLE).then(|| object.try_to_owned()).flatten() {
            Some(pinned) => {
                heap.move_to(object, DOOMED);
                garbage.push(pinned);
            }
            None => heap.move_to(object, OLD.min(generation + 1)),
        }
    }
    Some((garbage, all.len()))
}

/// Takes from the garbage what is reachable after all.
fn spare_reachable(garbage: &mut Vec<PyObjectRef>, owner: GcOwner) {
    let mut heap = heap::lock(owner);
    let is_candidate = |object: &PyObject| object.gc_generation() == DOOMED && object.gc_owner() == owner;
    mark(&mut garbage.iter().map(|it| &**it).filter(|it| is_candidate(it)), is_candidate, 1, &|| false);
    let is_spared = |object: &mut PyObjectRef| object.gc_refs() == GC_REACHABLE || !is_candidate(object);
    let spared: Vec<_> = garbage.extract_if(.., is_spared).collect();
    spared.iter().for_each(|object| heap.move_to(object, OLD));
    // Dropping a reference may need the lock.
    drop(heap);
}

/// Calls the callbacks of weak references, and then the finalisers. Says whether any code ran.
fn finalize(garbage: &[PyObjectRef], vm: &VirtualMachine) -> bool {
    // A weak reference that is garbage itself must never call back, since its callback is about to be emptied.
    garbage.iter().filter_map(|object| object.downcast_ref::<PyWeak>()).for_each(|reference| reference.drop_inner());
    let callbacks: Vec<_> = garbage.iter().flat_map(|object| object.gc_clear_weakrefs_collect_callbacks()).collect();
    let mut has_run = !callbacks.is_empty();
    for (reference, callback) in callbacks {
        if let Err(error) = callback.call((reference,), vm) {
            let name = callback.repr(vm).map(|name| name.to_string()).unwrap_or_default();
            vm.run_unraisable(
                error,
                Some(format!("Exception ignored while calling weakref callback {name}")),
                vm.ctx.none(),
            );
        }
    }
    for object in garbage.iter().filter(|object| object.class().slots().del.load().is_some()) {
        has_run = true;
        object.try_call_finalizer();
    }
    has_run
}

/// Takes their references from the objects, which frees them all.
fn clear(garbage: Vec<PyObjectRef>) {
    let mut references = Vec::new();
    for object in &garbage {
        // Nobody may find an emptied object through `gc.get_objects`.
        heap::untrack(object);
        // A finaliser may have made new weak references.
        object.clear_weak_refs();
        if let Some(class) = object.downcast_ref::<PyType>() {
            // The cache of methods borrows from the class's attributes.
            class.tp_version_tag.store(0, Release);
        }
    }
    for object in garbage.iter().filter(|object| object.gc_has_clear()) {
        // SAFETY: only the garbage refers to it, and no code runs before all of that is cleared.
        references.extend(unsafe { object.gc_clear() });
    }
    drop((references, garbage));
}

/// Collects a generation and the younger ones. It gives `None` if it gave up for a stop.
pub(super) fn collect(state: &GcInterpreterState, generation: u8, vm: &VirtualMachine) -> Option<CollectResult> {
    let was_hurried = vm.state.gil.is_hurried();
    let must_give_up = || !was_hurried && vm.state.gil.is_hurried();
    let owner = state.owner;
    let (mut garbage, candidates) = find_garbage(&mut heap::lock(owner), owner, generation, &must_give_up)?;
    // A thread without the GIL may have changed a shared object between two passes, or a stop cut the last one short.
    spare_reachable(&mut garbage, owner);
    if finalize(&garbage, vm) {
        spare_reachable(&mut garbage, owner);
    }
    // In CPython, an instance's attributes are no object of their own.
    let has_doomed_dict =
        |object: &&PyObjectRef| object.dict().is_some_and(|it| it.as_object().gc_generation() == DOOMED);
    let collected = garbage.len().saturating_sub(garbage.iter().filter(has_doomed_dict).count());
    if state.get_debug().contains(GcDebugFlags::SAVEALL) {
        heap::lock(owner).drain(DOOMED, |heap, object| heap.insert(object, OLD));
        state.py_garbage.borrow_vec_mut().extend(garbage);
    } else {
        clear(garbage);
    }
    Some(CollectResult { collected, candidates, ..CollectResult::default() })
}
