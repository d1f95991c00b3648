//! Access to an operation's operands. The operations themselves are safe code on top of this.
//!
//! The translator guarantees that each operand lies in the frame or the pool, that each jump lands on an operation, and
//! that the last one does not fall through. The compiler guarantees that what is read as an object is not null.
//!
//! A borrowed operand stays alive while other code runs: a constant by its code object, a temporary by its slot, and a
//! variable too, since a frame keeps what is overwritten through `f_locals`. It must not be used after its release.

use std::ptr::NonNull;

use super::program::{Op, Operand};
use crate::builtins::PyStrInterned;
use crate::heimdall::objects::known::{overwrite_float, overwrite_int};
use crate::{PyObject, PyObjectRef};

pub(super) type Slot = Option<PyObjectRef>;

#[derive(Clone, Copy)]
pub(super) struct Cursor {
    op: NonNull<Op>,
    slots: NonNull<Slot>,
}

impl Cursor {
    /// # Safety
    /// The slots are those of a running frame that is at this operation of its program.
    #[inline(always)]
    pub unsafe fn new(op: NonNull<Op>, slots: NonNull<Slot>) -> Self {
        Self { op, slots }
    }

    #[inline(always)]
    pub fn op<'a>(self) -> &'a Op {
        // SAFETY: the frame keeps its code, and so its program, alive.
        unsafe { self.op.as_ref() }
    }

    #[inline(always)]
    pub fn next(self) -> Self {
        // SAFETY: an operation that falls through is not the last.
        Self { op: unsafe { self.op.add(1) }, ..self }
    }

    #[inline(always)]
    pub fn jump(self) -> Self {
        // SAFETY: the distance is to an operation.
        Self { op: unsafe { self.op.byte_offset(self.op().extra.get() as isize) }, ..self }
    }

    #[inline(always)]
    fn slot(self, operand: Operand) -> *mut Slot {
        // SAFETY: it lies in the frame.
        unsafe { self.slots.as_ptr().byte_offset((operand.0 & !1) as isize) }
    }

    #[inline(always)]
    pub fn read_nullable<'a>(self, operand: Operand) -> Option<&'a PyObject> {
        let base = std::hint::select_unpredictable(operand.0 < 0, self.op.cast::<u8>(), self.slots.cast());
        // SAFETY: it lies in the pool or in the frame.
        unsafe { base.byte_offset((operand.0 & !1) as isize).cast::<Option<&PyObject>>().read() }
    }

    #[inline(always)]
    pub fn read<'a>(self, operand: Operand) -> &'a PyObject {
        // SAFETY: the compiler checks a variable that may be unset before it uses it.
        unsafe { self.read_nullable(operand).unwrap_unchecked() }
    }

    #[inline(always)]
    pub fn a<'a>(self) -> &'a PyObject {
        self.read(self.op().a)
    }

    #[inline(always)]
    pub fn b<'a>(self) -> &'a PyObject {
        self.read(self.op().b)
    }

    #[inline(always)]
    pub fn name(self) -> &'static PyStrInterned {
        // SAFETY: such an operation's `b` is an interned string.
        unsafe { &*std::ptr::from_ref(self.b()).cast() }
    }

    /// The operands of an operation that has a list.
    #[inline(always)]
    pub fn list<'a>(self) -> &'a [Listed] {
        let op = self.op();
        // SAFETY: the list lies in the pool.
        unsafe { std::slice::from_raw_parts(self.op.byte_offset(op.a.0 as isize).cast().as_ptr(), op.b.0 as usize) }
    }

    /// What a slot of the frame holds, which is not a constant.
    #[inline(always)]
    pub fn peek<'a>(self, operand: Operand) -> Option<&'a PyObject> {
        // SAFETY: it lies in the frame.
        unsafe { &*self.slot(operand) }.as_deref()
    }

    /// Puts a value or null in a slot of the frame, and gives what was there.
    #[inline(always)]
    pub fn exchange(self, operand: Operand, value: Slot) -> Slot {
        // SAFETY: it lies in the frame.
        unsafe { self.slot(operand).replace(value) }
    }

    #[inline(always)]
    pub fn write(self, operand: Operand, value: PyObjectRef) {
        drop(self.exchange(operand, Some(value)));
    }

    #[inline(always)]
    pub fn take(self, operand: Operand) -> PyObjectRef {
        if operand.is_owned() {
            // SAFETY: as in `read`.
            unsafe { self.exchange(operand, None).unwrap_unchecked() }
        } else {
            self.read(operand).to_owned()
        }
    }

    #[inline(always)]
    pub fn release(self, operand: Operand) {
        if operand.is_owned() {
            drop(self.exchange(operand, None));
        }
    }

    #[inline(always)]
    pub fn release_both(self) {
        let op = self.op();
        if op.a.is_owned() || op.b.is_owned() {
            self.release(op.b);
            self.release(op.a);
        }
    }

    /// Ends an operation on `a` and `b`.
    #[inline(always)]
    pub fn finish(self, result: PyObjectRef) {
        self.release_both();
        self.write(self.op().target, result);
    }

    /// Gives the number in a slot another value, if nothing else refers to it. Says whether it did.
    #[inline(always)]
    pub fn overwrite_int(self, operand: Operand, value: i64) -> bool {
        // SAFETY: the slot owns a reference, and an operation has read its operands before it has a result.
        self.peek(operand).is_some_and(|old| unsafe { overwrite_int(old, value) })
    }

    #[inline(always)]
    pub fn overwrite_float(self, operand: Operand, value: f64) -> bool {
        // SAFETY: as above.
        self.peek(operand).is_some_and(|old| unsafe { overwrite_float(old, value) })
    }
}

/// An operand in a list, which takes a word of the pool.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Listed(usize);

impl Listed {
    pub fn word(operand: Operand) -> usize {
        operand.0.cast_unsigned() as usize
    }

    #[inline(always)]
    pub fn operand(self) -> Operand {
        Operand((self.0 as u32).cast_signed())
    }
}
