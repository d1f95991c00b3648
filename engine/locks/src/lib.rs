//! Locks for data that Python's threads share. A thread that must wait for one lets go of the GIL meanwhile, since the
//! holder may need that. Until an interpreter has called [`wait_through`], they are `parking_lot`'s locks.

#![allow(unsafe_code, reason = "the traits of a raw lock are unsafe")]

pub mod under_gil;

use std::sync::OnceLock;

use parking_lot::lock_api::{self, RawMutex as Mutex, RawRwLock as _, RawRwLockRecursive, RawRwLockUpgrade};

/// A lock for many readers or one writer.
pub type RwLock<T> = lock_api::RwLock<RawRwLock, T>;
/// A reader's hold on a [`RwLock`].
pub type RwLockReadGuard<'a, T> = lock_api::RwLockReadGuard<'a, RawRwLock, T>;
/// A writer's hold on a [`RwLock`].
pub type RwLockWriteGuard<'a, T> = lock_api::RwLockWriteGuard<'a, RawRwLock, T>;
/// A reader's hold on a part of what a [`RwLock`] guards.
pub type MappedRwLockReadGuard<'a, T> = lock_api::MappedRwLockReadGuard<'a, RawRwLock, T>;
/// A writer's hold on a part of what a [`RwLock`] guards.
pub type MappedRwLockWriteGuard<'a, T> = lock_api::MappedRwLockWriteGuard<'a, RawRwLock, T>;

/// Runs a wait, without the calling thread's GIL.
pub type WaitHook = fn(wait: &dyn Fn());

static HOOK: OnceLock<WaitHook> = OnceLock::new();

/// The first call counts, for the whole process.
pub fn wait_through(hook: WaitHook) {
    HOOK.get_or_init(|| hook);
}

fn wait_detached(wait: &dyn Fn()) {
    HOOK.get().map_or_else(wait, |hook| hook(wait));
}

/// Takes a lock once `wait` has seen it free. It is not held while the thread waits for the GIL, or two threads that
/// share an object would stay in lockstep.
#[cold]
#[inline(never)]
fn contend(wait: &dyn Fn(), attempt: &dyn Fn() -> bool) {
    loop {
        wait_detached(wait);
        if attempt() {
            return;
        }
    }
}

/// Defines the three methods for one way of holding a lock.
macro_rules! way_to_hold {
    ($lock:ident, $try_lock:ident, $unlock:ident) => {
        #[inline]
        fn $lock(&self) {
            if !self.0.$try_lock() {
                let wait = || {
                    self.0.$lock();
                    // SAFETY: it was taken on the line above.
                    unsafe { self.0.$unlock() }
                };
                contend(&wait, &|| self.0.$try_lock());
            }
        }

        #[inline]
        fn $try_lock(&self) -> bool {
            self.0.$try_lock()
        }
    };
    ($lock:ident, $try_lock:ident, $unlock:ident, with unlock) => {
        way_to_hold!($lock, $try_lock, $unlock);

        #[inline]
        unsafe fn $unlock(&self) {
            // SAFETY: our caller holds it.
            unsafe { self.0.$unlock() }
        }
    };
}

/// The lock of a mutex.
pub struct RawMutex(parking_lot::RawMutex);

// SAFETY: each method returns with the inner lock in the state that it promises.
unsafe impl Mutex for RawMutex {
    const INIT: Self = Self(Mutex::INIT);
    type GuardMarker = <parking_lot::RawMutex as Mutex>::GuardMarker;

    way_to_hold!(lock, try_lock, unlock, with unlock);

    #[inline]
    fn is_locked(&self) -> bool {
        self.0.is_locked()
    }
}

/// The lock of a [`RwLock`].
pub struct RawRwLock(parking_lot::RawRwLock);

// SAFETY: as for the mutex.
unsafe impl lock_api::RawRwLock for RawRwLock {
    const INIT: Self = Self(parking_lot::RawRwLock::INIT);
    type GuardMarker = <parking_lot::RawRwLock as lock_api::RawRwLock>::GuardMarker;

    way_to_hold!(lock_shared, try_lock_shared, unlock_shared, with unlock);
    way_to_hold!(lock_exclusive, try_lock_exclusive, unlock_exclusive, with unlock);
}

// SAFETY: as for the mutex.
unsafe impl RawRwLockRecursive for RawRwLock {
    way_to_hold!(lock_shared_recursive, try_lock_shared_recursive, unlock_shared);
}

// SAFETY: as for the mutex.
unsafe impl RawRwLockUpgrade for RawRwLock {
    way_to_hold!(lock_upgradable, try_lock_upgradable, unlock_upgradable, with unlock);

    unsafe fn upgrade(&self) {
        // SAFETY: our caller holds it as upgradable.
        unsafe {
            if !self.0.try_upgrade() {
                wait_detached(&|| self.0.upgrade());
            }
        }
    }

    unsafe fn try_upgrade(&self) -> bool {
        // SAFETY: our caller holds it as upgradable.
        unsafe { self.0.try_upgrade() }
    }
}

// SAFETY: as for the mutex.
unsafe impl lock_api::RawRwLockDowngrade for RawRwLock {
    unsafe fn downgrade(&self) {
        // SAFETY: our caller holds it alone.
        unsafe { self.0.downgrade() }
    }
}

// SAFETY: as for the mutex.
unsafe impl lock_api::RawRwLockUpgradeDowngrade for RawRwLock {
    unsafe fn downgrade_upgradable(&self) {
        // SAFETY: our caller holds it as upgradable.
        unsafe { self.0.downgrade_upgradable() }
    }

    unsafe fn downgrade_to_upgradable(&self) {
        // SAFETY: our caller holds it alone.
        unsafe { self.0.downgrade_to_upgradable() }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
    use std::thread;

    use super::*;

    #[test]
    fn only_a_wait_goes_through_the_hook() {
        static HAS_WAITED: AtomicBool = AtomicBool::new(false);
        wait_through(|wait| {
            HAS_WAITED.store(true, SeqCst);
            wait();
        });
        let lock = RwLock::new(1);
        let mut writer = lock.write();
        assert!(!HAS_WAITED.load(SeqCst));
        thread::scope(|scope| {
            let reader = scope.spawn(|| *lock.read());
            while !HAS_WAITED.load(SeqCst) {
                thread::yield_now();
            }
            *writer = 2;
            drop(writer);
            assert_eq!(reader.join().unwrap(), 2);
        });
    }
}
