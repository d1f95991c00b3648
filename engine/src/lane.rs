//! One language's thread, which takes its runs one after another.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{io, thread};

use heimdall_shell::{CancelToken, Monitor, STACK_SIZE};

use crate::run::Job;
use crate::watchdog::{CLEAN_UP_TIME, Damage, PATIENCE, Watchdog};
use crate::{Allocator, Outcome, Stop};

/// What a run may add when the memory limit is passed already. Without it, `del big` would be stopped too.
const MEMORY_SLACK: usize = 32 << 20;
/// An interpreter starts in milliseconds, unless it waits for another that is stuck.
const TIME_TO_PREPARE: Duration = Duration::from_secs(30);

/// Called at the start of each lane's thread. All other threads that run guest code descend from those.
pub(crate) type ThreadHook = Arc<dyn Fn() -> io::Result<()> + Send + Sync>;

/// The lasting state of a language.
pub(crate) trait Language: 'static {
    /// What crosses to the lane's thread, which the language itself need never leave.
    type Setup: Send;

    fn new(setup: Self::Setup) -> Self;

    /// Gets ready for a run, before its clock starts.
    fn prepare(&mut self) -> Result<(), String> {
        Ok(())
    }

    /// Puts things in order after a run, before anyone hears that it has ended. One that was given up has no outcome.
    fn conclude(&mut self, panicked: bool, outcome: Option<&mut Outcome>);
}

type Work<L> = Box<dyn FnOnce(&mut L, &Arc<Job>) -> Outcome + Send>;

struct Task<L> {
    job: Arc<Job>,
    timeout: Option<Duration>,
    work: Work<L>,
}

pub(crate) struct Lane<L: Language> {
    name: &'static str,
    queue: Monitor<Queue<L>>,
    hook: ThreadHook,
    watchdog: Arc<Watchdog>,
    memory_limit: usize,
}

struct Queue<L: Language> {
    tasks: VecDeque<Task<L>>,
    /// Here until the first run starts the thread.
    unstarted: Option<L::Setup>,
    /// Present while the thread is stuck in a run that was given up.
    stuck: Option<Damage>,
    /// Why the thread could not start.
    failure: Option<String>,
    closed: bool,
}

impl<L: Language> Lane<L> {
    pub fn new(
        name: &'static str,
        setup: L::Setup,
        hook: ThreadHook,
        watchdog: Arc<Watchdog>,
        memory_limit: usize,
    ) -> Self {
        let queue = Queue { tasks: VecDeque::new(), unstarted: Some(setup), stuck: None, failure: None, closed: false };
        Self { name, queue: Monitor::new(queue), hook, watchdog, memory_limit }
    }

    pub fn submit(
        &self,
        job: Arc<Job>,
        timeout: Option<Duration>,
        work: impl FnOnce(&mut L, &Arc<Job>) -> Outcome + Send + 'static,
    ) {
        let unstarted = self.queue.update(|queue| {
            queue.tasks.push_back(Task { job, timeout, work: Box::new(work) });
            queue.refuse_if_unable();
            queue.unstarted.take()
        });
        let Some(setup) = unstarted else { return };
        let worker =
            Worker { queue: self.queue.clone(), watchdog: self.watchdog.clone(), memory_limit: self.memory_limit };
        let hook = self.hook.clone();
        let started =
            thread::Builder::new().name(self.name.into()).stack_size(STACK_SIZE).spawn(move || match hook() {
                Ok(()) => worker.serve(L::new(setup)),
                Err(error) => worker.queue.update(|queue| queue.fail(&error)),
            });
        if let Err(error) = started {
            self.queue.update(|queue| queue.fail(&error));
        }
    }

    /// Ends the thread once the waiting runs are done.
    pub fn close(&self) {
        self.queue.update(|queue| queue.closed = true);
    }
}

impl<L: Language> Queue<L> {
    fn fail(&mut self, error: &io::Error) {
        self.failure = Some(format!("cannot start a thread for this run: {error}"));
        self.refuse_if_unable();
    }

    fn refuse_if_unable(&mut self) {
        let outcome = match (&self.failure, &self.stuck) {
            (Some(failure), _) => Outcome::failed(failure.clone()),
            (None, Some(_)) => Outcome::stopped(Stop::Busy),
            (None, None) => return,
        };
        self.tasks.drain(..).for_each(|task| task.job.end(outcome.clone()));
    }
}

struct Worker<L: Language> {
    queue: Monitor<Queue<L>>,
    watchdog: Arc<Watchdog>,
    memory_limit: usize,
}

impl<L: Language> Worker<L> {
    fn serve(&self, mut language: L) {
        let never = CancelToken::new();
        let next = |queue: &mut Queue<L>| queue.tasks.pop_front().map(Some).or(queue.closed.then_some(None));
        while let Ok(Some(Some(task))) = self.queue.wait(&never, None, next) {
            if task.job.begin() {
                self.run(&mut language, task);
            }
        }
    }

    fn run(&self, language: &mut L, Task { job, timeout, work }: Task<L>) {
        let mut _watch = self.watchdog.watch(self.guard(job.clone(), Some(TIME_TO_PREPARE)));
        let ran = catch_unwind(AssertUnwindSafe(|| match language.prepare() {
            Ok(()) if job.cancel.is_cancelled() => Outcome::default(),
            Ok(()) => {
                _watch = self.watchdog.watch(self.guard(job.clone(), timeout));
                work(language, &job)
            }
            Err(failure) => Outcome::failed(failure),
        }));
        let panicked = ran.is_err();
        if panicked {
            job.stop(Stop::Crashed);
        }
        let mut outcome = ran.unwrap_or_default();
        language.conclude(panicked, self.queue.peek(|queue| queue.stuck.is_none()).then_some(&mut outcome));
        if let Err(error) = job.scope.finish() {
            outcome.status = outcome.status.max(1);
            outcome.error.get_or_insert(format!("a file that was left open could not be saved: {error}"));
        }
        self.queue.update(|queue| {
            queue.stuck = None;
            job.end(outcome);
        });
    }

    /// The check that stops `job` at a limit, and gives it up if it will not stop.
    fn guard(&self, job: Arc<Job>, timeout: Option<Duration>) -> impl Fn(Instant) + Send + Sync + 'static {
        let (queue, watchdog, limit) = (self.queue.clone(), self.watchdog.clone(), self.memory_limit);
        let (started, most_memory) = (Instant::now(), limit.max(Allocator::used() + MEMORY_SLACK));
        move |now| match job.silent_since() {
            Some(since) if now > since + PATIENCE => {
                job.give_up();
                queue.update(|queue| {
                    if job.silent_since().is_some() {
                        queue.stuck = Some(watchdog.damage());
                        queue.refuse_if_unable();
                        job.end(Outcome::default());
                    }
                });
            }
            Some(since) if now >= since + CLEAN_UP_TIME => job.end_clean_up(),
            Some(_) => {}
            None if Allocator::used() > most_memory => job.stop(Stop::Memory(limit)),
            None => timeout.filter(|&it| now - started >= it).into_iter().for_each(|it| job.stop(Stop::Timeout(it))),
        }
    }
}
