//! Turning bytecode into a program.
//!
//! It follows the stack as the instructions would leave it. A load emits nothing: the stack only notes where the value
//! is, until an operation uses it. Wherever the frame can pass to RustPython, each such value is first copied to its slot.

use std::cell::Cell;
use std::ptr;

use super::calls::MAX_ARGUMENTS;
use super::cursor::Listed;
use super::flow::{self, Step};
use super::operators::jump_mask;
use super::program::{Kind, NO_ENTRY, NO_VERSION, Op, Operand, Place, Program};
use super::{frames, stack};
use crate::builtins::{PyCode, PyTuple};
use crate::bytecode::{BinaryOperator, Opcode};
use crate::heimdall::objects::known::{self, exact};
use crate::{AsObject, PyObject};

/// What a place on the stack stands for.
#[derive(Clone, Copy)]
enum Value<'a> {
    /// The slot with this index holds it.
    Temporary(usize),
    /// This slot holds it, for somebody else.
    Borrowed(usize),
    Constant(&'a PyObject),
    Null,
    /// No value, but a number that goes in an operand's place.
    Number(usize),
}

use Value::{Borrowed, Constant, Null, Number, Temporary};

const NOTHING: Value<'static> = Number(0);

struct Translator<'a> {
    code: &'a PyCode,
    /// The current step, and those after it.
    steps: &'a [Step],
    stack: Vec<Value<'a>>,
    ops: Vec<Op>,
    pool: Vec<usize>,
    places: Box<[Place]>,
    /// Each jump, and the index that it goes to.
    jumps: Vec<(usize, usize)>,
    /// The last operation wrote the top of the stack, and could as well write elsewhere.
    can_redirect: bool,
}

/// Gives `None` for code that is too large, or that the compiler would not have made.
pub(super) fn translate(code: &PyCode) -> Option<Program> {
    u16::try_from(code.instructions.len() + 1).ok()?;
    let steps = flow::analyse(code)?;
    let mut places: Box<[Place]> = vec![Place { op: NO_ENTRY, depth: 0 }; code.instructions.len() + 1].into();
    steps.iter().for_each(|step| places[step.start].depth = step.depth.unwrap_or(0));
    let (stack, ops, pool, jumps) = Default::default();
    let mut translator = Translator { code, steps: &steps, stack, ops, pool, places, jumps, can_redirect: false };
    while let Some(step) = translator.steps.first() {
        if let Some(depth) = step.depth {
            if step.is_label {
                translator.flush();
                translator.reset(depth);
                translator.mark_entry(step.start)?;
            }
            (translator.stack.len() == usize::from(depth)).then_some(())?;
            translator.step(step)?;
        }
        translator.steps = &translator.steps[1..];
    }
    let Translator { mut ops, pool, places, jumps, .. } = translator;
    for (from, to) in jumps {
        let to = Some(places.get(to)?.op).filter(|&op| op != NO_ENTRY)?;
        ops[from].extra.set((i32::from(to) - from as i32) * size_of::<Op>() as i32);
    }
    for op in &mut ops {
        use Kind::*;
        // Writing the result releases what was there, and lets a number or a string be changed in place.
        if matches!(op.kind, Add | Subtract | Multiply | Binary | Subscript | LoadAttribute)
            && op.a == op.target.owned()
        {
            op.a = op.target;
        }
    }
    Some(Program::new(&pool, ops, places, frames::simple_arity(code)))
}

impl<'a> Translator<'a> {
    fn variables(&self) -> usize {
        self.code.localspluskinds.len()
    }

    fn variable(&self, index: u32) -> Option<usize> {
        Some(index as usize).filter(|&index| index < self.variables())
    }

    fn name(&self, index: u32) -> Option<Value<'a>> {
        Some(Constant(self.code.names.get(index as usize)?.as_object()))
    }

    /// The slot above the stack.
    fn top(&self) -> usize {
        self.variables() + self.stack.len()
    }

    fn reset(&mut self, depth: u8) {
        self.stack.clear();
        self.stack.extend((self.code.localspluskinds.len()..).take(depth.into()).map(Temporary));
    }

    fn mark_entry(&mut self, index: usize) -> Option<()> {
        self.can_redirect = false;
        self.places[index].op = u16::try_from(self.ops.len()).ok().filter(|&op| op != NO_ENTRY)?;
        Some(())
    }

    /// Adds to the pool, and gives the word's distance from the next operation.
    fn pooled(&mut self, word: usize) -> Operand {
        self.pool.push(word);
        Operand(-((self.ops.len() * size_of::<Op>() + size_of_val(&self.pool[..])) as i32))
    }

    fn operand(&mut self, value: Value<'_>) -> Operand {
        match value {
            Temporary(slot) => Operand::slot(slot).owned(),
            Borrowed(slot) => Operand::slot(slot),
            Constant(object) => self.pooled(ptr::from_ref(object).expose_provenance()),
            Null => self.pooled(0),
            Number(number) => Operand(number as i32),
        }
    }

    fn emit(&mut self, kind: Kind, a: Value<'_>, b: Value<'_>, target: Value<'_>) -> &mut Op {
        let [a, b, target] = [a, b, target].map(|value| self.operand(value));
        let (detail, extra, cached) = Default::default();
        let lasti = self.steps[0].index as u16 + 1;
        self.can_redirect = false;
        self.ops.push_mut(Op { kind, detail, lasti, a, b, target, extra, version: Cell::new(NO_VERSION), cached })
    }

    /// Emits an operation whose result goes on the stack.
    fn produce(&mut self, kind: Kind, a: Value<'_>, b: Value<'_>) -> &mut Op {
        let (slot, index) = (self.top(), self.ops.len());
        self.emit(kind, a, b, Borrowed(slot));
        self.stack.push(Temporary(slot));
        self.can_redirect = true;
        &mut self.ops[index]
    }

    fn unary(&mut self, kind: Kind) -> Option<&mut Op> {
        let a = self.stack.pop()?;
        Some(self.produce(kind, a, NOTHING))
    }

    fn binary(&mut self, kind: Kind) -> Option<&mut Op> {
        let (b, a) = (self.stack.pop()?, self.stack.pop()?);
        Some(self.produce(kind, a, b))
    }

    /// Emits an operation on the top of the stack, as a list.
    fn gather(&mut self, kind: Kind, count: usize) -> Option<&mut Op> {
        let values = self.stack.split_off(self.stack.len().checked_sub(count)?);
        if matches!(kind, Kind::Call | Kind::CallWithKeywords) {
            self.flush();
        }
        let operands: Vec<_> = values.into_iter().map(|value| self.operand(value)).collect();
        let list =
            operands.into_iter().rev().map(|operand| self.pooled(Listed::word(operand))).fold(None, |_, it| Some(it));
        let op = self.produce(kind, NOTHING, Number(count));
        op.a = list.unwrap_or_default();
        Some(op)
    }

    fn flush_if(&mut self, is_chosen: impl Fn(Value<'_>) -> bool) {
        for place in 0..self.stack.len() {
            let (value, slot) = (self.stack[place], self.variables() + place);
            if is_chosen(value) {
                if matches!(value, Borrowed(_) | Constant(_)) {
                    self.emit(Kind::Copy, value, NOTHING, Borrowed(slot));
                }
                self.stack[place] = Temporary(slot);
            }
        }
    }

    /// Puts every value of the stack in its slot.
    fn flush(&mut self) {
        self.flush_if(|_| true);
    }

    fn flush_variable(&mut self, variable: usize) {
        self.flush_if(|value| matches!(value, Borrowed(slot) if slot == variable));
    }

    /// Puts what was on top of the stack in a slot.
    fn put(&mut self, value: Value<'_>, slot: usize) {
        match (value, self.ops.last_mut()) {
            (Temporary(from), Some(op)) if self.can_redirect && op.target == Operand::slot(from) => {
                op.target = Operand::slot(slot);
                self.can_redirect = false;
            }
            (Temporary(_), _) => _ = self.emit(Kind::Move, value, NOTHING, Borrowed(slot)),
            // The slot above the stack is null.
            (Null, _) => _ = self.emit(Kind::Move, Temporary(self.top()), NOTHING, Borrowed(slot)),
            _ => _ = self.emit(Kind::Copy, value, NOTHING, Borrowed(slot)),
        }
    }

    fn load(&mut self, variable: u32) -> Option<()> {
        self.stack.push(Borrowed(self.variable(variable)?));
        Some(())
    }

    fn store(&mut self, variable: u32) -> Option<()> {
        let (variable, value) = (self.variable(variable)?, self.stack.pop()?);
        self.flush_variable(variable);
        self.put(value, variable);
        Some(())
    }

    /// The step this far ahead, if nothing jumps between here and there.
    fn ahead(&self, distance: usize) -> Option<&'a Step> {
        self.steps.get(1..=distance)?.iter().all(|step| !step.is_label).then(|| &self.steps[distance])
    }

    fn branch(&mut self, kind: Kind, a: Value<'_>, b: Value<'_>, jump: &Step) -> Option<&mut Op> {
        self.flush();
        self.jumps.push((self.ops.len(), jump.destination()?));
        Some(self.emit(kind, a, b, NOTHING))
    }

    /// The conditional jump that follows, perhaps after a `TO_BOOL`: its distance, and the result on which it jumps.
    fn jump_ahead(&self) -> Option<(usize, bool)> {
        let distance = if matches!(self.ahead(1)?.opcode, Opcode::ToBool) { 2 } else { 1 };
        match self.ahead(distance)?.opcode {
            Opcode::PopJumpIfTrue => Some((distance, true)),
            Opcode::PopJumpIfFalse => Some((distance, false)),
            _ => None,
        }
    }

    /// Emits a test, as one with the jump after it if there is one.
    fn test(&mut self, kinds: [Kind; 2], a: Value<'_>, b: Value<'_>, is_negated: bool) -> Option<&mut Op> {
        let detail = if let Some((distance, jumps_on)) = self.jump_ahead() {
            self.branch(kinds[1], a, b, &self.steps[distance])?;
            self.steps = &self.steps[distance..];
            jumps_on != is_negated
        } else {
            self.produce(kinds[0], a, b);
            is_negated
        };
        self.ops.last_mut().inspect(|op| op.detail.set(detail.into()))
    }

    fn call(&mut self, arguments: usize, keywords: Option<&PyObject>) -> Option<()> {
        let op = self.gather(if keywords.is_some() { Kind::CallWithKeywords } else { Kind::Call }, arguments + 2)?;
        op.cached.set(keywords.map_or(0, |names| ptr::from_ref(names).expose_provenance()));
        if let Some(store) = self.ahead(1).filter(|step| matches!(step.opcode, Opcode::StoreFast)) {
            self.store(store.argument)?;
            self.steps = &self.steps[1..];
        }
        self.ops.last()?.extra.set(self.steps[0].next as i32);
        self.mark_entry(self.steps[0].next)
    }

    /// Emits an operation that may pass the frame to RustPython, before this step.
    fn check(&mut self, kind: Kind, a: Value<'_>, step: &Step) {
        self.flush();
        self.emit(kind, a, Number(step.start), NOTHING);
    }

    fn step(&mut self, step: &'a Step) -> Option<()> {
        use Opcode::*;
        let (argument, count) = (step.argument, step.argument as usize);
        match step.opcode {
            // A frame is made with its free variables.
            Nop | NotTaken | CopyFreeVars => {}
            Resume if argument & 3 >= 2 => {}
            Resume => self.check(Kind::Resume, NOTHING, step),
            ReturnGenerator => self.stack.push(Constant(known::none())),
            PushNull => self.stack.push(Null),
            LoadConst => self.stack.push(Constant(self.code.constants.get(count)?.as_object())),
            LoadSmallInt => {
                self.stack.push(Constant(crate::Context::genesis().int_cache_pool.get(count + 5)?.as_object()))
            }
            LoadFast | LoadFastBorrow => self.load(argument)?,
            LoadFastLoadFast | LoadFastBorrowLoadFastBorrow => {
                self.load(argument >> 4).and(self.load(argument & 15))?
            }
            LoadFastCheck => {
                self.check(Kind::CheckBound, Borrowed(self.variable(argument)?), step);
                self.load(argument)?;
            }
            LoadFastAndClear => {
                let variable = self.variable(argument)?;
                self.flush_variable(variable);
                self.produce(Kind::Move, Borrowed(variable), NOTHING);
            }
            StoreFast => self.store(argument)?,
            StoreFastLoadFast => self.store(argument >> 4).and(self.load(argument & 15))?,
            StoreFastStoreFast => self.store(argument >> 4).and(self.store(argument & 15))?,
            PopTop | PopIter | EndFor => {
                if let value @ Temporary(_) = self.stack.pop()? {
                    self.emit(Kind::Release, value, NOTHING, NOTHING);
                }
            }
            Copy => match self.stack[self.stack.len().checked_sub(count.max(1))?] {
                Temporary(slot) if self.jump_ahead().is_some() => {
                    self.test([Kind::Truth, Kind::JumpOnTruth], Borrowed(slot), NOTHING, false)?;
                }
                Temporary(slot) => _ = self.produce(Kind::Copy, Borrowed(slot), NOTHING),
                value => self.stack.push(value),
            },
            Swap => self.swap(self.stack.len().checked_sub(count.max(1))?),
            EndSend => {
                self.flush();
                let (value, _) = (self.stack.pop()?, self.stack.pop()?);
                self.produce(Kind::Move, value, NOTHING);
                self.can_redirect = false;
            }
            BinaryOp => {
                let kind = match BinaryOperator::try_from(argument).ok()? {
                    BinaryOperator::Add | BinaryOperator::InplaceAdd => Kind::Add,
                    BinaryOperator::Subtract | BinaryOperator::InplaceSubtract => Kind::Subtract,
                    BinaryOperator::Multiply | BinaryOperator::InplaceMultiply => Kind::Multiply,
                    BinaryOperator::Subscr => Kind::Subscript,
                    _ => Kind::Binary,
                };
                self.binary(kind)?.detail.set(argument as u8);
            }
            StoreSubscr => {
                let (key, container, value) = (self.stack.pop()?, self.stack.pop()?, self.stack.pop()?);
                self.emit(Kind::StoreSubscript, container, key, value);
            }
            UnaryNegative => _ = self.unary(Kind::Negate)?,
            ToBool | UnaryNot => {
                let value = self.stack.pop()?;
                self.test([Kind::Truth, Kind::JumpOnTruth], value, NOTHING, matches!(step.opcode, UnaryNot))?;
            }
            IsOp | ContainsOp | CompareOp => {
                let (b, a) = (self.stack.pop()?, self.stack.pop()?);
                match step.opcode {
                    IsOp => _ = self.test([Kind::Is, Kind::JumpOnIs], a, b, argument != 0)?,
                    ContainsOp => _ = self.test([Kind::Contains, Kind::JumpOnContains], a, b, argument != 0)?,
                    _ => {
                        let op = self.test([Kind::Compare, Kind::JumpOnCompare], a, b, false)?;
                        op.version.set(argument);
                        op.detail.set(jump_mask(argument, op.detail.get() != 0)?);
                    }
                }
            }
            PopJumpIfTrue | PopJumpIfFalse => {
                let value = self.stack.pop()?;
                self.branch(Kind::JumpOnTruth, value, NOTHING, step)?
                    .detail
                    .set(matches!(step.opcode, PopJumpIfTrue).into());
            }
            PopJumpIfNone | PopJumpIfNotNone => {
                let (value, none) = (self.stack.pop()?, Constant(known::none()));
                self.branch(Kind::JumpOnIs, value, none, step)?.detail.set(matches!(step.opcode, PopJumpIfNone).into());
            }
            JumpForward | JumpBackwardNoInterrupt => _ = self.branch(Kind::Jump, NOTHING, NOTHING, step)?,
            JumpBackward => _ = self.branch(Kind::Loop, NOTHING, Number(step.start), step)?,
            LoadGlobal => {
                self.produce(Kind::LoadGlobal, NOTHING, self.name(argument >> 1)?);
                self.stack.extend((argument & 1 != 0).then_some(Null));
            }
            LoadName => _ = self.produce(Kind::LoadName, NOTHING, self.name(argument)?),
            StoreGlobal | StoreName => {
                let kind = if matches!(step.opcode, StoreName) { Kind::StoreName } else { Kind::StoreGlobal };
                let value = self.stack.pop()?;
                self.emit(kind, value, self.name(argument)?, NOTHING);
            }
            LoadDeref => _ = self.produce(Kind::LoadCell, Borrowed(self.variable(argument)?), NOTHING),
            StoreDeref => {
                let value = self.stack.pop()?;
                self.emit(Kind::StoreCell, Borrowed(self.variable(argument)?), value, NOTHING);
            }
            LoadAttr => {
                let (owner, name) = (self.stack.pop()?, self.name(argument >> 1)?);
                if argument & 1 == 0 {
                    self.produce(Kind::LoadAttribute, owner, name);
                } else {
                    self.produce(Kind::LoadMethod, owner, name);
                    self.stack.push(Temporary(self.top()));
                    self.can_redirect = false;
                }
            }
            StoreAttr => {
                let (owner, value) = (self.stack.pop()?, self.stack.pop()?);
                self.emit(Kind::StoreAttribute, owner, self.name(argument)?, value);
            }
            BuildTuple => _ = self.gather(Kind::BuildTuple, count)?,
            BuildList => _ = self.gather(Kind::BuildList, count)?,
            ListAppend => {
                let item = self.stack.pop()?;
                let Temporary(list) = self.stack[self.stack.len().checked_sub(count.max(1))?] else { return None };
                self.emit(Kind::Append, Borrowed(list), item, NOTHING);
            }
            UnpackSequence => {
                let sequence = self.stack.pop()?;
                self.emit(Kind::Unpack, sequence, Number(count), Borrowed(self.top()));
                (0..count).for_each(|_| self.stack.push(Temporary(self.top())));
            }
            Call if count <= MAX_ARGUMENTS => self.call(count, None)?,
            CallKw if count <= MAX_ARGUMENTS && matches!(self.stack.last()?, Constant(_)) => {
                let Constant(names) = self.stack.pop()? else { return None };
                exact::<PyTuple>(names).filter(|names| names.as_slice().len() <= count)?;
                self.call(count, Some(names))?;
            }
            GetIter => _ = self.unary(Kind::Iterate)?,
            ForIter => {
                self.flush();
                self.jumps.push((self.ops.len(), step.destination()?));
                self.stack.last()?;
                self.produce(Kind::Next, Borrowed(self.top() - 1), NOTHING);
            }
            Send => {
                self.flush();
                self.jumps.push((self.ops.len(), step.destination()?));
                let (value, _) = (self.stack.pop()?, self.stack.last()?);
                self.produce(Kind::Send, Borrowed(self.top() - 1), value);
                self.can_redirect = false;
            }
            YieldValue if frames::is_generator(self.code) => {
                let value = self.stack.pop()?;
                self.flush();
                let depth = self.stack.len();
                self.produce(Kind::Yield, value, NOTHING).extra.set(depth as i32);
                self.mark_entry(step.next)?;
            }
            ReturnValue if self.stack.len() == 1 => {
                let value = self.stack.pop()?;
                let kind = if frames::is_generator(self.code) { Kind::Finish } else { Kind::Return };
                self.emit(kind, value, NOTHING, NOTHING);
            }
            ReturnValue | YieldValue | RaiseVarargs | Reraise | EndAsyncFor | CleanupThrow => {
                self.check(Kind::Interpret, NOTHING, step);
                self.reset(step.depth_after()?);
            }
            _ => {
                self.flush();
                let (packed, after) = (stack::pack(step)?, step.depth_after()?);
                self.emit(Kind::Stack, Number(packed), Number(count), Number(step.next));
                self.reset(after);
            }
        }
        if !step.falls_through() {
            self.stack.clear();
        }
        Some(())
    }

    /// Swaps the top of the stack with what is at this place.
    fn swap(&mut self, place: usize) {
        let top = self.stack.len() - 1;
        let (upper, lower) = (self.variables() + top, self.variables() + place);
        match (self.stack[place], self.stack[top]) {
            (Temporary(_), Temporary(_)) => _ = self.emit(Kind::Swap, Borrowed(lower), Borrowed(upper), NOTHING),
            (other, value @ Temporary(_)) => {
                self.put(value, lower);
                (self.stack[place], self.stack[top]) = (Temporary(lower), other);
            }
            (value @ Temporary(_), other) => {
                self.emit(Kind::Move, value, NOTHING, Borrowed(upper));
                (self.stack[place], self.stack[top]) = (other, Temporary(upper));
            }
            _ => self.stack.swap(place, top),
        }
    }
}
