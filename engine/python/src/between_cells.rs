//! What goes on while no cell runs: the threads and children that cells left, and what they print.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use heimdall_base::CancelToken;
use heimdall_command::{Descriptors, Device, Stream};
use heimdall_runtime::{Allocator, Watch};
use parking_lot::Mutex;

use super::interpreter::{Host, Interpreter};
use super::interrupt::Cause;

const STDERR: u32 = 2;
/// How much output waits for the next cell.
const MAX_BACKLOG: usize = 64 << 10;
/// What threads may add when the memory limit is passed already.
const MEMORY_SLACK: usize = 32 << 20;

/// Output that waits for the next cell.
#[derive(Clone, Default)]
pub(super) struct Backlog(Arc<Mutex<Waiting>>);

#[derive(Default)]
struct Waiting {
    /// Each with its descriptor.
    pieces: Vec<(u32, Vec<u8>)>,
    written: usize,
    notes: Vec<String>,
}

struct Inlet(Backlog, u32);

impl Device for Inlet {
    fn write(&self, bytes: &[u8], _cancel: &CancelToken) -> io::Result<()> {
        let mut waiting = self.0.0.lock();
        let kept = &bytes[..bytes.len().min(MAX_BACKLOG.saturating_sub(waiting.written))];
        waiting.written += bytes.len();
        match waiting.pieces.last_mut() {
            Some((descriptor, piece)) if *descriptor == self.1 => piece.extend(kept),
            _ if kept.is_empty() => {}
            _ => waiting.pieces.push((self.1, kept.to_vec())),
        }
        Ok(())
    }
}

impl Backlog {
    /// Standard streams whose output comes here.
    pub fn streams(&self) -> [Stream; 3] {
        [Stream::null(), Stream::new(Inlet(self.clone(), 1)), Stream::new(Inlet(self.clone(), STDERR))]
    }

    fn note(&self, note: String) {
        self.0.lock().notes.push(note);
    }

    /// Writes it all to a new cell's streams.
    pub fn deliver(&self, streams: &Descriptors, cancel: &CancelToken) {
        let Waiting { mut pieces, written, mut notes } = std::mem::take(&mut *self.0.lock());
        if written > MAX_BACKLOG {
            notes.push(format!("threads printed {} more bytes between calls; log to a file", written - MAX_BACKLOG));
        }
        pieces.extend(notes.iter().map(|note| (STDERR, format!("[{note}]\n").into_bytes())));
        for (descriptor, bytes) in pieces {
            // The cell itself will meet the same failure.
            let _ = streams.get(descriptor).and_then(|stream| stream.write(&bytes, cancel));
        }
    }
}

/// Until the next cell, each thread may compute for as long as a cell may, and children get bash's time.
pub(super) fn watch(
    interpreter: &Interpreter,
    time: Option<Duration>,
    host: &Host,
    backlog: &Backlog,
) -> Option<Watch> {
    let (process, state) = (interpreter.process.clone(), Arc::downgrade(interpreter.state()));
    if !process.threads.exist() && !process.children.exist() {
        return None;
    }
    let (limits, backlog, began) = (host.limits, backlog.clone(), Instant::now());
    let time = time.zip(limits.python_time).map(|(last_cell, usual)| last_cell.max(usual));
    let most_memory = limits.memory.max(Allocator::used() + MEMORY_SLACK);
    let (last_look, busy) = (Mutex::new(began), Mutex::new(HashMap::<u64, Duration>::new()));
    Some(host.watchdog.watch(move |now| {
        if time.and(limits.bash_time).is_some_and(|most| now - began > most) {
            process.children.kill_all_but_idle_workers();
        }
        let step = now - std::mem::replace(&mut *last_look.lock(), now);
        let Some(holder) = state.upgrade().and_then(|state| state.gil.holder()) else { return };
        let (Some(thread), mut busy) = (process.threads.find(holder), busy.lock()) else { return };
        if thread.interrupt.is_insisting() {
            return;
        }
        let worked = *busy.entry(holder).and_modify(|worked| *worked += step).or_default();
        let reason = match time {
            Some(most) if worked > most => format!("it had computed for {most:?}"),
            _ if Allocator::used() > most_memory => "the memory limit was passed".to_owned(),
            _ => return,
        };
        busy.remove(&holder);
        backlog.note(format!("a thread was stopped between calls, since {reason}"));
        thread.interrupt.insist(Cause::Exit);
    }))
}
