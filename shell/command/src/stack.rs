//! Measuring the stack, so that no mix of functions, `eval` and subshells can overflow it.

use std::cell::Cell;

/// The stack that a thread needs to run a shell, in bytes. Only what is used takes memory.
pub const STACK_SIZE: usize = 64 << 20;
/// What recursion may use. The rest is for the parser and for the command at the deepest point.
const BUDGET: usize = 40 << 20;

thread_local! {
    /// Where this thread first entered the shell.
    static BASE: Cell<Option<usize>> = const { Cell::new(None) };
}

fn here() -> usize {
    let local = 0u8;
    std::ptr::from_ref(std::hint::black_box(&local)).addr()
}

/// Marks the start of the shell's use of this thread, unless an outer run has.
pub struct StackMark(Option<usize>);

impl StackMark {
    pub fn here() -> Self {
        Self(BASE.replace(Some(BASE.get().unwrap_or_else(here))))
    }
}

impl Drop for StackMark {
    fn drop(&mut self) {
        BASE.set(self.0);
    }
}

pub fn is_exhausted() -> bool {
    BASE.get().is_some_and(|base| base.abs_diff(here()) > BUDGET)
}
