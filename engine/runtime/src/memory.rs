//! Allocating and counting the process's memory.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

mod pages;
mod spare;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};

use self::pages::Class;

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

/// An allocator that is quick for Python's small objects, and keeps the count that
/// [`Limits::memory`](crate::Limits::memory) needs. Blocks of more than 512 bytes are the system's.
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
        let (spares, rest) = (spare::close().cast_signed(), UNREPORTED.replace(UNBATCHED));
        USED.fetch_add(if rest == UNBATCHED { 0 } else { rest } - spares, Relaxed);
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

#[inline(never)]
fn refill(class: Class) -> *mut u8 {
    // It asks for one block, since a batch is small beside the ceiling's slack.
    counted(class.size().cast_signed(), || {
        let bytes = spare::refill(class);
        let Some(block) = spare::take(class) else { return ptr::null_mut() };
        let change = (bytes - class.size() - spare::trim(class)).cast_signed();
        if UNREPORTED.get() == UNBATCHED {
            USED.fetch_add(change, Relaxed);
        } else {
            UNREPORTED.set(UNREPORTED.get() + change);
        }
        block
    })
}

#[inline(never)]
fn trim(class: Class) {
    admit(-spare::trim(class).cast_signed());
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

// SAFETY: a layout's class says where its block came from, and a class's blocks are at least as large and as aligned
// as the layout. A call may fail with a null pointer. None is inlined, which would add megabytes of code.
unsafe impl GlobalAlloc for Allocator {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match Class::of(layout) {
            Some(class) => spare::take(class).unwrap_or_else(|| refill(class)),
            // SAFETY: our caller keeps the contract of `alloc`.
            None => unsafe { obtain(layout) },
        }
    }

    #[inline(never)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: our caller keeps the contract of `alloc_zeroed`, and a new block has the layout's size.
        unsafe {
            if Class::of(layout).is_none() {
                return counted(layout.size().cast_signed(), || System.alloc_zeroed(layout));
            }
            let block = self.alloc(layout);
            if !block.is_null() {
                block.write_bytes(0, layout.size());
            }
            block
        }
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
        // SAFETY: our caller keeps the contract of `dealloc`.
        unsafe {
            match Class::of(layout) {
                Some(class) if spare::keep(class, block) => trim(class),
                Some(_) => {}
                None => release(block, layout),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    /// A block whose bytes all say how it was made.
    struct Block(*mut u8, Layout, u8);

    // SAFETY: it has one owner.
    unsafe impl Send for Block {}

    impl Block {
        fn new(seed: usize) -> Self {
            let layout = Layout::from_size_align(1 + seed * 7 % 600, 1 << (seed % 8)).unwrap();
            // SAFETY: the layout has a size, and the block has that size.
            unsafe {
                let block = Allocator.alloc(layout);
                assert!(block.addr().is_multiple_of(layout.align()));
                block.write_bytes(seed as u8, layout.size());
                Self(block, layout, seed as u8)
            }
        }
    }

    impl Drop for Block {
        fn drop(&mut self) {
            // SAFETY: it was allocated with this layout, and filled.
            unsafe {
                assert!(std::slice::from_raw_parts(self.0, self.1.size()).iter().all(|&byte| byte == self.2));
                Allocator.dealloc(self.0, self.1);
            }
        }
    }

    #[test]
    fn blocks_do_not_overlap_and_all_come_back_from_any_thread() {
        let make = |start: usize| {
            let mut blocks: Vec<_> = (start..start + 40_000).map(Block::new).collect();
            blocks.retain(|block| block.2 % 3 == 0);
            blocks.extend((0..20_000).map(Block::new));
            blocks
        };
        for _ in 0..3 {
            let makers = [0, 1, 2].map(|start| thread::spawn(move || make(start)));
            let blocks = makers.map(|maker| maker.join().unwrap());
            assert!(Allocator::used() > 20 << 20);
            blocks.map(|blocks| thread::spawn(|| drop(blocks))).into_iter().for_each(|it| it.join().unwrap());
            assert_eq!(USED.load(Relaxed), 0);
        }
    }
}
