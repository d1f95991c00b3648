//! The `_asyncio` module: futures, tasks, and the record of which loop and task are running.

mod future;
mod registry;
mod task;

pub(crate) use module::module_def;

#[pymodule(name = "_asyncio")]
mod module {
    use rustpython_vm::builtins::{PyModule, PySet};
    use rustpython_vm::class::PyClassImpl;
    use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, PyPayload, PyRef, PyResult, VirtualMachine};

    use super::future::{Future, FutureIter};
    use super::registry::Registry;
    use super::task::{Resumption, Task, loop_of};

    pub(crate) fn module_exec(vm: &VirtualMachine, module: &Py<PyModule>) -> PyResult<()> {
        __module_exec(vm, module);
        module.set_attr("Future", Future::make_static_type(), vm)?;
        module.set_attr("Task", Task::make_static_type(), vm)?;
        // A type must be made before its first instance is.
        let _types = (FutureIter::make_static_type(), Resumption::make_static_type(), Registry::make_static_type());
        Registry::of(vm)?.import_package(vm)
    }

    #[derive(FromArgs)]
    struct OfLoop {
        #[pyarg(any, name = "loop", optional)]
        event_loop: Option<PyObjectRef>,
    }

    #[derive(FromArgs)]
    struct OfTask {
        task: PyObjectRef,
    }

    #[derive(FromArgs)]
    struct TaskOnLoop {
        #[pyarg(any, name = "loop")]
        event_loop: PyObjectRef,
        task: PyObjectRef,
    }

    /// Return the event loop that is running on this thread, or None.
    #[pyfunction]
    fn _get_running_loop(vm: &VirtualMachine) -> Option<PyObjectRef> {
        vm.asyncio_running_loop.borrow().clone()
    }

    /// Say which event loop is running on this thread.
    #[pyfunction]
    fn _set_running_loop(event_loop: Option<PyObjectRef>, vm: &VirtualMachine) {
        drop(vm.asyncio_running_loop.replace(event_loop));
    }

    /// Return the event loop that is running on this thread, or raise RuntimeError.
    #[pyfunction]
    fn get_running_loop(vm: &VirtualMachine) -> PyResult {
        _get_running_loop(vm).ok_or_else(|| vm.new_runtime_error("no running event loop"))
    }

    /// Return the event loop that is running on this thread, or else the one that was set for it.
    #[pyfunction]
    pub(super) fn get_event_loop(vm: &VirtualMachine) -> PyResult {
        _get_running_loop(vm).map_or_else(
            || {
                let policy = Registry::of(vm)?.member("events", "_get_event_loop_policy", vm)?.call((), vm)?;
                vm.call_method(&policy, "get_event_loop", ())
            },
            Ok,
        )
    }

    /// Return the task that the loop is running, or None.
    #[pyfunction]
    fn current_task(arguments: OfLoop, vm: &VirtualMachine) -> PyResult<Option<PyObjectRef>> {
        let event_loop = arguments.event_loop.map_or_else(|| get_running_loop(vm), Ok)?;
        Ok(Registry::of(vm)?.current(&event_loop))
    }

    /// Return the set of the loop's tasks that are not done.
    #[pyfunction]
    fn all_tasks(arguments: OfLoop, vm: &VirtualMachine) -> PyResult<PyRef<PySet>> {
        let event_loop = arguments.event_loop.map_or_else(|| get_running_loop(vm), Ok)?;
        let found = PySet::default().into_ref(&vm.ctx);
        for task in Registry::of(vm)?.tasks() {
            if loop_of(&task, vm)?.is(&event_loop) && !vm.call_method(&task, "done", ())?.is_true(vm)? {
                found.add(task, vm)?;
            }
        }
        Ok(found)
    }

    /// Add a task to those that all_tasks knows.
    #[pyfunction(name = "_register_eager_task")]
    #[pyfunction]
    fn _register_task(arguments: OfTask, vm: &VirtualMachine) -> PyResult<()> {
        Registry::of(vm)?.register(&arguments.task, vm)
    }

    /// Take a task out of those that all_tasks knows.
    #[pyfunction]
    fn _unregister_task(arguments: OfTask, vm: &VirtualMachine) -> PyResult<()> {
        Registry::of(vm).map(|registry| registry.unregister(&arguments.task))
    }

    /// Take a task out of those that all_tasks knows, once its eager step is over.
    #[pyfunction]
    fn _unregister_eager_task(arguments: OfTask, vm: &VirtualMachine) -> PyResult<()> {
        _unregister_task(arguments, vm)
    }

    fn registry_of_running(event_loop: &PyObject, vm: &VirtualMachine) -> PyResult<PyRef<Registry>> {
        if !_get_running_loop(vm).is_some_and(|running| running.is(event_loop)) {
            return Err(vm.new_runtime_error(format!("{} is not the running loop", event_loop.repr(vm)?)));
        }
        Registry::of(vm)
    }

    /// Say that the running loop begins a step of a task.
    #[pyfunction]
    fn _enter_task(arguments: TaskOnLoop, vm: &VirtualMachine) -> PyResult<()> {
        registry_of_running(&arguments.event_loop, vm)?.enter(&arguments.event_loop, &arguments.task, vm)
    }

    /// Say that the running loop has ended a step of a task.
    #[pyfunction]
    fn _leave_task(arguments: TaskOnLoop, vm: &VirtualMachine) -> PyResult<()> {
        let TaskOnLoop { event_loop, task } = arguments;
        let registry = registry_of_running(&event_loop, vm)?;
        let current = registry.current(&event_loop).unwrap_or_else(|| vm.ctx.none());
        if !current.is(&task) {
            let (task, current) = (task.repr(vm)?, current.repr(vm)?);
            return Err(
                vm.new_runtime_error(format!("Invalid attempt to leave task {task} while task {current} is entered."))
            );
        }
        registry.swap(&event_loop, None);
        Ok(())
    }

    /// Make a task, or None, the running loop's current one, and return the one before.
    #[pyfunction]
    fn _swap_current_task(arguments: TaskOnLoop, vm: &VirtualMachine) -> PyResult<Option<PyObjectRef>> {
        let TaskOnLoop { event_loop, task } = arguments;
        Ok(registry_of_running(&event_loop, vm)?.swap(&event_loop, Some(task).filter(|task| !vm.is_none(task))))
    }

    /// Note, for the graph of calls, that a future waits for another.
    #[pyfunction]
    fn future_add_to_awaited_by(fut: PyObjectRef, waiter: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        let future = fut.downcast_ref::<Future>().filter(|_| waiter.downcastable::<Future>());
        future.map_or(Ok(()), |future| future.add_waiter(waiter, vm))
    }

    /// Note that it waits no longer.
    #[pyfunction]
    fn future_discard_from_awaited_by(fut: PyObjectRef, waiter: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        let future = fut.downcast_ref::<Future>().filter(|_| waiter.downcastable::<Future>());
        future.map_or(Ok(()), |future| future.discard_waiter(&waiter, vm))
    }
}
