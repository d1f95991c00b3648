//! Waiting for shared state to change, or for a cancellation.

use std::io;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::{Condvar, Mutex, MutexGuard};

use crate::CancelToken;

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
