//! `faer` cannot be stopped, so its long work runs on a thread that a cancellation leaves behind.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use parking_lot::Mutex;

use super::Matrix;
use crate::{Error, Result, guard};

/// A matrix of fewer elements is done in a few milliseconds.
const QUICK: usize = 1 << 14;
const PATIENCE: Duration = Duration::from_millis(2);
const STACK: usize = 16 << 20;

/// No more work starts until these end, so that they cannot pile up.
static ABANDONED: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());

fn is_clear() -> bool {
    let mut threads = ABANDONED.lock();
    threads.retain(|thread| !thread.is_finished());
    threads.is_empty()
}

pub(super) fn cancellably<T: Send + 'static>(
    a: Matrix,
    work: impl FnOnce(&Matrix) -> Result<T> + Send + 'static,
) -> Result<T> {
    if a.len() < QUICK {
        return work(&a);
    }
    while !is_clear() {
        guard::check_cancelled()?;
        thread::sleep(PATIENCE);
    }
    let (sender, receiver) = mpsc::channel();
    let worker = (thread::Builder::new().stack_size(STACK).spawn(move || drop(sender.send(work(&a)))))
        .map_err(|error| Error::Memory(format!("Unable to start a thread for the decomposition: {error}")))?;
    loop {
        match receiver.recv_timeout(PATIENCE) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Disconnected) => return Err(Error::LinAlg("The decomposition failed")),
            Err(RecvTimeoutError::Timeout) => {}
        }
        if let Err(error) = guard::check_cancelled() {
            ABANDONED.lock().push(worker);
            return Err(error);
        }
    }
}
