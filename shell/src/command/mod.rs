//! The seam between the shell and a command: a command sees a [`Context`] and nothing else.

mod context;
mod failure;
pub(crate) mod flags;
mod input;
mod launch;
mod output;

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub use context::Context;
pub(crate) use context::Invocation;
pub(crate) use failure::{Failure, Outcome, kind_of, signal_for};
pub(crate) use flags::flags;
pub(crate) use input::Input;
pub use launch::Environment;
pub(crate) use launch::{Child, Launch, Launcher};
pub(crate) use output::Output;

/// The status of a command that wrote to a closed pipe: 128 and `SIGPIPE`.
pub(crate) const BROKEN_PIPE: u8 = 141;
/// The status of a command that panicked: 128 and `SIGABRT`.
pub(crate) const ABORTED: u8 = 134;

/// A program that the shell can run. Any `Fn(&Context) -> io::Result<u8>` is one.
pub trait Command: Send + Sync {
    /// Runs to the end and gives the exit status. An error is printed after the command's name, with status 1.
    fn run(&self, context: &Context) -> io::Result<u8>;
}

impl<F: Fn(&Context) -> io::Result<u8> + Send + Sync> Command for F {
    fn run(&self, context: &Context) -> io::Result<u8> {
        self(context)
    }
}

/// Runs a command and flushes its output. It fails only if the run was cancelled.
pub(crate) fn execute(command: &dyn Command, invocation: Invocation) -> io::Result<u8> {
    let context = Context::new(invocation);
    let ran = catch_unwind(AssertUnwindSafe(|| command.run(&context))).unwrap_or_else(|_| {
        context.warn("internal error: the command crashed");
        Ok(ABORTED)
    });
    let flushed = context.flush();
    context.cancel().check()?;
    Ok(match ran.and_then(|status| flushed.map(|()| status)) {
        Ok(status) => status,
        Err(error) if let Some(status) = context.killed_by(&error) => status,
        Err(error) => {
            context.warn(error);
            1
        }
    })
}
