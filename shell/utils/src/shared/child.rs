//! Handing over to another command, as `env` and `timeout` do.

use std::io;

use heimdall_command::{Context, Outcome, kind_of};
use heimdall_vfs::ErrorKind;

/// The status of a utility that runs a command, when the trouble is its own.
pub(crate) const OWN_FAILURE: u8 = 125;

/// The child's status. If it could not be started, that is said about `subject`, and the status is 126 or 127.
pub(crate) fn status_of(context: &Context, ran: io::Result<u8>, subject: impl FnOnce() -> String) -> Outcome {
    ran.or_else(|error| {
        context.cancel().check()?;
        context.warn(format_args!("{}: {error}", subject()));
        Ok(if kind_of(&error) == ErrorKind::NotFound { 127 } else { 126 })
    })
}

/// The most bytes that `xargs` and `find -exec … +` put on one command line.
pub(crate) const COMMAND_LINE_BYTES: usize = 128 * 1024;

/// What words take on a command line, each with the NUL that ends it.
pub(crate) fn command_line_bytes(words: &[Vec<u8>]) -> usize {
    words.iter().map(|word| word.len() + 1).sum()
}
