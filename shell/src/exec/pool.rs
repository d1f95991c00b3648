//! The threads that run pipeline stages and background jobs.

use std::collections::VecDeque;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use heimdall_command::STACK_SIZE;
use heimdall_command::stack::StackMark;
use parking_lot::{Condvar, Mutex, MutexGuard};

/// How long a thread waits for more work before it ends.
const PATIENCE: Duration = Duration::from_secs(10);

type Task = Box<dyn FnOnce() + Send>;

/// Starts the shell's threads. Any `Fn(Box<dyn FnOnce() + Send>) -> io::Result<()>` is one.
pub trait Spawner: Send + Sync {
    /// Runs `work` on a new thread with a stack of at least [`STACK_SIZE`].
    fn spawn(&self, work: Box<dyn FnOnce() + Send>) -> io::Result<()>;
}

impl<F: Fn(Task) -> io::Result<()> + Send + Sync> Spawner for F {
    fn spawn(&self, work: Task) -> io::Result<()> {
        self(work)
    }
}

fn plain_thread(work: Task) -> io::Result<()> {
    std::thread::Builder::new().name("shell".into()).stack_size(STACK_SIZE).spawn(work).map(drop)
}

/// Every task gets a thread at once, since tasks wait on each other. Idle threads are used again.
pub(crate) struct Pool {
    spawner: Box<dyn Spawner>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    work_came: Condvar,
}

#[derive(Default)]
struct State {
    /// Each task here has an idle thread set aside for it.
    tasks: VecDeque<Task>,
    idle: usize,
    busy: usize,
    closed: bool,
}

impl Pool {
    pub fn new(spawner: Option<Box<dyn Spawner>>) -> Self {
        Self { spawner: spawner.unwrap_or_else(|| Box::new(plain_thread)), shared: Arc::default() }
    }

    pub fn spawn(&self, most: usize, task: Task) -> io::Result<()> {
        let mut state = self.shared.state.lock();
        if state.busy >= most {
            return Err(io::Error::other(format!("more than {most} jobs and pipeline stages would run at once")));
        }
        state.busy += 1;
        if state.idle > state.tasks.len() {
            state.tasks.push_back(task);
            drop(state);
            self.shared.work_came.notify_one();
            return Ok(());
        }
        drop(state);
        let shared = self.shared.clone();
        self.spawner.spawn(Box::new(move || shared.work(task))).inspect_err(|_| self.shared.state.lock().busy -= 1)
    }
}

impl Shared {
    fn work(&self, first: Task) {
        let _mark = StackMark::here();
        let mut next = Some(first);
        while let Some(task) = next {
            // Whoever waits for the task learns of a panic from the drop of its handles.
            let _ = catch_unwind(AssertUnwindSafe(task));
            let mut state = self.state.lock();
            state.busy -= 1;
            state.idle += 1;
            next = self.wait_for_task(&mut state);
            state.idle -= 1;
        }
    }

    fn wait_for_task(&self, state: &mut MutexGuard<State>) -> Option<Task> {
        self.work_came.wait_while_for(state, |state| state.tasks.is_empty() && !state.closed, PATIENCE);
        state.tasks.pop_front()
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.shared.state.lock().closed = true;
        self.shared.work_came.notify_all();
    }
}
