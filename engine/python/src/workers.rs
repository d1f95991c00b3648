//! Telling a `multiprocessing` worker that waits for a task from one that is at work. A pool may outlive its cell.

use std::sync::{Arc, Weak};

use rustpython_vm::VirtualMachine;
use rustpython_vm::vm::PyGlobalState;

use super::process::Process;

/// A look that finds it busy outweighs this many that do not, since a waiting thread wakes now and then.
const BUSY_WEIGHT: u32 = 9;
/// Half a second of work, at a look every 5 ms.
const MAX_LOAD: u32 = 100 * BUSY_WEIGHT;

pub(crate) struct Worker {
    process: Weak<Process>,
    interpreter: Weak<PyGlobalState>,
    load: u32,
}

impl Worker {
    pub fn new(process: &Arc<Process>, vm: &VirtualMachine) -> Self {
        Self { process: Arc::downgrade(process), interpreter: Arc::downgrade(&vm.state), load: 0 }
    }

    /// Takes one more look, and says whether the last looks have found it at work.
    pub fn keeps_working(&mut self) -> bool {
        let runs_code = self.interpreter.upgrade().is_some_and(|interpreter| interpreter.gil.holder().is_some());
        let is_busy = runs_code || self.process.upgrade().is_some_and(|process| process.children.exist());
        self.load = if is_busy { self.load.saturating_add(BUSY_WEIGHT) } else { self.load.saturating_sub(1) };
        self.load > MAX_LOAD
    }
}
