//! Finding and freeing the objects that only refer to each other.

use std::sync::atomic::Ordering::Release;

use super::heap::{self, Heap, OLD, YOUNG};
use super::{CollectResult, GcDebugFlags};
use crate::builtins::{PyTuple, PyType};
use crate::heimdall::objects::gc_head;
use crate::heimdall::objects::known::exact;
use crate::object::PyWeak;
use crate::{AsObject, PyObject, PyObjectRef, VirtualMachine};

/// How many objects are looked at between two questions whether to give up.
const STRIDE: usize = 1024;

/// A tuple of what can be in no cycle is in none itself.
fn is_atomic(object: &PyObject) -> bool {
    let is_leaf = |item: &PyObjectRef| gc_head(item).is_none() || item.is_immortal();
    exact::<PyTuple>(object).is_some_and(|tuple| tuple.as_slice().iter().all(is_leaf))
}

/// The objects from this place on that nothing before it or outside the heap refers to, directly or not. The caller
/// holds `pins` references to each. It gives `None` if it gave up.
fn unreachable(heap: &Heap, from: usize, pins: u32, must_give_up: &dyn Fn() -> bool) -> Option<Vec<PyObjectRef>> {
    let mut steps = 0usize;
    let mut step = || {
        steps += 1;
        (!steps.is_multiple_of(STRIDE) || !must_give_up()).then_some(())
    };
    // No object may move meanwhile.
    let (end, limit) = heap.with(|list| (list.objects.len(), std::mem::replace(&mut list.limit, usize::MAX)));
    let _restore = scopeguard::guard((), |()| heap.with(|list| list.limit = limit));
    let place = |object: &PyObject| heap.index_of(object).map_or(usize::MAX, |index| index.wrapping_sub(from));

    // For each, the references from elsewhere. Afterwards, zero means not reached.
    let mut outside = vec![0u32; end.saturating_sub(from)];
    for (index, object) in (from..end).filter_map(|index| Some((index - from, heap.get(index)?))) {
        step()?;
        if pins == 0 && is_atomic(object) {
            heap::untrack(object);
            continue;
        }
        // One with no references is in its finaliser, and is left alone.
        outside[index] = outside[index].wrapping_add(object.strong_count().max(1) as u32 - pins);
        object.for_each_referent(&mut |referent| {
            if let Some(count) = outside.get_mut(place(referent)) {
                *count = count.wrapping_sub(1);
            }
        });
    }
    // What is reached ahead of the scan waits for it, so that memory is read in order.
    let mut behind = Vec::new();
    for scanned in 0..outside.len() {
        let mut next = Some(scanned).filter(|&index| outside[index] != 0);
        while let Some(index) = next {
            step()?;
            let mut reach = |referent: &PyObject| {
                let place = place(referent);
                if let Some(count @ 0) = outside.get_mut(place) {
                    *count = 1;
                    if place < scanned {
                        behind.push(place);
                    }
                }
            };
            heap.get(from + index).inspect(|object| object.for_each_referent(&mut reach));
            next = behind.pop();
        }
    }
    let unreached = outside.iter().enumerate().filter(|(_, count)| **count == 0);
    Some(unreached.filter_map(|(index, _)| heap.get(from + index)?.try_to_owned()).collect())
}

/// Takes from the garbage what is reachable after all.
fn spare_reachable(heap: &Heap, garbage: &mut Vec<PyObjectRef>) {
    garbage.iter().for_each(|object| heap::untrack(object));
    let from = heap.with(|list| list.objects.len());
    // SAFETY: each was tracked, so it has a head, and now is not.
    garbage.iter().for_each(|object| _ = unsafe { heap.insert(object) });
    *garbage = unreachable(heap, from, 1, &|| false).unwrap_or_default();
}

/// Calls the callbacks of weak references, and then the finalisers. Says whether any code ran.
fn finalize(garbage: &[PyObjectRef], vm: &VirtualMachine) -> bool {
    // A weak reference that is garbage itself must never call back, since its callback is about to be emptied.
    garbage.iter().filter_map(|object| object.downcast_ref::<PyWeak>()).for_each(|reference| reference.drop_inner());
    let callbacks: Vec<_> = garbage.iter().flat_map(|object| object.gc_clear_weakrefs_collect_callbacks()).collect();
    let mut has_run = !callbacks.is_empty();
    for (reference, callback) in callbacks {
        crate::heimdall::unraisable::call_back(&callback, reference.into(), vm);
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
pub(super) fn collect(generation: usize, vm: &VirtualMachine) -> Option<CollectResult> {
    let (state, heap) = (&vm.state.gc, &*vm.state.local.heap);
    let was_hurried = vm.state.gil.is_hurried();
    let (from, candidates) = heap.with(|list| {
        list.compact(if list.objects.len() > 2 * list.live { 0 } else { list.starts[generation] });
        (list.starts[generation], list.objects.len() - list.starts[generation])
    });
    let mut garbage = unreachable(heap, from, 0, &|| !was_hurried && vm.state.gil.is_hurried())?;
    heap.with(|list| list.starts[YOUNG..=generation.min(OLD - 1)].fill(list.objects.len()));
    // A thread without the GIL may have locked an object between the two passes, and so hidden its references.
    spare_reachable(heap, &mut garbage);
    if finalize(&garbage, vm) {
        spare_reachable(heap, &mut garbage);
    }
    let collected = garbage.len();
    if state.get_debug().contains(GcDebugFlags::SAVEALL) {
        state.py_garbage.borrow_vec_mut().extend(garbage);
    } else {
        clear(garbage);
    }
    heap.with(|list| list.limit = 0);
    Some(CollectResult { collected, candidates, ..CollectResult::default() })
}

/// Frees the cycles of an interpreter that has ended. No finaliser runs, since its files are gone.
pub(crate) fn sweep(heap: &Heap) {
    // What one round frees may have hidden references to more.
    while let Some(garbage) = unreachable(heap, 0, 0, &|| false).filter(|garbage| !garbage.is_empty()) {
        garbage.iter().for_each(|object| object.set_gc_finalized());
        garbage.iter().filter_map(|object| object.downcast_ref::<PyWeak>()).for_each(|it| it.drop_inner());
        clear(garbage);
    }
}
