//! What all the subshells of a shell share, what those of one run share, and the limits on them.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use foldhash::HashMap;
use heimdall_base::{CancelToken, Monitor};
use heimdall_patterns::pattern::{self, Pattern};
use parking_lot::Mutex;

use super::pool::Pool;
use super::{Exec, Flow, Interp, Opt, Process, Spawner};

pub use heimdall_command::{Command, Descriptors, Limits, stack};

const FIRST_PID: u32 = 1000;
/// Linux's largest process id.
const PID_RANGE: u32 = 1 << 22;
const CACHED_PATTERNS: usize = 256;
const LONGEST_CACHED_PATTERN: usize = 1024;

pub(crate) struct Runtime {
    pub commands: BTreeMap<String, Box<dyn Command>>,
    pub limits: Limits,
    pub pool: Pool,
    /// The live processes, by their made-up ids.
    pub processes: Mutex<HashMap<u32, Weak<Process>>>,
    next_pid: AtomicU32,
    /// One cache for each combination of [`pattern::Options`].
    patterns: Mutex<[HashMap<Vec<u8>, Arc<Pattern>>; 4]>,
}

impl Runtime {
    pub fn new(
        commands: BTreeMap<String, Box<dyn Command>>,
        limits: Limits,
        spawner: Option<Box<dyn Spawner>>,
    ) -> Self {
        let (processes, next_pid, patterns) = Default::default();
        Self { commands, limits, pool: Pool::new(spawner), processes, next_pid, patterns }
    }

    pub fn new_pid(&self) -> u32 {
        FIRST_PID + self.next_pid.fetch_add(1, Ordering::Relaxed) % PID_RANGE
    }
}

/// One call of the shell, with all that it starts.
pub(crate) struct Run {
    pub runtime: Arc<Runtime>,
    /// A child of the caller's token.
    pub cancel: CancelToken,
    /// Ends the traps that run after a stop. Without it, none runs.
    pub clean_up: Option<CancelToken>,
    /// How many of its threads are at work.
    threads: Monitor<usize>,
    /// The limit that ended it.
    exceeded: OnceLock<String>,
}

/// Counts one of a run's threads for as long as it lives.
struct Working(Monitor<usize>);

impl Drop for Working {
    fn drop(&mut self) {
        self.0.update(|count| *count -= 1);
    }
}

impl Run {
    pub fn new(runtime: Arc<Runtime>, cancel: &CancelToken, clean_up: Option<CancelToken>) -> Arc<Self> {
        Arc::new(Self {
            runtime,
            cancel: cancel.child(),
            clean_up,
            threads: Monitor::new(0),
            exceeded: OnceLock::new(),
        })
    }

    /// The run for a trap after a stop, while there is time for one. Its threads count as this one's.
    pub fn for_clean_up(&self) -> Option<Arc<Self>> {
        let time = self.clean_up.as_ref().filter(|time| self.cancel.is_cancelled() && !time.is_cancelled())?;
        let (runtime, threads) = (self.runtime.clone(), self.threads.clone());
        Some(Arc::new(Self { runtime, cancel: time.child(), clean_up: None, threads, exceeded: OnceLock::new() }))
    }

    /// Stops the whole run. Failing one command would let a runaway script start the next.
    pub fn exceed(&self, message: impl Display) {
        self.exceeded.get_or_init(|| message.to_string());
        self.cancel.cancel();
    }

    /// Runs `task` on another thread, or stops the run if there is none to be had.
    pub fn spawn(&self, task: impl FnOnce() + Send + 'static) -> Exec<()> {
        self.threads.update(|count| *count += 1);
        let working = Working(self.threads.clone());
        let task = Box::new(move || {
            task();
            drop(working);
        });
        self.runtime.pool.spawn(self.runtime.limits.threads, task).map_err(|error| {
            // The system, too, can refuse a thread, and no setting of ours helps then.
            let hint = error.raw_os_error().map_or(self.runtime.limits.raised_by("Limits::threads"), |_| String::new());
            self.exceed(format_args!("fork: {error} {hint}"));
            Flow::Cancelled
        })
    }

    /// Waits until fewer than `count` of the run's threads are at work.
    pub fn wait_for_fewer_threads(&self, count: usize, cancel: &CancelToken) -> io::Result<()> {
        self.threads.wait(cancel, None, |working| (*working < count).then_some(())).map(drop)
    }

    /// Reports the limit that stopped the run, if one did, and returns whether one did.
    pub fn report_limit(&self, descriptors: &Descriptors, cancel: &CancelToken) -> bool {
        let Some(message) = self.exceeded.get() else { return false };
        // With standard error gone there is nobody left to tell.
        let _ = descriptors.get(2).and_then(|stderr| stderr.write(format!("bash: {message}\n").as_bytes(), cancel));
        true
    }

    pub fn check_nesting(&self, ancestors: u32) -> Exec<()> {
        if ancestors >= self.runtime.limits.nesting || stack::is_exhausted() {
            let hint = self.runtime.limits.raised_by("Limits::nesting");
            self.exceed(format_args!(
                "subshells and programs are nested too deeply: is there endless recursion? {hint}"
            ));
            return Err(Flow::Cancelled);
        }
        Ok(())
    }
}

impl Interp {
    #[inline]
    pub fn limits(&self) -> &Limits {
        &self.run.runtime.limits
    }

    #[cold]
    pub fn exceed(&self, message: impl Display) -> Flow {
        self.run.exceed(format_args!("line {}: {message}", self.line));
        Flow::Cancelled
    }

    #[inline]
    pub fn check_cancel(&self) -> Exec<()> {
        if self.cancel.is_cancelled() { Err(Flow::Cancelled) } else { Ok(()) }
    }

    pub fn check_stack(&self) -> Exec<()> {
        if stack::is_exhausted() {
            return Err(self.exceed("commands are nested too deeply: is there endless recursion?"));
        }
        Ok(())
    }

    pub(super) fn check_ancestors(&self) -> Exec<()> {
        self.run.check_nesting(self.position.ancestors)
    }

    #[inline]
    pub fn check_value_size(&self, bytes: usize) -> Exec<()> {
        let most = self.limits().value_bytes;
        if bytes > most {
            return Err(
                self.exceed(format_args!("a value is longer than the limit of {most} bytes: use a file or a pipe"))
            );
        }
        Ok(())
    }

    #[inline]
    pub fn check_word_count(&self, words: usize) -> Exec<()> {
        let most = self.limits().words;
        if words > most {
            return Err(self
                .exceed(format_args!("more words or array elements than the limit of {most}: use a loop or a pipe")));
        }
        Ok(())
    }

    /// A compiled pattern. It is extended if asked or under `extglob`, and may heed `nocasematch`.
    pub fn pattern(&self, text: &[u8], extended: bool, folds_case: bool) -> Arc<Pattern> {
        let text = &*self.as_characters(text);
        let options = pattern::Options {
            extended: extended || self.options.has(Opt::ExtGlob),
            ignore_case: folds_case && self.options.has(Opt::NoCaseMatch),
        };
        if text.len() > LONGEST_CACHED_PATTERN {
            return Arc::new(Pattern::new(text, options));
        }
        let mut caches = self.run.runtime.patterns.lock();
        let cache = &mut caches[usize::from(options.extended) * 2 + usize::from(options.ignore_case)];
        if let Some(pattern) = cache.get(text) {
            return pattern.clone();
        }
        if cache.len() >= CACHED_PATTERNS {
            cache.clear();
        }
        cache.entry(text.to_vec()).or_insert(Arc::new(Pattern::new(text, options))).clone()
    }
}
