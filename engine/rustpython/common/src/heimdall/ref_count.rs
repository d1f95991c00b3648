//! An object's count of references, with no atomic instruction.
//!
//! Only the holder of an interpreter's GIL touches that interpreter's objects. What interpreters share is immortal, and
//! its count is never written. The feature `self-check` reports each place that breaks this rule.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

/// From here on a count stands still, so one that overflows is immortal too.
const FIXED: u32 = 1 << 31;
/// The object is being freed. Code that comes across it must not free it again.
const DYING: u32 = 0xA000_0000;
const IMMORTAL: u32 = 0xC000_0000;
const INTERNED: u32 = 0xE000_0000;

#[repr(C)]
pub struct RefCount {
    count: AtomicU32,
    #[cfg(feature = "self-check")]
    owner: AtomicU32,
}

impl Default for RefCount {
    fn default() -> Self {
        Self::new()
    }
}

impl RefCount {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            count: AtomicU32::new(1),
            #[cfg(feature = "self-check")]
            owner: AtomicU32::new(check::RUNNING.get()),
        }
    }

    #[inline(always)]
    pub fn get(&self) -> usize {
        self.count.load(Relaxed) as usize
    }

    /// Gives the new count, unless it stands still.
    #[inline(always)]
    fn add(&self, change: i32) -> Option<u32> {
        let count = self.count.load(Relaxed);
        if count >= FIXED {
            return None;
        }
        #[cfg(feature = "self-check")]
        check::touch(self.owner.load(Relaxed));
        let count = count.wrapping_add_signed(change);
        self.count.store(count, Relaxed);
        Some(count)
    }

    #[inline(always)]
    pub fn inc(&self) {
        self.add(1);
    }

    #[inline(always)]
    pub fn inc_by(&self, count: u8) {
        self.add(count.into());
    }

    /// Adds a reference, unless the object is being freed.
    #[inline]
    #[must_use]
    pub fn safe_inc(&self) -> bool {
        let is_alive = !matches!(self.count.load(Relaxed), 0 | DYING);
        if is_alive {
            self.inc();
        }
        is_alive
    }

    /// Says whether that was the last reference.
    #[inline(always)]
    #[must_use]
    pub fn dec(&self) -> bool {
        self.add(-1) == Some(0)
    }

    #[inline(always)]
    pub fn mark_dying(&self) {
        self.count.store(DYING, Relaxed);
    }

    #[inline(always)]
    pub fn is_immortal(&self) -> bool {
        self.count.load(Relaxed) >= IMMORTAL
    }

    pub fn make_immortal(&self) {
        if !self.is_immortal() {
            self.count.store(IMMORTAL, Relaxed);
        }
    }

    /// Marks a string as the interned one, which is immortal.
    pub fn leak(&self) {
        self.count.store(INTERNED, Relaxed);
    }

    #[inline(always)]
    pub fn is_leaked(&self) -> bool {
        self.count.load(Relaxed) == INTERNED
    }
}

#[cfg(feature = "self-check")]
pub mod check {
    use std::backtrace::Backtrace;
    use std::cell::Cell;
    use std::sync::atomic::AtomicU32;
    use std::sync::atomic::Ordering::Relaxed;

    /// Of a thread that may touch anything, because it is making or freeing an interpreter.
    pub const ANY: u32 = u32::MAX;

    thread_local! {
        /// The number of the interpreter whose GIL this thread has, or zero.
        pub static RUNNING: Cell<u32> = const { Cell::new(0) };
    }

    #[inline]
    pub(super) fn touch(owner: u32) {
        #[cold]
        fn report(owner: u32) {
            static REPORTS: AtomicU32 = AtomicU32::new(0);
            if REPORTS.fetch_add(1, Relaxed) < 40 {
                let trace = Backtrace::force_capture();
                eprintln!(
                    "self-check: interpreter {} counted an object of interpreter {owner}\n{trace}",
                    RUNNING.get()
                );
            }
        }
        if owner != RUNNING.get() && RUNNING.get() != ANY && owner != ANY {
            report(owner);
        }
    }
}
