//! Calls. A Python function gets its arguments straight into its frame, and a hot one runs in the caller's loop.

use std::mem::MaybeUninit;
use std::ptr;

use super::binding::{Arguments, bind};
use super::cursor::{Cursor, Listed};
use super::frames::{self, Frame};
use super::program::Kind;
use super::shortcuts;
use crate::builtins::builtin_func::PyNativeFunction;
use crate::builtins::descriptor::PyMethodDescriptor;
use crate::builtins::function::{PyBoundMethod, PyFunction};
use crate::builtins::{PyTuple, PyType, object};
use crate::function::{Callee, FuncArgs, PyMethodDef, PyMethodFlags};
use crate::heimdall::objects::known::{self, Known, exact};
use crate::types::{PyTypeFlags, fn_addr};
use crate::{AsObject, Py, PyObject, PyObjectRef, PyResult, VirtualMachine, identifier};

/// A call with more is RustPython's.
pub(super) const MAX_ARGUMENTS: usize = 30;

/// Borrowed arguments, with room for one more in front.
pub(super) struct Buffer<'a> {
    values: [MaybeUninit<&'a PyObject>; MAX_ARGUMENTS + 2],
    start: usize,
    end: usize,
}

impl<'a> Buffer<'a> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { values: [MaybeUninit::uninit(); _], start: 2, end: 2 }
    }

    #[inline(always)]
    pub fn push(&mut self, value: &'a PyObject) {
        self.values[self.end].write(value);
        self.end += 1;
    }

    #[inline(always)]
    fn prepend(&mut self, value: &'a PyObject) {
        self.start -= 1;
        self.values[self.start].write(value);
    }

    #[inline(always)]
    fn values(&self) -> &[&'a PyObject] {
        // SAFETY: this range has been written.
        unsafe { self.values[self.start..self.end].assume_init_ref() }
    }

    /// Puts a bound method's instance in front, and gives what is then to be called.
    #[inline(always)]
    fn unwrap_method(&mut self, callable: &'a PyObject) -> &'a PyObject {
        exact::<PyBoundMethod>(callable).map_or(callable, |method| {
            self.prepend(method.self_obj());
            method.function_obj()
        })
    }
}

/// Starts the commonest call: of a hot function, with as many positional arguments as it has parameters.
#[inline(always)]
pub(super) fn enter_simply(at: Cursor, vm: &VirtualMachine) -> Option<(Frame, Cursor)> {
    let [callable, arguments @ ..] = at.list() else { return None };
    let program = exact::<PyFunction>(at.read(callable.operand()))?.code.tier.program.get()?;
    let [first, others @ ..] = arguments else { return None };
    let arguments = if at.read_nullable(first.operand()).is_some() { arguments } else { others };
    if program.arity != arguments.len() || frames::is_too_deep(vm) {
        return None;
    }
    // SAFETY: it was seen to be a function.
    let frame = Frame::push(unsafe { at.take(callable.operand()).downcast_unchecked() }, vm);
    for (slot, argument) in frame.variables().iter_mut().zip(arguments) {
        std::mem::forget(slot.replace(at.take(argument.operand())));
    }
    frame.enter_from(at, vm);
    // SAFETY: the frame is new, and of this program.
    Some((frame, unsafe { Cursor::new(program.first, frame.slots()) }))
}

/// A pushed frame that has its arguments.
#[inline(always)]
fn prepare(function: &Py<PyFunction>, arguments: Arguments<'_>, vm: &VirtualMachine) -> Option<Frame> {
    let frame = frames::is_plain(&function.code).then(|| Frame::push(function.to_owned(), vm))?;
    if bind(function, arguments, frame.variables(), vm).is_none() {
        // SAFETY: it has just been pushed.
        unsafe { frame.pop(vm) };
        return None;
    }
    Some(frame)
}

/// A generator, a coroutine or an asynchronous generator.
fn make_generator(function: &Py<PyFunction>, arguments: Arguments<'_>, vm: &VirtualMachine) -> Option<PyObjectRef> {
    let frame = frames::is_generator(&function.code).then(|| function.new_generator_frame(vm))??;
    // SAFETY: nothing else has the frame yet.
    bind(function, arguments, unsafe { frame.fastlocals_mut() }, vm)?;
    Some(function.make_generator_or_coro(frame, vm))
}

/// Calls a function for native code. It gives `None`, and the arguments back, if that is left to RustPython.
#[inline(never)]
pub(crate) fn call_function(
    function: &Py<PyFunction>,
    positional: &mut Vec<PyObjectRef>,
    vm: &VirtualMachine,
) -> Option<PyResult> {
    if function.code.tier.program.get().is_some_and(|program| program.arity == positional.len())
        && !vm.use_tracing.get()
    {
        let frame = Frame::push(function.to_owned(), vm);
        frame.variables()[..positional.len()]
            .iter_mut()
            .rev()
            .for_each(|slot| std::mem::forget(std::mem::replace(slot, positional.pop())));
        return Some(frame.run(vm));
    }
    // SAFETY: a reference to an object has the layout of a borrowed one.
    let values = unsafe { &*(ptr::from_ref(positional.as_slice()) as *const [&PyObject]) };
    let arguments = Some(Arguments { values, keywords: &[] }).filter(|_| !vm.use_tracing.get())?;
    let Some(frame) = prepare(function, arguments, vm) else { return make_generator(function, arguments, vm).map(Ok) };
    positional.clear();
    Some(frame.run(vm))
}

/// Makes a call that needs only borrowed arguments: of a Python function, or of a class that has one for `__init__`.
#[inline(always)]
pub(super) fn call_borrowing<'a>(
    callable: &'a PyObject,
    buffer: &mut Buffer<'a>,
    keywords: &[PyObjectRef],
    vm: &VirtualMachine,
) -> Option<PyResult> {
    let callable = buffer.unwrap_method(callable);
    let arguments = Arguments { values: buffer.values(), keywords };
    match exact::<PyFunction>(callable) {
        Some(function) => match prepare(function, arguments, vm) {
            Some(frame) => Some(frame.run(vm)),
            None => make_generator(function, arguments, vm).map(Ok),
        },
        None => instantiate(callable.downcast_ref()?, arguments, vm),
    }
}

fn instantiate(class: &Py<PyType>, arguments: Arguments<'_>, vm: &VirtualMachine) -> Option<PyResult> {
    let (slots, base) = (&class.slots, &vm.ctx.types.object_type.slots);
    let is_plain = class.heaptype_ext.is_some()
        && slots.new.load().map(fn_addr) == base.new.load().map(fn_addr)
        && class.class().slots.call.load().map(fn_addr) == PyType::exact_class().slots.call.load().map(fn_addr)
        && !slots.flags.has_feature(PyTypeFlags::IS_ABSTRACT)
        && arguments.values.len() <= MAX_ARGUMENTS;
    let found = is_plain.then(|| vm.state.local.attributes.find(class, identifier!(vm, __init__)))?;
    let initializer = exact::<PyFunction>(found.value()?).filter(|function| frames::is_plain(&function.code))?;
    // The instance is made last, since one that is thrown away would be finalised.
    let mut buffer = Buffer::new();
    arguments.values.iter().for_each(|value| buffer.push(value));
    buffer.prepend(known::none());
    let frame = (initializer.code.arg_count > 0)
        .then(|| prepare(initializer, Arguments { values: buffer.values(), ..arguments }, vm))??;
    let instance = object::generic_alloc(class.to_owned(), 0, vm).expect("a plain object can always be made");
    frame.variables()[0] = Some(instance.clone());
    Some(frame.run(vm).and_then(|result| match vm.is_none(&result) {
        true => Ok(instance),
        false => Err(vm.new_type_error(format!("__init__() should return None, not '{}'", result.class().name()))),
    }))
}

#[inline(always)]
fn release(at: Cursor, operands: &[Listed]) {
    operands.iter().rev().for_each(|operand| at.release(operand.operand()));
}

/// The definition of a native function, and the instance that goes before its arguments.
#[inline(always)]
fn native<'a>(
    callable: &'a PyObject,
    values: &[&PyObject],
) -> Option<(&'static PyMethodDef, Option<&'a PyObject>, bool)> {
    if let Some(descriptor) = exact::<PyMethodDescriptor>(callable) {
        let (receiver, owner) = (values.first()?, descriptor.common.typ);
        return (receiver.class().is(owner) || receiver.fast_isinstance(owner)).then_some((
            descriptor.method,
            None,
            true,
        ));
    }
    let function = exact::<PyNativeFunction>(callable)?;
    let receiver = function.zelf.as_deref().filter(|_| !function.value.flags.contains(PyMethodFlags::STATIC));
    Some((function.value, receiver, receiver.is_some()))
}

/// Makes any call. It either writes the result, or starts a frame that the evaluator is to go on in.
#[inline(never)]
pub(super) fn call(at: Cursor, vm: &VirtualMachine) -> PyResult<Option<Frame>> {
    let (op, list) = (at.op(), at.list());
    let keywords = match op.kind {
        // SAFETY: the translator put a constant tuple there.
        Kind::CallWithKeywords => unsafe { &*ptr::with_exposed_provenance::<Py<PyTuple>>(op.cached.get()) }.as_slice(),
        _ => &[],
    };
    let (callable, first) = (at.read(list[0].operand()), at.read_nullable(list[1].operand()));
    let mut buffer = Buffer::new();
    list[2..].iter().for_each(|operand| buffer.push(at.read(operand.operand())));
    if let Some(first) = first {
        buffer.prepend(first);
    }
    let (operands, unwrapped) = (&list[2 - usize::from(first.is_some())..], buffer.unwrap_method(callable));
    let owned = |receiver: Option<&PyObject>| {
        let mut values = Vec::with_capacity(operands.len() + usize::from(receiver.is_some()));
        values.extend(receiver.map(PyObject::to_owned));
        values.extend(operands.iter().map(|operand| at.take(operand.operand())));
        values
    };
    let general = || {
        callable.vectorcall(
            owned(None),
            operands.len() - keywords.len(),
            Some(keywords).filter(|it| !it.is_empty()),
            vm,
        )
    };
    let arguments = Arguments { values: buffer.values(), keywords };

    let result = if let Some(function) = exact::<PyFunction>(unwrapped) {
        match prepare(function, arguments, vm) {
            Some(frame) => {
                release(at, list);
                let code = frame.code();
                if code.tier.program.get().is_some() && !frames::is_too_deep(vm) {
                    frame.enter_from(at, vm);
                    return Ok(Some(frame));
                }
                frame.run(vm)
            }
            None => make_generator(function, arguments, vm).map_or_else(general, Ok),
        }
    } else if let Some((definition, receiver, is_method)) =
        native(callable, arguments.values).filter(|_| keywords.is_empty())
    {
        if let Some(receiver) = receiver {
            buffer.prepend(receiver);
        }
        shortcuts::call_native(op, callable, definition, buffer.values(), vm).unwrap_or_else(|| {
            let callee = Callee::named(definition.name).with_instance_arg(is_method);
            (definition.func)(vm, FuncArgs { args: owned(receiver), kwargs: Default::default() }, callee)
        })
    } else if let Some(class) = unwrapped.downcast_ref::<PyType>() {
        let result = match class.heaptype_ext {
            Some(_) => instantiate(class, arguments, vm),
            None => keywords.is_empty().then(|| shortcuts::call_class(class, arguments.values, vm)).flatten(),
        };
        result.unwrap_or_else(general)
    } else {
        general()
    };
    release(at, list);
    at.write(op.target, result?);
    Ok(None)
}

/// Where a frame that [`call`] has started begins.
#[inline(always)]
pub(super) fn start(frame: Frame) -> Cursor {
    let program = frame.code().tier.program.get().expect("only a hot function is started in the caller's loop");
    // SAFETY: the frame is new, and of this program.
    unsafe { Cursor::new(program.first, frame.slots()) }
}
