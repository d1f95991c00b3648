//! A code object's operations.
//!
//! The depth of the stack at each instruction is known beforehand, so a place on the stack is a slot of the frame like
//! a variable. An operation reads variables and constants where they are, with no load before it.

use std::cell::Cell;
use std::mem::MaybeUninit;
use std::ptr::NonNull;

/// Where a value is, in bytes: after the frame's first slot or, if negative, before the operation.
///
/// With the lowest bit set it is a temporary, which the operation must release. An unused temporary is null.
#[derive(Clone, Copy, Default, Eq, PartialEq)]
#[repr(transparent)]
pub(super) struct Operand(pub i32);

impl Operand {
    pub fn slot(index: usize) -> Self {
        Self((index * size_of::<usize>()) as i32)
    }

    pub fn owned(self) -> Self {
        Self(self.0 | 1)
    }

    #[inline(always)]
    pub fn is_owned(self) -> bool {
        self.0 & 1 != 0
    }

    /// The slot this many further on.
    #[inline(always)]
    pub fn plus(self, slots: usize) -> Self {
        Self(self.0 + Self::slot(slots).0)
    }
}

/// Unless it says otherwise, an operation computes `target` from `a` and `b`, and a jump's distance is in `extra`.
#[derive(Clone, Copy, Eq, PartialEq)]
#[repr(u8)]
pub(super) enum Kind {
    Copy,
    /// Leaves `a` null, and may move a null.
    Move,
    Release,
    Swap,
    /// `detail` is the operator, here and in the next three.
    Add,
    Subtract,
    Multiply,
    Binary,
    Subscript,
    /// `a[b] = target`
    StoreSubscript,
    Negate,
    /// `detail` says whether to negate, here and in the next two.
    Truth,
    Is,
    Contains,
    /// `version` is the instruction's argument.
    Compare,
    /// As above, and `detail` has a bit for each ordering on which it jumps.
    JumpOnCompare,
    /// It jumps if the result is `detail`, here and in the next two.
    JumpOnTruth,
    JumpOnIs,
    JumpOnContains,
    Jump,
    /// Looks for a signal, and jumps. `b` is its instruction's index, here and in the next three.
    Loop,
    Resume,
    /// Leaves it to RustPython to raise the error if `a` is unset.
    CheckBound,
    Interpret,
    /// `b` is the name, here and in the next six.
    LoadGlobal,
    LoadName,
    StoreGlobal,
    StoreName,
    LoadAttribute,
    /// Writes the slot after `target` too.
    LoadMethod,
    /// `a.b = target`
    StoreAttribute,
    LoadCell,
    /// Puts `b` in the cell `a`.
    StoreCell,
    /// `a` is a list of `b` operands, here and in the next three.
    BuildTuple,
    BuildList,
    /// The list is the callable, a first argument or null, and the others. `extra` is the next instruction's index.
    Call,
    /// As above, and `cached` is the tuple of keywords.
    CallWithKeywords,
    /// Adds `b` to the list `a`.
    Append,
    /// Spreads `a` over `b` slots from `target` on, with the first item last.
    Unpack,
    Iterate,
    /// Jumps when `a` is exhausted.
    Next,
    /// Sends `b` to `a`, and jumps when that has returned.
    Send,
    /// `extra` is the depth of the stack that stays.
    Yield,
    Return,
    /// A generator's return.
    Finish,
    /// An instruction that works on the stack. See [`stack`](super::stack).
    Stack,
}

#[repr(C)]
pub(super) struct Op {
    pub kind: Kind,
    pub detail: Cell<u8>,
    /// One more than its instruction's index, which is what a running frame shows.
    pub lasti: u16,
    pub a: Operand,
    pub b: Operand,
    pub target: Operand,
    pub extra: Cell<i32>,
    /// Of the class or the dict for which `cached` holds. No class or dict has [`NO_VERSION`].
    pub version: Cell<u32>,
    pub cached: Cell<usize>,
}

pub(super) const NO_VERSION: u32 = u32::MAX;
pub(super) const NO_ENTRY: u16 = u16::MAX;
const WORDS_IN_AN_OP: usize = size_of::<Op>() / size_of::<usize>();

/// What is known of the place before an instruction.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// The operation that takes over a frame from here, if there is one.
    pub op: u16,
    pub depth: u8,
}

pub(super) struct Program {
    /// The pool of constants and lists, backwards, and then the operations. The code object owns the constants.
    _memory: Vec<MaybeUninit<Op>>,
    pub first: NonNull<Op>,
    /// By the index of a code unit.
    places: Box<[Place]>,
    /// The number of parameters of a function that has only positional ones, and is no generator.
    pub arity: usize,
}

impl Program {
    pub fn new(pool: &[usize], ops: Vec<Op>, places: Box<[Place]>, arity: Option<usize>) -> Self {
        let start = pool.len().div_ceil(WORDS_IN_AN_OP);
        let mut memory = Vec::with_capacity(start + ops.len());
        memory.resize_with(start, MaybeUninit::<Op>::zeroed);
        memory.extend(ops.into_iter().map(MaybeUninit::new));
        // SAFETY: the pool fits before the first operation.
        let first = unsafe {
            let first = memory.as_mut_ptr().add(start).cast::<usize>();
            pool.iter().enumerate().for_each(|(index, &word)| first.sub(index + 1).write(word));
            NonNull::new_unchecked(first.cast())
        };
        Self { _memory: memory, first, places, arity: arity.unwrap_or(usize::MAX) }
    }

    #[inline(always)]
    pub fn entry(&self, index: usize, depth: usize) -> Option<NonNull<Op>> {
        let place = self.places.get(index).filter(|place| place.op != NO_ENTRY && usize::from(place.depth) == depth)?;
        // SAFETY: the translator numbered its own operations.
        Some(unsafe { self.first.add(place.op.into()) })
    }

    pub fn depth_at(&self, index: usize) -> usize {
        self.places[index].depth.into()
    }
}
