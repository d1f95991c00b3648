//! The threads that guest code starts. They get no signals, so all that can be done to one is to park it for good.

use std::sync::atomic::Ordering;
use std::thread;
use std::time::{Duration, Instant};

use rustpython_vm::common::rc::PyRc;
use rustpython_vm::function::FuncArgs;
use rustpython_vm::vm::PyGlobalState;
use rustpython_vm::vm::thread::ThreadState;
use rustpython_vm::{Interpreter, PyResult, VirtualMachine};

use super::interrupt::Interrupt;
use heimdall_runtime::Limits;

/// How long threads get to come to rest after their run was stopped.
const SETTLING: Duration = Duration::from_millis(200);
const SAMPLING: Duration = Duration::from_millis(4);

#[derive(Clone)]
pub(super) struct Threads(PyRc<PyGlobalState>);

impl Threads {
    pub fn of(interpreter: &Interpreter) -> Self {
        Self(interpreter.global_state.clone())
    }

    pub fn exist(&self) -> bool {
        self.0.thread_count.load() > 0
    }

    /// Whether one is running Python code at this moment, and not waiting.
    pub fn are_busy(&self) -> bool {
        let main = self.0.main_thread_ident.load();
        self.0.thread_frames.try_lock().is_some_and(|threads| {
            let mut others = threads.iter().filter(|(id, _)| **id != main);
            others.any(|(_, slot)| slot.state.load(Ordering::Relaxed) == ThreadState::Attached as i32)
        })
    }

    /// Watches for a moment, and says whether they are still at work by its end.
    pub fn keep_running(&self) -> bool {
        let (start, mut samples, mut busy) = (Instant::now(), 0, 0);
        while self.exist() && (start.elapsed() < SETTLING || samples < 4) {
            thread::sleep(SAMPLING);
            if start.elapsed() > SETTLING / 2 {
                samples += 1;
                busy += u32::from(self.are_busy());
            }
        }
        self.exist() && busy * 4 > samples
    }

    /// Parks each at its next instruction, with its locks held. The interpreter cannot be used again.
    pub fn park(&self, interrupt: &Interrupt) {
        self.0.finalizing.store(true, Ordering::Release);
        interrupt.wake_all_threads();
    }

    pub fn are_parked(&self) -> bool {
        self.0.finalizing.load(Ordering::Acquire)
    }
}

pub(super) fn limit(limits: Limits, vm: &VirtualMachine) -> PyResult<()> {
    let module = vm.import("_thread", 0)?;
    for name in ["start_joinable_thread", "start_new_thread"] {
        let original = module.get_attr(name, vm)?;
        let start = move |args: FuncArgs, vm: &VirtualMachine| -> PyResult {
            let most = limits.python_threads;
            if vm.state.thread_count.load() >= most {
                let hint = limits.shell.raised_by("Limits::python_threads");
                return Err(vm.new_runtime_error(format!("can't start new thread: {most} are running {hint}")));
            }
            original.call(args, vm)
        };
        module.set_attr(name, vm.new_function(name, start), vm)?;
    }
    module.set_attr("start_new", module.get_attr("start_new_thread", vm)?, vm)
}
