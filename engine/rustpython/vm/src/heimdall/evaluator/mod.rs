//! The evaluator of code that has become hot.
//!
//! RustPython's loop runs a code object at first, and whenever it is traced or monitored. After a few calls or turns of
//! a loop it is translated to a [`Program`], whose operations name their operands and carry their own caches. Both
//! work on the same frame, and either hands it to the other between two instructions: theirs unwinds every exception,
//! and runs each instruction that has no operation here.

mod attributes;
mod binding;
mod calls;
mod containers;
mod cursor;
mod dispatch;
mod flow;
mod frames;
mod generators;
mod names;
mod numbers;
mod operators;
mod program;
mod shortcuts;
mod stack;
mod translate;

use std::cell::{Cell, OnceCell};
use std::ptr::NonNull;

pub(crate) use self::calls::call_function;
use self::dispatch::Exit;
use self::frames::Frame;
pub(crate) use self::generators::{Resumer, closes_silently, resume};
pub(crate) use self::operators::binary;
use self::program::Program;
use crate::builtins::PyCode;
use crate::frame::{ExecutionResult, InterpreterFrame};
use crate::{PyResult, VirtualMachine};

/// Code is translated when about this many times its length has been run.
const WARM_UP: usize = if cfg!(feature = "self-check") { 0 } else { 4 };

/// What a code object keeps for the evaluator.
#[derive(Default)]
pub struct Tier {
    heat: Cell<usize>,
    program: OnceCell<Box<Program>>,
    is_barred: Cell<bool>,
}

// SAFETY: only the holder of the GIL touches it.
unsafe impl Send for Tier {}
// SAFETY: as above.
unsafe impl Sync for Tier {}

impl Tier {
    /// Keeps running frames out. After a debugger's jump, a variable may be unset where the compiler knew it to be set.
    pub(crate) fn bar(&self) {
        self.is_barred.set(true);
    }
}

/// The code's program, if it has one after this much more work.
#[inline(always)]
fn warm(code: &PyCode, work: usize) -> Option<&Program> {
    #[inline(never)]
    fn heat(code: &PyCode, work: usize) -> Option<&Program> {
        let tier = &code.tier;
        tier.heat.update(|heat| heat + work);
        if tier.heat.get() <= WARM_UP * code.instructions.len() {
            return None;
        }
        tier.heat.set(0);
        // Code that `sys.monitoring` has changed is changed back at its next call.
        if code.instructions.iter().any(|unit| unit.op.is_instrumented()) {
            return None;
        }
        let program = translate::translate(code);
        tier.is_barred.set(program.is_none());
        program.map(|program| &**tier.program.get_or_init(|| Box::new(program)))
    }
    if code.tier.is_barred.get() { None } else { code.tier.program.get().map(|it| &**it).or_else(|| heat(code, work)) }
}

#[inline(always)]
fn is_watched(vm: &VirtualMachine) -> bool {
    vm.use_tracing.get() || vm.state.eval_breaker.is_monitored()
}

/// Where the frame goes on in its program, if it can.
#[inline(always)]
fn entry(frame: Frame, work: usize, vm: &VirtualMachine) -> Option<cursor::Cursor> {
    if is_watched(vm) {
        return None;
    }
    let first = warm(frame.code(), work)?.entry(frame.get().get_lasti() as usize, frame.depth())?;
    // SAFETY: the operation is of this frame's program, and its stack is as the operation expects.
    Some(unsafe { cursor::Cursor::new(first, frame.slots()) })
}

/// Asked by RustPython's loop after it has jumped back over this many code units, or found a handler.
pub(crate) fn wants(frame: &InterpreterFrame, work: usize, vm: &VirtualMachine) -> bool {
    // SAFETY: the frame is running.
    !super::eval_breaker::is_exiting() && entry(unsafe { Frame::new(frame.into()) }, work, vm).is_some()
}

/// Runs a frame until it returns, yields or raises.
///
/// # Safety
/// The frame is the thread's current one.
#[inline(always)]
pub(crate) unsafe fn evaluate(first: NonNull<InterpreterFrame>, vm: &VirtualMachine) -> PyResult<ExecutionResult> {
    // SAFETY: our caller says that it is running.
    evaluate_from(unsafe { Frame::new(first) }, None, vm)
}

/// As above. If the frame is in its program already, `next` is where.
#[inline(never)]
fn evaluate_from(first: Frame, mut next: Option<cursor::Cursor>, vm: &VirtualMachine) -> PyResult<ExecutionResult> {
    let (mut frame, mut raised) = (first, None);
    loop {
        let enter = || {
            let work = if frame.get().get_lasti() == 0 { frame.code().instructions.len() } else { 0 };
            raised.is_none().then(|| entry(frame, work, vm))?.inspect(|_| frame.set_depth(0))
        };
        if let Some(start) = next.take().or_else(enter) {
            match dispatch::run(first, &mut frame, start, vm) {
                Exit::Return(value) => return Ok(ExecutionResult::Return(value)),
                Exit::Yield(value) => return Ok(ExecutionResult::Yield(value)),
                Exit::Raise(exception) => raised = Some(exception),
                Exit::Interpret => {}
            }
        }
        if raised.is_some() {
            frame.prepare_to_unwind();
        }
        let outcome = match frame.executing(vm).interpret(raised.take(), vm) {
            // This is how their loop hands the frame back.
            Ok(ExecutionResult::TailCall) => continue,
            outcome if frame == first => return outcome,
            outcome => outcome,
        };
        if frames::is_generator(frame.code()) {
            // SAFETY: each generator above the first frame was resumed by a program.
            let (caller, outcome) = unsafe { generators::go_back(frame, outcome, vm) };
            frame = caller;
            match outcome {
                Ok(place) => next = Some(place),
                Err(exception) => raised = Some(exception),
            }
            continue;
        }
        // SAFETY: each other frame above the first was called from a program.
        let (caller, call) = unsafe { frame.return_to_caller(vm) };
        frame = caller;
        match outcome {
            Ok(ExecutionResult::Return(value)) => {
                call.write(call.op().target, value);
                frame.move_to(call.op().extra.get());
            }
            Ok(_) => raised = Some(vm.new_system_error("a function that is no generator yielded".to_owned())),
            Err(exception) => raised = Some(exception),
        }
    }
}
