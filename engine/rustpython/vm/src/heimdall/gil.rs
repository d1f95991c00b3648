//! The lock under which the threads of one interpreter take turns. A thread has it whenever it is attached.

use std::cell::{Cell, OnceCell};
use std::collections::VecDeque;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::eval_breaker::{SWITCH, SWITCH_NOW};
use crate::VirtualMachine;
use crate::stdlib::_thread::get_ident;
use crate::vm::PyGlobalState;

/// Code counts on a native call such as `list(d)` being one step, so it gives way only to a thread that waited this long.
const STARVATION: Duration = Duration::from_millis(250);
const SHORTEST_TURN: Duration = Duration::from_micros(20);
const NOBODY: u64 = 0;

thread_local! {
    /// The interpreter whose GIL this thread has.
    static HELD: Cell<*const PyGlobalState> = const { Cell::new(ptr::null()) };
    static LAST_HOLD: OnceCell<Hold> = const { OnceCell::new() };
}

#[derive(Default)]
pub struct Gil {
    turns: Mutex<Turns>,
    favoured: AtomicU64,
}

/// Threads are known by the number that `_thread.get_ident` gives.
#[derive(Default)]
struct Turns {
    holder: Option<u64>,
    waiting: VecDeque<(u64, Arc<Condvar>)>,
}

impl Gil {
    /// The thread that is running.
    pub fn holder(&self) -> Option<u64> {
        self.turns.lock().holder
    }

    /// Lets a thread that is being stopped go first, and keep its turn. Meanwhile nothing is collected unasked.
    pub fn favour(&self, thread: Option<u64>) {
        if self.favoured.swap(thread.unwrap_or(NOBODY), Relaxed) == thread.unwrap_or(NOBODY) {
            return;
        }
        let waiting = &mut self.turns.lock().waiting;
        let place = waiting.iter().position(|(waiter, _)| Some(*waiter) == thread);
        if let Some(waiter) = place.and_then(|place| waiting.remove(place)) {
            waiter.1.notify_one();
            waiting.push_front(waiter);
        }
    }

    pub(super) fn is_hurried(&self) -> bool {
        self.favoured.load(Relaxed) != NOBODY
    }
}

/// The interpreter whose GIL this thread has. The caller must not keep it past its own end.
#[inline(always)]
pub(crate) fn held<'a>() -> Option<&'a PyGlobalState> {
    // SAFETY: a thread has the GIL only while it keeps the state alive.
    unsafe { HELD.get().as_ref() }
}

/// Keeps the GIL while an interpreter's objects are dropped outside it.
pub struct Hold(Arc<PyGlobalState>);

impl Hold {
    pub fn new(state: Arc<PyGlobalState>) -> Self {
        take(&state);
        Self(state)
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        if ptr::eq(HELD.get(), &*self.0) {
            release();
        }
    }
}

/// Runs the whole life of a new thread. It ends with the GIL, since what it leaves behind holds objects.
pub(crate) fn live<R>(state: Arc<PyGlobalState>, life: impl FnOnce() -> R) -> R {
    // A thread's variables are dropped in the opposite order to their first use.
    LAST_HOLD.with(|last| _ = last.set(Hold(state.clone())));
    let _end = scopeguard::guard(state, |state| take(&state));
    life()
}

pub(crate) fn take(state: &PyGlobalState) {
    if ptr::eq(HELD.get(), state) {
        return;
    }
    release();
    let (gil, me) = (&state.gil, get_ident());
    let mut turns = gil.turns.lock();
    if *turns.holder.get_or_insert(me) != me {
        let (wake, mut first_since) = (Arc::new(Condvar::new()), None);
        let is_favoured = || gil.favoured.load(Relaxed) == me;
        let place = if is_favoured() { 0 } else { turns.waiting.len() };
        turns.waiting.insert(place, (me, wake.clone()));
        // Only the first in line watches the clock.
        while turns.holder != Some(me) {
            if turns.waiting.front().is_none_or(|(first, _)| *first != me) {
                wake.wait(&mut turns);
                continue;
            }
            let turn = Duration::try_from_secs_f64(state.switch_interval.load()).unwrap_or(STARVATION);
            let waited = first_since.get_or_insert_with(Instant::now).elapsed();
            if is_favoured() || waited >= STARVATION.max(turn) {
                state.eval_breaker.raise(SWITCH | SWITCH_NOW);
            } else if waited >= turn {
                state.eval_breaker.raise(SWITCH);
            }
            wake.wait_for(&mut turns, turn.clamp(SHORTEST_TURN, STARVATION));
        }
    }
    HELD.set(state);
    #[cfg(feature = "self-check")]
    crate::common::heimdall::ref_count::check::RUNNING.set(state.interpreter_id as u32 + 1);
    state.eval_breaker.catch_up();
}

/// Hands the GIL to the first in line, if this thread has it.
pub(crate) fn release() {
    let Some(state) = held() else { return };
    HELD.set(ptr::null());
    #[cfg(feature = "self-check")]
    crate::common::heimdall::ref_count::check::RUNNING.set(0);
    let mut turns = state.gil.turns.lock();
    state.eval_breaker.take(SWITCH | SWITCH_NOW);
    for (_, wake) in turns.waiting.iter().take(2) {
        wake.notify_one();
    }
    turns.holder = turns.waiting.pop_front().map(|(next, _)| next);
}

/// Goes to the end of the line.
pub(super) fn give_way(vm: &VirtualMachine) {
    if vm.state.gil.favoured.load(Relaxed) == get_ident() {
        vm.state.eval_breaker.take(SWITCH | SWITCH_NOW);
    } else {
        vm.allow_threads(|| ());
    }
}
