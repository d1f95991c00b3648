//! Counting the process's memory.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};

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
///
/// ```
/// #[global_allocator]
/// static ALLOCATOR: heimdall_engine::Allocator = heimdall_engine::Allocator;
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Allocator;

impl Allocator {
    /// The bytes in use, give or take a quarter of a megabyte for each thread.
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
    UNREPORTED.set(LAST_REPORT.try_with(|_| 0).unwrap_or(UNBATCHED));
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

// SAFETY: each call goes to `System` unchanged, or fails with a null pointer, as it may.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: our caller keeps the contract of `alloc`.
        counted(layout.size().cast_signed(), || unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: our caller keeps the contract of `alloc_zeroed`.
        counted(layout.size().cast_signed(), || unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: our caller keeps the contract of `realloc`, and `System` gave the block.
        counted(size.cast_signed() - layout.size().cast_signed(), || unsafe { System.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        admit(-layout.size().cast_signed());
        // SAFETY: our caller keeps the contract of `dealloc`, and `System` gave the block.
        unsafe { System.dealloc(block, layout) }
    }
}
