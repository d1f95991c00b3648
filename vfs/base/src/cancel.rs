//! Stopping a run from outside, wherever it is blocked.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::Monitor;

/// The error of a call that was cancelled, inside an [`io::Error`].
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("Operation canceled")]
pub struct Cancelled;

impl Cancelled {
    /// Whether `error` is this one.
    pub fn is(error: &io::Error) -> bool {
        error.get_ref().is_some_and(|inner| inner.is::<Self>())
    }
}

impl From<Cancelled> for io::Error {
    #[cold]
    fn from(cancelled: Cancelled) -> Self {
        Self::other(cancelled)
    }
}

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
    pub fn descends_from(&self, other: &Self) -> bool {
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

    /// Fails with [`Cancelled`] once it is time to stop.
    #[inline]
    pub fn check(&self) -> io::Result<()> {
        if self.is_cancelled() { Err(Cancelled.into()) } else { Ok(()) }
    }

    /// Sleeps, unless the token is cancelled first.
    pub fn sleep(&self, duration: Duration) -> io::Result<()> {
        Monitor::new(()).wait(self, Instant::now().checked_add(duration), |()| None::<()>).map(drop)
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
