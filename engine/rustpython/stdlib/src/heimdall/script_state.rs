//! What a native module keeps for one script, such as its exception classes.
//!
//! Native types are shared by all interpreters, and their methods get nothing but the VM. So the state is an attribute of
//! `sys`, which is quick to reach, and is put back between scripts.

use rustpython_vm::builtins::PyStrInterned;
use rustpython_vm::{PyPayload, PyRef, PyResult, VirtualMachine};

/// A name that is interned once, for code that uses it often.
#[macro_export]
macro_rules! interned {
    ($vm:expr, $text:literal) => {{
        static NAME: std::sync::OnceLock<&'static rustpython_vm::builtins::PyStrInterned> = std::sync::OnceLock::new();
        *NAME.get_or_init(|| $vm.ctx.intern_str($text))
    }};
}

/// The state with this name, which `make` makes the first time.
#[inline]
pub fn script_state<T: PyPayload>(
    name: &'static PyStrInterned,
    vm: &VirtualMachine,
    make: impl FnOnce(&VirtualMachine) -> PyResult<PyRef<T>>,
) -> PyResult<PyRef<T>> {
    let namespace = vm.sys_module.dict();
    let known = || namespace.inner_getitem_opt(name, vm).map(|found| found.and_then(|it| it.downcast().ok()));
    if let Some(state) = known()? {
        return Ok(state);
    }
    let state = make(vm)?;
    // Another thread may have got there while this one was importing.
    known()?.map_or_else(|| namespace.set_item(name, state.clone().into(), vm).map(|()| state), Ok)
}
