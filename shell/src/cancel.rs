//! Stopping a run from outside, wherever it is blocked.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use heimdall_vfs::{Edit, ErrorKind};
use parking_lot::{Condvar, Mutex, MutexGuard};

/// Tells running code to stop. Clones share one state, and a cancelled token stays cancelled.
#[derive(Clone, Default)]
pub struct CancelToken(Arc<Shared>);

#[derive(Default)]
struct Shared {
    cancelled: AtomicBool,
    callbacks: Mutex<Callbacks>,
    /// Keeps a child tied to its parent.
    parent: Mutex<Option<Registration>>,
}

#[derive(Default)]
struct Callbacks {
    next_id: u64,
    waiting: Vec<(u64, Box<dyn FnOnce() + Send>)>,
}

/// A callback of [`CancelToken::on_cancel`]. Dropping this withdraws it.
#[must_use]
pub struct Registration {
    token: CancelToken,
    id: u64,
}

impl CancelToken {
    /// A token that is not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// A token that is cancelled with this one, and can also be cancelled alone.
    pub fn child(&self) -> Self {
        let child = Self::new();
        let weak = Arc::downgrade(&child.0);
        let link = self.on_cancel(move || {
            if let Some(child) = weak.upgrade() {
                Self(child).cancel();
            }
        });
        *child.0.parent.lock() = Some(link);
        child
    }

    /// Whether it is a child of `other`, at any remove.
    pub(crate) fn descends_from(&self, other: &Self) -> bool {
        let parent = |token: &Self| token.0.parent.lock().as_ref().map(|link| link.token.clone());
        std::iter::successors(parent(self), parent).any(|ancestor| Arc::ptr_eq(&ancestor.0, &other.0))
    }

    /// Cancels this token and its children, and wakes whatever waits on them.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Ordering::SeqCst);
        let waiting = std::mem::take(&mut self.0.callbacks.lock().waiting);
        waiting.into_iter().for_each(|(_, callback)| callback());
    }

    /// Whether it is time to stop. This is one atomic load.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Ordering::Acquire)
    }

    /// Fails with [`ErrorKind::Cancelled`] once it is time to stop.
    #[inline]
    pub fn check(&self) -> io::Result<()> {
        if self.is_cancelled() { Err(ErrorKind::Cancelled.into()) } else { Ok(()) }
    }

    /// Sleeps, unless the token is cancelled first.
    pub fn sleep(&self, duration: Duration) -> io::Result<()> {
        Monitor::new(()).wait(self, Instant::now().checked_add(duration), |()| None::<()>).map(drop)
    }

    /// Repeats an [`Edit`] while another writer is in its way, unless the token is cancelled first.
    pub(crate) fn retry_edit<T>(&self, attempt: impl FnMut() -> heimdall_vfs::Result<T>) -> heimdall_vfs::Result<T> {
        Edit::retry(|pause| Ok(self.sleep(pause)?), attempt)
    }

    /// Calls `callback` on the cancelling thread, or at once if that has happened already.
    pub fn on_cancel(&self, callback: impl FnOnce() + Send + 'static) -> Registration {
        let mut callbacks = self.0.callbacks.lock();
        let id = callbacks.next_id;
        callbacks.next_id += 1;
        if self.is_cancelled() {
            drop(callbacks);
            callback();
        } else {
            callbacks.waiting.push((id, Box::new(callback)));
        }
        Registration { token: self.clone(), id }
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        let mut callbacks = self.token.0.callbacks.lock();
        let withdrawn =
            callbacks.waiting.iter().position(|(id, _)| *id == self.id).map(|at| callbacks.waiting.remove(at));
        // The callback may own a token whose drop takes this lock.
        drop(callbacks);
        drop(withdrawn);
    }
}

/// Shared state that threads can wait on, without sleeping through a cancellation.
pub struct Monitor<T>(Arc<(Mutex<T>, Condvar)>);

impl<T> Clone for Monitor<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Send + 'static> Monitor<T> {
    /// Shares `state`.
    pub fn new(state: T) -> Self {
        Self(Arc::new((Mutex::new(state), Condvar::new())))
    }

    /// Looks at the state, without waking anyone.
    pub fn peek<R>(&self, look: impl FnOnce(&T) -> R) -> R {
        look(&self.lock())
    }

    /// Changes the state and wakes those who wait on it.
    pub fn update<R>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        let result = change(&mut self.lock());
        self.0.1.notify_all();
        result
    }

    /// Tries `attempt` after each change until it gives something, and then wakes the other waiters.
    /// Gives `None` at the deadline, and fails when the token is cancelled.
    pub fn wait<R>(
        &self,
        cancel: &CancelToken,
        deadline: Option<Instant>,
        mut attempt: impl FnMut(&mut T) -> Option<R>,
    ) -> io::Result<Option<R>> {
        let mut result = attempt(&mut self.lock());
        if result.is_none() {
            let waker = self.clone();
            let _registration = cancel.on_cancel(move || waker.update(|_| ()));
            let mut state = self.lock();
            while {
                result = attempt(&mut state);
                result.is_none()
            } {
                cancel.check()?;
                match deadline {
                    Some(deadline) if Instant::now() >= deadline => return Ok(None),
                    Some(deadline) => _ = self.0.1.wait_until(&mut state, deadline),
                    None => self.0.1.wait(&mut state),
                }
            }
        }
        self.0.1.notify_all();
        Ok(result)
    }

    fn lock(&self) -> MutexGuard<'_, T> {
        self.0.0.lock()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cancelling_a_parent_wakes_a_sleeping_child() {
        let parent = CancelToken::new();
        let child = parent.child();
        let sleeper = std::thread::spawn(move || child.sleep(Duration::MAX));
        parent.cancel();
        assert!(sleeper.join().unwrap().is_err());
    }

    #[test]
    fn a_child_is_cancelled_alone() {
        let parent = CancelToken::new();
        parent.child().cancel();
        assert!(!parent.is_cancelled());
        assert!(parent.0.callbacks.lock().waiting.is_empty());
    }
}
