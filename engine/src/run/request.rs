//! What to run.

use std::time::Duration;

use heimdall_shell::Descriptors;

use crate::Stream;

/// Code to run, and what holds for this run only.
#[must_use]
pub struct Request {
    pub(crate) code: Code,
    /// Replaces the session's limit.
    pub(crate) timeout: Option<Option<Duration>>,
    pub(crate) directory: Option<Vec<u8>>,
    pub(crate) input: Option<Vec<u8>>,
    pub(crate) input_stays_open: bool,
    pub(crate) streams: Option<Descriptors>,
    pub(crate) interactive: bool,
}

pub(crate) enum Code {
    Bash(Vec<u8>),
    Program(Vec<Vec<u8>>),
    #[cfg(feature = "python")]
    Python {
        source: String,
        file_name: String,
        ends_interpreter: bool,
    },
}

impl Request {
    /// A script for the session's bash, whose variables, functions and directory last.
    pub fn bash(script: impl Into<Vec<u8>>) -> Self {
        Self::new(Code::Bash(script.into()))
    }

    /// A cell for the session's Python, whose globals last. It starts in the workspace.
    #[cfg(feature = "python")]
    pub fn python(code: impl Into<String>) -> Self {
        Self::new(Code::Python { source: code.into(), file_name: "<exec>".into(), ends_interpreter: false })
    }

    /// Runs Python's exit handlers and drops its variables, so that the next cell gets a new interpreter.
    #[cfg(feature = "python")]
    pub fn python_reset() -> Self {
        Self::new(Code::Python { source: "raise SystemExit".into(), file_name: String::new(), ends_interpreter: true })
            .interactive()
    }

    /// What tracebacks call a Python cell, instead of `<exec>`.
    #[cfg(feature = "python")]
    pub fn file_name(mut self, name: impl Into<String>) -> Self {
        if let Code::Python { file_name, .. } = &mut self.code {
            *file_name = name.into();
        }
        self
    }

    /// One command with its arguments, such as `["python3", "job.py"]`. Nothing in them is expanded.
    pub fn program(arguments: impl IntoIterator<Item = impl Into<Vec<u8>>>) -> Self {
        Self::new(Code::Program(arguments.into_iter().map(Into::into).collect()))
    }

    fn new(code: Code) -> Self {
        Self {
            code,
            timeout: None,
            directory: None,
            input: None,
            input_stays_open: false,
            streams: None,
            interactive: false,
        }
    }

    /// Replaces the session's time limit. The clock starts when the run does, not while it waits its turn.
    pub fn timeout(self, timeout: impl Into<Option<Duration>>) -> Self {
        Self { timeout: Some(timeout.into()), ..self }
    }

    /// Runs in this directory, and leaves the lasting one as it was.
    pub fn directory(self, directory: impl Into<Vec<u8>>) -> Self {
        Self { directory: Some(directory.into()), ..self }
    }

    /// The standard input. Without one, bash reads nothing and Python's `input()` raises `OSError`.
    pub fn stdin(self, bytes: impl Into<Vec<u8>>) -> Self {
        Self { input: Some(bytes.into()), ..self }
    }

    /// Keeps standard input open for [`Run::feed`](crate::Run::feed).
    pub fn open_stdin(self) -> Self {
        Self { input: self.input.or(Some(Vec::new())), input_stays_open: true, ..self }
    }

    /// Connects the run to these streams, so that it yields no output of its own.
    pub fn streams(self, stdin: Stream, stdout: Stream, stderr: Stream) -> Self {
        Self { streams: Some(Descriptors::standard(stdin, stdout, stderr)), ..self }
    }

    /// Treats the code as typed at a prompt. bash's options, traps and jobs outlast it. Python's directory lasts, its
    /// final value goes to `sys.displayhook`, its threads can print after it, and `sys.exit` ends the interpreter.
    pub fn interactive(self) -> Self {
        Self { interactive: true, ..self }
    }
}
