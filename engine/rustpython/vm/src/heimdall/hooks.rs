//! What the interpreters ask of the program that they run in.

use std::any::Any;
use std::sync::OnceLock;

use crate::builtins::PyBaseException;
use crate::{Py, PyResult, VirtualMachine};

/// Called first thing on a new thread, which keeps the result until it ends.
pub type Adoption = Box<dyn FnOnce() -> Box<dyn Any> + Send>;

pub struct Hooks {
    /// Each thread calls it once after [`signal`](super::eval_breaker::EvalBreaker::signal).
    pub on_signal: fn(&VirtualMachine) -> PyResult<()>,
    /// Gets an exception that a finaliser cannot pass on. Says whether it will be raised again, and so needs no report.
    pub on_unraisable: fn(&Py<PyBaseException>, &VirtualMachine) -> bool,
    /// Called by a thread that is about to start another.
    pub on_spawn: fn(&VirtualMachine) -> Option<Adoption>,
}

static HOOKS: OnceLock<Hooks> = OnceLock::new();

/// The first call counts, for the whole process.
pub fn install(hooks: Hooks) {
    HOOKS.get_or_init(|| hooks);
}

pub(crate) fn deliver_signal(vm: &VirtualMachine) -> PyResult<()> {
    HOOKS.get().map_or(Ok(()), |hooks| (hooks.on_signal)(vm))
}

pub(crate) fn raise_again_later(exception: &Py<PyBaseException>, vm: &VirtualMachine) -> bool {
    HOOKS.get().is_some_and(|hooks| (hooks.on_unraisable)(exception, vm))
}

pub(crate) fn adopt_thread(vm: &VirtualMachine) -> Option<Adoption> {
    (HOOKS.get()?.on_spawn)(vm)
}
