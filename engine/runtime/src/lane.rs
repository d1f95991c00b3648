//! One language's thread, which takes its runs one after another.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{io, thread};

use heimdall_base::{CancelToken, Monitor};
use heimdall_command::STACK_SIZE;

use crate::watchdog::{CLEAN_UP_TIME, Damage, PATIENCE, Watchdog};
use crate::{Allocator, Call, Code, Job, Language, Limits, Options, Outcome, Run, Stop};

/// What a run may add when the memory limit is passed already. Without it, `del big` would be stopped too.
const MEMORY_SLACK: usize = 32 << 20;
/// An interpreter starts in milliseconds, unless it waits for another that is stuck.
const TIME_TO_PREPARE: Duration = Duration::from_secs(30);

/// Called at the start of each lane's thread. All other threads that run guest code descend from those.
pub type ThreadHook = Arc<dyn Fn() -> io::Result<()> + Send + Sync>;

/// Makes a language on its lane's thread.
type Start = Box<dyn FnOnce() -> Box<dyn Language> + Send>;

struct Task {
    job: Arc<Job>,
    call: Call,
}

/// One language's thread. It starts with the first run, and ends after the last once this is dropped.
pub struct Lane {
    name: &'static str,
    time: Option<Duration>,
    catches_interrupts: bool,
    queue: Monitor<Queue>,
    hook: ThreadHook,
    watchdog: Arc<Watchdog>,
    limits: Limits,
}

struct Queue {
    tasks: VecDeque<Task>,
    /// Here until the first run starts the thread.
    unstarted: Option<Start>,
    /// Present while the thread is stuck in a run that was given up.
    stuck: Option<Damage>,
    /// Why the thread could not start.
    failure: Option<String>,
    closed: bool,
}

impl Lane {
    /// A lane for the language that `start` makes, whose runs may take `time` unless they say otherwise.
    pub fn new<L: Language>(
        name: &'static str,
        start: impl FnOnce() -> L + Send + 'static,
        time: Option<Duration>,
        hook: ThreadHook,
        watchdog: Arc<Watchdog>,
        limits: Limits,
    ) -> Self {
        let unstarted: Option<Start> = Some(Box::new(|| Box::new(start())));
        let queue =
            Monitor::new(Queue { tasks: VecDeque::new(), unstarted, stuck: None, failure: None, closed: false });
        Self { name, time, catches_interrupts: L::catches_interrupts(), queue, hook, watchdog, limits }
    }

    /// The language's name, which is also that of its thread.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Queues a run, and returns at once.
    pub fn start(&self, code: Code, options: Options) -> Run {
        let Options { timeout, file_name, directory, input, input_stays_open, streams, interactive } = options;
        let has_input = input.is_some() || streams.is_some();
        let job = Job::new(input.unwrap_or_default(), input_stays_open, self.limits.output);
        if self.catches_interrupts {
            job.on_interrupt(|| ());
        }
        let (streams, time) = (streams.unwrap_or_else(|| job.streams(has_input)), timeout.unwrap_or(self.time));
        let call = Call { code, file_name, directory, streams, has_input, interactive, time };
        let unstarted = self.queue.update(|queue| {
            queue.tasks.push_back(Task { job: job.clone(), call });
            queue.refuse_if_unable();
            queue.unstarted.take()
        });
        if let Some(start) = unstarted
            && let Err(error) = self.spawn(start)
        {
            self.queue.update(|queue| queue.fail(&error));
        }
        Run(job)
    }

    fn spawn(&self, start: Start) -> io::Result<()> {
        let (queue, watchdog, hook) = (self.queue.clone(), self.watchdog.clone(), self.hook.clone());
        let worker = Worker { queue, watchdog, memory_limit: self.limits.memory };
        let serve = move || match hook() {
            Ok(()) => worker.serve(&mut *start()),
            Err(error) => worker.queue.update(|queue| queue.fail(&error)),
        };
        thread::Builder::new().name(self.name.into()).stack_size(STACK_SIZE).spawn(serve).map(drop)
    }
}

impl Drop for Lane {
    fn drop(&mut self) {
        self.queue.update(|queue| queue.closed = true);
    }
}

impl Queue {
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

struct Worker {
    queue: Monitor<Queue>,
    watchdog: Arc<Watchdog>,
    memory_limit: usize,
}

impl Worker {
    fn serve(&self, language: &mut dyn Language) {
        let never = CancelToken::new();
        let next = |queue: &mut Queue| queue.tasks.pop_front().map(Some).or(queue.closed.then_some(None));
        while let Ok(Some(Some(task))) = self.queue.wait(&never, None, next) {
            if task.job.begin() {
                self.run(language, task);
            }
        }
    }

    fn run(&self, language: &mut dyn Language, Task { job, call }: Task) {
        let mut _watch = self.watchdog.watch(self.guard(job.clone(), Some(TIME_TO_PREPARE)));
        let ran = catch_unwind(AssertUnwindSafe(|| match language.prepare() {
            Ok(()) if job.cancel.is_cancelled() => Outcome::default(),
            Ok(()) => {
                _watch = self.watchdog.watch(self.guard(job.clone(), call.time));
                language.run(call, &job)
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
