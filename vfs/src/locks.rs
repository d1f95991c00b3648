//! A lock for each file, for changes that read it first.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::marker::PhantomData;
use std::sync::Arc;
use std::thread::{self, ThreadId};

use parking_lot::{Condvar, Mutex};

use crate::resolve::Follow;
use crate::{Result, Vfs};

/// A volume and a path in it, so that every name of a mount gives the same lock.
type Key = (usize, Vec<u8>);

#[derive(Default)]
pub(crate) struct Locks {
    /// Each owner, and how many times it has taken the lock.
    held: Mutex<HashMap<Key, (ThreadId, usize)>>,
    released: Condvar,
}

/// Keeps other threads' [`Vfs::lock`] and [`Vfs::write`] off one file until it is dropped.
pub struct PathLock<'a> {
    locks: &'a Locks,
    key: Key,
    owned_by_this_thread: PhantomData<*const ()>,
}

impl Vfs {
    /// Waits for the lock on a file, which need not exist. The holder may take it again.
    pub fn lock(&self, path: impl AsRef<[u8]>) -> Result<PathLock<'_>> {
        let place = self.resolve(path.as_ref(), Follow::Yes)?;
        let key = (Arc::as_ptr(place.volume()).addr(), place.relative().to_vec());
        let (locks, me) = (&self.tree.locks, thread::current().id());
        let mut held = locks.held.lock();
        locks.released.wait_while(&mut held, |held| held.get(&key).is_some_and(|&(owner, _)| owner != me));
        held.entry(key.clone()).or_insert((me, 0)).1 += 1;
        Ok(PathLock { locks, key, owned_by_this_thread: PhantomData })
    }
}

impl Drop for PathLock<'_> {
    fn drop(&mut self) {
        if let Entry::Occupied(mut lock) = self.locks.held.lock().entry(std::mem::take(&mut self.key)) {
            lock.get_mut().1 -= 1;
            if lock.get().1 == 0 {
                lock.remove();
                self.locks.released.notify_all();
            }
        }
    }
}
