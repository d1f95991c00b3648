//! Values and errors on their way between SQLite and Python, and the user's functions as the engine calls them.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use heimdall_sqlite::{Accumulator, Code, Error, Function, Host, Result, Value, ValueRef};
use heimdall_vfs::Vfs;
use rustpython_vm::builtins::{PyBaseExceptionRef, PyFloat, PyInt, PyStr};
use rustpython_vm::protocol::PyBuffer;
use rustpython_vm::vm::thread::with_current_vm;
use rustpython_vm::{AsObject, PyObject, PyObjectRef, PyResult, TryFromBorrowedObject, VirtualMachine};

use crate::Process;

thread_local! {
    /// The exception that stopped the running statement, which cannot pass through the engine.
    static STOPPED_BY: RefCell<Option<PyBaseExceptionRef>> = const { RefCell::new(None) };
}

fn stop(exception: PyBaseExceptionRef) -> Error {
    STOPPED_BY.set(Some(exception));
    Error::interrupted()
}

/// Calls a function of the Python half.
pub(super) fn helper(name: &'static str, args: Vec<PyObjectRef>, vm: &VirtualMachine) -> PyResult {
    vm.import("_sqlite3", 0)?.get_attr(name, vm)?.call(args, vm)
}

pub(super) fn or_raise<T>(outcome: Result<T>, vm: &VirtualMachine) -> PyResult<T> {
    if let Some(exception) = STOPPED_BY.take() {
        return Err(exception);
    }
    outcome.or_else(|error| {
        let exception =
            helper("_error", vec![vm.ctx.new_int(error.code.0).into(), vm.ctx.new_str(error.message).into()], vm)?;
        Err(exception.try_into_value(vm)?)
    })
}

/// The interpreter that the calling thread runs in. A connection is used only from its own.
pub(super) struct Interpreter(pub u64);

impl Host for Interpreter {
    fn fs(&self) -> Result<Vfs> {
        with_current_vm(|vm| Ok(Process::of(vm).map_err(stop)?.fs()))
    }

    fn sleep(&self, duration: Duration) -> Result<()> {
        with_current_vm(|vm| Process::of(vm)?.blocking(vm, |token| token.sleep(duration))).map(drop).map_err(stop)
    }

    fn should_stop(&self) -> bool {
        STOPPED_BY.with_borrow(Option::is_some) || with_current_vm(|vm| vm.check_signals().map_err(stop).is_err())
    }

    fn process(&self) -> u64 {
        self.0
    }
}

pub(super) fn to_python(value: ValueRef, vm: &VirtualMachine) -> PyObjectRef {
    match value {
        ValueRef::Null => vm.ctx.none(),
        ValueRef::Integer(number) => vm.ctx.new_int(number).into(),
        ValueRef::Real(number) => vm.ctx.new_float(number).into(),
        ValueRef::Text(text) => vm.ctx.new_str(text).into(),
        ValueRef::Blob(bytes) => vm.ctx.new_bytes(bytes.into()).into(),
    }
}

/// Whether it is of one of the types for which no adapter is looked up.
pub(super) fn is_basic(object: &PyObject, vm: &VirtualMachine) -> bool {
    let (class, types) = (object.class(), &vm.ctx.types);
    [types.int_type, types.str_type, types.float_type, types.none_type, types.bytes_type]
        .iter()
        .any(|basic| class.is(*basic))
}

/// Gives `None` for a type that SQLite does not have.
pub(super) fn from_python(object: &PyObject, vm: &VirtualMachine) -> PyResult<Option<Value>> {
    Ok(Some(if let Some(number) = object.downcast_ref::<PyInt>() {
        let too_large = |_| vm.new_overflow_error("Python int too large to convert to SQLite INTEGER");
        Value::Integer(number.try_to_primitive(vm).map_err(too_large)?)
    } else if let Some(text) = object.downcast_ref::<PyStr>() {
        match text.to_str() {
            Some(text) => Value::Text(text.into()),
            // It has a surrogate, and this raises the usual error.
            None => return vm.call_method(object, "encode", ()).map(|_| None),
        }
    } else if let Some(number) = object.downcast_ref::<PyFloat>() {
        Value::Real(number.to_f64())
    } else if vm.is_none(object) {
        Value::Null
    } else if let Ok(buffer) = PyBuffer::try_from_borrowed_object(vm, object) {
        let bytes = buffer
            .as_contiguous()
            .ok_or_else(|| vm.new_buffer_error("memoryview: underlying buffer is not C-contiguous"))?;
        Value::Blob(bytes.to_vec())
    } else {
        return Ok(None);
    }))
}

/// Runs the user's code. Its exception becomes an error of the statement, unless it is one that ends a run.
pub(super) fn call_back<T>(
    callable: &PyObject,
    failure: &str,
    call: impl FnOnce(&VirtualMachine) -> PyResult<T>,
) -> Result<T> {
    with_current_vm(|vm| {
        call(vm).map_err(|exception| {
            let kinds = &vm.ctx.exceptions;
            if !exception.fast_isinstance(kinds.exception_type) {
                return stop(exception);
            }
            let error = match exception.fast_isinstance(kinds.overflow_error) {
                true => Error::new(Code::TOOBIG, "string or blob too big"),
                false if exception.fast_isinstance(kinds.memory_error) => Error::new(Code(7), "out of memory"),
                false => Error::sql(failure),
            };
            if helper("_shows_tracebacks", Vec::new(), vm).and_then(|shows| shows.is_true(vm)).unwrap_or(false) {
                let name = callable.repr(vm).map(|name| name.to_string()).unwrap_or_default();
                vm.run_unraisable(
                    exception,
                    Some(format!("Exception ignored on sqlite3 callback {name}")),
                    vm.ctx.none(),
                );
            }
            error
        })
    })
}

fn arguments(values: &[ValueRef], vm: &VirtualMachine) -> Vec<PyObjectRef> {
    values.iter().map(|value| to_python(*value, vm)).collect()
}

fn result(object: &PyObject, vm: &VirtualMachine) -> PyResult<Value> {
    let unsupported = || {
        vm.new_type_error(format!("User-defined functions cannot return '{}' values to SQLite", object.class().name()))
    };
    from_python(object, vm)?.ok_or_else(unsupported)
}

pub(super) fn scalar(callable: PyObjectRef, is_deterministic: bool) -> Function {
    let call = move |values: &[ValueRef]| {
        call_back(&callable, "user-defined function raised exception", |vm| {
            result(&*callable.call(arguments(values, vm), vm)?, vm)
        })
    };
    Function::Scalar { call: Arc::new(call), is_deterministic }
}

pub(super) fn aggregate(class: PyObjectRef) -> Function {
    Function::Aggregate(Arc::new(move || Box::new(Group { class: class.clone(), instance: None })))
}

struct Group {
    class: PyObjectRef,
    instance: Option<PyObjectRef>,
}

impl Group {
    fn call<T>(
        &mut self,
        method: &'static str,
        values: &[ValueRef],
        then: fn(&PyObject, &VirtualMachine) -> PyResult<T>,
    ) -> Result<T> {
        let class = &self.class;
        let instance = match &self.instance {
            Some(instance) => instance,
            None => self.instance.insert(call_back(
                class,
                "user-defined aggregate's '__init__' method raised error",
                |vm| class.call((), vm),
            )?),
        };
        let bound = call_back(class, &format!("user-defined aggregate's '{method}' method not defined"), |vm| {
            instance.get_attr(method, vm)
        })?;
        call_back(class, &format!("user-defined aggregate's '{method}' method raised error"), |vm| {
            then(&*bound.call(arguments(values, vm), vm)?, vm)
        })
    }
}

impl Accumulator for Group {
    fn step(&mut self, values: &[ValueRef]) -> Result<()> {
        self.call("step", values, |_, _| Ok(()))
    }

    fn inverse(&mut self, values: &[ValueRef]) -> Result<()> {
        self.call("inverse", values, |_, _| Ok(()))
    }

    fn value(&mut self) -> Result<Value> {
        self.call("value", &[], result)
    }

    fn finish(mut self: Box<Self>) -> Result<Value> {
        self.call("finalize", &[], result)
    }
}
