//! Sharing a sort's work between threads.

use std::{io, thread};

use parking_lot::Mutex;

/// With fewer records, starting threads costs more than it gains.
pub(super) const WORTH_SHARING: usize = 50_000;
const MAX_WORKERS: usize = 8;

pub(super) fn workers(records: usize) -> usize {
    if records < WORTH_SHARING { 1 } else { thread::available_parallelism().map_or(1, usize::from).min(MAX_WORKERS) }
}

/// Does the work for each item, in any order. The threads descend from this one, and so are confined as it is.
pub(super) fn for_each<T>(
    workers: usize,
    mut items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> io::Result<()> + Sync,
) -> io::Result<()> {
    if workers == 1 {
        return items.try_for_each(work);
    }
    let items = Mutex::new(items);
    let worker = || std::iter::from_fn(|| items.lock().next()).try_for_each(&work);
    thread::scope(|scope| {
        // The share of a thread that cannot start falls to the others.
        let others: Vec<_> = (1..workers).flat_map(|_| thread::Builder::new().spawn_scoped(scope, worker)).collect();
        worker()?;
        others.into_iter().try_for_each(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Cuts records into batches of a useful size, but never between two that belong together.
pub(super) fn batches<T: Send>(
    mut rest: &mut [T],
    together: impl Fn(&T, &T) -> bool + Send,
) -> impl Iterator<Item = &mut [T]> + Send {
    const SIZE: usize = 4096;
    std::iter::from_fn(move || {
        let end = (SIZE..rest.len()).find(|&at| !together(&rest[at - 1], &rest[at])).unwrap_or(rest.len());
        rest.split_off_mut(..end).filter(|batch| !batch.is_empty())
    })
}
