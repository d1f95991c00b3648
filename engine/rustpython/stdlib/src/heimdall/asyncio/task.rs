//! `asyncio.Task`: a future that drives a coroutine, one step for each turn of the event loop.

use std::mem;

use rustpython_vm::builtins::{PyBaseExceptionRef, PyCoroutine, PyStrRef, PyType, PyTypeRef};
use rustpython_vm::common::lock::PyMutex;
use rustpython_vm::function::{FuncArgs, OptionalArg, PySetterValue};
use rustpython_vm::protocol::PyIterReturn;
use rustpython_vm::types::{Callable, Constructor, Destructor, Initializer, Representable};
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, PyPayload, PyRef, PyResult, VirtualMachine};

use super::future::{CancelArguments, Future, Home, Status, assigned};
use crate::contextvars::copy_of_context;
use crate::interned;

#[derive(Debug, Default, Traverse)]
struct Work {
    coroutine: Option<PyObjectRef>,
    context: Option<PyObjectRef>,
    /// The future that the coroutine is waiting for.
    awaited: Option<PyObjectRef>,
    name: Option<PyObjectRef>,
    /// It stands for the name until somebody asks for that.
    #[pytraverse(skip)]
    number: u64,
    #[pytraverse(skip)]
    cancellations: usize,
    /// Whether the next step throws `CancelledError` into the coroutine.
    #[pytraverse(skip)]
    must_cancel: bool,
    #[pytraverse(skip)]
    warns_if_dropped: bool,
}

/// A coroutine that runs on an event loop, with a future's interface to its result.
#[pyclass(module = "_asyncio", name = "Task", base = Future, traverse)]
#[derive(Debug, Default)]
pub(super) struct Task {
    base: Future,
    work: PyMutex<Work>,
}

#[derive(FromArgs)]
pub(super) struct InitArguments {
    coro: PyObjectRef,
    #[pyarg(named, name = "loop", optional)]
    event_loop: Option<PyObjectRef>,
    #[pyarg(named, optional)]
    name: Option<PyObjectRef>,
    #[pyarg(named, optional)]
    context: Option<PyObjectRef>,
    #[pyarg(named, optional, py_default = "False")]
    eager_start: Option<PyObjectRef>,
}

#[derive(FromArgs)]
struct StackArguments {
    #[pyarg(named, optional)]
    limit: Option<PyObjectRef>,
}

#[derive(FromArgs)]
struct PrintArguments {
    #[pyarg(named, optional)]
    limit: Option<PyObjectRef>,
    #[pyarg(named, optional)]
    file: Option<PyObjectRef>,
}

/// A future whose methods no subclass has replaced.
fn plain_future<'a>(object: &'a PyObject, vm: &VirtualMachine) -> Option<&'a Py<Future>> {
    object
        .downcast_ref()
        .filter(|_| object.class().is(Future::class(&vm.ctx)) || object.class().is(Task::class(&vm.ctx)))
}

pub(super) fn loop_of(future: &PyObject, vm: &VirtualMachine) -> PyResult {
    if let Some(future) = plain_future(future, vm) {
        return future.home(vm).map(|home| home.event_loop);
    }
    vm.get_attribute_opt(future, "get_loop")?.map_or_else(|| future.get_attr("_loop", vm), |method| method.call((), vm))
}

/// Runs one step, with the task as its loop's current one.
fn step(task: &Py<Task>, error: Option<PyBaseExceptionRef>, vm: &VirtualMachine) -> PyResult<()> {
    let home = task.base.home(vm)?;
    home.registry.enter(&home.event_loop, task.as_object(), vm)?;
    let outcome = advance(task, &home, error, vm);
    home.registry.swap(&home.event_loop, None);
    outcome
}

/// Runs the coroutine up to its next `await`, or its end.
fn advance(task: &Py<Task>, home: &Home, mut error: Option<PyBaseExceptionRef>, vm: &VirtualMachine) -> PyResult<()> {
    let (this, future) = (task.as_object(), &task.base);
    let (coroutine, must_cancel, _) =
        task.with(|it| (it.coroutine.clone(), mem::take(&mut it.must_cancel), it.awaited.take()));
    let Some(coroutine) = coroutine.filter(|_| future.status() == Status::Pending) else {
        let (task, error) = (this.repr(vm)?, vm.new_pyobj(error).repr(vm)?);
        return Err(future.invalid_state(&format!("__step(): already done: {task} {error}"), vm));
    };
    if must_cancel && !error.as_ref().map_or(Ok(false), |error| home.registry.is_cancellation(error, vm))? {
        error = Some(future.cancelled_error(vm));
    }
    let outcome = match (error, coroutine.downcast_ref::<PyCoroutine>()) {
        (Some(error), _) => PyIterReturn::from_pyresult(vm.call_method(&coroutine, "throw", (error,)), vm),
        (None, Some(native)) => native.as_coro().send(&coroutine, vm.ctx.none(), vm),
        (None, None) => PyIterReturn::from_pyresult(vm.call_method(&coroutine, "send", (vm.ctx.none(),)), vm),
    };
    let ending = match outcome {
        Ok(PyIterReturn::Return(yielded)) => return wait_for(task, home, &yielded, vm),
        Ok(PyIterReturn::StopIteration(result)) => Ok(vm.unwrap_or_none(result)),
        Err(error) => Err(error),
    };
    home.registry.unregister(this);
    match ending {
        Ok(_) if task.with(|work| mem::take(&mut work.must_cancel)) => {
            future.abandon(this, future.with(|state| state.cancel_message.clone()), vm).map(drop)
        }
        Ok(result) => future.finish(this, result, vm),
        Err(error) if home.registry.is_cancellation(&error, vm)? => {
            future.with(|state| state.cancellation.replace(error));
            future.abandon(this, None, vm).map(drop)
        }
        Err(error) => {
            future.fail(this, error.clone(), vm)?;
            let exceptions = &vm.ctx.exceptions;
            let ends_loop =
                error.fast_isinstance(exceptions.keyboard_interrupt) || error.fast_isinstance(exceptions.system_exit);
            if ends_loop { Err(error) } else { Ok(()) }
        }
    }
}

fn schedule(task: &Py<Task>, home: &Home, error: Option<PyBaseExceptionRef>, vm: &VirtualMachine) -> PyResult<()> {
    let resumption = Resumption { task: task.to_owned(), error, kind: Kind::Step }.into_pyobject(vm);
    home.call_soon(&[&resumption], task.context(vm), vm)
}

/// Arranges the next step, for what the coroutine yielded. A mistake is thrown into the coroutine.
fn wait_for(task: &Py<Task>, home: &Home, yielded: &PyObject, vm: &VirtualMachine) -> PyResult<()> {
    if vm.is_none(yielded) {
        return schedule(task, home, None, vm);
    }
    let (this, plain) = (task.as_object(), plain_future(yielded, vm));
    let is_blocking = match plain {
        Some(future) => Some(future.with(|state| state.is_blocking)),
        None => {
            let mark = vm.get_attribute_opt(yielded, "_asyncio_future_blocking")?.filter(|mark| !vm.is_none(mark));
            mark.map(|mark| mark.is_true(vm)).transpose()?
        }
    };
    let (ours, theirs) = (|| this.repr(vm), || yielded.repr(vm));
    let complaint = match is_blocking {
        None if yielded.fast_isinstance(vm.ctx.types.generator_type) => {
            format!("yield was used instead of yield from for generator in task {} with {}", ours()?, theirs()?)
        }
        None => format!("Task got bad yield: {}", theirs()?),
        Some(_) if !loop_of(yielded, vm)?.is(&home.event_loop) => {
            format!("Task {} got Future {} attached to a different loop", ours()?, theirs()?)
        }
        Some(false) => format!("yield was used instead of yield from in task {} with {}", ours()?, theirs()?),
        Some(true) if yielded.is(this) => format!("Task cannot await on itself: {}", ours()?),
        Some(true) => return await_future(task, yielded, plain, vm),
    };
    schedule(task, home, Some(vm.new_runtime_error(complaint)), vm)
}

fn await_future(task: &Py<Task>, future: &PyObject, plain: Option<&Py<Future>>, vm: &VirtualMachine) -> PyResult<()> {
    if let Some(future) = future.downcast_ref::<Future>() {
        future.add_waiter(task.to_owned().into(), vm)?;
    }
    let wakeup = Resumption { task: task.to_owned(), error: None, kind: Kind::Wakeup }.into_pyobject(vm);
    if let Some(plain) = plain {
        plain.with(|state| state.is_blocking = false);
        plain.when_done(future, wakeup, task.context(vm), vm)?;
    } else {
        future.set_attr("_asyncio_future_blocking", vm.new_pyobj(false), vm)?;
        let names = [interned!(vm, "context").to_object()];
        future.get_attr("add_done_callback", vm)?.vectorcall(vec![wakeup, task.context(vm)], 1, Some(&names), vm)?;
    }
    let (_, must_cancel) = task.with(|work| (work.awaited.replace(future.to_owned()), work.must_cancel));
    if must_cancel && cancel_awaited(future, task.base.with(|state| state.cancel_message.clone()), vm)? {
        task.with(|work| work.must_cancel = false);
    }
    Ok(())
}

/// Tasks that wait for each other in a ring would recurse without end.
fn cancel_awaited(future: &PyObject, message: Option<PyObjectRef>, vm: &VirtualMachine) -> PyResult<bool> {
    vm.with_recursion("while cancelling a task", || vm.call_method(future, "cancel", (message,)))?.is_true(vm)
}

/// Runs the first step at once, inside whatever step is making the task.
fn start_eagerly(task: &Py<Task>, home: &Home, vm: &VirtualMachine) -> PyResult<()> {
    let first = Resumption { task: task.to_owned(), error: None, kind: Kind::Eager }.into_pyobject(vm);
    let outer = home.registry.swap(&home.event_loop, Some(task.to_owned().into()));
    let outcome = vm.call_method(&task.context(vm), "run", (first,));
    home.registry.swap(&home.event_loop, outer);
    if task.base.status() != Status::Pending {
        task.with(|work| work.coroutine.take());
    }
    outcome.map(drop)
}

#[pyclass(flags(BASETYPE, HAS_DICT, HAS_WEAKREF), with(Constructor, Initializer, Destructor, Representable))]
impl Task {
    /// No Python code may run in `action`, so it returns whatever it replaces.
    #[inline]
    fn with<T>(&self, action: impl FnOnce(&mut Work) -> T) -> T {
        action(&mut self.work.lock())
    }

    fn context(&self, vm: &VirtualMachine) -> PyObjectRef {
        vm.unwrap_or_none(self.with(|work| work.context.clone()))
    }

    /// Ask for CancelledError to be thrown into the coroutine, unless it is done. Return whether it will be.
    #[pymethod]
    fn cancel(zelf: &Py<Self>, arguments: CancelArguments, vm: &VirtualMachine) -> PyResult<bool> {
        zelf.base.with(|state| state.must_log = false);
        if zelf.base.status() != Status::Pending {
            return Ok(false);
        }
        let awaited = zelf.with(|work| {
            work.cancellations += 1;
            work.awaited.clone()
        });
        if !awaited.map_or(Ok(false), |future| cancel_awaited(&future, arguments.msg.clone(), vm))? {
            zelf.with(|work| work.must_cancel = true);
            zelf.base.with(|state| mem::replace(&mut state.cancel_message, arguments.msg));
        }
        Ok(true)
    }

    /// Return the calls of cancel, less those of uncancel.
    #[pymethod]
    fn cancelling(zelf: &Py<Self>) -> usize {
        zelf.with(|work| work.cancellations)
    }

    /// Take back one call of cancel, and return how many remain.
    #[pymethod]
    fn uncancel(zelf: &Py<Self>) -> usize {
        zelf.with(|work| {
            work.must_cancel &= work.cancellations != 1;
            work.cancellations = work.cancellations.saturating_sub(1);
            work.cancellations
        })
    }

    /// Return its coroutine, or None if that ended in an eager start.
    #[pymethod]
    fn get_coro(zelf: &Py<Self>) -> Option<PyObjectRef> {
        zelf.with(|work| work.coroutine.clone())
    }

    /// Return the context that it runs in.
    #[pymethod]
    fn get_context(zelf: &Py<Self>, vm: &VirtualMachine) -> PyObjectRef {
        zelf.context(vm)
    }

    /// Return its name.
    #[pymethod]
    fn get_name(zelf: &Py<Self>, vm: &VirtualMachine) -> Option<PyObjectRef> {
        let (name, number) = zelf.with(|work| (work.name.clone(), work.number));
        name.or_else(|| (number != 0).then(|| vm.new_pyobj(format!("Task-{number}"))))
    }

    /// Make str(value) its name.
    #[pymethod]
    fn set_name(zelf: &Py<Self>, value: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        let name = value.str(vm)?.into();
        zelf.with(|work| work.name.replace(name));
        Ok(())
    }

    /// Return the frame where it is suspended, or those of its exception.
    #[pymethod]
    fn get_stack(zelf: &Py<Self>, arguments: StackArguments, vm: &VirtualMachine) -> PyResult {
        zelf.base
            .registry(vm)?
            .member("base_tasks", "_task_get_stack", vm)?
            .call((zelf.to_owned(), arguments.limit), vm)
    }

    /// Print what get_stack returns, as a traceback.
    #[pymethod]
    fn print_stack(zelf: &Py<Self>, arguments: PrintArguments, vm: &VirtualMachine) -> PyResult {
        let print = zelf.base.registry(vm)?.member("base_tasks", "_task_print_stack", vm)?;
        print.call((zelf.to_owned(), arguments.limit, arguments.file), vm)
    }

    #[pymethod]
    fn set_result(_zelf: &Py<Self>, _result: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        Err(vm.new_runtime_error("Task does not support set_result operation"))
    }

    #[pymethod]
    fn set_exception(_zelf: &Py<Self>, _exception: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        Err(vm.new_runtime_error("Task does not support set_exception operation"))
    }

    #[pygetset]
    fn _coro(zelf: &Py<Self>) -> Option<PyObjectRef> {
        Self::get_coro(zelf)
    }

    #[pygetset]
    fn _fut_waiter(zelf: &Py<Self>) -> Option<PyObjectRef> {
        zelf.with(|work| work.awaited.clone())
    }

    #[pygetset]
    fn _must_cancel(zelf: &Py<Self>) -> bool {
        zelf.with(|work| work.must_cancel)
    }

    #[pygetset]
    fn _log_destroy_pending(zelf: &Py<Self>) -> bool {
        zelf.with(|work| work.warns_if_dropped)
    }

    #[pygetset(setter, name = "_log_destroy_pending")]
    fn set_warns_if_dropped(zelf: &Py<Self>, value: PySetterValue, vm: &VirtualMachine) -> PyResult<()> {
        let warns = assigned(value, vm)?.is_true(vm)?;
        zelf.with(|work| work.warns_if_dropped = warns);
        Ok(())
    }
}

impl Constructor for Task {
    type Args = FuncArgs;

    fn slot_new(class: PyTypeRef, args: FuncArgs, vm: &VirtualMachine) -> PyResult {
        Self::py_new(&class, args, vm)?.into_ref_with_type_lazy_dict(vm, class).map(Into::into)
    }

    fn py_new(_: &Py<PyType>, _: FuncArgs, _: &VirtualMachine) -> PyResult<Self> {
        Ok(Self::default())
    }
}

impl Initializer for Task {
    type Args = InitArguments;

    fn init(this: &Py<Self>, arguments: InitArguments, vm: &VirtualMachine) -> PyResult<()> {
        let InitArguments { coro, event_loop, name, context, eager_start } = arguments;
        let home = this.base.initialize(event_loop, vm)?;
        let is_coroutine =
            || home.registry.member("coroutines", "iscoroutine", vm)?.call((coro.clone(),), vm)?.is_true(vm);
        if !coro.downcastable::<PyCoroutine>() && !is_coroutine()? {
            return Err(vm.new_type_error(format!("a coroutine was expected, got {}", coro.repr(vm)?)));
        }
        let work = Work {
            coroutine: Some(coro),
            context: Some(context.unwrap_or_else(|| copy_of_context(vm))),
            number: if name.is_none() { home.registry.next_number() } else { 0 },
            name: name.map(|name| name.str(vm).map(Into::into)).transpose()?,
            warns_if_dropped: true,
            ..Work::default()
        };
        this.with(|earlier| mem::replace(earlier, work));
        let is_eager = eager_start.map_or(Ok(false), |it| it.is_true(vm))?;
        if is_eager && vm.call_method(&home.event_loop, "is_running", ())?.is_true(vm)? {
            home.registry.register(this.as_object(), vm)?;
            return start_eagerly(this, &home, vm);
        }
        schedule(this, &home, None, vm)?;
        home.registry.register(this.as_object(), vm)
    }
}

impl Destructor for Task {
    fn del(this: &Py<Self>, vm: &VirtualMachine) -> PyResult<()> {
        if this.base.status() == Status::Pending && this.with(|work| work.warns_if_dropped) {
            this.base.report("Task was destroyed but it is pending!".into(), &[("task", this.as_object())], vm)?;
        }
        this.base.report_unseen_exception(this.as_object(), vm)
    }
}

impl Representable for Task {
    fn repr(this: &Py<Self>, vm: &VirtualMachine) -> PyResult<PyStrRef> {
        this.base.home(vm)?.registry.member("base_tasks", "_task_repr", vm)?.call((this.to_owned(),), vm)?.str(vm)
    }
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
enum Kind {
    /// The loop calls it.
    Step,
    /// The task is current already.
    Eager,
    /// It is the callback of the awaited future.
    Wakeup,
}

/// The callable that runs a task's next step.
#[pyclass(module = "_asyncio", name = "TaskStepMethWrapper", traverse)]
#[derive(Debug, PyPayload)]
pub(super) struct Resumption {
    task: PyRef<Task>,
    error: Option<PyBaseExceptionRef>,
    #[pytraverse(skip)]
    kind: Kind,
}

#[pyclass(flags(DISALLOW_INSTANTIATION), with(Callable))]
impl Resumption {
    /// By this a loop in debug mode names the task that was slow.
    #[pygetset]
    fn __self__(zelf: &Py<Self>) -> PyRef<Task> {
        zelf.task.clone()
    }

    /// By this a future's `repr` lists its callbacks.
    #[pygetset]
    fn __qualname__(zelf: &Py<Self>) -> Option<&'static str> {
        (zelf.kind == Kind::Wakeup).then_some("Task.task_wakeup")
    }
}

impl Callable for Resumption {
    type Args = OptionalArg;

    fn call(this: &Py<Self>, future: OptionalArg, vm: &VirtualMachine) -> PyResult {
        let task = &this.task;
        match (this.kind, future.into_option()) {
            (Kind::Step, None) => step(task, this.error.clone(), vm)?,
            (Kind::Eager, None) => advance(task, &task.base.home(vm)?, None, vm)?,
            (Kind::Wakeup, Some(future)) => {
                if let Some(future) = future.downcast_ref::<Future>() {
                    future.discard_waiter(task.as_object(), vm)?;
                }
                let outcome = plain_future(&future, vm)
                    .map_or_else(|| vm.call_method(&future, "result", ()), |it| it.outcome(vm));
                step(task, outcome.err(), vm)?;
            }
            (Kind::Wakeup, None) => return Err(vm.new_type_error("function takes exactly one argument")),
            (_, Some(_)) => return Err(vm.new_type_error("function takes no positional arguments")),
        }
        Ok(vm.ctx.none())
    }
}
