//! A way out of long loops that have no error to return, such as those of a parser or a compressor.
//!
//! The loop calls [`checkpoint`], which unwinds to the nearest [`stoppable`] if that says to stop.
//!
//! ```
//! use heimdall_rustpython_checkpoint::{checkpoint, stoppable};
//!
//! let turns = std::cell::Cell::new(0);
//! let endless = || loop {
//!     turns.set(turns.get() + 1);
//!     checkpoint();
//! };
//! assert_eq!(stoppable(&|| turns.get() == 3, endless), None::<()>);
//! assert_eq!(turns.get(), 3);
//! checkpoint(); // Outside, it does nothing.
//! ```

#![allow(unsafe_code, reason = "a borrowed closure is kept in a thread-local, for the time of a call")]

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr::NonNull;

type Question = NonNull<dyn Fn() -> bool>;

thread_local! {
    static MUST_STOP: Cell<Option<Question>> = const { Cell::new(None) };
}

struct Stopped;

/// Puts the earlier question back, however its scope ends.
struct Restore(Option<Question>);

impl Drop for Restore {
    #[inline]
    fn drop(&mut self) {
        MUST_STOP.set(self.0);
    }
}

/// Runs `work`, unless `must_stop` says so at one of its checkpoints. A program that is built to abort on a panic
/// cannot unwind, so there the work always runs to its end.
#[inline]
pub fn stoppable<T>(must_stop: &dyn Fn() -> bool, work: impl FnOnce() -> T) -> Option<T> {
    // SAFETY: this only erases the lifetime, and `Restore` removes the pointer before that ends.
    let question = unsafe { std::mem::transmute::<NonNull<dyn Fn() -> bool + '_>, Question>(NonNull::from(must_stop)) };
    let _restore = Restore(MUST_STOP.replace(Some(question).filter(|_| cfg!(panic = "unwind"))));
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(value) => Some(value),
        Err(payload) if payload.is::<Stopped>() => None,
        Err(payload) => resume_unwind(payload),
    }
}

/// Leaves the work if it must stop. Whatever the work has changed must be safe to use and to drop at this point.
#[inline]
pub fn checkpoint() {
    // It is taken, because the answer may run code that has checkpoints itself.
    let Some(question) = MUST_STOP.take() else { return };
    let _restore = Restore(Some(question));
    // SAFETY: it is there only while the `stoppable` that borrowed it is running.
    if unsafe { question.as_ref() }() {
        resume_unwind(Box::new(Stopped));
    }
}
