//! Frames as the evaluator sees them, and the making and ending of a call's.
//!
//! While the evaluator runs a frame, the frame says that its stack is empty. So the collector takes the temporaries for
//! references from outside, and no slot is read behind the evaluator's back.

use std::mem::MaybeUninit;
use std::ptr::{self, NonNull};
use std::sync::atomic::AtomicI8;
use std::sync::atomic::Ordering::Relaxed;

use super::cursor::{Cursor, Slot};
use crate::builtins::PyCode;
use crate::builtins::function::PyFunction;
use crate::bytecode::CodeFlags;
use crate::frame::{
    self, ExecutingFrame, ExecutionResult, Flatten, FrameLocals, FrameOwner, InterpreterFrame, LocalsPlus,
};
use crate::object::PyAtomicBorrow;
use crate::vm::IframeEntryState;
use crate::vm::thread::set_current_frame;
use crate::{Py, PyObjectRef, PyRef, PyResult, VirtualMachine};

/// Slots are cleared this many at a time.
const GROUP: usize = 4;

/// A call's record on the thread's data stack, with its slots after it. It owns the function and the code.
#[repr(C)]
struct Activation {
    frame: InterpreterFrame,
    /// The operation that made the call, if the evaluator goes back there by itself.
    call: MaybeUninit<Cursor>,
}

pub(super) fn is_generator(code: &PyCode) -> bool {
    code.flags.intersects(CodeFlags::GENERATOR | CodeFlags::COROUTINE | CodeFlags::ASYNC_GENERATOR)
}

/// Whether a call of this code can have its frame made here.
#[inline(always)]
pub(super) fn is_plain(code: &PyCode) -> bool {
    code.flags.contains(CodeFlags::OPTIMIZED | CodeFlags::NEWLOCALS) && !is_generator(code)
}

pub(super) fn simple_arity(code: &PyCode) -> Option<usize> {
    let is_simple = code.kwonlyarg_count == 0 && !code.flags.intersects(CodeFlags::VARARGS | CodeFlags::VARKEYWORDS);
    Some(code.arg_count as usize).filter(|&arity| is_plain(code) && is_simple && arity <= code.localspluskinds.len())
}

/// A frame that is alive for as long as this is used.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) struct Frame(NonNull<InterpreterFrame>);

impl Frame {
    /// # Safety
    /// This thread is running the frame.
    #[inline(always)]
    pub unsafe fn new(frame: NonNull<InterpreterFrame>) -> Self {
        Self(frame)
    }

    #[inline(always)]
    pub fn get<'a>(self) -> &'a InterpreterFrame {
        // SAFETY: it is alive.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    fn storage<'a>(self) -> &'a mut LocalsPlus {
        // SAFETY: it is alive, and no caller keeps this while other code runs.
        unsafe { &mut (*self.0.as_ptr()).localsplus }
    }

    #[inline(always)]
    pub fn code<'a>(self) -> &'a Py<PyCode> {
        self.get().code()
    }

    #[inline(always)]
    pub fn slots(self) -> NonNull<Slot> {
        NonNull::from(self.storage().data_as_mut_slice()).cast()
    }

    #[inline(always)]
    pub fn variables<'a>(self) -> &'a mut [Slot] {
        self.storage().fastlocals_mut()
    }

    #[inline(always)]
    pub fn depth(self) -> usize {
        self.storage().stack_top as usize
    }

    #[inline(always)]
    pub fn set_depth(self, depth: usize) {
        self.storage().stack_top = depth as u32;
    }

    /// The frame as RustPython's instructions take it.
    #[inline(always)]
    pub fn executing<'a>(self, vm: &VirtualMachine) -> ExecutingFrame<'a> {
        // SAFETY: it is alive, and the evaluator does not touch it meanwhile.
        frame::exec_iframe(unsafe { &mut *self.0.as_ptr() }, Flatten::Nothing, vm)
    }

    /// Leaves the frame ready for the instruction at this index.
    #[cold]
    pub fn move_to(self, index: i32) {
        let program = self.code().tier.program.get().expect("the frame was in its program");
        self.set_depth(program.depth_at(index as usize));
        self.get().lasti.store(index.cast_unsigned(), Relaxed);
    }

    /// Leaves the frame before the instruction that has raised, with every temporary on its stack.
    #[cold]
    pub fn prepare_to_unwind(self) {
        self.set_depth(self.code().max_stackdepth as usize);
        self.get().lasti.store(self.get().get_lasti() - 1, Relaxed);
    }

    /// A frame with no arguments yet, for a function whose code [is plain](is_plain). It must end in [`Self::pop`].
    #[inline(always)]
    pub fn push(function: PyRef<PyFunction>, vm: &VirtualMachine) -> Self {
        let function = PyRef::leak(function);
        let code = PyRef::leak((*function.code).to_owned());
        let variables = code.localspluskinds.len();
        let capacity = variables + code.max_stackdepth as usize;
        let groups = capacity.div_ceil(GROUP);
        let record =
            vm.datastack_push(size_of::<Activation>() + groups * size_of::<[usize; GROUP]>()).cast::<Activation>();
        // SAFETY: the block has room for the record and the slots, and the frame owns what it points to.
        let frame = unsafe {
            let slots = record.add(1).cast::<usize>();
            // Volatile, or the compiler would make a slower call of it.
            (0..groups).for_each(|group| slots.cast::<[usize; GROUP]>().add(group).write_volatile([0; GROUP]));
            (&raw mut (*record).frame).write(InterpreterFrame {
                code,
                func_obj: ptr::from_ref(function).cast(),
                globals: &raw const *function.globals,
                builtins: &raw const *function.builtins,
                localsplus: LocalsPlus::over(slots, variables, capacity),
                locals: FrameLocals::lazy(),
                lasti: 0.into(),
                prev_line: 0.into(),
                generator: PyAtomicBorrow::new(),
                previous: 0.into(),
                owner: AtomicI8::new(FrameOwner::Thread as i8),
                datastack_base: ptr::null_mut(),
                materialized: 0.into(),
                cold: Default::default(),
            });
            Self(NonNull::new_unchecked(record.cast()))
        };
        if let Some(closure) = &function.closure {
            for (slot, cell) in frame.variables().iter_mut().rev().zip(closure.as_slice().iter().rev()) {
                std::mem::forget(slot.replace(cell.clone().into()));
            }
        }
        frame
    }

    /// Makes a pushed frame the current one. The caller has checked the depth of recursion.
    #[inline(always)]
    pub fn link(self, vm: &VirtualMachine) {
        vm.recursion_depth.update(|depth| depth + 1);
        self.get().previous.store(set_current_frame(self.0.as_ptr()).expose_provenance(), Relaxed);
    }

    #[inline(always)]
    fn unlink(self, vm: &VirtualMachine) {
        let frame = self.get();
        if frame.frame_obj().is_some() {
            vm.exit_iframe(IframeEntryState {
                iframe_ptr: frame,
                old_chain: frame.previous(),
                saved_exc: None,
                save_exc: false,
            });
        } else {
            _ = set_current_frame(frame.previous());
            vm.recursion_depth.update(|depth| depth - 1);
        }
    }

    /// # Safety
    /// It is the last that was pushed, is not linked, and is not used again.
    #[inline(always)]
    pub unsafe fn pop(self, vm: &VirtualMachine) {
        let (record, frame) = (self.0.as_ptr().cast::<Activation>(), self.0.as_ptr());
        // SAFETY: the record owns each of these, and is on top of the data stack again after each drop.
        unsafe {
            let slots = record.add(1).cast::<Slot>();
            (0..self.variables().len() + self.depth()).rev().for_each(|index| slots.add(index).drop_in_place());
            (&raw mut (*frame).locals).drop_in_place();
            (&raw mut (*frame).cold).drop_in_place();
            drop(PyRef::from_raw((*frame).code));
            drop(PyObjectRef::from_raw(NonNull::new_unchecked((*frame).func_obj.cast_mut())));
            vm.datastack_pop(record.cast());
        }
    }

    /// Starts a pushed frame in the evaluator's own loop, which comes back to this call.
    #[inline(always)]
    pub fn enter_from(self, call: Cursor, vm: &VirtualMachine) {
        // SAFETY: a pushed frame is the start of a record.
        unsafe { (*self.0.as_ptr().cast::<Activation>()).call.write(call) };
        self.link(vm);
    }

    /// Ends the frame, and gives its caller and the call.
    ///
    /// # Safety
    /// It was started by [`Self::enter_from`], and is not used again.
    #[inline(always)]
    pub unsafe fn return_to_caller(self, vm: &VirtualMachine) -> (Self, Cursor) {
        // SAFETY: our caller says that it has a call, and so a caller.
        unsafe {
            let call = (*self.0.as_ptr().cast::<Activation>()).call.assume_init();
            let caller = Self(NonNull::new_unchecked(self.get().previous().cast_mut()));
            self.unlink(vm);
            self.pop(vm);
            (caller, call)
        }
    }

    /// Runs a pushed frame to its end, and pops it.
    pub fn run(self, vm: &VirtualMachine) -> PyResult {
        let outcome = if vm.check_c_stack_overflow() || is_too_deep(vm) {
            Err(vm.new_recursion_error("maximum recursion depth exceeded".to_owned()))
        } else {
            self.link(vm);
            // SAFETY: it has just been linked.
            let outcome = unsafe { super::evaluate(self.0, vm) };
            self.unlink(vm);
            outcome
        };
        // SAFETY: every frame above it has ended.
        unsafe { self.pop(vm) };
        match outcome? {
            ExecutionResult::Return(value) => Ok(value),
            _ => Err(vm.new_system_error("a function that is no generator yielded".to_owned())),
        }
    }
}

#[inline(always)]
pub(super) fn is_too_deep(vm: &VirtualMachine) -> bool {
    vm.recursion_depth.get() >= vm.recursion_limit.get()
}
