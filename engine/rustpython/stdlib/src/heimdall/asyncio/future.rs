//! `asyncio.Future`.

use std::mem;

use rustpython_vm::builtins::{
    PyBaseException, PyBaseExceptionRef, PyFrozenSet, PyGenericAlias, PySet, PyStrRef, PyTraceback, PyType, PyTypeRef,
};
use rustpython_vm::common::lock::PyMutex;
use rustpython_vm::function::{FuncArgs, OptionalArg, PySetterValue};
use rustpython_vm::protocol::PyIterReturn;
use rustpython_vm::stdlib::_warnings;
use rustpython_vm::types::{Constructor, Destructor, Initializer, IterNext, Iterable, Representable, SelfIter};
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, PyPayload, PyRef, PyResult, VirtualMachine};

use super::module::get_event_loop;
use super::registry::Registry;
use crate::contextvars::copy_of_context;
use crate::interned;

#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub(super) enum Status {
    #[default]
    Pending,
    Cancelled,
    Finished,
}

/// What `__init__` gives a future.
#[derive(Clone, Debug, Traverse)]
pub(super) struct Home {
    pub event_loop: PyObjectRef,
    pub registry: PyRef<Registry>,
}

impl Home {
    /// `loop.call_soon(*arguments, context=context)`
    pub fn call_soon(&self, arguments: &[&PyObject], context: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        let values = arguments.iter().map(|&it| it.to_owned()).chain([context]).collect();
        let method = self.event_loop.get_attr(interned!(vm, "call_soon"), vm)?;
        method.vectorcall(values, arguments.len(), Some(&[interned!(vm, "context").to_object()]), vm).map(drop)
    }
}

#[derive(Debug, Default, Traverse)]
pub(super) struct State {
    home: Option<Home>,
    /// Each with its context.
    callbacks: Vec<(PyObjectRef, PyObjectRef)>,
    result: Option<PyObjectRef>,
    exception: Option<PyBaseExceptionRef>,
    /// The exception's, as it was set. It grows each time that the exception is raised.
    traceback: Option<PyRef<PyTraceback>>,
    /// Where it was made, if the loop is in debug mode.
    origin: Option<PyObjectRef>,
    pub cancel_message: Option<PyObjectRef>,
    /// What ended a cancelled task, until somebody asks for the result.
    pub cancellation: Option<PyBaseExceptionRef>,
    /// Most futures have only one waiter, and need no set.
    waiter: Option<PyObjectRef>,
    other_waiters: Option<PyRef<PySet>>,
    #[pytraverse(skip)]
    pub status: Status,
    /// Whether it has an exception that nobody has seen.
    #[pytraverse(skip)]
    pub must_log: bool,
    /// Whether it was yielded by `await`, and not by a bare `yield`.
    #[pytraverse(skip)]
    pub is_blocking: bool,
}

/// A result that may not be there yet. It is not thread-safe, and its callbacks run through its event loop.
#[pyclass(module = "_asyncio", name = "Future", traverse)]
#[derive(Debug, Default, PyPayload)]
pub(super) struct Future {
    state: PyMutex<State>,
}

#[derive(FromArgs)]
pub(super) struct InitArguments {
    #[pyarg(named, name = "loop", optional)]
    event_loop: Option<PyObjectRef>,
}

#[derive(FromArgs)]
struct CallbackArguments {
    #[pyarg(positional, name = "fn")]
    callback: PyObjectRef,
    #[pyarg(named, optional)]
    context: Option<PyObjectRef>,
}

#[derive(FromArgs)]
pub(super) struct CancelArguments {
    #[pyarg(any, optional)]
    pub msg: Option<PyObjectRef>,
}

pub(super) fn assigned(value: PySetterValue, vm: &VirtualMachine) -> PyResult {
    match value {
        PySetterValue::Assign(value) => Ok(value),
        PySetterValue::Delete => Err(vm.new_attribute_error("cannot delete attribute")),
    }
}

/// These take the future's own object as `this`, which may be a task.
impl Future {
    /// No Python code may run in `action`, so it returns whatever it replaces.
    #[inline]
    pub fn with<T>(&self, action: impl FnOnce(&mut State) -> T) -> T {
        action(&mut self.state.lock())
    }

    pub fn status(&self) -> Status {
        self.with(|state| state.status)
    }

    pub fn home(&self, vm: &VirtualMachine) -> PyResult<Home> {
        self.with(|state| state.home.clone()).ok_or_else(|| vm.new_runtime_error("Future object is not initialized."))
    }

    pub fn registry(&self, vm: &VirtualMachine) -> PyResult<PyRef<Registry>> {
        self.with(|state| state.home.clone()).map_or_else(|| Registry::of(vm), |home| Ok(home.registry))
    }

    pub fn initialize(&self, event_loop: Option<PyObjectRef>, vm: &VirtualMachine) -> PyResult<Home> {
        let home = Home { event_loop: event_loop.map_or_else(|| get_event_loop(vm), Ok)?, registry: Registry::of(vm)? };
        self.with(|state| mem::replace(state, State { home: Some(home.clone()), ..State::default() }));
        if vm.call_method(&home.event_loop, "get_debug", ())?.is_true(vm)? {
            let origin = vm.call_method(&*vm.import("traceback", 0)?, "extract_stack", ())?;
            self.with(|state| state.origin.replace(origin));
        }
        Ok(home)
    }

    pub fn invalid_state(&self, message: &str, vm: &VirtualMachine) -> PyBaseExceptionRef {
        self.registry(vm).map_or_else(|error| error, |registry| registry.error("InvalidStateError", (message,), vm))
    }

    pub fn cancelled_error(&self, vm: &VirtualMachine) -> PyBaseExceptionRef {
        let (known, message) = self.with(|state| (state.cancellation.take(), state.cancel_message.clone()));
        let made = |registry: PyRef<Registry>| registry.error("CancelledError", Vec::from_iter(message), vm);
        known.unwrap_or_else(|| self.registry(vm).map_or_else(|error| error, made))
    }

    fn pending_home(&self, vm: &VirtualMachine) -> PyResult<Home> {
        let home = self.home(vm)?;
        if self.status() == Status::Pending { Ok(home) } else { Err(self.invalid_state("invalid state", vm)) }
    }

    /// Ends a pending future, and has the loop run its callbacks.
    fn settle<T>(&self, this: &PyObject, vm: &VirtualMachine, change: impl FnOnce(&mut State) -> T) -> PyResult<()> {
        let home = self.pending_home(vm)?;
        let (_replaced, callbacks) = self.with(|state| (change(state), mem::take(&mut state.callbacks)));
        callbacks.into_iter().try_for_each(|(callback, context)| home.call_soon(&[&callback, this], context, vm))
    }

    pub fn finish(&self, this: &PyObject, result: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        self.settle(this, vm, |state| {
            state.status = Status::Finished;
            state.result.replace(result)
        })
    }

    pub fn fail(&self, this: &PyObject, mut exception: PyBaseExceptionRef, vm: &VirtualMachine) -> PyResult<()> {
        if exception.fast_isinstance(vm.ctx.exceptions.stop_iteration) {
            let wrapper = vm
                .new_runtime_error("StopIteration interacts badly with generators and cannot be raised into a Future");
            wrapper.set_cause(Some(exception.clone()));
            wrapper.set_context(Some(exception));
            exception = wrapper;
        }
        let traceback = exception.traceback();
        self.settle(this, vm, |state| {
            (state.status, state.must_log) = (Status::Finished, true);
            (state.exception.replace(exception), mem::replace(&mut state.traceback, traceback))
        })
    }

    /// Says whether it was still pending.
    pub fn abandon(&self, this: &PyObject, message: Option<PyObjectRef>, vm: &VirtualMachine) -> PyResult<bool> {
        self.with(|state| state.must_log = false);
        if self.status() != Status::Pending {
            return Ok(false);
        }
        let change = |state: &mut State| {
            state.status = Status::Cancelled;
            mem::replace(&mut state.cancel_message, message)
        };
        self.settle(this, vm, change).map(|()| true)
    }

    /// Raises unless it has finished. Its exception then counts as seen.
    fn look(&self, complaint: &str, vm: &VirtualMachine) -> PyResult<Option<PyBaseExceptionRef>> {
        match self.status() {
            Status::Pending => Err(self.invalid_state(complaint, vm)),
            Status::Cancelled => Err(self.cancelled_error(vm)),
            Status::Finished => Ok(self.with(|state| {
                state.must_log = false;
                state.exception.clone()
            })),
        }
    }

    pub fn outcome(&self, vm: &VirtualMachine) -> PyResult {
        if let Some(exception) = self.look("Result is not set.", vm)? {
            exception.set_traceback(self.with(|state| state.traceback.clone()));
            return Err(exception);
        }
        Ok(vm.unwrap_or_none(self.with(|state| state.result.clone())))
    }

    pub fn when_done(
        &self,
        this: &PyObject,
        callback: PyObjectRef,
        context: PyObjectRef,
        vm: &VirtualMachine,
    ) -> PyResult<()> {
        let home = self.home(vm)?;
        if self.status() != Status::Pending {
            return home.call_soon(&[&callback, this], context, vm);
        }
        self.with(|state| {
            // There is seldom a second.
            state.callbacks.reserve_exact(usize::from(state.callbacks.is_empty()));
            state.callbacks.push((callback, context));
        });
        Ok(())
    }

    pub fn add_waiter(&self, waiter: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        let (first, others) = self.with(|state| (state.waiter.clone(), state.other_waiters.clone()));
        match (first, others) {
            (Some(first), _) if first.is(&waiter) => Ok(()),
            (_, Some(others)) => others.add(waiter, vm),
            (Some(_), None) => {
                let others = PySet::default().into_ref(&vm.ctx);
                self.with(|state| state.other_waiters.replace(others.clone()));
                others.add(waiter, vm)
            }
            (None, None) => {
                self.with(|state| state.waiter.replace(waiter));
                Ok(())
            }
        }
    }

    pub fn discard_waiter(&self, waiter: &PyObject, vm: &VirtualMachine) -> PyResult<()> {
        match self.with(|state| (state.waiter.take_if(|first| first.is(waiter)), state.other_waiters.clone())) {
            (None, Some(others)) => others.discard(waiter.to_owned(), vm),
            _ => Ok(()),
        }
    }

    /// Tells the loop's exception handler about a future that is being dropped.
    pub fn report(&self, message: String, details: &[(&'static str, &PyObject)], vm: &VirtualMachine) -> PyResult<()> {
        let (home, origin) = self.with(|state| (state.home.clone(), state.origin.clone()));
        let Some(home) = home else { return Ok(()) };
        let report = vm.ctx.new_dict();
        report.set_item("message", vm.new_pyobj(message), vm)?;
        for &(key, value) in details.iter().chain(&origin.as_deref().map(|origin| ("source_traceback", origin))) {
            report.set_item(key, value.to_owned(), vm)?;
        }
        vm.call_method(&home.event_loop, "call_exception_handler", (report,)).map(drop)
    }

    pub fn report_unseen_exception(&self, this: &PyObject, vm: &VirtualMachine) -> PyResult<()> {
        let unseen = self.with(|state| mem::take(&mut state.must_log).then(|| state.exception.clone()).flatten());
        let Some(exception) = unseen else { return Ok(()) };
        let message = format!("{} exception was never retrieved", this.class().name());
        self.report(message, &[("exception", exception.as_object()), ("future", this)], vm)
    }
}

#[pyclass(flags(BASETYPE, HAS_DICT, HAS_WEAKREF), with(Constructor, Initializer, Destructor, Representable, Iterable))]
impl Future {
    /// Return the result, or raise the exception, CancelledError, or InvalidStateError if it is not done.
    #[pymethod]
    fn result(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult {
        zelf.outcome(vm)
    }

    /// Return the exception or None. Raise CancelledError, or InvalidStateError if it is not done.
    #[pymethod]
    fn exception(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<Option<PyBaseExceptionRef>> {
        zelf.look("Exception is not set.", vm)
    }

    /// Finish it with a result.
    #[pymethod]
    fn set_result(zelf: &Py<Self>, result: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        zelf.finish(zelf.as_object(), result, vm)
    }

    /// Finish it with an exception.
    #[pymethod]
    fn set_exception(zelf: &Py<Self>, exception: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        zelf.pending_home(vm)?;
        let is_class = exception
            .downcast_ref::<PyType>()
            .is_some_and(|it| it.fast_issubclass(vm.ctx.exceptions.base_exception_type));
        let exception = if is_class { exception.call((), vm)? } else { exception };
        let exception =
            exception.downcast::<PyBaseException>().map_err(|_| vm.new_type_error("invalid exception object"))?;
        zelf.fail(zelf.as_object(), exception, vm)
    }

    /// Cancel it, unless it is done, and return whether it was cancelled.
    #[pymethod]
    fn cancel(zelf: &Py<Self>, arguments: CancelArguments, vm: &VirtualMachine) -> PyResult<bool> {
        zelf.home(vm)?;
        zelf.abandon(zelf.as_object(), arguments.msg, vm)
    }

    /// Return whether it was cancelled.
    #[pymethod]
    fn cancelled(zelf: &Py<Self>) -> bool {
        zelf.status() == Status::Cancelled
    }

    /// Return whether it has a result or an exception, or was cancelled.
    #[pymethod]
    fn done(zelf: &Py<Self>) -> bool {
        zelf.status() != Status::Pending
    }

    /// Return its event loop.
    #[pymethod]
    fn get_loop(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult {
        zelf.home(vm).map(|home| home.event_loop)
    }

    /// Have the loop call fn with this future once it is done.
    #[pymethod]
    fn add_done_callback(zelf: &Py<Self>, arguments: CallbackArguments, vm: &VirtualMachine) -> PyResult<()> {
        let context = arguments.context.unwrap_or_else(|| copy_of_context(vm));
        zelf.when_done(zelf.as_object(), arguments.callback, context, vm)
    }

    /// Remove each callback that equals fn, and return how many there were.
    #[pymethod]
    fn remove_done_callback(zelf: &Py<Self>, r#fn: PyObjectRef, vm: &VirtualMachine) -> PyResult<usize> {
        zelf.home(vm)?;
        // A comparison may itself add or remove callbacks.
        let (callbacks, mut equal) = (zelf.with(|state| state.callbacks.clone()), foldhash::HashSet::default());
        for (callback, _) in &callbacks {
            if vm.identical_or_equal(callback, &r#fn)? {
                equal.insert(callback.get_id());
            }
        }
        let removed: Vec<_> =
            zelf.with(|state| state.callbacks.extract_if(.., |it| equal.contains(&it.0.get_id())).collect());
        Ok(removed.len())
    }

    #[pymethod]
    fn _make_cancelled_error(zelf: &Py<Self>, vm: &VirtualMachine) -> PyBaseExceptionRef {
        zelf.cancelled_error(vm)
    }

    #[pymethod]
    fn __await__(zelf: PyRef<Self>) -> FutureIter {
        FutureIter { future: PyMutex::new(Some(zelf)) }
    }

    #[pyclassmethod]
    fn __class_getitem__(cls: PyTypeRef, item: PyObjectRef, vm: &VirtualMachine) -> PyResult<PyGenericAlias> {
        PyGenericAlias::from_args(cls, item, vm)
    }

    #[pygetset]
    fn _state(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult {
        zelf.home(vm)?;
        let name = match zelf.status() {
            Status::Pending => interned!(vm, "PENDING"),
            Status::Cancelled => interned!(vm, "CANCELLED"),
            Status::Finished => interned!(vm, "FINISHED"),
        };
        Ok(name.to_object())
    }

    #[pygetset]
    fn _loop(zelf: &Py<Self>) -> Option<PyObjectRef> {
        zelf.with(|state| state.home.as_ref().map(|home| home.event_loop.clone()))
    }

    #[pygetset]
    fn _callbacks(zelf: &Py<Self>, vm: &VirtualMachine) -> Option<Vec<PyObjectRef>> {
        let callbacks = zelf.with(|state| state.callbacks.clone());
        (!callbacks.is_empty()).then(|| callbacks.into_iter().map(|pair| vm.new_pyobj(pair)).collect())
    }

    #[pygetset]
    fn _result(zelf: &Py<Self>) -> Option<PyObjectRef> {
        zelf.with(|state| state.result.clone())
    }

    #[pygetset]
    fn _exception(zelf: &Py<Self>) -> Option<PyBaseExceptionRef> {
        zelf.with(|state| state.exception.clone())
    }

    #[pygetset]
    fn _source_traceback(zelf: &Py<Self>) -> Option<PyObjectRef> {
        zelf.with(|state| state.origin.clone())
    }

    #[pygetset]
    fn _asyncio_awaited_by(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<Option<PyFrozenSet>> {
        let (first, others) = zelf.with(|state| (state.waiter.clone(), state.other_waiters.clone()));
        let waiters: Vec<_> = first.into_iter().chain(others.iter().flat_map(|others| others.elements())).collect();
        (!waiters.is_empty()).then(|| PyFrozenSet::from_iter(vm, waiters)).transpose()
    }

    #[pygetset]
    fn _asyncio_future_blocking(zelf: &Py<Self>) -> bool {
        zelf.with(|state| state.is_blocking)
    }

    #[pygetset(setter, name = "_asyncio_future_blocking")]
    fn set_blocking(zelf: &Py<Self>, value: PySetterValue, vm: &VirtualMachine) -> PyResult<()> {
        let is_blocking = assigned(value, vm)?.is_true(vm)?;
        zelf.with(|state| state.is_blocking = is_blocking);
        Ok(())
    }

    #[pygetset]
    fn _log_traceback(zelf: &Py<Self>) -> bool {
        zelf.with(|state| state.must_log)
    }

    #[pygetset(setter, name = "_log_traceback")]
    fn set_must_log(zelf: &Py<Self>, value: PySetterValue, vm: &VirtualMachine) -> PyResult<()> {
        if assigned(value, vm)?.is_true(vm)? {
            return Err(vm.new_value_error("_log_traceback can only be set to False"));
        }
        zelf.with(|state| state.must_log = false);
        Ok(())
    }

    #[pygetset]
    fn _cancel_message(zelf: &Py<Self>) -> Option<PyObjectRef> {
        zelf.with(|state| state.cancel_message.clone())
    }

    #[pygetset(setter, name = "_cancel_message")]
    fn set_cancel_message(zelf: &Py<Self>, value: PySetterValue, vm: &VirtualMachine) -> PyResult<()> {
        let message = Some(assigned(value, vm)?).filter(|message| !vm.is_none(message));
        zelf.with(|state| mem::replace(&mut state.cancel_message, message));
        Ok(())
    }
}

impl Constructor for Future {
    type Args = FuncArgs;

    fn slot_new(class: PyTypeRef, args: FuncArgs, vm: &VirtualMachine) -> PyResult {
        Self::py_new(&class, args, vm)?.into_ref_with_type_lazy_dict(vm, class).map(Into::into)
    }

    fn py_new(_: &Py<PyType>, _: FuncArgs, _: &VirtualMachine) -> PyResult<Self> {
        Ok(Self::default())
    }
}

impl Initializer for Future {
    type Args = InitArguments;

    fn init(this: &Py<Self>, arguments: InitArguments, vm: &VirtualMachine) -> PyResult<()> {
        this.initialize(arguments.event_loop, vm).map(drop)
    }
}

impl Destructor for Future {
    fn del(this: &Py<Self>, vm: &VirtualMachine) -> PyResult<()> {
        this.report_unseen_exception(this.as_object(), vm)
    }
}

impl Representable for Future {
    fn repr(this: &Py<Self>, vm: &VirtualMachine) -> PyResult<PyStrRef> {
        this.home(vm)?.registry.member("base_futures", "_future_repr", vm)?.call((this.to_owned(),), vm)?.str(vm)
    }
}

impl Iterable for Future {
    fn iter(this: PyRef<Self>, vm: &VirtualMachine) -> PyResult {
        Ok(Self::__await__(this).into_pyobject(vm))
    }
}

/// What `await` runs: it yields a pending future to the task, and then returns its result.
#[pyclass(module = "_asyncio", name = "FutureIter", traverse)]
#[derive(Debug, PyPayload)]
pub(super) struct FutureIter {
    future: PyMutex<Option<PyRef<Future>>>,
}

#[pyclass(flags(DISALLOW_INSTANTIATION), with(IterNext, Iterable))]
impl FutureIter {
    #[pymethod]
    fn send(zelf: &Py<Self>, _value: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        match Self::next(zelf, vm)? {
            PyIterReturn::Return(future) => Ok(future),
            PyIterReturn::StopIteration(result) => Err(vm.new_stop_iteration(result)),
        }
    }

    #[pymethod]
    fn throw(
        zelf: &Py<Self>,
        error: PyObjectRef,
        value: OptionalArg,
        traceback: OptionalArg,
        vm: &VirtualMachine,
    ) -> PyResult {
        if value.is_present() {
            let message =
                "the (type, exc, tb) signature of throw() is deprecated, use the single-arg signature instead.";
            _warnings::warn(vm.ctx.exceptions.deprecation_warning, message.into(), 1, vm)?;
        }
        let exception = vm.normalize_exception(error, value.unwrap_or_none(vm), traceback.unwrap_or_none(vm))?;
        Self::close(zelf);
        Err(exception)
    }

    #[pymethod]
    fn close(zelf: &Py<Self>) {
        let _future = zelf.future.lock().take();
    }
}

impl SelfIter for FutureIter {}

impl IterNext for FutureIter {
    fn next(this: &Py<Self>, vm: &VirtualMachine) -> PyResult<PyIterReturn> {
        let Some(future) = this.future.lock().clone() else { return Ok(PyIterReturn::StopIteration(None)) };
        if future.status() != Status::Pending {
            return future.outcome(vm).map(|result| PyIterReturn::StopIteration(Some(result)));
        }
        if future.with(|state| mem::replace(&mut state.is_blocking, true)) {
            return Err(vm.new_runtime_error("await wasn't used with future"));
        }
        Ok(PyIterReturn::Return(future.into()))
    }
}
