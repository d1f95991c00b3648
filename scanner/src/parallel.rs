//! Many scans at once. They wait for the network, so they get threads of their own and not rayon's.

use std::ops::ControlFlow;
use std::sync::{Mutex, mpsc};
use std::thread;

/// Enough to keep the cores busy while others download, and few enough to bound the memory.
fn workers() -> usize {
    thread::available_parallelism().map_or(1, usize::from).saturating_mul(3).min(16)
}

/// Hands each result to `take` as it comes, on the calling thread. Only a few are held at a time.
pub fn stream<T: Send, R: Send>(
    inputs: impl Iterator<Item = T> + Send,
    work: &(dyn Fn(T) -> R + Sync),
    take: &mut dyn FnMut(R) -> ControlFlow<()>,
) {
    let count = workers().min(inputs.size_hint().1.unwrap_or(usize::MAX));
    let inputs = Mutex::new(inputs);
    let next = || inputs.lock().ok()?.next();
    thread::scope(|scope| {
        let (sender, results) = mpsc::sync_channel(0);
        for _ in 0..if count > 1 { count } else { 0 } {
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
