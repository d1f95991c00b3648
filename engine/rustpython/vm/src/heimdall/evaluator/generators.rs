//! Resuming a hot generator or coroutine. One that a program resumes runs in that program's loop, as a function does.

use std::cell::Cell;
use std::mem::MaybeUninit;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::Relaxed;

use super::cursor::Cursor;
use super::frames::{self, Frame};
use super::is_watched;
use super::program::{Kind, Operand};
use crate::builtins::{PyCoroutine, PyGenerator};
use crate::bytecode::Opcode;
use crate::bytecode::oparg::ResumeContext;
use crate::coroutine::Coro;
use crate::frame::{ExecutionResult, FrameOwner};
use crate::heimdall::objects::known::{exact, immortal, none};
use crate::protocol::PyIterReturn;
use crate::vm::thread::set_current_frame;
use crate::{AsObject, PyObject, PyObjectRef, PyResult, VirtualMachine};

/// The operation that a running generator goes back to, if a program resumed it.
pub(crate) struct Resumer(Cell<MaybeUninit<Cursor>>);

// SAFETY: only the thread that runs the generator touches it.
unsafe impl Send for Resumer {}
// SAFETY: as above.
unsafe impl Sync for Resumer {}

impl Default for Resumer {
    fn default() -> Self {
        Self(Cell::new(MaybeUninit::uninit()))
    }
}

impl std::fmt::Debug for Resumer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Resumer")
    }
}

#[inline(always)]
pub(super) fn state(object: &PyObject) -> Option<&Coro> {
    exact::<PyGenerator>(object).map(|it| it.as_coro()).or_else(|| exact::<PyCoroutine>(object).map(|it| it.as_coro()))
}

/// Makes its frame the current one, with a copy of the value on its stack. It declines whatever would be an error.
#[inline(always)]
fn enter(generator: &Coro, value: &PyObject, vm: &VirtualMachine) -> Option<(Frame, Cursor)> {
    (!(generator.running.load() | generator.closed.load() | is_watched(vm) | frames::is_too_deep(vm))).then_some(())?;
    // SAFETY: the generator keeps its frame for as long as it is running, and nothing else runs that.
    let frame = unsafe { Frame::new(NonNull::from(generator.frame.deref()?.iframe_mut())) };
    let (tier, index, depth) = (&frame.code().tier, frame.get().get_lasti() as usize, frame.depth());
    let program = tier.program.get().filter(|_| !tier.is_barred.get() && (index > 0 || value.is(none())))?;
    // SAFETY: the operation is of this frame's program, and the stack is about to be as it expects.
    let at = unsafe { Cursor::new(program.entry(index, depth + usize::from(index > 0))?, frame.slots()) };
    if index > 0 {
        at.write(Operand::slot(frame.variables().len() + depth), value.to_owned());
    }
    frame.set_depth(0);
    generator.running.store(true);
    frame.get().owner.store(FrameOwner::Thread as i8, Relaxed);
    frame.link(vm);
    // SAFETY: only the thread that runs it touches its exception.
    vm.push_exception(unsafe { generator.exception.swap(None) });
    Some((frame, at))
}

/// Undoes [`enter`], and gives the frame that is current again, if there is one.
#[inline(always)]
fn leave(generator: &Coro, frame: Frame, vm: &VirtualMachine) -> Option<Frame> {
    // SAFETY: as in `enter`.
    drop(unsafe { generator.exception.swap(vm.pop_exception()) });
    let caller = frame.get().previous();
    frame.get().previous.store(0, Relaxed);
    frame.get().owner.store(FrameOwner::Generator as i8, Relaxed);
    _ = set_current_frame(caller);
    vm.recursion_depth.update(|depth| depth - 1);
    // SAFETY: it is running, further down this thread's stack.
    NonNull::new(caller.cast_mut()).map(|caller| unsafe { Frame::new(caller) })
}

/// Ends a turn in any way, and says what the generator's user is to see.
#[inline(always)]
fn conclude(
    object: &PyObject,
    generator: &Coro,
    frame: Frame,
    mut outcome: PyResult<ExecutionResult>,
    vm: &VirtualMachine,
) -> (Option<Frame>, PyResult<PyIterReturn>) {
    if outcome.is_err() {
        outcome = vm.dispatch_traced_frame(generator.frame_ref(), |_| outcome);
    }
    let caller = leave(generator, frame, vm);
    if !matches!(outcome, Ok(ExecutionResult::Yield(_))) {
        generator.closed.store(true);
        generator.clear_except_code();
    }
    generator.running.store(false);
    (caller, generator.finalize_send_result(outcome, object, vm))
}

/// Starts the generator `a` of an operation in the evaluator's own loop.
#[inline(always)]
pub(super) fn enter_from(at: Cursor, value: &PyObject, vm: &VirtualMachine) -> Option<(Frame, Cursor)> {
    let generator = state(at.a())?;
    enter(generator, value, vm).inspect(|_| generator.resumer.0.set(MaybeUninit::new(at)))
}

/// # Safety
/// The frame was started by [`enter_from`].
#[inline(always)]
unsafe fn resumer<'a>(frame: Frame) -> (&'a Coro, Cursor) {
    // SAFETY: the operation that resumed the generator still holds it.
    unsafe {
        let generator = frame.get().generator.load().and_then(state).unwrap_unchecked();
        (generator, generator.resumer.0.get().assume_init())
    }
}

/// Gives a yielded value to the operation that asked for it, and says where that one's frame goes on.
///
/// # Safety
/// The frame was started by [`enter_from`], and is ready to be resumed.
#[inline(always)]
pub(super) unsafe fn suspend(frame: Frame, value: PyObjectRef, vm: &VirtualMachine) -> (Frame, Cursor) {
    // SAFETY: a frame that a program resumed has a caller.
    let ((generator, at), caller) = unsafe {
        let resumer = resumer(frame);
        (resumer, leave(resumer.0, frame, vm).unwrap_unchecked())
    };
    generator.running.store(false);
    at.write(at.op().target, value);
    (caller, at.next())
}

/// As [`suspend`], for any outcome.
///
/// # Safety
/// The frame was started by [`enter_from`], and is not used again.
#[inline(never)]
pub(super) unsafe fn go_back(
    frame: Frame,
    outcome: PyResult<ExecutionResult>,
    vm: &VirtualMachine,
) -> (Frame, PyResult<Cursor>) {
    // SAFETY: our caller says so.
    let (generator, at) = unsafe { resumer(frame) };
    let (caller, outcome) = conclude(at.a(), generator, frame, outcome, vm);
    (caller.expect("a program resumed it"), outcome.map(|outcome| deliver(at, outcome)))
}

/// Ends a `Next` or a `Send`, and gives the operation to go on at.
#[inline(always)]
pub(super) fn deliver(at: Cursor, outcome: PyIterReturn) -> Cursor {
    match outcome {
        PyIterReturn::Return(item) => {
            at.write(at.op().target, item);
            at.next()
        }
        PyIterReturn::StopIteration(result) => {
            if at.op().kind == Kind::Send {
                at.write(at.op().target, result.unwrap_or_else(|| immortal(none())));
            }
            at.jump()
        }
    }
}

/// Resumes a hot generator for native code. It gives `None` if that is left to RustPython.
#[inline]
pub(crate) fn resume(
    object: &PyObject,
    generator: &Coro,
    value: &PyObject,
    vm: &VirtualMachine,
) -> Option<PyResult<PyIterReturn>> {
    let (frame, at) = (!vm.check_c_stack_overflow()).then(|| enter(generator, value, vm))??;
    let outcome = super::evaluate_from(frame, Some(at), vm);
    Some(conclude(object, generator, frame, outcome, vm).1)
}

/// Whether closing a suspended generator would run none of its code: it is at a plain `yield`, in no `try` or `with`.
pub(crate) fn closes_silently(generator: &Coro) -> bool {
    const AFTER_YIELD: u32 = 1;
    let frame = generator.frame_ref().iframe();
    frame.code().instructions.get(frame.get_lasti() as usize).is_some_and(|unit| {
        matches!(unit.op.deoptimize().as_opcode(), Opcode::Resume)
            && u32::from(u8::from(unit.arg)) == AFTER_YIELD | ResumeContext::DEPTH1_MASK
    })
}
