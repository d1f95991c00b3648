//! Why a scan gave no report.

use std::fmt::Display;

use heimdall_base::CancelToken;

use crate::text;

pub type Result<T> = std::result::Result<T, Error>;

/// A scan that could not be made. Its message is one line, and safe to print.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// There is no such file, folder or package.
    NotFound,
    /// A file cannot be read, or is damaged.
    Unreadable,
    /// The target is past a limit of size or count.
    TooLarge,
    /// The target holds no code, manifest, skill or tool.
    NothingToScan,
    /// A target, a config, a tools dump, a policy or a baseline is not what it should be.
    Invalid,
    /// A package could not be fetched, or this scanner does not fetch.
    Fetch,
    /// A server could not be started, or did not answer.
    Probe,
    /// The scan was cancelled.
    Cancelled,
}

impl Error {
    #[doc(hidden)]
    pub fn new(kind: ErrorKind, subject: &str, problem: impl Display) -> Self {
        Self { kind, message: text::line(&format!("{subject}: {problem}"), 600) }
    }

    #[doc(hidden)]
    pub fn invalid(subject: &str, problem: impl Display) -> Self {
        Self::new(ErrorKind::Invalid, subject, problem)
    }

    /// Fails once the scan of `target` has been cancelled.
    #[doc(hidden)]
    pub fn if_cancelled(target: &str, cancel: &CancelToken) -> Result<()> {
        cancel.check().map_err(|error| Self::new(ErrorKind::Cancelled, target, error))
    }

    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

/// `name` is what the error calls the text.
pub fn parse_json(name: &str, text: &str) -> Result<serde_json::Value> {
    serde_json::from_str(text).map_err(|error| Error::invalid(name, format_args!("not valid JSON: {error}")))
}
