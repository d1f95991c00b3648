//! Stopping Python code from another thread: first politely, then in a way that no `except` can refuse.

use std::sync::Arc;
use std::time::{Duration, Instant};

use heimdall_base::CancelToken;
use heimdall_runtime::CLEAN_UP_TIME;
use parking_lot::Mutex;
use rustpython_vm::signal::UserSignalSender;
use rustpython_vm::{PyResult, VirtualMachine};

use super::collector;

/// Code that has not taken its exception after this long is probably in a native loop.
const OVERDUE: Duration = Duration::from_millis(100);
/// How long flushing and describing an error get, after a stop. The first traceback imports a few modules.
const WIND_DOWN: Duration = Duration::from_millis(450);

pub(super) struct Interrupt {
    signals: UserSignalSender,
    state: Mutex<State>,
}

/// Which exception guest code gets.
#[derive(Clone, Copy)]
pub(super) enum Cause {
    Interrupt,
    Memory,
}

struct State {
    phase: Phase,
    cause: Cause,
    /// What the main thread's blocking calls wait on.
    token: CancelToken,
}

#[derive(Clone, Copy)]
enum Phase {
    /// No guest code is running, so a late signal must do nothing.
    Idle,
    Running,
    /// One exception is due, after which the code may go on.
    Knocking,
    Requested {
        at: Instant,
    },
    Raised {
        insist_at: Instant,
    },
    Insisting,
}

impl State {
    fn enter(&mut self, phase: Phase) {
        self.phase = phase;
        match phase {
            Phase::Knocking | Phase::Requested { .. } | Phase::Insisting => self.token.cancel(),
            _ if self.token.is_cancelled() => self.token = CancelToken::new(),
            _ => {}
        }
    }
}

impl Interrupt {
    pub fn new(signals: UserSignalSender) -> Arc<Self> {
        Arc::new(Self {
            signals,
            state: Mutex::new(State { phase: Phase::Idle, cause: Cause::Interrupt, token: CancelToken::new() }),
        })
    }

    pub fn token(&self) -> CancelToken {
        self.state.lock().token.clone()
    }

    /// Whether the main thread has been stopped, and is cleaning up.
    pub fn is_cleaning_up(&self) -> bool {
        matches!(self.state.lock().phase, Phase::Raised { .. })
    }

    /// Whether the main thread has been told to stop, and does not seem to hear it.
    pub fn is_overdue(&self) -> bool {
        matches!(self.state.lock().phase, Phase::Requested { at } if at.elapsed() > OVERDUE)
    }

    /// Runs guest code, which [`nudge`](Self::nudge) can stop.
    pub fn guard<T>(&self, guest_code: impl FnOnce() -> T) -> T {
        self.run_in(Phase::Running, guest_code)
    }

    /// Runs our own code at the end of a run. It may call into guest code, so it too can be stopped, but later.
    pub fn wind_down<T>(&self, stopped: bool, code: impl FnOnce() -> T) -> T {
        self.run_in(
            if stopped { Phase::Raised { insist_at: Instant::now() + WIND_DOWN } } else { Phase::Running },
            code,
        )
    }

    fn run_in<T>(&self, phase: Phase, code: impl FnOnce() -> T) -> T {
        self.state.lock().enter(phase);
        let outcome = code();
        self.state.lock().enter(Phase::Idle);
        outcome
    }

    /// Takes the next step towards a stop. It must be called every few milliseconds, because the wake-up
    /// flag is one for the whole process and another interpreter can swallow it.
    pub fn nudge(self: &Arc<Self>, cause: Cause) {
        let mut state = self.state.lock();
        state.cause = cause;
        match state.phase {
            Phase::Running | Phase::Knocking => state.enter(Phase::Requested { at: Instant::now() }),
            Phase::Raised { insist_at } if Instant::now() >= insist_at => state.enter(Phase::Insisting),
            Phase::Requested { .. } | Phase::Insisting => {}
            Phase::Idle | Phase::Raised { .. } => return,
        }
        drop(state);
        self.signal();
    }

    /// Ends a [wind-down](Self::wind_down) that is overdue. Unlike a nudge, a late call cannot stop the next run.
    pub fn insist_if_due(self: &Arc<Self>) {
        let mut state = self.state.lock();
        match state.phase {
            Phase::Raised { insist_at } if Instant::now() >= insist_at => state.enter(Phase::Insisting),
            Phase::Insisting => {}
            _ => return,
        }
        drop(state);
        self.signal();
    }

    /// Has one `KeyboardInterrupt` raised. Says whether guest code is running to take it.
    pub fn knock(&self) -> bool {
        let mut state = self.state.lock();
        let is_running = matches!(state.phase, Phase::Running | Phase::Knocking);
        if is_running {
            state.cause = Cause::Interrupt;
            state.enter(Phase::Knocking);
        }
        is_running
    }

    /// As with [`nudge`](Self::nudge), this must be repeated.
    pub fn signal_if_knocking(self: &Arc<Self>) {
        if matches!(self.state.lock().phase, Phase::Knocking) {
            self.signal();
        }
    }

    /// Raises the exception if one is due. Only the interpreter's main thread may call this.
    pub fn raise(self: &Arc<Self>, vm: &VirtualMachine) -> PyResult<()> {
        let mut state = self.state.lock();
        match state.phase {
            Phase::Knocking => state.enter(Phase::Running),
            Phase::Requested { .. } => state.enter(Phase::Raised { insist_at: Instant::now() + CLEAN_UP_TIME }),
            // The next signal is then waiting when a handler runs its first instruction.
            Phase::Insisting => self.signal(),
            _ => return Ok(()),
        }
        let class = match state.cause {
            Cause::Interrupt => vm.ctx.exceptions.keyboard_interrupt,
            Cause::Memory => vm.ctx.exceptions.memory_error,
        };
        drop(state);
        Err(vm.new_exception_empty(class.to_owned()))
    }

    pub fn request_collection(&self) {
        self.send(|vm| {
            collector::collect_if_due(vm);
            Ok(())
        });
    }

    /// Makes every thread that runs Python code look up from it.
    pub fn wake_all_threads(&self) {
        self.send(|_| Ok(()));
    }

    /// Has the interpreter's main thread call `action` between two instructions.
    fn send(&self, action: impl FnOnce(&VirtualMachine) -> PyResult<()> + Send + 'static) {
        // It fails only when the interpreter is gone.
        let _ = self.signals.send(Box::new(action));
    }

    fn signal(self: &Arc<Self>) {
        let this = self.clone();
        self.send(move |vm| this.raise(vm));
    }
}
