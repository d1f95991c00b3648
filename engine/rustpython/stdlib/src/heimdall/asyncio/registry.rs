//! A script's tasks, and its way to the parts of asyncio that are written in Python.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use foldhash::HashMap;
use rustpython_vm::builtins::{PyBaseExceptionRef, PyWeak};
use rustpython_vm::common::lock::PyMutex;
use rustpython_vm::function::IntoFuncArgs;
use rustpython_vm::{AsObject, PyObject, PyObjectRef, PyPayload, PyRef, PyResult, VirtualMachine};

use crate::heimdall::script_state;
use crate::interned;

#[pyclass(module = "_asyncio", name = "Registry", traverse)]
#[derive(Debug, Default, PyPayload)]
pub(super) struct Registry {
    package: PyMutex<Option<PyObjectRef>>,
    /// Each loop that is in a step of a task, with that task.
    current: PyMutex<Vec<(PyObjectRef, PyObjectRef)>>,
    #[pytraverse(skip)]
    tasks: PyMutex<Tasks>,
    #[pytraverse(skip)]
    last_number: AtomicU64,
}

#[derive(Debug, Default)]
struct Tasks {
    by_address: HashMap<usize, PyRef<PyWeak>>,
    /// A task that is dropped unfinished leaves its entry behind. Those go when there are this many in all.
    sweep_at: usize,
}

#[pyclass(flags(DISALLOW_INSTANTIATION))]
impl Registry {
    pub fn of(vm: &VirtualMachine) -> PyResult<PyRef<Self>> {
        script_state(interned!(vm, "_asyncio_state"), vm, |vm| Ok(Self::default().into_ref(&vm.ctx)))
    }

    /// The package is usually halfway through its own import, so its members are looked up when they are needed.
    pub fn import_package(&self, vm: &VirtualMachine) -> PyResult<()> {
        let package = vm.import("asyncio", 0)?;
        let _earlier = self.package.lock().replace(package);
        Ok(())
    }

    pub fn member(&self, module: &'static str, name: &'static str, vm: &VirtualMachine) -> PyResult {
        let package = self.package.lock().clone();
        package.map_or_else(|| vm.import("asyncio", 0), Ok)?.get_attr(module, vm)?.get_attr(name, vm)
    }

    pub fn error(&self, class: &'static str, arguments: impl IntoFuncArgs, vm: &VirtualMachine) -> PyBaseExceptionRef {
        let made = self.member("exceptions", class, vm).and_then(|class| class.call(arguments, vm)?.try_into_value(vm));
        made.unwrap_or_else(|error| error)
    }

    pub fn is_cancellation(&self, error: &PyBaseExceptionRef, vm: &VirtualMachine) -> PyResult<bool> {
        error.as_object().is_instance(&*self.member("exceptions", "CancelledError", vm)?, vm)
    }

    pub fn next_number(&self) -> u64 {
        self.last_number.fetch_add(1, Relaxed) + 1
    }

    pub fn register(&self, task: &PyObject, vm: &VirtualMachine) -> PyResult<()> {
        let reference = task.downgrade(None, vm)?;
        let mut tasks = self.tasks.lock();
        if tasks.by_address.len() >= tasks.sweep_at {
            tasks.by_address.retain(|_, reference| reference.upgrade().is_some());
            tasks.sweep_at = tasks.by_address.len() * 2 + 64;
        }
        tasks.by_address.insert(task.get_id(), reference);
        Ok(())
    }

    pub fn unregister(&self, task: &PyObject) {
        self.tasks.lock().by_address.remove(&task.get_id());
    }

    pub fn tasks(&self) -> Vec<PyObjectRef> {
        self.tasks.lock().by_address.values().filter_map(|reference| reference.upgrade()).collect()
    }

    pub fn current(&self, event_loop: &PyObject) -> Option<PyObjectRef> {
        self.current.lock().iter().find(|(known, _)| known.is(event_loop)).map(|(_, task)| task.clone())
    }

    pub fn swap(&self, event_loop: &PyObject, task: Option<PyObjectRef>) -> Option<PyObjectRef> {
        let mut current = self.current.lock();
        let earlier =
            current.iter().position(|(known, _)| known.is(event_loop)).map(|place| current.swap_remove(place).1);
        current.extend(task.map(|task| (event_loop.to_owned(), task)));
        earlier
    }

    pub fn enter(&self, event_loop: &PyObject, task: &PyObject, vm: &VirtualMachine) -> PyResult<()> {
        if let Some(other) = self.current(event_loop) {
            let (task, other) = (task.repr(vm)?, other.repr(vm)?);
            return Err(vm.new_runtime_error(format!(
                "Cannot enter into task {task} while another task {other} is being executed."
            )));
        }
        self.swap(event_loop, Some(task.to_owned()));
        Ok(())
    }
}
