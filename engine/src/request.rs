//! What to run.

use std::time::Duration;

use heimdall_runtime::{Code, Options};
use heimdall_shell::Descriptors;

use crate::{Stream, bash};

/// Code to run, and what holds for this run only.
#[must_use]
pub struct Request {
    /// The name of the lane that takes it.
    pub(crate) language: &'static str,
    pub(crate) code: Code,
    pub(crate) options: Options,
}

impl Request {
    /// A script for the session's bash, whose variables, functions and directory last.
    pub fn bash(script: impl Into<Vec<u8>>) -> Self {
        Self::new(bash::NAME, Code::Source(script.into()))
    }

    /// A cell for the session's Python, whose globals last. It starts in the workspace.
    #[cfg(feature = "python")]
    pub fn python(code: impl Into<String>) -> Self {
        Self::new(crate::python::NAME, Code::Source(code.into().into()))
    }

    /// Runs Python's exit handlers and drops its variables, so that the next cell gets a new interpreter.
    #[cfg(feature = "python")]
    pub fn python_reset() -> Self {
        Self::new(crate::python::NAME, Code::Reset).interactive()
    }

    /// One command with its arguments, such as `["python3", "job.py"]`. Nothing in them is expanded.
    pub fn program(arguments: impl IntoIterator<Item = impl Into<Vec<u8>>>) -> Self {
        Self::new(bash::NAME, Code::Program(arguments.into_iter().map(Into::into).collect()))
    }

    pub(crate) fn new(language: &'static str, code: Code) -> Self {
        Self { language, code, options: Options::default() }
    }

    /// What tracebacks call a Python cell, instead of `<exec>`.
    #[cfg(feature = "python")]
    pub fn file_name(mut self, name: impl Into<String>) -> Self {
        self.options.file_name = Some(name.into());
        self
    }

    /// Replaces the session's time limit. The clock starts when the run does, not while it waits its turn.
    pub fn timeout(mut self, timeout: impl Into<Option<Duration>>) -> Self {
        self.options.timeout = Some(timeout.into());
        self
    }

    /// Runs in this directory, and leaves the lasting one as it was.
    pub fn directory(mut self, directory: impl Into<Vec<u8>>) -> Self {
        self.options.directory = Some(directory.into());
        self
    }

    /// The standard input. Without one, bash reads nothing and Python's `input()` raises `OSError`.
    pub fn stdin(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.options.input = Some(bytes.into());
        self
    }

    /// Keeps standard input open for [`Run::feed`](crate::Run::feed).
    pub fn open_stdin(mut self) -> Self {
        self.options.input.get_or_insert_default();
        self.options.input_stays_open = true;
        self
    }

    /// Connects the run to these streams, so that it yields no output of its own.
    pub fn streams(mut self, stdin: Stream, stdout: Stream, stderr: Stream) -> Self {
        self.options.streams = Some(Descriptors::standard(stdin, stdout, stderr));
        self
    }

    /// Treats the code as typed at a prompt. bash's options, traps and jobs outlast it. Python's directory lasts, its
    /// final value goes to `sys.displayhook`, its threads can print after it, and `sys.exit` ends the interpreter.
    pub fn interactive(mut self) -> Self {
        self.options.interactive = true;
        self
    }
}
