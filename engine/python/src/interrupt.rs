//! Stopping one thread's Python code from another thread: first politely, then in a way that no `except` can refuse.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use heimdall_base::CancelToken;
use heimdall_runtime::CLEAN_UP_TIME;
use parking_lot::Mutex;
use rustpython_vm::builtins::{PyBaseException, PyType};
use rustpython_vm::stdlib::_thread::get_ident;
use rustpython_vm::vm::PyGlobalState;
use rustpython_vm::{AsObject, Py, PyResult, VirtualMachine};

/// How long flushing and describing an error get, after a stop. The first traceback imports a few modules.
const WIND_DOWN: Duration = Duration::from_millis(450);

type Action = Box<dyn FnOnce(&VirtualMachine) -> PyResult<()> + Send>;

pub(super) struct Interrupt {
    interpreter: Weak<PyGlobalState>,
    /// The main thread's number, if this is the main thread's. It goes before the others while it is being stopped.
    main_thread: Option<u64>,
    state: Mutex<State>,
    actions: Mutex<VecDeque<Action>>,
}

/// Which exception guest code gets.
#[derive(Clone, Copy)]
pub(super) enum Cause {
    Interrupt,
    Memory,
    /// `SystemExit`, which ends a thread in silence.
    Exit,
}

struct State {
    phase: Phase,
    cause: Cause,
    /// What the thread's blocking calls wait on.
    token: CancelToken,
    /// The id of the exception that was last raised for a stop.
    raised: usize,
}

#[derive(Clone, Copy)]
enum Phase {
    /// No guest code is running, so a late signal must do nothing.
    Idle,
    Running,
    /// One exception is due, after which the code may go on.
    Knocking,
    Requested {
        insist_at: Instant,
    },
    Raised {
        insist_at: Instant,
    },
    Insisting,
}

impl Cause {
    fn class(self, vm: &VirtualMachine) -> &'static Py<PyType> {
        match self {
            Self::Interrupt => vm.ctx.exceptions.keyboard_interrupt,
            Self::Memory => vm.ctx.exceptions.memory_error,
            Self::Exit => vm.ctx.exceptions.system_exit,
        }
    }
}

impl Interrupt {
    /// For the calling thread, which is the interpreter's main one.
    pub fn for_main_thread(interpreter: &Arc<PyGlobalState>) -> Arc<Self> {
        Self::new(interpreter, Some(get_ident()), Phase::Idle)
    }

    /// For a thread that guest code is starting.
    pub fn for_new_thread(interpreter: &Arc<PyGlobalState>) -> Arc<Self> {
        Self::new(interpreter, None, Phase::Running)
    }

    fn new(interpreter: &Arc<PyGlobalState>, main_thread: Option<u64>, phase: Phase) -> Arc<Self> {
        let state = Mutex::new(State { phase, cause: Cause::Interrupt, token: CancelToken::new(), raised: 0 });
        Arc::new(Self { interpreter: Arc::downgrade(interpreter), main_thread, state, actions: Mutex::default() })
    }

    fn enter(&self, state: &mut State, phase: Phase) {
        state.phase = phase;
        if let Some(interpreter) = self.main_thread.and_then(|_| self.interpreter.upgrade()) {
            interpreter.gil.favour(self.main_thread.filter(|_| !matches!(phase, Phase::Idle | Phase::Running)));
        }
        match phase {
            Phase::Knocking | Phase::Requested { .. } | Phase::Insisting => {
                self.signal();
                state.token.cancel();
            }
            _ if state.token.is_cancelled() => state.token = CancelToken::new(),
            _ => {}
        }
    }

    fn signal(&self) {
        self.interpreter.upgrade().inspect(|interpreter| interpreter.eval_breaker.signal());
    }

    pub fn token(&self) -> CancelToken {
        self.state.lock().token.clone()
    }

    /// Whether the thread has been stopped, and is cleaning up.
    pub fn is_cleaning_up(&self) -> bool {
        matches!(self.state.lock().phase, Phase::Raised { .. })
    }

    /// Whether the thread can no longer refuse to stop.
    pub fn is_insisting(&self) -> bool {
        matches!(self.state.lock().phase, Phase::Insisting)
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
        self.enter(&mut self.state.lock(), phase);
        let outcome = code();
        self.enter(&mut self.state.lock(), Phase::Idle);
        outcome
    }

    /// Takes the next step towards a stop, if that is due. It must be called every few milliseconds.
    pub fn nudge(&self, cause: Cause) {
        let mut state = self.state.lock();
        state.cause = cause;
        match state.phase {
            Phase::Running | Phase::Knocking => {
                self.enter(&mut state, Phase::Requested { insist_at: Instant::now() + CLEAN_UP_TIME });
            }
            _ => self.insist_when_due(&mut state),
        }
    }

    /// Stops the thread with no time to clean up.
    pub fn insist(&self, cause: Cause) {
        let mut state = self.state.lock();
        state.cause = cause;
        self.enter(&mut state, Phase::Insisting);
    }

    /// Ends a [wind-down](Self::wind_down) that is overdue. Unlike a nudge, a late call cannot stop the next run.
    pub fn insist_if_due(&self) {
        self.insist_when_due(&mut self.state.lock());
    }

    fn insist_when_due(&self, state: &mut State) {
        if matches!(state.phase, Phase::Raised { insist_at } if Instant::now() >= insist_at) {
            self.enter(state, Phase::Insisting);
        }
    }

    /// Has one `KeyboardInterrupt` raised. Says whether guest code is running to take it.
    pub fn knock(&self) -> bool {
        let mut state = self.state.lock();
        let is_running = matches!(state.phase, Phase::Running | Phase::Knocking);
        if is_running {
            state.cause = Cause::Interrupt;
            self.enter(&mut state, Phase::Knocking);
        }
        is_running
    }

    /// Raises the exception if one is due. Only the thread itself may call this.
    pub fn raise(&self, vm: &VirtualMachine) -> PyResult<()> {
        let mut state = self.state.lock();
        match state.phase {
            Phase::Knocking => self.enter(&mut state, Phase::Running),
            Phase::Requested { insist_at } => self.enter(&mut state, Phase::Raised { insist_at }),
            // The next signal is then waiting when a handler begins.
            Phase::Insisting => {
                self.signal();
                rustpython_vm::heimdall::eval_breaker::refuse_handlers();
            }
            _ => return Ok(()),
        }
        let class = state.cause.class(vm);
        drop(state);
        let exception = vm.new_exception_empty(class.to_owned());
        self.state.lock().raised = exception.get_id();
        Err(exception)
    }

    /// If a finaliser has swallowed the exception of a stop, has that raised again, and says so.
    pub fn raise_again(&self, swallowed: &Py<PyBaseException>, vm: &VirtualMachine) -> bool {
        let mut state = self.state.lock();
        let is_ours = swallowed.get_id() == state.raised && swallowed.class().is(state.cause.class(vm));
        match state.phase {
            Phase::Raised { insist_at } if is_ours => self.enter(&mut state, Phase::Requested { insist_at }),
            Phase::Insisting if is_ours => {}
            _ => return false,
        }
        true
    }

    /// Has running code call `action` at the next point where it can be interrupted. A blocking call is woken for that.
    pub fn send(&self, action: impl FnOnce(&VirtualMachine) -> PyResult<()> + Send + 'static) {
        let mut state = self.state.lock();
        if matches!(state.phase, Phase::Running) {
            self.actions.lock().push_back(Box::new(action));
            self.signal();
            std::mem::replace(&mut state.token, CancelToken::new()).cancel();
        }
    }

    /// Does what a signal asks of the thread, which must be the calling one.
    pub fn handle_signal(&self, vm: &VirtualMachine) -> PyResult<()> {
        let handled = self.raise(vm).and_then(|()| {
            let action = self.actions.lock().pop_front();
            action.map_or(Ok(()), |action| action(vm))
        });
        if !self.actions.lock().is_empty() {
            self.signal();
        }
        handled
    }
}
