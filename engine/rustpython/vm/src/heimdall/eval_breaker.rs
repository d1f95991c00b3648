//! What makes a running thread look up: a signal, another thread that wants its turn, or a collection that is due.

use std::cell::Cell;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU8, AtomicU64};
use std::time::{Duration, Instant};

use super::hooks;
use crate::builtins::PyBaseExceptionRef;
use crate::bytecode::{Instruction, Opcode};
use crate::{PyResult, VirtualMachine};

const SIGNAL: u8 = 1;
/// Another thread waits for the GIL.
pub(super) const SWITCH: u8 = 2;
/// It cannot wait for the end of a native loop.
pub(super) const SWITCH_NOW: u8 = 4;
pub(super) const COLLECT: u8 = 8;
/// `sys.monitoring` has events switched on, which only RustPython's own loop reports. It stays until they are off.
const MONITORED: u8 = 16;

/// A short native call leaves a signal to the bytecode after it, where code expects an exception.
const SHORT_CALL: Duration = Duration::from_millis(2);

thread_local! {
    /// The number of the last signal that this thread has handled.
    static HANDLED: Cell<u64> = const { Cell::new(0) };
    /// When native code first saw the signal that is waiting.
    static NOTICED: Cell<Option<Instant>> = const { Cell::new(None) };
    static IS_EXITING: Cell<bool> = const { Cell::new(false) };
}

/// One for each interpreter. Its bits speak to whichever thread has the GIL.
#[derive(Default)]
pub struct EvalBreaker {
    bits: AtomicU8,
    last_signal: AtomicU64,
}

impl EvalBreaker {
    /// Has every thread of the interpreter call [`on_signal`](hooks::Hooks::on_signal). Any thread may call this.
    pub fn signal(&self) {
        // Numbered for the whole process, since a thread may go from one interpreter to another.
        static SIGNALS: AtomicU64 = AtomicU64::new(1);
        self.last_signal.store(SIGNALS.fetch_add(1, Relaxed), SeqCst);
        self.raise(SIGNAL);
    }

    #[inline(always)]
    pub(crate) fn is_raised(&self) -> bool {
        self.has(!MONITORED)
    }

    #[inline(always)]
    pub(super) fn is_raised_or_monitored(&self) -> bool {
        self.has(u8::MAX)
    }

    #[inline(always)]
    pub(super) fn is_monitored(&self) -> bool {
        self.has(MONITORED)
    }

    pub(crate) fn set_monitored(&self, is_monitored: bool) {
        if is_monitored {
            self.raise(MONITORED);
        } else {
            self.take(MONITORED);
        }
    }

    #[inline(always)]
    pub(super) fn has(&self, bits: u8) -> bool {
        self.bits.load(Relaxed) & bits != 0
    }

    pub(super) fn raise(&self, bits: u8) {
        self.bits.fetch_or(bits, SeqCst);
    }

    /// Clears the bits, and says whether one was set.
    pub(super) fn take(&self, bits: u8) -> bool {
        self.has(bits) && self.bits.fetch_and(!bits, SeqCst) & bits != 0
    }

    /// Whether a signal waits for this thread, which need not have the GIL.
    #[inline]
    pub(super) fn has_news(&self) -> bool {
        // A new interpreter has had none, whatever this thread handled in the one before.
        ![0, HANDLED.get()].contains(&self.last_signal.load(SeqCst))
    }

    /// For a thread that has just taken the GIL: the last holder may have cleared the bit.
    pub(super) fn catch_up(&self) {
        if self.has_news() {
            self.raise(SIGNAL);
        }
    }
}

/// Handles what is due, if code may be interrupted between these two instructions, each with its index. As in CPython,
/// that is at the start of a function, at the end of a loop's turn, and after a call. An exception comes with the index
/// of the instruction that it belongs to.
#[cold]
#[inline(never)]
pub(crate) fn between(
    (previous, from): (Instruction, usize),
    (next, to): (Instruction, usize),
    vm: &VirtualMachine,
) -> Result<(), (PyBaseExceptionRef, usize)> {
    let plain = |op: Instruction| op.to_base().unwrap_or(op).deoptimize();
    let (previous, next) = (plain(previous), plain(next).as_opcode());
    // A call that raised has led to a handler, which cannot be left before it has saved the exception's state.
    let has_returned = to == from + 1 + previous.cache_entries();
    let place = match (previous.as_opcode(), next) {
        (Opcode::Call | Opcode::CallKw | Opcode::CallFunctionEx, _) if has_returned => from,
        (Opcode::PushExcInfo, _) if is_exiting() => from,
        // Not after the jump, where a `try` at the top of an endless loop would catch every exception.
        (_, Opcode::Resume | Opcode::JumpBackward) => to,
        _ => return Ok(()),
    };
    handle_what_is_due(vm).map_err(|exception| (exception, place))
}

/// Has this thread look for a signal as each handler of exceptions starts too, so that none runs after `os._exit`,
/// or once a stop insists.
pub fn refuse_handlers() {
    IS_EXITING.set(true);
}

pub(super) fn is_exiting() -> bool {
    IS_EXITING.get()
}

/// Forgets how this thread's last script or cell ended.
pub fn start_afresh(vm: &VirtualMachine) {
    IS_EXITING.set(false);
    vm.restore_exception(None);
}

pub(super) fn handle_what_is_due(vm: &VirtualMachine) -> PyResult<()> {
    let breaker = &vm.state.eval_breaker;
    if breaker.has(SWITCH) {
        super::gil::give_way(vm);
    }
    if breaker.take(COLLECT) {
        super::gc::collect_what_is_due(vm);
    }
    check(vm)
}

/// Handles a signal at once. It is for native code that has waited, or worked for long.
#[inline]
pub(crate) fn check(vm: &VirtualMachine) -> PyResult<()> {
    if vm.state.eval_breaker.has(SIGNAL | SWITCH_NOW) { handle(vm) } else { Ok(()) }
}

/// Handles a signal that has waited a moment. It is for steps of native code that may be one of millions.
#[inline(always)]
pub fn poll(vm: &VirtualMachine) -> PyResult<()> {
    #[cold]
    #[inline(never)]
    fn handle_if_overdue(vm: &VirtualMachine) -> PyResult<()> {
        let noticed = NOTICED.get().unwrap_or_else(Instant::now);
        NOTICED.set(Some(noticed));
        if noticed.elapsed() > SHORT_CALL { handle(vm) } else { Ok(()) }
    }
    if vm.state.eval_breaker.has(SIGNAL | SWITCH_NOW) { handle_if_overdue(vm) } else { Ok(()) }
}

#[cold]
fn handle(vm: &VirtualMachine) -> PyResult<()> {
    let breaker = &vm.state.eval_breaker;
    NOTICED.set(None);
    if breaker.has(SWITCH_NOW) {
        super::gil::give_way(vm);
    }
    if !breaker.take(SIGNAL) {
        return Ok(());
    }
    HANDLED.set(breaker.last_signal.load(SeqCst));
    hooks::deliver_signal(vm)
}
