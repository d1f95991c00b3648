//! Starting an interpreter that sees nothing of the host, and running code in it that can be stopped.

use std::sync::Arc;

use heimdall_base::{CancelToken, Registration};
use heimdall_command::Environment;
use heimdall_runtime::{Limits, Watch, Watchdog};
use heimdall_vfs::Vfs;
use parking_lot::Mutex;
use rustpython_vm::builtins::{PyBaseExceptionRef, PyDictRef};
use rustpython_vm::common::rc::PyRc;
use rustpython_vm::function::IntoFuncArgs;
use rustpython_vm::heimdall::gil::Hold;
use rustpython_vm::vm::{Paths, PyGlobalState};
use rustpython_vm::{AsObject, PyObjectRef, PyResult, Settings, VirtualMachine, py_freeze};

use super::interrupt::{Cause, Interrupt};
use super::process::Process;
use super::threads;
use super::{Catalogue, PythonHalf, os};

static OUR_MODULES: PythonHalf = PythonHalf::new(py_freeze!(dir = "../python"), crate::folder!());
/// Each reaches other interpreters, other processes or raw memory.
const REMOVED: [&str; 5] =
    ["_interpreters", "_interpchannels", "_interpqueues", "_testinternalcapi", "_remote_debugging"];
/// With RustPython's own 2 MiB, a thread meets `RecursionError` long before the recursion limit.
const THREAD_STACK: usize = 16 << 20;

/// What all the interpreters of a session share.
#[derive(Clone)]
pub struct Host {
    pub(crate) catalogue: &'static Catalogue,
    pub(crate) watchdog: Arc<Watchdog>,
    pub(crate) limits: Limits,
}

impl Host {
    /// The calling thread must not be confined.
    pub fn new(catalogue: &'static Catalogue, watchdog: Arc<Watchdog>, limits: Limits) -> Self {
        for half in catalogue.extensions.iter().map(|extension| &extension.python).chain([&OUR_MODULES]) {
            half.read_edits();
        }
        Self { catalogue, watchdog, limits }
    }
}

pub(super) struct Interpreter {
    inner: rustpython_vm::Interpreter,
    pub process: Arc<Process>,
    /// The Python module that drives it: `_heimdall.cell` or `_heimdall.script`.
    driver: PyObjectRef,
    /// Taken at the end, and dropped last, since the other fields hold objects.
    gil: Option<Hold>,
}

/// Keeps a token tied to the interpreter's interrupt until it is dropped.
pub(super) struct Supervision {
    /// A check that the watchdog has begun may come late, and must then not stop the next run.
    is_over: Arc<Mutex<bool>>,
    _checks: (Watch, Registration),
}

impl Drop for Supervision {
    fn drop(&mut self) {
        *self.is_over.lock() = true;
    }
}

impl Interpreter {
    /// It belongs to this thread from now on.
    pub fn start(driver: &'static str, fs: Vfs, host: &Host) -> Result<Self, String> {
        let mut builder = rustpython_vm::Interpreter::builder(settings());
        let context = builder.ctx.clone();
        for extension in host.catalogue.extensions {
            let native: Vec<_> = extension.native_modules.iter().map(|definition| definition(&context)).collect();
            builder =
                builder.add_native_modules(&native).add_frozen_modules(extension.python.modules().iter().copied());
        }
        let ours = OUR_MODULES.modules().iter().map(|&(name, module)| (name.trim_start_matches("standins."), module));
        let inner = builder
            .add_native_modules(&rustpython_stdlib::stdlib_module_defs(&context))
            .add_native_modules(&[super::decimal::module_def(&context), super::expat::module_def(&context)])
            .add_frozen_modules(crate::standard_library::BYTECODE)
            .add_frozen_modules(ours)
            .init_hook(hide_host)
            .build();
        let process = Process::new(fs, Interrupt::for_main_thread(&inner.global_state), host);
        let driver = inner.enter(|vm| {
            process.attach(vm);
            boot(driver, &host.limits, vm).map_err(|error| format!("Python could not start: {}", describe(&error, vm)))
        })?;
        Ok(Self { inner, process, driver, gil: None })
    }

    pub fn state(&self) -> &Arc<PyGlobalState> {
        &self.inner.global_state
    }

    /// Takes the GIL for the time of `action`.
    pub fn enter<T>(&self, action: impl FnOnce(&VirtualMachine) -> T) -> T {
        self.inner.enter(|vm| {
            rustpython_vm::heimdall::eval_breaker::start_afresh(vm);
            action(vm)
        })
    }

    /// Calls one of the driver's functions.
    pub fn call(&self, function: &'static str, args: impl IntoFuncArgs, vm: &VirtualMachine) -> PyResult {
        self.driver.get_attr(function, vm)?.call(args, vm)
    }

    /// Has the run's code and its threads interrupted once `cancel` is cancelled.
    pub fn supervise(
        &self,
        cancel: &CancelToken,
        cause: impl Fn() -> Cause + Clone + Send + Sync + 'static,
        watchdog: &Watchdog,
    ) -> Supervision {
        let is_over = Arc::new(Mutex::new(false));
        let (process, token, flag) = (Arc::downgrade(&self.process), cancel.clone(), is_over.clone());
        let check = move || {
            let is_over = flag.lock();
            let Some(process) = process.upgrade().filter(|_| !*is_over) else { return };
            if token.is_cancelled() {
                process.interrupt.nudge(cause());
                process.threads.nudge();
            }
            process.signals().tick(&process);
        };
        let on_cancel = cancel.on_cancel(check.clone());
        Supervision { is_over, _checks: (watchdog.watch(move |_| check()), on_cancel) }
    }

    /// Calls one of the driver's functions, which gets only a moment. Says whether it ran to its end.
    pub fn clear_up(&self, function: &'static str, watchdog: &Watchdog) -> bool {
        let interrupt = self.process.interrupt.clone();
        let _watch = watchdog.watch(move |_| interrupt.insist_if_due());
        self.enter(|vm| self.process.interrupt.wind_down(true, || self.call(function, (), vm)).is_ok())
    }

    /// Drops it. If a thread will not end, that keeps it, and the session counts as damaged.
    pub fn discard(self, watchdog: &Watchdog) {
        self.process.end();
        if !self.process.threads.kill_all_and_wait() {
            std::mem::forget((self, watchdog.damage()));
        }
    }
}

impl Drop for Interpreter {
    fn drop(&mut self) {
        self.process.end();
        self.gil = Some(Hold::new(self.state().clone()));
    }
}

fn settings() -> Settings {
    let mut settings = Settings::default();
    settings.install_signal_handlers = false;
    settings.ignore_environment = true;
    settings.import_site = false;
    settings.user_site_directory = false;
    settings.write_bytecode = false;
    settings.utf8_mode = 1;
    settings
}

fn hide_host(vm: &mut VirtualMachine) {
    let state = PyRc::get_mut(&mut vm.state).expect("init hooks have the state to themselves");
    state.module_defs.retain(|name, _| !REMOVED.contains(name));
    os::install(&mut state.module_defs, &vm.ctx);
    state.stacksize.store(THREAD_STACK);
    let (program, prefix) = (|| "/bin/python3".to_owned(), || "/usr".to_owned());
    state.config.paths = Paths {
        executable: program(),
        base_executable: program(),
        prefix: prefix(),
        base_prefix: prefix(),
        exec_prefix: prefix(),
        base_exec_prefix: prefix(),
        stdlib_dir: Some(crate::standard_library::FOLDER.into()),
        module_search_paths: Vec::new(),
    };
}

fn boot(driver: &'static str, limits: &Limits, vm: &VirtualMachine) -> PyResult {
    threads::limit(*limits, vm)?;
    let import = |name| vm.import(name, 0).and_then(|_| vm.sys_module.get_attr("modules", vm)?.get_item(name, vm));
    import("_heimdall.boot")?.get_attr("install", vm)?.call((), vm)?;
    import(driver)
}

pub(super) fn environment_dict(environment: &Environment, vm: &VirtualMachine) -> PyResult<PyDictRef> {
    let dict = vm.ctx.new_dict();
    for (name, value) in environment {
        dict.set_item(vm.ctx.new_bytes(name.clone()).as_object(), vm.ctx.new_bytes(value.clone()).into(), vm)?;
    }
    Ok(dict)
}

/// A traceback that needs nothing imported, for when our own Python code fails.
pub(super) fn describe(error: &PyBaseExceptionRef, vm: &VirtualMachine) -> String {
    let mut text = String::new();
    // Writing to a string cannot fail.
    let _ = vm.write_exception(&mut text, error);
    text.trim_end().to_owned()
}
