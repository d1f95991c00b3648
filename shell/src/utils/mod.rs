//! The programs that a real system keeps in `/bin`, one a file, grouped by kind.

mod archive;
mod data;
mod dump;
pub(crate) mod files;
pub(crate) mod shared;
mod system;
mod text;

use std::collections::HashMap;
use std::io;
use std::sync::LazyLock;

use heimdall_vfs::ErrorKind;

use crate::command::{Failure, Outcome, kind_of, signal_for};
use crate::{Command, Context};

pub(crate) struct Utility {
    pub name: &'static str,
    run: fn(&Context) -> Outcome,
    /// The exit status after a [`Failure`] or a complaint.
    failure_status: u8,
}

impl Utility {
    const fn new(name: &'static str, run: fn(&Context) -> Outcome) -> Self {
        Self { name, run, failure_status: 1 }
    }

    /// For a utility whose status for trouble is not 1, such as `grep`.
    const fn failing_with(self, failure_status: u8) -> Self {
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

fn all() -> impl Iterator<Item = &'static Utility> {
    [archive::UTILITIES, data::UTILITIES, dump::UTILITIES, files::UTILITIES, system::UTILITIES, text::UTILITIES]
        .into_iter()
        .flatten()
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    all().map(|utility| utility.name)
}

pub(crate) fn find(name: &[u8]) -> Option<&'static Utility> {
    static BY_NAME: LazyLock<HashMap<&[u8], &Utility, foldhash::fast::FixedState>> =
        LazyLock::new(|| all().map(|utility| (utility.name.as_bytes(), utility)).collect());
    BY_NAME.get(name).copied()
}
