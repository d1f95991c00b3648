//! How a utility ends early.

use std::fmt::Display;
use std::io;

use heimdall_vfs::ErrorKind;

use crate::signal;

/// A utility's exit status, or why it stopped short.
pub type Outcome<T = u8> = Result<T, Failure>;

/// A reason to stop. Messages are printed after the utility's name, with its usual status for trouble.
#[derive(Debug)]
pub enum Failure {
    Message(String),
    /// A mistake in the arguments. It is followed by a pointer to `--help`.
    Usage(String),
    /// A closed pipe and a cancellation end the utility silently.
    Io(io::Error),
    /// Stop with this status: all has been said.
    Exit(u8),
}

impl Failure {
    pub fn new(message: impl Display) -> Self {
        Self::Message(message.to_string())
    }

    pub fn usage(message: impl Display) -> Self {
        Self::Usage(message.to_string())
    }

    /// `subject: error`, unless the error is one that ends a utility silently.
    pub fn about(subject: impl Display, error: impl Into<io::Error>) -> Self {
        let error = error.into();
        if is_silent(&error) { Self::Io(error) } else { Self::Message(format!("{subject}: {error}")) }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<heimdall_vfs::Error> for Failure {
    fn from(error: heimdall_vfs::Error) -> Self {
        Self::Io(error.into())
    }
}

pub fn kind_of(error: &io::Error) -> ErrorKind {
    heimdall_vfs::Error::from(error).kind()
}

/// The signal that a real program would get along with this error of a write.
pub fn signal_for(error: &io::Error) -> Option<u8> {
    match kind_of(error) {
        ErrorKind::BrokenPipe => Some(signal::PIPE),
        // A mount's quota has the same kind of error, but it names the quota.
        ErrorKind::FileTooLarge if error.to_string() == ErrorKind::FileTooLarge.message() => Some(signal::XFSZ),
        _ => None,
    }
}

/// Whether a real program would have been killed by a signal here.
pub(super) fn is_silent(error: &io::Error) -> bool {
    kind_of(error) == ErrorKind::Cancelled || signal_for(error).is_some()
}
