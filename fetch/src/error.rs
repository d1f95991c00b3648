//! Why something could not be fetched.

pub type Result<T> = std::result::Result<T, Error>;

/// Its message names the cause, and holds no credential.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// There is no such package, version or file.
    NotFound,
    /// Fetching is off, or the host is not allowed.
    NotAllowed,
    /// The service wants a credential, or another one.
    Unauthorized,
    /// No answer, a cut answer, a rate limit or a fault of the service.
    Unavailable,
    TooLarge,
    /// The content is not what its hash says.
    Corrupt,
    /// A setting, a name or an answer makes no sense.
    Invalid,
    /// No set of versions meets the requirements.
    Conflict,
    Cancelled,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "cancelled")
    }

    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}
