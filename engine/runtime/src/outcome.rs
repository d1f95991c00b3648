//! What a run gives back.

use std::time::Duration;

use heimdall_vfs::PartialFile;

/// Something that a run did.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// It wrote to standard output.
    Stdout(Vec<u8>),
    /// It wrote to standard error.
    Stderr(Vec<u8>),
    /// It showed an image.
    Image(Image),
    /// It read this line of a standard input that was left open.
    InputRead(Vec<u8>),
    /// It waits for [`Run::feed`](crate::Run::feed).
    AwaitingInput,
    /// It is over. Only the threads of an interactive cell may print after this.
    Ended(Outcome),
}

/// A picture that Python showed: a chart, or a value's `_repr_png_()`.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Image {
    /// Images with one number are states of one figure.
    pub figure: u64,
    /// The content of a PNG file.
    pub png: Vec<u8>,
    /// Where a chart is saved in the session's filesystem.
    pub path: Option<String>,
}

/// All that a run printed, with invalid UTF-8 replaced, and how it ended.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct Output {
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
    /// The last state of each figure that it showed.
    pub images: Vec<Image>,
    /// How it ended.
    pub outcome: Outcome,
}

/// How a run ended.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// The exit status. An exception gives 1, a timeout 124, and any other stop 130 or more.
    pub status: u8,
    /// The `repr` of Python's final expression, unless that was `None` or ended in `;`.
    pub value: Option<String>,
    /// Python's traceback, or a failure of the session's own.
    pub error: Option<String>,
    /// Why it was ended from outside. Variables are kept, and so is all that was written.
    pub stopped: Option<Stop>,
    /// The files that it was replacing when it was stopped. Each keeps its old content, with the new beside it.
    pub partial_files: Vec<PartialFile>,
    /// The code asked to leave, by `exit` or `sys.exit`. The session goes on.
    pub exited: bool,
    /// The Python interpreter had to be given up, and its variables with it.
    pub python_was_reset: bool,
}

/// Why a run was ended from outside.
#[derive(Clone, Copy, Debug, Eq, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// It took longer than this.
    #[error("Execution timed out after {}ms", .0.as_millis())]
    Timeout(Duration),
    /// The caller cancelled it.
    #[error("Execution was cancelled")]
    Cancelled,
    /// The process held more bytes than this.
    #[error("Execution passed the memory limit of {}MB", .0 >> 20)]
    Memory(usize),
    /// It printed more bytes than this.
    #[error("Execution passed the output limit of {0} bytes")]
    Output(usize),
    /// It never started, because an earlier run in this language cannot be stopped.
    #[error("Nothing ran: earlier code in this language is still running and cannot be stopped")]
    Busy,
    /// The interpreter panicked.
    #[error("The interpreter crashed")]
    Crashed,
}

impl Stop {
    /// What a real shell would report for a process that ended so.
    pub(crate) fn status(self) -> u8 {
        match self {
            Self::Timeout(_) => 124,
            Self::Cancelled | Self::Busy => 130,
            Self::Crashed => 134,
            Self::Memory(_) => 137,
            Self::Output(_) => 141,
        }
    }
}

impl Outcome {
    /// Whether the code ran to its end, with status 0.
    pub fn success(&self) -> bool {
        self.status == 0
    }

    /// A run that ended by itself.
    #[doc(hidden)]
    pub fn with_status(status: u8) -> Self {
        Self { status, ..Self::default() }
    }

    /// The answer to a question.
    #[doc(hidden)]
    pub fn with_value(value: Option<String>) -> Self {
        Self { value, ..Self::default() }
    }

    /// A run that the session could not carry out.
    #[doc(hidden)]
    pub fn failed(error: String) -> Self {
        Self { status: 1, error: Some(error), ..Self::default() }
    }

    /// A run that was ended from outside.
    #[doc(hidden)]
    pub fn stopped(stop: Stop) -> Self {
        Self { status: stop.status(), stopped: Some(stop), ..Self::default() }
    }
}
