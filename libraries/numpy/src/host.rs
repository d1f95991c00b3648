//! Ties the arrays' limits and errors to the interpreter that runs on this thread.

use std::cell::Cell;

use heimdall_arrays::Error;
use heimdall_arrays::guard::{self, Guard};
use rustpython_vm::builtins::PyBaseExceptionRef;
use rustpython_vm::vm::thread::try_with_current_vm;
use rustpython_vm::{PyResult, VirtualMachine};

use super::registry::Registry;
use heimdall_python::Process;

thread_local! {
    /// The exception that stopped a kernel, on its way out.
    static INTERRUPTION: Cell<Option<PyBaseExceptionRef>> = const { Cell::new(None) };
}

pub(super) fn install_guard() {
    guard::install(Guard { has_room, is_cancelled });
}

fn has_room(bytes: usize) -> bool {
    let left = try_with_current_vm(|vm| Some(Process::of(vm).ok()?.memory_left())).flatten();
    left.is_none_or(|left| bytes <= left)
}

fn is_cancelled() -> bool {
    let exception = try_with_current_vm(|vm| Process::of(vm).and_then(|process| process.check_interrupt(vm)).err());
    exception.flatten().map(|exception| INTERRUPTION.set(Some(exception))).is_some()
}

/// Turns a kernel's error into the exception of its kind.
pub trait OrRaise<T> {
    /// The value, or that exception.
    fn or_raise(self, vm: &VirtualMachine) -> PyResult<T>;
}

impl<T> OrRaise<T> for heimdall_arrays::Result<T> {
    #[inline]
    fn or_raise(self, vm: &VirtualMachine) -> PyResult<T> {
        self.map_err(|error| exception(error, vm))
    }
}

#[cold]
fn exception(error: Error, vm: &VirtualMachine) -> PyBaseExceptionRef {
    let message = error.to_string();
    match error {
        Error::Value(_) => vm.new_value_error(message),
        Error::Type(_) | Error::Unsupported => vm.new_type_error(message),
        Error::Index(_) => vm.new_index_error(message),
        Error::Memory(_) => vm.new_exception_msg(vm.ctx.exceptions.memory_error.to_owned(), message.into()),
        Error::Interrupted => INTERRUPTION.take().unwrap_or_else(|| vm.new_runtime_error(message)),
        Error::LinAlg(_) => {
            let raised = Registry::of(vm).and_then(|registry| registry.hook("fail_linalg", (message.clone(),), vm));
            raised.err().unwrap_or_else(|| vm.new_value_error(message))
        }
    }
}
