//! Reporting an exception that nothing can catch, such as one from `__del__`.

use crate::builtins::PyBaseExceptionRef;
use crate::stdlib::sys::UnraisableHookArgsData;
use crate::{AsObject, PyObject, PyObjectRef, PyResult, VirtualMachine};

pub(crate) fn report(error: PyBaseExceptionRef, message: Option<String>, object: PyObjectRef, vm: &VirtualMachine) {
    let hook = |name: &'static str| vm.sys_module.get_attr(name, vm).ok().filter(|hook| !vm.is_none(hook));
    let Some(first) = hook("unraisablehook").or_else(|| hook("__unraisablehook__")) else { return };
    let Err(failure) = call(&first, error, message, object, vm) else { return };
    if let Some(default) = hook("__unraisablehook__").filter(|default| !default.is(&first)) {
        // If this fails too, the script has no standard error to say so on.
        let _ = call(&default, failure, Some("Exception ignored in sys.unraisablehook".into()), first, vm);
    }
}

fn call(
    hook: &PyObjectRef,
    error: PyBaseExceptionRef,
    message: Option<String>,
    object: PyObjectRef,
    vm: &VirtualMachine,
) -> PyResult {
    let (exc_type, exc_traceback) = (error.class().to_owned(), vm.new_pyobj(error.traceback()));
    let (exc_value, err_msg) = (error.into(), vm.new_pyobj(message));
    hook.call((UnraisableHookArgsData { exc_type, exc_value, exc_traceback, err_msg, object },), vm)
}

/// Calls a weak reference's callback, whose error nobody can catch.
pub(crate) fn call_back(callback: &PyObject, reference: PyObjectRef, vm: &VirtualMachine) {
    if let Err(error) = callback.call((reference,), vm) {
        let name = callback.repr(vm).map(|name| name.to_string()).unwrap_or_default();
        let message = format!("Exception ignored while calling weakref callback {name}");
        vm.run_unraisable(error, Some(message), vm.ctx.none());
    }
}
