//! Signals between interpreters, the timers that raise them, and the sudden end of a run.
//!
//! No signal of the host is involved. Any thread may [`post`](Signals::post) one; the watchdog's
//! [`tick`](Signals::tick) gets the main thread's attention, and that runs the handlers, which `_signal.py` keeps.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustpython_vm::host_env::resource;
use rustpython_vm::{PyResult, VirtualMachine};

use super::interrupt::Cause;
use super::process::Process;
use super::workers::Worker;

/// The frames that a handler may use beyond the limit of recursion.
const HANDLER_DEPTH: usize = 50;
/// Of a Python that no other has started.
const PID: u32 = 42;
const WORKER_START: Duration = Duration::from_secs(1);
const SIGINT: u8 = 2;
const SIGPIPE: u8 = 13;
/// `SIGCHLD`, `SIGCONT`, `SIGURG` and `SIGWINCH` end no process, and 0 only asks whether it is there.
const HARMLESS: [u8; 5] = [0, 17, 18, 23, 28];
/// What `ITIMER_REAL`, `ITIMER_VIRTUAL` and `ITIMER_PROF` raise.
const TIMER_SIGNALS: [u8; 3] = [14, 26, 27];

/// Those of one script, or of the lasting interpreter.
pub(crate) struct Signals {
    pub pid: u32,
    pub parent: u32,
    /// Set if `multiprocessing` started the script.
    pub worker: Mutex<Option<Worker>>,
    began: Instant,
    state: Mutex<State>,
}

#[derive(Clone, Copy)]
pub(crate) enum Disposition {
    Default,
    Ignore,
    Handle,
}

/// How a run ended without running any more of its code.
#[derive(Clone, Copy)]
pub(crate) enum Ending {
    Exit(u8),
    Signal(u8),
}

impl Ending {
    /// As the shell shows it.
    pub fn status(self) -> u8 {
        match self {
            Self::Exit(status) => status,
            Self::Signal(number) => 128 + number,
        }
    }
}

/// Each set has a bit for each signal.
#[derive(Default)]
struct State {
    handled: u128,
    ignored: u128,
    pending: u128,
    has_own_handler: bool,
    timers: [Option<Timer>; 3],
    ending: Option<Ending>,
}

#[derive(Clone, Copy)]
struct Timer {
    due: Duration,
    interval: Duration,
}

impl State {
    fn post(&mut self, number: u8) {
        if self.handled & 1 << number != 0 {
            self.pending |= 1 << number;
        } else if self.ignored & 1 << number == 0 && !HARMLESS.contains(&number) {
            self.ending.get_or_insert(Ending::Signal(number));
        }
    }
}

impl Default for Signals {
    fn default() -> Self {
        Self::new(PID, 1)
    }
}

impl Signals {
    /// The highest number.
    pub const LAST: u8 = 64;

    pub fn new(pid: u32, parent: u32) -> Self {
        let state = State { handled: 1 << SIGINT, ignored: 1 << SIGPIPE, ..State::default() };
        Self { pid, parent, worker: Mutex::default(), began: Instant::now(), state: Mutex::new(state) }
    }

    /// Whether it ends a program that has no handlers.
    pub fn is_fatal(number: u8) -> bool {
        !HARMLESS.contains(&number)
    }

    /// A worker takes a moment to say that it is one, so a script that has only just begun counts too.
    pub fn is_idle_worker(&self) -> bool {
        self.worker.lock().as_mut().map_or(self.began.elapsed() < WORKER_START, |worker| !worker.keeps_working())
    }

    pub fn set_disposition(&self, number: u8, disposition: Disposition) {
        let (mut state, bit) = (self.state.lock(), 1 << number);
        state.handled &= !bit;
        state.ignored &= !bit;
        match disposition {
            Disposition::Default => {}
            Disposition::Ignore => state.ignored |= bit,
            Disposition::Handle => (state.handled, state.has_own_handler) = (state.handled | bit, true),
        }
    }

    /// Whether a blocking call may be cut short by a handler, and then go on.
    pub fn may_resume_calls(&self) -> bool {
        self.state.lock().has_own_handler
    }

    pub fn post(&self, number: u8) {
        self.state.lock().post(number);
    }

    pub fn end(&self, ending: Ending) {
        self.state.lock().ending.get_or_insert(ending);
    }

    pub fn ending(&self) -> Option<Ending> {
        self.state.lock().ending
    }

    /// For an interpreter that lives on.
    pub fn take_ending(&self) -> Option<Ending> {
        self.state.lock().ending.take()
    }

    /// Forgets what came while no code ran, so that it does not fail a cell that has nothing to do with it.
    pub fn without_missed(self: Arc<Self>) -> Arc<Self> {
        let mut state = self.state.lock();
        self.advance_timers(&mut state);
        (state.pending, state.ending) = (0, None);
        drop(state);
        self
    }

    /// Gives the time that was left and the interval. With `setting`, replaces them; a delay of zero disarms it.
    pub fn timer(&self, which: usize, setting: Option<(Duration, Duration)>) -> (Duration, Duration) {
        let (mut state, now) = (self.state.lock(), self.clock(which));
        let left = |timer: Timer| (timer.due.saturating_sub(now).max(Duration::from_micros(1)), timer.interval);
        let old = state.timers[which].map(left).unwrap_or_default();
        if let Some((delay, interval)) = setting {
            state.timers[which] = (!delay.is_zero()).then(|| Timer { due: now.saturating_add(delay), interval });
        }
        old
    }

    fn clock(&self, which: usize) -> Duration {
        if which == 0 {
            return self.began.elapsed();
        }
        let seconds = |usage: resource::RUsage| usage.utime_secs() + if which == 1 { 0.0 } else { usage.stime_secs() };
        Duration::from_secs_f64(resource::getrusage(resource::RUSAGE_SELF).map_or(0.0, seconds))
    }

    fn advance_timers(&self, state: &mut State) {
        for (which, number) in TIMER_SIGNALS.into_iter().enumerate() {
            if let Some(Timer { due, interval }) = state.timers[which]
                && let now = self.clock(which)
                && now >= due
            {
                let due = due.saturating_add(interval).max(now);
                state.timers[which] = (!interval.is_zero()).then_some(Timer { due, interval });
                state.post(number);
            }
        }
    }

    /// To be called every few milliseconds while guest code runs.
    pub fn tick(self: &Arc<Self>, process: &Process) {
        let mut state = self.state.lock();
        self.advance_timers(&mut state);
        if state.ending.is_some() {
            process.interrupt.insist(Cause::Exit);
            process.threads.kill_all();
        } else if state.pending != 0 {
            let this = self.clone();
            process.interrupt.send(move |vm| this.deliver(vm));
        }
    }

    /// Runs the handlers that are due. Only the interpreter's main thread may call this.
    fn deliver(&self, vm: &VirtualMachine) -> PyResult<()> {
        while let Some(number) = self.take_pending() {
            // At the limit of recursion the signal would be lost, in an error that the code may be catching.
            let limit = vm.recursion_limit.replace(vm.recursion_limit.get() + HANDLER_DEPTH);
            let handled = vm.import("_signal", 0).and_then(|it| it.get_attr("_deliver", vm)?.call((number,), vm));
            if vm.recursion_limit.get() == limit + HANDLER_DEPTH {
                vm.recursion_limit.set(limit);
            }
            handled?;
        }
        Ok(())
    }

    fn take_pending(&self) -> Option<u32> {
        let mut state = self.state.lock();
        let number = (state.pending != 0).then(|| state.pending.trailing_zeros())?;
        state.pending &= !(1 << number);
        Some(number)
    }
}
