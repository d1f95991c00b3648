//! The thread that looks at the clock for everyone. It never runs guest code, and takes no lock that guest code can keep.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};
use std::{io, mem, thread};

use parking_lot::Mutex;

use crate::Allocator;

const TICK: Duration = Duration::from_millis(5);
/// It ticks on for this many turns with nothing to watch, so that a burst of short runs need not wake it each time.
const IDLE_TICKS: u32 = 40;
/// How long `finally` blocks, `with` exits and traps get after a stop.
pub const CLEAN_UP_TIME: Duration = Duration::from_millis(500);
/// How long stopped code may show no sign of life before it counts as stuck. One copy of a string that fills the
/// memory limit cannot be interrupted, and must not cost the session its state.
pub const PATIENCE: Duration = Duration::from_secs(3);

type Check = dyn Fn(Instant) + Send + Sync;

/// A thread that calls checks every few milliseconds, and sleeps while there are none.
pub struct Watchdog {
    state: Arc<Mutex<State>>,
    thread: thread::Thread,
    damage: Arc<AtomicUsize>,
}

#[derive(Default)]
struct State {
    checks: Vec<Weak<Check>>,
    asleep: bool,
    closed: bool,
}

/// Keeps a check going until it is dropped.
#[must_use]
pub struct Watch(#[expect(dead_code, reason = "it is only held")] Arc<Check>);

/// Marks the session as damaged until it is dropped.
#[must_use]
pub struct Damage(Arc<AtomicUsize>);

impl Watchdog {
    /// Starts the thread, which ends when this is dropped.
    pub fn start() -> io::Result<Arc<Self>> {
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        let thread = thread::Builder::new().name("watchdog".into()).spawn(move || keep_watch(&shared))?;
        Ok(Arc::new(Self { state, thread: thread.thread().clone(), damage: Arc::default() }))
    }

    /// Calls `check` with the time, every few milliseconds.
    pub fn watch(&self, check: impl Fn(Instant) + Send + Sync + 'static) -> Watch {
        let check: Arc<Check> = Arc::new(check);
        let mut state = self.state.lock();
        state.checks.push(Arc::downgrade(&check));
        if mem::take(&mut state.asleep) {
            self.thread.unpark();
        }
        Watch(check)
    }

    /// Notes that a thread is running code which could not be stopped.
    pub fn damage(&self) -> Damage {
        self.damage.fetch_add(1, Ordering::SeqCst);
        Damage(self.damage.clone())
    }

    /// Whether any [`Damage`] is held.
    pub fn is_damaged(&self) -> bool {
        self.damage.load(Ordering::SeqCst) > 0
    }
}

fn keep_watch(state: &Mutex<State>) {
    Allocator::exempt_this_thread();
    let mut idle_ticks = 0;
    loop {
        let mut state = state.lock();
        if state.closed {
            return;
        }
        idle_ticks = if state.checks.is_empty() { idle_ticks + 1 } else { 0 };
        state.checks.retain(|check| check.strong_count() > 0);
        state.asleep = idle_ticks > IDLE_TICKS;
        let checks: Vec<_> = state.checks.iter().filter_map(Weak::upgrade).collect();
        drop(state);
        checks.into_iter().for_each(|check| check(Instant::now()));
        if idle_ticks > IDLE_TICKS { thread::park() } else { thread::park_timeout(TICK) }
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.state.lock().closed = true;
        self.thread.unpark();
    }
}

impl Drop for Damage {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::SeqCst);
    }
}
