//! Collecting the older generations, which RustPython never does by itself.

use std::sync::atomic::{AtomicUsize, Ordering};

use rustpython_vm::VirtualMachine;
use rustpython_vm::gc_state::gc_state;

/// Fewer new survivors than this are not worth a pause.
const MIN_GROWTH: usize = 100_000;

/// The old objects after the last full collection. RustPython counts for the whole process.
static SURVIVORS: AtomicUsize = AtomicUsize::new(0);

fn old_objects() -> usize {
    let (_, middle, oldest) = gc_state().get_count();
    middle + oldest
}

/// Whether the old objects have doubled, which keeps the cost of all collections linear.
pub(super) fn is_due() -> bool {
    let old = old_objects();
    let survivors = SURVIVORS.fetch_min(old, Ordering::Relaxed).min(old);
    old - survivors > survivors.max(MIN_GROWTH)
}

pub(super) fn collect_if_due(vm: &VirtualMachine) {
    if is_due() {
        vm.state.gc.collect(2);
        SURVIVORS.store(old_objects(), Ordering::Relaxed);
    }
}
