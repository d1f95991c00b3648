//! RustPython's `time`, with a `sleep` that can be interrupted and without the calls that set the host's clock.

use std::sync::OnceLock;

pub(super) use module::module_def;
use rustpython_vm::builtins::PyModuleDef;

/// Kept here and not in the interpreter, where `_imp.create_builtin` would find it.
static ORIGINAL: OnceLock<&'static PyModuleDef> = OnceLock::new();

pub(super) fn keep_original(original: &'static PyModuleDef) {
    ORIGINAL.get_or_init(|| original);
}

#[rustpython_vm::pymodule(name = "time")]
mod module {
    use std::time::Duration;

    use rustpython_vm::builtins::PyModule;
    use rustpython_vm::function::TimeoutSeconds;
    use rustpython_vm::{Py, PyResult, VirtualMachine};

    use crate::os::arguments::OrRaise;
    use crate::process::Process;

    const WITHHELD: [&str; 4] = ["sleep", "clock_settime", "clock_settime_ns", "pthread_getcpuclockid"];

    pub(crate) fn module_exec(vm: &VirtualMachine, module: &Py<PyModule>) -> PyResult<()> {
        __module_exec(vm, module);
        let definition = super::ORIGINAL.get().ok_or_else(|| vm.new_system_error("the time module is missing"))?;
        let original = definition.create_module(vm)?;
        definition.exec_module(vm, &original)?;
        for name in WITHHELD {
            original.dict().pop_item(name, vm)?;
        }
        for (name, value) in original.dict() {
            if !module.dict().contains_key(&*name, vm) {
                module.dict().set_item(&*name, value, vm)?;
            }
        }
        Ok(())
    }

    /// Waits for the given number of seconds.
    #[pyfunction]
    fn sleep(seconds: TimeoutSeconds, vm: &VirtualMachine) -> PyResult<()> {
        let duration = match seconds.to_secs_f64() {
            ..0.0 => return Err(vm.new_value_error("sleep length must be non-negative")),
            seconds => {
                Duration::try_from_secs_f64(seconds).map_err(|_| vm.new_overflow_error("sleep length is too large"))?
            }
        };
        Process::of(vm)?.blocking(vm, |cancel| cancel.sleep(duration))?.or_raise(vm)
    }
}
