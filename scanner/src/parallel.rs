//! Threads: a pool for each analysis, and plain threads for many scans at once, since those wait for the network.

use std::ops::ControlFlow;
use std::sync::{Mutex, mpsc};
use std::thread;

use heimdall_analysis::STACK_SIZE;
use heimdall_base::{CancelToken, Monitor};

use crate::error::{Error, ErrorKind, Result};

/// How many downloads go on at once.
const WORKERS: usize = 12;

/// A caller may scan on rayon's threads. One of those must not wait for work that needs them.
fn is_on_rayon() -> bool {
    rayon::current_thread_index().is_some()
}

/// Lets as many threads through at one time as there are cores. Clones share their count.
#[derive(Clone)]
pub struct Semaphore(Monitor<usize>);

pub struct Permit<'a>(&'a Semaphore);

impl Default for Semaphore {
    fn default() -> Self {
        Self(Monitor::new(thread::available_parallelism().map_or(1, usize::from)))
    }
}

impl Semaphore {
    pub fn acquire(&self) -> Option<Permit<'_>> {
        if is_on_rayon() {
            return None;
        }
        // A cancelled scan gives its permit back soon, so this need not be woken for that.
        let _ = self.0.wait(&CancelToken::new(), None, |free| free.checked_sub(1).map(|left| *free = left));
        Some(Permit(self))
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        self.0.0.update(|free| *free += 1);
    }
}

/// Hands each result to `take` as it comes, on the calling thread. Only a few are held at a time.
pub fn stream<T: Send, R: Send>(
    inputs: impl Iterator<Item = T> + Send,
    work: &(dyn Fn(T) -> R + Sync),
    take: &mut dyn FnMut(R) -> ControlFlow<()>,
) {
    let count = WORKERS.min(inputs.size_hint().1.unwrap_or(usize::MAX));
    let count = if count == 1 || is_on_rayon() { 0 } else { count };
    let inputs = Mutex::new(inputs);
    let next = || inputs.lock().ok()?.next();
    thread::scope(|scope| {
        let (sender, results) = mpsc::sync_channel(0);
        for _ in 0..count {
            let sender = sender.clone();
            let serve = move || std::iter::from_fn(next).try_for_each(|input| sender.send(work(input)).ok());
            // What a refused thread would have done is done by the others, or below.
            let _ = thread::Builder::new().name("scan".into()).stack_size(8 << 20).spawn_scoped(scope, serve);
        }
        drop(sender);
        let _ = results.into_iter().chain(std::iter::from_fn(next).map(work)).try_for_each(take);
    });
}

/// The results in the order of the inputs.
pub fn map<T: Sync, R: Send>(inputs: &[T], work: &(dyn Fn(&T) -> R + Sync)) -> Vec<R> {
    let mut results: Vec<_> = inputs.iter().map(|_| None).collect();
    stream(0..inputs.len(), &|index| (index, work(&inputs[index])), &mut |(index, result)| {
        results[index] = Some(result);
        ControlFlow::Continue(())
    });
    results.into_iter().flatten().collect()
}

/// Runs `work` in a new rayon pool, with the stacks that the analysis needs. Its threads descend from the caller's, and
/// so share its confinement.
pub fn on_threads<R: Send>(work: impl FnOnce() -> Result<R> + Send) -> Result<R> {
    let pool = |count| rayon::ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_SIZE).build();
    // Zero asks for the default, which is one for each core.
    let count = if is_on_rayon() { rayon::current_num_threads() } else { 0 };
    // A limit on threads or on address space may leave room for one.
    let pool = pool(count).or_else(|_| pool(1)).map_err(|error| {
        let subject = format!("cannot start a thread with {} MiB of address space for its stack", STACK_SIZE >> 20);
        Error::new(ErrorKind::TooLarge, &subject, error)
    })?;
    pool.install(work)
}
