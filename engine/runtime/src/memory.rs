//! Counting the process's memory.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

mod spare;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};

use self::spare::Class;

/// A thread reports its change when it is this large, so that most calls touch nothing shared.
const BATCH: isize = 256 << 10;
/// In the place of a thread's change, sends its next call down the slow path.
const UNBATCHED: isize = isize::MIN / 2;

static USED: AtomicIsize = AtomicIsize::new(0);
static CEILING: AtomicIsize = AtomicIsize::new(isize::MAX);
static REFUSED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static UNREPORTED: Cell<isize> = const { Cell::new(UNBATCHED) };
    static EXEMPT: Cell<bool> = const { Cell::new(false) };
    static LAST_REPORT: LastReport = const { LastReport };
}

/// The system's allocator, with the count that [`Limits::memory`](crate::Limits::memory) needs.
#[derive(Clone, Copy, Debug)]
pub struct Allocator;

impl Allocator {
    /// The bytes in use, give or take a megabyte for each thread.
    pub fn used() -> usize {
        USED.load(Relaxed).max(0).unsigned_abs()
    }

    /// Fails every allocation past `bytes`. Rust then aborts, unless the caller was ready for it.
    #[doc(hidden)]
    pub fn refuse_above(bytes: usize) {
        CEILING.store(isize::try_from(bytes).unwrap_or(isize::MAX), Relaxed);
    }

    /// Lets this thread pass the ceiling.
    #[doc(hidden)]
    pub fn exempt_this_thread() {
        EXEMPT.set(true);
    }

    /// Whether an allocation has failed since this was last asked.
    #[doc(hidden)]
    pub fn take_refusal() -> bool {
        REFUSED.swap(false, Relaxed)
    }
}

struct LastReport;

impl Drop for LastReport {
    fn drop(&mut self) {
        // SAFETY: `System` gave each spare block, with that layout.
        spare::close(|block, layout| unsafe { release(block, layout) });
        let rest = UNREPORTED.replace(UNBATCHED);
        USED.fetch_add(if rest == UNBATCHED { 0 } else { rest }, Relaxed);
    }
}

/// Counts a change, unless it would pass the ceiling.
#[inline]
fn admit(change: isize) -> bool {
    let unreported = UNREPORTED.get().wrapping_add(change);
    if (-BATCH..BATCH).contains(&unreported) && change < BATCH {
        UNREPORTED.set(unreported);
        return true;
    }
    report(change)
}

#[cold]
fn report(change: isize) -> bool {
    let earlier = UNREPORTED.get();
    let total = change.saturating_add(if earlier == UNBATCHED { 0 } else { earlier });
    if change > 0 && USED.load(Relaxed).saturating_add(total) > CEILING.load(Relaxed) && !EXEMPT.get() {
        REFUSED.store(true, Relaxed);
        return false;
    }
    USED.fetch_add(total, Relaxed);
    // A thread that is ending has made its last report, and must not batch again.
    if LAST_REPORT.try_with(|_| UNREPORTED.set(0)).is_ok() && earlier == UNBATCHED {
        spare::open();
    }
    true
}

#[inline]
fn counted(change: isize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    if !admit(change) {
        return ptr::null_mut();
    }
    let block = allocate();
    if block.is_null() {
        USED.fetch_sub(change, Relaxed);
        REFUSED.store(true, Relaxed);
    }
    block
}

/// The layout that `System` sees.
#[inline]
fn rounded(layout: Layout) -> Layout {
    Class::of(layout).map_or(layout, Class::layout)
}

#[inline(never)]
unsafe fn obtain(layout: Layout) -> *mut u8 {
    // SAFETY: our caller gives a size above zero.
    counted(layout.size().cast_signed(), || unsafe { System.alloc(layout) })
}

#[inline(never)]
unsafe fn release(block: *mut u8, layout: Layout) {
    admit(-layout.size().cast_signed());
    // SAFETY: our caller had the block from `System`, with this layout.
    unsafe { System.dealloc(block, layout) }
}

// SAFETY: every block comes from `System` with the rounded layout, which is at least as large and as aligned, and
// goes back with it. A call may fail with a null pointer. None is inlined, which would add megabytes of code.
unsafe impl GlobalAlloc for Allocator {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: our caller keeps the contract of `alloc`.
        Class::of(layout).and_then(Class::take).unwrap_or_else(|| unsafe { obtain(rounded(layout)) })
    }

    #[inline(never)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        let layout = rounded(layout);
        // SAFETY: our caller keeps the contract of `alloc_zeroed`.
        counted(layout.size().cast_signed(), || unsafe { System.alloc_zeroed(layout) })
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: our caller keeps the contract of `realloc`, so the new layout is valid and the block is live.
        unsafe {
            let wanted = Layout::from_size_align_unchecked(size, layout.align());
            match (Class::of(layout), Class::of(wanted)) {
                (None, None) => {
                    counted(size.cast_signed() - layout.size().cast_signed(), || System.realloc(block, layout, size))
                }
                (old, new) if old == new => block,
                _ => {
                    let moved = self.alloc(wanted);
                    if !moved.is_null() {
                        ptr::copy_nonoverlapping(block, moved, size.min(layout.size()));
                        self.dealloc(block, layout);
                    }
                    moved
                }
            }
        }
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: our caller keeps the contract of `dealloc`, and the block has the rounded layout.
        unsafe {
            if !Class::of(layout).is_some_and(|class| class.keep(block)) {
                release(block, rounded(layout));
            }
        }
    }
}
