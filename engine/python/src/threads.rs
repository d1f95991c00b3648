//! The threads that guest code starts. Each belongs to the run that started it, and ends when that run is stopped.

use std::any::Any;
use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use heimdall_runtime::{CLEAN_UP_TIME, Limits};
use parking_lot::Mutex;
use rustpython_vm::function::FuncArgs;
use rustpython_vm::heimdall::hooks::Adoption;
use rustpython_vm::stdlib::_thread::get_ident;
use rustpython_vm::{PyResult, VirtualMachine};

use super::interrupt::{Cause, Interrupt};
use super::process::Process;

/// How long threads get to end once they can no longer refuse.
const LAST_MOMENT: Duration = Duration::from_millis(100);
const SAMPLING: Duration = Duration::from_millis(1);

thread_local! {
    static CURRENT: RefCell<Weak<GuestThread>> = const { RefCell::new(Weak::new()) };
}

#[derive(Default)]
pub(super) struct Threads {
    /// Each thread keeps its own entry alive.
    all: Mutex<Vec<Weak<GuestThread>>>,
    present_run: Mutex<Arc<Run>>,
}

#[derive(Default)]
struct Run {
    is_over: AtomicBool,
}

pub(super) struct GuestThread {
    pub interrupt: Arc<Interrupt>,
    run: Arc<Run>,
    /// What `_thread.get_ident` gives on it.
    ident: AtomicU64,
}

impl GuestThread {
    /// The calling thread, unless it is an interpreter's main one.
    pub fn current() -> Option<Arc<Self>> {
        CURRENT.try_with(|current| current.borrow().upgrade()).ok()?
    }

    /// Whether the run that started it has ended, so that no stop of a later one concerns it.
    pub fn has_outlived_its_run(&self) -> bool {
        self.run.is_over.load(Relaxed)
    }
}

impl Threads {
    /// Enters a thread that the calling one is about to start.
    pub fn adopt(&self, vm: &VirtualMachine) -> Adoption {
        let run = GuestThread::current().map_or_else(|| self.present_run.lock().clone(), |parent| parent.run.clone());
        let child = Arc::new(GuestThread { interrupt: Interrupt::for_new_thread(&vm.state), run, ident: 0.into() });
        self.all.lock().push(Arc::downgrade(&child));
        Box::new(move || -> Box<dyn Any> {
            child.ident.store(get_ident(), Relaxed);
            CURRENT.set(Arc::downgrade(&child));
            Box::new(child)
        })
    }

    fn alive(&self) -> Vec<Arc<GuestThread>> {
        let mut all = self.all.lock();
        all.retain(|thread| thread.strong_count() > 0);
        all.iter().filter_map(Weak::upgrade).collect()
    }

    pub fn exist(&self) -> bool {
        !self.alive().is_empty()
    }

    pub fn find(&self, ident: u64) -> Option<Arc<GuestThread>> {
        self.alive().into_iter().find(|thread| thread.ident.load(Relaxed) == ident)
    }

    /// Takes the next step towards stopping the present run's threads, and says whether there are any.
    pub fn nudge(&self) -> bool {
        let ours = self.alive().into_iter().filter(|thread| !thread.has_outlived_its_run());
        ours.map(|thread| thread.interrupt.nudge(Cause::Exit)).count() > 0
    }

    /// Ends the present run. If it was stopped, its threads end first. The caller must not hold the GIL.
    pub fn end_run(&self, was_stopped: bool) {
        if was_stopped && !wait_until(CLEAN_UP_TIME + LAST_MOMENT, || !self.nudge()) {
            let ours = self.alive().into_iter().filter(|thread| !thread.has_outlived_its_run());
            ours.for_each(|thread| thread.interrupt.insist(Cause::Exit));
        }
        std::mem::take(&mut *self.present_run.lock()).is_over.store(true, Relaxed);
    }

    /// Stops every thread as the end of a process would, and says whether there are any.
    pub fn kill_all(&self) -> bool {
        self.alive().iter().map(|thread| thread.interrupt.insist(Cause::Exit)).count() > 0
    }

    /// Kills them, and says whether they have gone. The caller must not hold the GIL.
    pub fn kill_all_and_wait(&self) -> bool {
        wait_until(CLEAN_UP_TIME, || !self.kill_all())
    }
}

fn wait_until(most: Duration, condition: impl Fn() -> bool) -> bool {
    let start = Instant::now();
    while !condition() {
        if start.elapsed() > most {
            return false;
        }
        thread::sleep(SAMPLING);
    }
    true
}

pub(super) fn limit(limits: Limits, vm: &VirtualMachine) -> PyResult<()> {
    let module = vm.import("_thread", 0)?;
    for name in ["start_joinable_thread", "start_new_thread"] {
        let original = module.get_attr(name, vm)?;
        let start = move |args: FuncArgs, vm: &VirtualMachine| -> PyResult {
            let most = limits.python_threads;
            if Process::of(vm)?.threads.alive().len() >= most {
                let hint = limits.shell.raised_by("Limits::python_threads");
                return Err(vm.new_runtime_error(format!("can't start new thread: {most} are running {hint}")));
            }
            original.call(args, vm)
        };
        module.set_attr(name, vm.new_function(name, start), vm)?;
    }
    module.set_attr("start_new", module.get_attr("start_new_thread", vm)?, vm)
}
