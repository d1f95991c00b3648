//! A code object's instructions, with the depth of the stack before each and the places that are jumped to.

use crate::builtins::PyCode;
use crate::bytecode::{self, Instruction, Opcode};

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub instruction: Instruction,
    pub opcode: Opcode,
    pub argument: u32,
    /// The indexes of its first `EXTENDED_ARG`, of itself, and of what follows its caches.
    pub start: usize,
    pub index: usize,
    pub next: usize,
    /// It has none if it cannot be reached.
    pub depth: Option<u8>,
    /// Control can come here from elsewhere, or the handler of exceptions changes here.
    pub is_label: bool,
}

impl Step {
    /// The index that it may jump to.
    pub fn destination(&self) -> Option<usize> {
        use Opcode::*;
        let distance = self.argument as usize;
        match self.opcode {
            JumpBackward | JumpBackwardNoInterrupt => Some(self.next.wrapping_sub(distance)),
            // It goes past the `END_FOR`.
            ForIter => Some(self.next + distance + 1),
            JumpForward | PopJumpIfFalse | PopJumpIfTrue | PopJumpIfNone | PopJumpIfNotNone | Send => {
                Some(self.next + distance)
            }
            _ => None,
        }
    }

    pub fn falls_through(&self) -> bool {
        use Opcode::*;
        !matches!(
            self.opcode,
            JumpForward | JumpBackward | JumpBackwardNoInterrupt | ReturnValue | RaiseVarargs | Reraise
        )
    }

    pub fn depth_after(&self) -> Option<u8> {
        u8::try_from(i32::from(self.depth?) + self.instruction.stack_effect(self.argument)).ok()
    }
}

fn decode(code: &PyCode) -> Vec<Step> {
    let (mut steps, mut start, mut index, mut argument) = (Vec::new(), 0, 0, 0u32);
    while let Some(unit) = code.instructions.get(index) {
        let instruction = unit.op.deoptimize();
        argument = argument << 8 | u32::from(u8::from(unit.arg));
        let (opcode, next) = (instruction.as_opcode(), index + 1 + instruction.cache_entries());
        if !matches!(opcode, Opcode::ExtendedArg) {
            steps.push(Step { instruction, opcode, argument, start, index, next, depth: None, is_label: false });
            (start, argument) = (next, 0);
        }
        index = next;
    }
    steps
}

/// Gives `None` for code that the compiler would not have made, and for a very deep stack.
pub(super) fn analyse(code: &PyCode) -> Option<Vec<Step>> {
    let mut steps = decode(code);
    let find = |steps: &[Step], index: usize| steps.binary_search_by_key(&index, |step| step.start).ok();
    let mut pending = vec![(0, 0)];
    for handler in bytecode::decode_exception_table(&code.exceptiontable) {
        let depth = u8::try_from(usize::from(handler.depth) + 1 + usize::from(handler.push_lasti)).ok()?;
        pending.push((handler.target as usize, depth));
        for edge in [handler.start, handler.end] {
            if let Some(step) = find(&steps, edge as usize) {
                steps[step].is_label = true;
            }
        }
    }
    while let Some((index, mut depth)) = pending.pop() {
        let first = find(&steps, index)?;
        steps[first].is_label = true;
        for number in first.. {
            let step = steps.get_mut(number).filter(|_| u32::from(depth) <= code.max_stackdepth)?;
            if let Some(known) = step.depth.replace(depth) {
                (known == depth).then_some(())?;
                break;
            }
            let after = step.depth_after()?;
            pending.extend(
                step.destination().map(|to| (to, if matches!(step.opcode, Opcode::ForIter) { depth } else { after })),
            );
            if !step.falls_through() {
                break;
            }
            depth = after;
        }
    }
    Some(steps)
}
