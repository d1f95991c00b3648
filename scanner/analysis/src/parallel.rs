//! Work that is spread over the caller's rayon pool. A caller that is in no pool does it all itself, in the same order,
//! and no thread is started.

use rayon::prelude::*;

/// What the parsers need for the deepest nesting that they are given. Only what is used is ever backed by memory.
const NEEDED_STACK: usize = 256 << 20;

/// The stack to give each thread of a pool that analyses. With less, each piece of work must map a stack of its own,
/// which is slower.
pub const STACK_SIZE: usize = NEEDED_STACK + (16 << 20);

fn is_in_pool() -> bool {
    rayon::current_thread_index().is_some()
}

/// Calls `work` on this thread, on a new stack unless enough of its own is left.
pub fn with_stack<R>(work: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(NEEDED_STACK, STACK_SIZE, work)
}

pub fn join<A: Send, B: Send>(a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
    if is_in_pool() { rayon::join(|| with_stack(a), || with_stack(b)) } else { (a(), b()) }
}

/// The results in the order of the inputs.
pub fn map<'a, T: Sync, R: Send>(inputs: &'a [T], work: impl Fn(&'a T) -> R + Sync) -> Vec<R> {
    if is_in_pool() {
        inputs.par_iter().map(|input| with_stack(|| work(input))).collect()
    } else {
        inputs.iter().map(work).collect()
    }
}

/// As [`map`], for work that gives any number of results, or an `Option`.
pub fn flat_map<'a, T: Sync, I>(inputs: &'a [T], work: impl Fn(&'a T) -> I + Sync) -> Vec<I::Item>
where
    I: IntoIterator + Send,
{
    map(inputs, work).into_iter().flatten().collect()
}

/// As [`map`], for a few large inputs of very different cost: any one of them can move to an idle thread.
pub fn map_uneven<T: Send, R: Send>(inputs: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    if is_in_pool() {
        inputs.into_par_iter().with_max_len(1).map(|input| with_stack(|| work(input))).collect()
    } else {
        inputs.into_iter().map(work).collect()
    }
}
