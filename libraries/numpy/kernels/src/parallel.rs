//! Spreading large work over the cores.
//!
//! The threads start from the caller's and end with the call, so they are confined as it is. Only the caller's thread
//! can ask the guard, so it does so between its own tasks, and tells the others to stop.

use std::ops::Range;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use parking_lot::Mutex;

use crate::layout::RUN;
use crate::{Error, Result, guard};

/// About a millisecond of simple work.
const ROWS_PER_TASK: usize = 1 << 17;
/// The memory that must be free for another task to start.
const HEADROOM: usize = 8 << 20;

pub static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

/// The result of `work` for each item, in order. An item should be no more than some milliseconds of work.
pub fn map<I: Send, T: Send>(items: Vec<I>, work: impl Fn(I) -> Result<T> + Sync) -> Result<Vec<T>> {
    let count = items.len();
    if count < 2 {
        return items.into_iter().map(work).collect();
    }
    let (queue, done) = (Mutex::new(items.into_iter().enumerate()), Mutex::new(Vec::with_capacity(count)));
    let stopped = AtomicBool::new(false);
    let serve = || {
        while !stopped.load(Relaxed) {
            let Some((place, item)) = queue.lock().next() else { break };
            let result = guard::check_cancelled().and_then(|()| guard::admit(HEADROOM, 1)).and_then(|()| work(item));
            stopped.fetch_or(result.is_err(), Relaxed);
            done.lock().push((place, result));
        }
    };
    thread::scope(|scope| {
        for _ in 1..count.min(*CORES) {
            // If a thread cannot start, the others do its share.
            drop(thread::Builder::new().spawn_scoped(scope, serve));
        }
        serve();
    });
    let mut done = done.into_inner();
    done.sort_unstable_by_key(|(place, _)| *place);
    // An interruption is reported before any other error, because its exception is waiting to be raised.
    if done.iter().any(|(_, result)| matches!(result, Err(Error::Interrupted))) {
        return Err(Error::Interrupted);
    }
    done.into_iter().map(|(_, result)| result).collect()
}

/// As [`map`], on this thread alone unless the items hold enough `rows` in all to repay starting others.
pub fn map_if_large<I: Send, T: Send>(
    rows: usize,
    items: Vec<I>,
    work: impl Fn(I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    if rows < ROWS_PER_TASK { items.into_iter().map(work).collect() } else { map(items, work) }
}

/// The rows of each task.
pub fn ranges(length: usize, size: usize) -> Vec<Range<usize>> {
    (0..length).step_by(size).map(|start| start..length.min(start + size)).collect()
}

/// A vector of `value(row)` for each row.
pub fn tabulate<T: Copy + Default + Send>(length: usize, value: impl Fn(usize) -> T + Sync) -> Result<Vec<T>> {
    if length <= ROWS_PER_TASK {
        return guard::collect((0..length).map(value));
    }
    let mut values = guard::filled(T::default(), length)?;
    map(values.chunks_mut(ROWS_PER_TASK).enumerate().collect(), |(task, part)| {
        for (row, slot) in (task * ROWS_PER_TASK..).zip(part) {
            *slot = value(row);
        }
        Ok(())
    })?;
    Ok(values)
}

/// Up to this many elements, starting a thread costs more than their arithmetic.
pub(crate) const FEW_ELEMENTS: usize = 1 << 19;

/// A vector of what `fill` appends for each short range of its elements.
#[allow(unsafe_code, reason = "zeroing the vector first would take as long as most arithmetic")]
pub(crate) fn fill_in_runs<T: Copy + Send>(
    length: usize,
    fill: &(dyn Fn(Range<usize>, &mut Vec<T>) + Sync),
) -> Result<Vec<T>> {
    /// A huge page of floats, so that two threads seldom wait for the same page.
    const TASK: usize = 1 << 18;
    let mut values = guard::reserve(length)?;
    map(values.spare_capacity_mut()[..length].chunks_mut(TASK).enumerate().collect(), |(task, part)| {
        let mut made = Vec::with_capacity(RUN);
        for (start, slots) in (task * TASK..).step_by(RUN).zip(part.chunks_mut(RUN)) {
            made.clear();
            fill(start..start + slots.len(), &mut made);
            slots.write_copy_of_slice(&made);
        }
        Ok(())
    })?;
    // SAFETY: `map` succeeds only if every task ran, and `write_copy_of_slice` fills all of its slots or panics.
    unsafe { values.set_len(length) };
    Ok(values)
}

/// Calls `visit` for each row on this thread, and looks for a cancellation now and then.
#[inline]
pub fn each_row(length: usize, mut visit: impl FnMut(usize)) -> Result<()> {
    for start in (0..length).step_by(ROWS_PER_TASK) {
        if start > 0 {
            guard::check_cancelled()?;
        }
        (start..length.min(start + ROWS_PER_TASK)).for_each(&mut visit);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_the_order_of_their_rows() {
        let length = 3 * ROWS_PER_TASK + 5;
        assert!(tabulate(length, |row| row).unwrap().into_iter().eq(0..length));
    }

    #[test]
    fn runs_are_joined_in_order() {
        let length = FEW_ELEMENTS + RUN + 5;
        assert!(fill_in_runs(length, &|rows, out| out.extend(rows)).unwrap().into_iter().eq(0..length));
    }

    #[test]
    fn the_first_failure_is_the_one_reported() {
        let failed = map((0..50).collect(), |n: usize| if n < 7 { Ok(n) } else { Error::value(n.to_string()) });
        assert_eq!(failed.unwrap_err().to_string(), "7");
    }
}
