//! A built-in command, and how its failures become messages and statuses.

use std::io;

use heimdall_vfs::ErrorKind;

use crate::{Command, Context, Failure, Outcome, kind_of, signal_for};

/// A command of our own, which reports trouble as GNU's tools do.
pub struct Utility {
    pub name: &'static str,
    run: fn(&Context) -> Outcome,
    /// The exit status after a [`Failure`] or a complaint.
    failure_status: u8,
}

impl Utility {
    pub const fn new(name: &'static str, run: fn(&Context) -> Outcome) -> Self {
        Self { name, run, failure_status: 1 }
    }

    /// For a utility whose status for trouble is not 1, such as `grep`.
    pub const fn failing_with(self, failure_status: u8) -> Self {
        Self { failure_status, ..self }
    }
}

impl Command for Utility {
    fn run(&self, context: &Context) -> io::Result<u8> {
        match (self.run)(context) {
            Ok(0) if context.has_complained() => {}
            Ok(status) | Err(Failure::Exit(status)) => return Ok(status),
            Err(Failure::Io(error))
                if kind_of(&error) == ErrorKind::Cancelled || context.killed_by(&error).is_some() =>
            {
                return Err(error);
            }
            Err(Failure::Io(error)) if signal_for(&error).is_some() => {
                context.warn(format_args!("write error: {error}"))
            }
            Err(Failure::Io(error)) => context.warn(error),
            Err(Failure::Message(message)) => context.warn(message),
            Err(Failure::Usage(message)) => {
                context.warn(format_args!("{message}\nTry '{} --help' for more information.", context.name()));
            }
        }
        Ok(self.failure_status)
    }
}
