//! The seam between the shell and a command: a command sees a [`Context`] and nothing else.
//!
//! A [`Command`] gets its arguments, files and [`Stream`]s from the context. To start another program it asks the
//! shell, which this crate knows only as the traits [`Launcher`] and [`Executor`].
//!
//! ```
//! use std::io::Write;
//! use heimdall_command::{Command, Context};
//!
//! fn count() -> impl Command {
//!     |context: &Context| writeln!(context.stdout(), "{}", context.args().len()).map(|()| 0)
//! }
//! ```

#![allow(missing_docs, reason = "it is public only for Heimdall's other crates")]

mod context;
mod failure;
pub mod flags;
mod input;
mod launch;
mod limits;
mod output;
mod programs;
pub mod quote;
pub mod signal;
pub mod stack;
pub mod stream;
mod utility;

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub use context::Context;
pub use context::Invocation;
pub use failure::{Failure, Outcome, kind_of, signal_for};
pub use input::Input;
pub use launch::Environment;
pub use launch::{Child, Launch, Launcher, Signals};
pub use limits::Limits;
pub use output::Output;
pub use programs::{Executor, Io, Programs};
pub use stack::STACK_SIZE;
pub use stream::{Descriptors, Device, Stream};
pub use utility::Utility;

/// The status of a command that wrote to a closed pipe: 128 and `SIGPIPE`.
pub const BROKEN_PIPE: u8 = 141;
/// The status of a command that panicked: 128 and `SIGABRT`.
pub const ABORTED: u8 = 134;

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
pub fn execute(command: &dyn Command, invocation: Invocation) -> io::Result<u8> {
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
