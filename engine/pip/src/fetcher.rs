//! The way from a confined thread, which has no sockets, to the indexes.

use std::io;
use std::sync::mpsc;
use std::thread::Builder;

use heimdall_base::{CancelToken, Monitor};
use heimdall_fetch::python::Index;
use heimdall_fetch::{Error, ErrorKind, Result};

type Job = Box<dyn FnOnce(Index) + Send>;

const MAX_CONCURRENT: usize = 8;

pub struct Fetcher(mpsc::Sender<Job>);

/// An answer that may still be on its way.
pub struct Pending<T>(Monitor<Option<Result<T>>>);

impl Fetcher {
    /// Its threads descend from the caller's.
    pub fn start(index: Index) -> io::Result<Self> {
        let (sender, jobs) = mpsc::channel::<Job>();
        Builder::new().name("fetcher".into()).spawn(move || {
            let (running, never) = (Monitor::new(0), CancelToken::new());
            for job in jobs {
                // Only this thread adds to the count, so a slot that it has seen free stays free.
                _ = running.wait(&never, None, |count| (*count < MAX_CONCURRENT).then_some(()));
                running.update(|count| *count += 1);
                let (index, slot) = (index.clone(), Slot(running.clone()));
                // A job that is dropped answers that it failed.
                _ = Builder::new().name("fetch".into()).spawn(move || (job(index), slot));
            }
        })?;
        Ok(Self(sender))
    }

    pub fn ask<T: Send + 'static>(
        &self,
        cancel: &CancelToken,
        question: impl FnOnce(&Index) -> Result<T> + Send + 'static,
    ) -> Pending<T> {
        let (answer, cancel) = (Answer(Monitor::new(None)), cancel.clone());
        let pending = Pending(answer.0.clone());
        _ = self.0.send(Box::new(move |index| answer.give(question(&index.cancel_on(cancel)))));
        pending
    }
}

impl<T: Send + 'static> Pending<T> {
    pub fn wait(self, cancel: &CancelToken) -> Result<T> {
        self.0.wait(cancel, None, Option::take).ok().flatten().unwrap_or_else(|| Err(Error::cancelled()))
    }
}

struct Answer<T: Send + 'static>(Monitor<Option<Result<T>>>);

impl<T: Send + 'static> Answer<T> {
    fn give(&self, result: Result<T>) {
        self.0.update(|slot| _ = slot.get_or_insert(result));
    }
}

impl<T: Send + 'static> Drop for Answer<T> {
    fn drop(&mut self) {
        self.give(Err(Error::new(ErrorKind::Unavailable, "the thread that fetches could not run")));
    }
}

struct Slot(Monitor<usize>);

impl Drop for Slot {
    fn drop(&mut self) {
        self.0.update(|count| *count -= 1);
    }
}
