//! Waits on locks and threads that an interrupt can end. RustPython's own block for good.

use std::sync::Once;
use std::time::{Duration, Instant};

use rustpython_vm::builtins::{PyType, PyTypeRef};
use rustpython_vm::function::{FuncArgs, OptionalOption, TimeoutSeconds};
use rustpython_vm::{FromArgs, Py, PyObjectRef, PyResult, VirtualMachine};

use crate::process::Process;

/// How long a wait lasts before it looks for an interrupt. A release still ends it at once.
const SLICE: Duration = Duration::from_millis(10);

#[derive(FromArgs)]
struct AcquireArgs {
    #[pyarg(any, default = true)]
    blocking: bool,
    #[pyarg(any, default = TimeoutSeconds::new(-1.0))]
    timeout: TimeoutSeconds,
}

/// Wraps the waiting methods of `_thread`'s types, which all interpreters of the process share.
pub(crate) fn make_locks_interruptible(vm: &VirtualMachine) -> PyResult<()> {
    static WRAPPED: Once = Once::new();
    let module = vm.import("_thread", 0)?;
    let mut outcome = Ok(());
    // A thread that waits here while attached would hold up the collector, and with it the thread that works.
    vm.allow_threads(|| {
        WRAPPED.call_once(|| {
            outcome = vm.attach_for_callback(|| {
                wrap_lock(class(&module, "LockType", vm)?, vm)?;
                wrap_lock(class(&module, "RLock", vm)?, vm)?;
                wrap_join(class(&module, "_ThreadHandle", vm)?, vm)
            });
        });
    });
    outcome
}

fn class(module: &PyObjectRef, name: &'static str, vm: &VirtualMachine) -> PyResult<&'static Py<PyType>> {
    let class: PyTypeRef = module.get_attr(name, vm)?.try_into_value(vm)?;
    Ok(Box::leak(Box::new(class)))
}

fn wrap_lock(class: &'static Py<PyType>, vm: &VirtualMachine) -> PyResult<()> {
    let original = PyObjectRef::from(class.to_owned()).get_attr("acquire", vm)?;
    for name in ["acquire", "acquire_lock", "__enter__"] {
        let original = original.clone();
        let acquire = move |lock: PyObjectRef, args: AcquireArgs, vm: &VirtualMachine| -> PyResult<bool> {
            let attempt = |blocking, seconds| original.call((lock.clone(), blocking, seconds), vm)?.is_true(vm);
            let seconds = args.timeout.to_secs_f64();
            match Duration::try_from_secs_f64(seconds) {
                _ if args.blocking && seconds == -1.0 => {
                    Ok(attempt(false, -1.0)? || wait(None, vm, |it| attempt(true, it))?)
                }
                Ok(timeout) if args.blocking => wait(Some(timeout), vm, |slice| attempt(true, slice)),
                _ => attempt(args.blocking, seconds),
            }
        };
        class.set_str_attr(name, vm.new_method(name, class, acquire), &vm.ctx);
    }
    class.modified();
    Ok(())
}

fn wrap_join(class: &'static Py<PyType>, vm: &VirtualMachine) -> PyResult<()> {
    let original = PyObjectRef::from(class.to_owned()).get_attr("join", vm)?;
    let join =
        move |handle: PyObjectRef, timeout: OptionalOption<TimeoutSeconds>, vm: &VirtualMachine| -> PyResult<()> {
            let timeout = timeout.flatten().and_then(|seconds| Duration::try_from_secs_f64(seconds.to_secs_f64()).ok());
            let attempt = |slice: f64| {
                original.call((handle.clone(), slice), vm)?;
                vm.call_method(&handle, "is_done", FuncArgs::default())?.is_true(vm)
            };
            wait(timeout, vm, attempt).map(drop)
        };
    class.set_str_attr("join", vm.new_method("join", class, join), &vm.ctx);
    class.modified();
    Ok(())
}

/// Repeats `attempt`, which waits for up to the given seconds, until it succeeds or the time is up.
fn wait(timeout: Option<Duration>, vm: &VirtualMachine, attempt: impl Fn(f64) -> PyResult<bool>) -> PyResult<bool> {
    let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
    loop {
        let left = deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
        if attempt(left.min(SLICE).as_secs_f64())? {
            return Ok(true);
        }
        if left <= SLICE {
            return Ok(false);
        }
        Process::of(vm)?.check_interrupt(vm)?;
    }
}
