//! The locks inside Python's objects. A thread that must wait for one lets go of the GIL meanwhile.

use lock_api::{RawMutex as Mutex, RawRwLock as RwLock, RawRwLockRecursive, RawRwLockUpgrade};

use crate::lock::wait_detached;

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

pub struct RawRwLock(parking_lot::RawRwLock);

// SAFETY: as for the mutex.
unsafe impl RwLock for RawRwLock {
    const INIT: Self = Self(RwLock::INIT);
    type GuardMarker = <parking_lot::RawRwLock as RwLock>::GuardMarker;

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
                wait_detached(|| self.0.upgrade());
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
