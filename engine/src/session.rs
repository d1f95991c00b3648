//! Languages on one filesystem.

use std::sync::Arc;

use heimdall_runtime::{Code, Lane, Watchdog};
use heimdall_vfs::Vfs;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::{Builder, Limits, Output, Request, Run, bash};

/// Files, a bash and a Python, whose state lasts until the session is dropped.
///
/// Any number of threads may share it. Each language takes its runs one at a time, in order, and the two run side
/// by side. Python starts when it is first needed.
pub struct Session {
    pub(crate) fs: Vfs,
    pub(crate) watchdog: Arc<Watchdog>,
    /// One for each language.
    pub(crate) lanes: Vec<Lane>,
    pub(crate) saved_shell: Arc<Mutex<Option<heimdall_shell::Snapshot>>>,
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
        let lane = self.lanes.iter().find(|lane| lane.name() == request.language);
        lane.expect("a build that can make the request has its language").start(request.code, request.options)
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
        self.ask(bash::NAME, Code::Prompt(typed.into()))
    }

    /// As [`bash_prompt`](Self::bash_prompt), for Python.
    #[cfg(feature = "python")]
    #[doc(hidden)]
    pub fn python_prompt(&self, typed: &str) -> Option<String> {
        self.ask(crate::python::NAME, Code::Prompt(typed.into()))
    }

    /// The names that a dotted name could be the start of.
    #[cfg(feature = "python")]
    #[doc(hidden)]
    pub fn python_completions(&self, start: &str) -> Vec<String> {
        let names = self.ask(crate::python::NAME, Code::Complete(start.into()));
        names.unwrap_or_default().lines().map(String::from).collect()
    }

    /// A question may run guest code, so it has a time limit even where runs have none.
    fn ask(&self, language: &'static str, question: Code) -> Option<String> {
        self.start(Request::new(language, question).timeout(Limits::default().bash_time)).wait().outcome.value
    }
}
