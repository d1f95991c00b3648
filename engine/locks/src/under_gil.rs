//! Locks for data that only the holder of one GIL touches, so that they need no atomic instruction.
//!
//! They are still locks, because a thread may lose its turn while it holds one. The next thread then waits without the
//! GIL. Data that a thread reaches without the GIL, or that two interpreters reach, needs the crate's other locks.

use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use parking_lot::lock_api::{self, GuardNoSend};

/// A lock for one holder.
pub type Mutex<T> = lock_api::Mutex<Raw, T>;
/// A lock for many readers or one writer.
pub type RwLock<T> = lock_api::RwLock<Raw, T>;
/// A reader's hold on a [`RwLock`].
pub type ReadGuard<'a, T> = lock_api::RwLockReadGuard<'a, Raw, T>;
/// A writer's hold on a [`RwLock`].
pub type WriteGuard<'a, T> = lock_api::RwLockWriteGuard<'a, Raw, T>;
/// A reader's hold on a part of what a [`RwLock`] guards.
pub type MappedReadGuard<'a, T> = lock_api::MappedRwLockReadGuard<'a, Raw, T>;

const WRITER: i32 = -1;
const PAUSE: Duration = Duration::from_micros(200);

/// The number of readers, or a writer. The GIL orders its loads and stores.
pub struct Raw(AtomicI32);

impl Raw {
    #[inline(always)]
    fn change(&self, change: impl FnOnce(i32) -> Option<i32>) -> bool {
        change(self.0.load(Relaxed)).map(|state| self.0.store(state, Relaxed)).is_some()
    }

    #[cold]
    #[inline(never)]
    fn wait_for(&self, attempt: fn(&Self) -> bool) {
        super::contend(&|| std::thread::sleep(PAUSE), &|| attempt(self));
    }
}

// SAFETY: one thread at a time changes the state, since each holds the GIL.
unsafe impl lock_api::RawRwLock for Raw {
    const INIT: Self = Self(AtomicI32::new(0));
    type GuardMarker = GuardNoSend;

    #[inline(always)]
    fn lock_shared(&self) {
        if !self.try_lock_shared() {
            self.wait_for(Self::try_lock_shared);
        }
    }

    #[inline(always)]
    fn try_lock_shared(&self) -> bool {
        self.change(|readers| (readers != WRITER).then_some(readers + 1))
    }

    #[inline(always)]
    unsafe fn unlock_shared(&self) {
        self.change(|readers| Some(readers - 1));
    }

    #[inline(always)]
    fn lock_exclusive(&self) {
        if !self.try_lock_exclusive() {
            self.wait_for(Self::try_lock_exclusive);
        }
    }

    #[inline(always)]
    fn try_lock_exclusive(&self) -> bool {
        self.change(|readers| (readers == 0).then_some(WRITER))
    }

    #[inline(always)]
    unsafe fn unlock_exclusive(&self) {
        self.0.store(0, Relaxed);
    }

    #[inline(always)]
    fn is_locked(&self) -> bool {
        self.0.load(Relaxed) != 0
    }
}

// SAFETY: it is the lock above, held by a writer.
unsafe impl lock_api::RawMutex for Raw {
    const INIT: Self = lock_api::RawRwLock::INIT;
    type GuardMarker = GuardNoSend;

    #[inline(always)]
    fn lock(&self) {
        lock_api::RawRwLock::lock_exclusive(self);
    }

    #[inline(always)]
    fn try_lock(&self) -> bool {
        lock_api::RawRwLock::try_lock_exclusive(self)
    }

    #[inline(always)]
    unsafe fn unlock(&self) {
        self.0.store(0, Relaxed);
    }

    #[inline(always)]
    fn is_locked(&self) -> bool {
        lock_api::RawRwLock::is_locked(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn readers_keep_a_writer_out_and_a_writer_everyone() {
        let lock = RwLock::new(1);
        let (first, second) = (lock.read(), lock.read());
        drop(first);
        assert!(lock.try_write().is_none());
        drop(second);
        let writer = lock.write();
        assert!(lock.try_read().is_none() && lock.try_write().is_none());
        drop(writer);
        assert!(!lock.is_locked());
    }
}
