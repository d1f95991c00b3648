//! Instructions that work on the frame's stack as it is. RustPython runs them, but for a few common cases.
//!
//! Such an operation has the opcode and the depths before and after it in `a`, the argument in `b`, and the next
//! instruction's index in `target`.

use std::ptr;
use std::sync::atomic::Ordering::Relaxed;

use super::calls::{Buffer, MAX_ARGUMENTS, call_borrowing};
use super::cursor::Cursor;
use super::flow::Step;
use super::frames::Frame;
use super::program::{NO_VERSION, Operand};
use crate::builtins::function::{PyCell, PyFunction};
use crate::builtins::{PyBytes, PyCoroutine, PyDict, PyGenerator, PyList, PyStr, PyTuple, PyType, asyncgenerator};
use crate::bytecode::{Instruction, Opcode};
use crate::heimdall::objects::known::{exact, none, small_int};
use crate::{AsObject, PyObject, PyObjectRef, PyPayload, PyResult, VirtualMachine};

pub(super) fn pack(step: &Step) -> Option<usize> {
    let is_whole = u32::from(step.depth?) >= step.instruction.stack_effect_info(step.argument).popped();
    is_whole.then_some(u32::from_le_bytes([step.instruction.into(), step.depth?, step.depth_after()?, 0]) as usize)
}

/// The top of the stack.
#[derive(Clone, Copy)]
struct Top {
    at: Cursor,
    /// The index of the slot above it.
    end: usize,
}

impl Top {
    /// The first is the topmost.
    fn operand(self, place: usize) -> Operand {
        Operand::slot(self.end - place)
    }

    fn get<'a>(self, place: usize) -> Option<&'a PyObject> {
        self.at.peek(self.operand(place))
    }

    fn take(self, place: usize) -> Option<PyObjectRef> {
        self.at.exchange(self.operand(place), None)
    }

    /// Replaces this many values with one.
    fn replace(self, count: usize, result: PyObjectRef) {
        (1..count).for_each(|place| drop(self.take(place)));
        self.at.write(self.operand(count), result);
    }
}

/// `super().name(...)`, where the method is a function. `detail` is the place of the calling class in the order.
fn load_super_method(top: Top, name: usize, frame: Frame, vm: &VirtualMachine) -> Option<()> {
    let (op, class, instance) = (top.at.op(), top.get(2)?, top.get(1)?);
    (top.get(3)?.is(vm.ctx.types.super_type) && instance.downcast_ref::<PyType>().is_none()).then_some(())?;
    let (order, version) = (instance.class().order(), instance.class().tp_version_tag.load(Relaxed));
    if version != op.version.get() || !order.get(usize::from(op.detail.get()))?.is(class) {
        let (place, name) = (order.iter().position(|base| base.is(class))?, *frame.code().names.get(name)?);
        let found = order[place + 1..].iter().find_map(|base| base.get_direct_attr(name))?;
        (exact::<PyFunction>(&found).is_some() || found.class().is(vm.ctx.types.wrapper_descriptor_type))
            .then_some(())?;
        op.detail.set(place.try_into().ok()?);
        op.version.set(Some(instance.class().assign_version_tag_inner()).filter(|&it| it != 0).unwrap_or(NO_VERSION));
        op.cached.set(ptr::from_ref(&*found).expose_provenance());
    }
    // SAFETY: a base of the class holds it, and the class has not changed since.
    let function = unsafe { &*ptr::with_exposed_provenance::<PyObject>(op.cached.get()) }.to_owned();
    top.at.write(top.operand(2), top.take(1)?);
    top.at.write(top.operand(3), function);
    Some(())
}

fn slice(top: Top, vm: &VirtualMachine) -> Option<PyObjectRef> {
    let range = |length: usize| {
        let bound = |place: usize, default: usize| match top.get(place)? {
            bound if bound.is(none()) => Some(default),
            bound => small_int(bound)
                .map(|it| (if it < 0 { it + length as i64 } else { it }).clamp(0, length as i64) as usize),
        };
        let start = bound(2, 0)?;
        Some(start..bound(1, length)?.max(start))
    };
    let sequence = top.get(3)?;
    if let Some(list) = exact::<PyList>(sequence) {
        let items = list.borrow_vec();
        let range = range(items.len()).filter(|range| range.len() < 1 << 16)?;
        return Some(vm.ctx.new_list(items[range].to_vec()).into());
    }
    // The whole of what cannot change is the same object, which is left to RustPython.
    let part = |length: usize| range(length).filter(|range| range.len() < length.min(1 << 16));
    if let Some(items) = exact::<PyTuple>(sequence).map(|it| it.as_slice()) {
        return Some(vm.ctx.new_tuple(items[part(items.len())?].to_vec()).into());
    }
    if let Some(bytes) = exact::<PyBytes>(sequence).map(|it| it.as_bytes()) {
        return Some(vm.ctx.new_bytes(bytes[part(bytes.len())?].to_vec()).into());
    }
    let text = exact::<PyStr>(sequence).filter(|text| text.as_bytes().len() == text.char_len())?;
    let range = part(text.char_len())?;
    Some(vm.ctx.new_str(ascii::AsciiStr::from_ascii(&text.as_bytes()[range]).ok()?).into())
}

/// `function(*positional, **named)`
fn call_with_stars(top: Top, vm: &VirtualMachine) -> Option<PyResult> {
    let (callable, positional) = (top.get(4)?, exact::<PyTuple>(top.get(2)?)?.as_slice());
    let named = top.get(1).map_or(Some(Default::default()), |it| {
        Some((exact::<PyDict>(it)?.entries.keys(), exact::<PyDict>(it)?.entries.values()))
    });
    let (keywords, values): (Vec<_>, Vec<_>) = named?;
    (top.get(3).is_none() && positional.len() + values.len() <= MAX_ARGUMENTS).then_some(())?;
    let mut buffer = Buffer::new();
    positional.iter().chain(&values).for_each(|value| buffer.push(value));
    call_borrowing(callable, &mut buffer, &keywords, vm)
}

/// Gives `None` unless it ran the instruction.
#[inline(always)]
fn run_simply(opcode: Opcode, argument: usize, top: Top, frame: Frame, vm: &VirtualMachine) -> Option<PyResult<()>> {
    match opcode {
        Opcode::FormatSimple => _ = exact::<PyStr>(top.get(1)?)?,
        Opcode::GetAwaitable => _ = exact::<PyCoroutine>(top.get(1)?).filter(|it| !it.as_coro().started())?,
        Opcode::GetYieldFromIter => _ = exact::<PyGenerator>(top.get(1)?)?,
        Opcode::GetAnext => {
            let step = asyncgenerator::next_step(top.get(1)?.downcast_ref()?, vm);
            return Some(step.map(|step| top.at.write(top.operand(0), step)));
        }
        Opcode::BuildMap if argument == 0 => top.at.write(top.operand(0), vm.ctx.new_dict().into()),
        Opcode::MakeCell => {
            let variable = Operand::slot(argument);
            let cell = PyCell::new(frame.variables().get_mut(argument)?.take());
            top.at.write(variable, cell.into_pyobject(vm));
        }
        Opcode::LoadSuperAttr if argument & 1 != 0 => load_super_method(top, argument >> 2, frame, vm)?,
        Opcode::BinarySlice => top.replace(3, slice(top, vm)?),
        Opcode::CallFunctionEx => return Some(call_with_stars(top, vm)?.map(|result| top.replace(4, result))),
        Opcode::MapAdd => {
            let (dict, key) = (exact::<PyDict>(top.get(argument + 2)?)?, top.get(2)?);
            return Some(dict.entries.insert(vm, key, top.take(1)?).map(|()| drop(top.take(2))));
        }
        _ => return None,
    }
    Some(Ok(()))
}

/// Says whether the evaluator can go on. If not, the frame is ready for the next instruction.
#[inline(never)]
pub(super) fn run(at: Cursor, frame: Frame, vm: &VirtualMachine) -> PyResult<bool> {
    let op = at.op();
    let ([code, before, after, _], argument) = (op.a.0.to_le_bytes(), op.b.0.cast_unsigned());
    // SAFETY: `pack` made the byte from an instruction.
    let instruction = unsafe { std::mem::transmute::<u8, Instruction>(code) };
    let (opcode, top) = (instruction.as_opcode(), Top { at, end: frame.variables().len() + usize::from(before) });
    let depth = if let Some(outcome) = run_simply(opcode, argument as usize, top, frame, vm) {
        outcome.map(|()| usize::from(after))?
    } else {
        frame.set_depth(before.into());
        frame.executing(vm).execute_instruction(instruction, argument.into(), &mut false, vm)?;
        frame.depth()
    };
    let is_call = matches!(opcode, Opcode::Call | Opcode::CallKw | Opcode::CallFunctionEx | Opcode::ImportName);
    frame.set_depth(0);
    if depth == usize::from(after) && !(is_call && super::dispatch::needs_attention(vm) && super::dispatch::attend(vm)?)
    {
        return Ok(true);
    }
    frame.set_depth(depth);
    frame.get().lasti.store(op.target.0.cast_unsigned(), Relaxed);
    Ok(false)
}
