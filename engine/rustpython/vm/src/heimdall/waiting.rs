//! Waiting without the GIL, in a way that a signal ends.

use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};

use crate::{PyResult, VirtualMachine};

/// How long a wait lasts before it looks for a signal. What it waits for still ends it at once.
const SLICE: Duration = Duration::from_millis(10);

/// Repeats `attempt`, which waits for up to the time that it is given, until it succeeds or the time is up.
pub fn wait(
    timeout: Option<Duration>,
    vm: &VirtualMachine,
    mut attempt: impl FnMut(Duration) -> bool,
) -> PyResult<bool> {
    if attempt(Duration::ZERO) {
        return Ok(true);
    }
    let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
    loop {
        let outcome = vm.allow_threads(|| {
            while !vm.state.eval_breaker.has_news() {
                let left =
                    deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
                let has_succeeded = attempt(left.min(SLICE));
                if has_succeeded || left <= SLICE {
                    return Some(has_succeeded);
                }
            }
            None
        });
        match outcome {
            Some(has_succeeded) => return Ok(has_succeeded),
            None => vm.check_signals()?,
        }
    }
}

/// Takes a mutex that is only ever held briefly, though perhaps by a thread that needs the GIL.
pub fn lock<'a, T>(mutex: &'a Mutex<T>, vm: &VirtualMachine) -> MutexGuard<'a, T> {
    loop {
        match mutex.try_lock() {
            Some(guard) => return guard,
            None => vm.allow_threads(|| drop(mutex.lock())),
        }
    }
}
