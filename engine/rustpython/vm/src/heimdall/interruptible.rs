//! Running code that knows no interpreter, so that a signal's exception can end it.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::{panic, thread};

use heimdall_rustpython_checkpoint::stoppable;

use super::{eval_breaker, waiting};
use crate::vm::thread::get_current_frame;
use crate::{PyResult, VirtualMachine};

/// With less input than this, handing the GIL over would cost more than the work.
const WORTH_UNLOCKING: usize = 32 << 10;

thread_local! {
    /// It is disconnected once the work that this thread last abandoned has ended.
    static ABANDONED: Cell<Option<Receiver<()>>> = const { Cell::new(None) };
}

#[inline]
fn run_until<T>(check: impl Fn() -> PyResult<()>, work: impl FnOnce() -> T) -> PyResult<T> {
    let raised = Cell::new(None);
    let must_stop = || check().map_err(|exception| raised.set(Some(exception))).is_err();
    stoppable(&must_stop, work).ok_or_else(|| raised.take().expect("work stops only for an exception"))
}

/// Runs work that has checkpoints. It may call Python code, whose frames are never unwound.
#[inline]
pub fn run<T>(vm: &VirtualMachine, work: impl FnOnce() -> T) -> PyResult<T> {
    let frame = get_current_frame();
    run_until(|| if get_current_frame() == frame { eval_breaker::poll(vm) } else { Ok(()) }, work)
}

/// Runs work that has checkpoints and touches no Python object. Other threads run meanwhile, if its size is large.
pub fn run_unlocked<T>(size: usize, vm: &VirtualMachine, work: impl FnOnce() -> T) -> PyResult<T> {
    if size < WORTH_UNLOCKING {
        return run(vm, work);
    }
    let check =
        || if vm.state.eval_breaker.has_news() { vm.attach_for_callback(|| vm.check_signals()) } else { Ok(()) };
    run_until(check, || vm.allow_threads(work))
}

/// Runs work on a thread of its own, which an exception leaves to end at its next checkpoint. Each thread leaves at most
/// one behind.
pub fn abandonable<T: Send + 'static>(vm: &VirtualMachine, work: impl FnOnce() -> T + Send + 'static) -> PyResult<T> {
    let has_ended = |end: &Receiver<()>| {
        waiting::wait(None, vm, |time| end.recv_timeout(time) == Err(RecvTimeoutError::Disconnected))
    };
    let wait_for = |end: Receiver<()>| has_ended(&end).inspect_err(|_| ABANDONED.set(Some(end)));
    ABANDONED.take().map(wait_for).transpose()?;

    let (is_abandoned, (running, end)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
    let must_stop = is_abandoned.clone();
    let worker = thread::Builder::new().name("computing".into()).spawn(move || {
        let _running = running;
        stoppable(&|| must_stop.load(Relaxed), work)
    });
    let worker = worker.map_err(|_| vm.no_memory_error())?;
    wait_for(end).inspect_err(|_| is_abandoned.store(true, Relaxed))?;
    let outcome = worker.join().unwrap_or_else(|panic| panic::resume_unwind(panic));
    Ok(outcome.expect("it was not abandoned"))
}
