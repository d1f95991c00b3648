//! What a session asks of a language.

use std::sync::Arc;
use std::time::Duration;

use heimdall_command::Descriptors;

use crate::{Job, Outcome};

/// The lasting state of a language. It is made on its lane's thread, and never leaves that.
pub trait Language: 'static {
    /// Whether code can catch an interrupt and go on. If so, [`run`](Self::run) sets [`Job::on_interrupt`], and an
    /// interrupt waits for that. If not, an interrupt cancels the run.
    fn catches_interrupts() -> bool
    where
        Self: Sized,
    {
        false
    }

    /// Gets ready for a run, before its clock starts.
    fn prepare(&mut self) -> Result<(), String> {
        Ok(())
    }

    /// Runs the call to its end, or until the job's token is cancelled.
    fn run(&mut self, call: Call, job: &Arc<Job>) -> Outcome;

    /// Puts things in order after a run, before anyone hears that it has ended. One that was given up has no outcome.
    fn conclude(&mut self, _panicked: bool, _outcome: Option<&mut Outcome>) {}
}

/// What a language can be asked to do. An answer is the outcome's `value`.
pub enum Code {
    /// Run this text in the lasting state.
    Source(Vec<u8>),
    /// Run one command with its arguments.
    Program(Vec<Vec<u8>>),
    /// Run the exit handlers, and drop the lasting state.
    Reset,
    /// Answer with the prompt to show after this text, or with nothing if the text is ready to run.
    Prompt(String),
    /// Answer with the names that this one could be the start of, one on each line.
    Complete(String),
}

/// What a caller can set for one run.
#[derive(Default)]
pub struct Options {
    /// Replaces the language's time limit.
    pub timeout: Option<Option<Duration>>,
    /// What error messages call the source.
    pub file_name: Option<String>,
    /// Where to run, for this run only.
    pub directory: Option<Vec<u8>>,
    /// The standard input.
    pub input: Option<Vec<u8>>,
    /// Whether more input may be fed to the run.
    pub input_stays_open: bool,
    /// Streams of the caller's own, in place of the run's events.
    pub streams: Option<Descriptors>,
    /// Whether the code was typed at a prompt.
    pub interactive: bool,
}

/// One run, as its language gets it.
pub struct Call {
    /// What to do.
    pub code: Code,
    /// What error messages call the source.
    pub file_name: Option<String>,
    /// Where to run, if not in the language's own directory.
    pub directory: Option<Vec<u8>>,
    /// The standard streams.
    pub streams: Descriptors,
    /// Whether the caller gave a standard input.
    pub has_input: bool,
    /// Whether the code was typed at a prompt.
    pub interactive: bool,
    /// The time limit, which the watchdog enforces.
    pub time: Option<Duration>,
}
