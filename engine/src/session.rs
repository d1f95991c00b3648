//! Two languages on one filesystem.

use std::sync::Arc;

use heimdall_shell::Script;
use heimdall_vfs::Vfs;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::bash::Bash;
use crate::lane::Lane;
#[cfg(feature = "python")]
use crate::python::{self, Cell, Cells};
use crate::run::{Code, Job};
use crate::watchdog::Watchdog;
use crate::{Builder, Limits, Outcome, Output, Request, Run};

/// Files, a bash and a Python, whose state lasts until the session is dropped.
///
/// Any number of threads may share it. Each language takes its runs one at a time, in order, and the two run side
/// by side. Python starts when it is first needed.
pub struct Session {
    pub(crate) fs: Vfs,
    pub(crate) limits: Limits,
    pub(crate) watchdog: Arc<Watchdog>,
    pub(crate) bash: Lane<Bash>,
    pub(crate) saved_shell: Arc<Mutex<Option<heimdall_shell::Snapshot>>>,
    #[cfg(feature = "python")]
    pub(crate) python: Lane<Cells>,
}

/// The shell's state and the files in memory. It is for the same build to read, and is not a storage format.
#[derive(Deserialize, Serialize)]
pub struct Snapshot {
    pub(crate) shell: Option<heimdall_shell::Snapshot>,
    pub(crate) files: heimdall_vfs::Snapshot,
}

impl Session {
    /// Starts with an empty workspace in memory, and the default limits.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Runs a script, and waits for it.
    pub fn bash(&self, script: impl Into<Vec<u8>>) -> Output {
        self.start(Request::bash(script)).wait()
    }

    /// Runs a cell, and waits for it.
    #[cfg(feature = "python")]
    pub fn python(&self, code: impl Into<String>) -> Output {
        self.start(Request::python(code)).wait()
    }

    /// Starts a run, and returns at once.
    pub fn start(&self, request: Request) -> Run {
        let Request { code, timeout, directory, input, input_stays_open, streams, interactive } = request;
        let has_input = input.is_some() || streams.is_some();
        let job = Job::new(input.unwrap_or_default(), input_stays_open, self.limits.output);
        let streams = streams.unwrap_or_else(|| job.streams(has_input));
        let bash_time = timeout.unwrap_or(self.limits.bash_time);
        match code {
            Code::Bash(source) => {
                let script = directory.into_iter().fold(Script::new(source), Script::directory);
                let script = if interactive { script.interactive() } else { script };
                self.bash.submit(job.clone(), bash_time, |bash, job| bash.run_script(script, streams, job));
            }
            Code::Program(argv) => {
                self.bash.submit(job.clone(), bash_time, |bash, job| bash.run_program(argv, directory, streams, job));
            }
            #[cfg(feature = "python")]
            Code::Python { source, file_name, ends_interpreter } => {
                let streams = if has_input { streams } else { python::without_input(streams) };
                let time = timeout.unwrap_or(self.limits.python_time);
                let cell =
                    Cell { source, file_name, directory, streams, time, has_input, interactive, ends_interpreter };
                // Until the cell runs, an interrupt waits for it.
                job.on_interrupt(|| ());
                self.python.submit(job.clone(), time, |python, job| python.run(cell, job));
            }
        }
        Run(job)
    }

    /// The files, seen from the workspace.
    pub fn fs(&self) -> &Vfs {
        &self.fs
    }

    /// Whether code that could not be stopped still holds a thread. Only a new process frees it.
    pub fn is_damaged(&self) -> bool {
        self.watchdog.is_damaged()
    }

    /// What [`Builder::restore`] needs. It does not wait for runs: the shell is as the last finished one left it.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { shell: self.saved_shell.lock().clone(), files: self.fs.snapshot() }
    }

    /// The prompt to show when `typed` is all that was typed so far, or `None` if it is ready to run.
    #[doc(hidden)]
    pub fn bash_prompt(&self, typed: &str) -> Option<String> {
        let (job, typed) = (Job::new(Vec::new(), false, 0), typed.to_owned());
        let ask = move |bash: &mut Bash, job: &Arc<Job>| answer(bash.prompt(typed.as_bytes(), &job.cancel));
        self.bash.submit(job.clone(), Limits::default().bash_time, ask);
        Run(job).wait().outcome.value
    }

    /// As [`bash_prompt`](Self::bash_prompt), for Python.
    #[cfg(feature = "python")]
    #[doc(hidden)]
    pub fn python_prompt(&self, typed: &str) -> Option<String> {
        self.ask_python("prompt", typed)
    }

    /// The names that a dotted name could be the start of.
    #[cfg(feature = "python")]
    #[doc(hidden)]
    pub fn python_completions(&self, start: &str) -> Vec<String> {
        self.ask_python("complete", start).unwrap_or_default().lines().map(String::from).collect()
    }

    #[cfg(feature = "python")]
    fn ask_python(&self, function: &'static str, text: &str) -> Option<String> {
        let (job, text) = (Job::new(Vec::new(), false, 0), text.to_owned());
        self.python.submit(job.clone(), Limits::default().python_time, move |python, job| {
            answer(python.ask(function, &text, job))
        });
        Run(job).wait().outcome.value
    }
}

fn answer(value: Option<String>) -> Outcome {
    Outcome { value, ..Outcome::default() }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.bash.close();
        #[cfg(feature = "python")]
        self.python.close();
    }
}
