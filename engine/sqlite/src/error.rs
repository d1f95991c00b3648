//! SQLite's result codes, and the engine's errors in SQLite's words.

use heimdall_vfs::ErrorKind;
use turso_core::{CompletionError, LimboError};

pub type Result<T> = std::result::Result<T, Error>;

/// An extended result code. Its low byte is the primary one.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Code(pub i32);

impl Code {
    pub const ERROR: Self = Self(1);
    pub const INTERNAL: Self = Self(2);
    pub const ABORT: Self = Self(4);
    pub const BUSY: Self = Self(5);
    pub const LOCKED: Self = Self(6);
    pub const READONLY: Self = Self(8);
    pub const INTERRUPT: Self = Self(9);
    pub const IOERR: Self = Self(10);
    pub const CORRUPT: Self = Self(11);
    pub const FULL: Self = Self(13);
    pub const CANTOPEN: Self = Self(14);
    pub const TOOBIG: Self = Self(18);
    pub const CONSTRAINT: Self = Self(19);
    pub const MISMATCH: Self = Self(20);
    pub const NOTADB: Self = Self(26);

    pub fn primary(self) -> Self {
        Self(self.0 & 0xff)
    }
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub code: Code,
    pub message: String,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    pub fn sql(message: impl Into<String>) -> Self {
        Self::new(Code::ERROR, message)
    }

    pub fn interrupted() -> Self {
        Self::new(Code::INTERRUPT, "interrupted")
    }

    pub(crate) fn busy() -> Self {
        Self::new(Code::BUSY, "database is locked")
    }

    pub(crate) fn read_only() -> Self {
        Self::new(Code::READONLY, "attempt to write a readonly database")
    }

    pub(crate) fn not_a_database() -> Self {
        Self::new(Code::NOTADB, "file is not a database")
    }

    pub(crate) fn cannot_open() -> Self {
        Self::new(Code::CANTOPEN, "unable to open database file")
    }
}

impl From<heimdall_vfs::Error> for Error {
    fn from(error: heimdall_vfs::Error) -> Self {
        match error.kind() {
            ErrorKind::WouldBlock => Self::busy(),
            ErrorKind::Cancelled => Self::interrupted(),
            ErrorKind::NoSpace | ErrorKind::FileTooLarge => {
                Self::new(Code::FULL, format!("database or disk is full: {error}"))
            }
            ErrorKind::ReadOnly | ErrorKind::PermissionDenied => Self::read_only(),
            _ => Self::new(Code::IOERR, format!("disk I/O error: {error}")),
        }
    }
}

impl From<LimboError> for Error {
    fn from(error: LimboError) -> Self {
        match error {
            LimboError::Busy | LimboError::BusySnapshot => Self::busy(),
            LimboError::Interrupt => Self::interrupted(),
            LimboError::NotADB => Self::not_a_database(),
            LimboError::ReadOnly => Self::read_only(),
            LimboError::Corrupt(_) | LimboError::CompletionError(CompletionError::ShortRead { .. }) => {
                Self::new(Code::CORRUPT, "database disk image is malformed")
            }
            LimboError::DatabaseFull => Self::new(Code::FULL, error.to_string()),
            LimboError::TooBig => Self::new(Code::TOOBIG, error.to_string()),
            LimboError::TableLocked => Self::new(Code::LOCKED, error.to_string()),
            LimboError::StatementsInProgress(_) => Self::new(Code::BUSY, error.to_string()),
            LimboError::Constraint(message) | LimboError::ForeignKeyConstraint(message) => constraint(message),
            LimboError::Raise(_, message) => Self::new(Code(1811), message),
            LimboError::ParseError(message)
            | LimboError::TxError(message)
            | LimboError::ExtensionError(message)
            | LimboError::ConversionError(message) => Self::sql(message.trim_start_matches("Parse error: ")),
            LimboError::InternalError(message) => Self::new(Code::INTERNAL, message),
            _ => Self::sql(error.to_string().trim_start_matches("Parse error: ")),
        }
    }
}

/// The engine reports several other faults of a running statement as constraints too.
fn constraint(message: String) -> Error {
    const CODES: [(&str, i32); 7] = [
        ("UNIQUE", 2067),
        ("NOT NULL", 1299),
        ("CHECK", 275),
        ("FOREIGN KEY", 787),
        ("PRIMARY KEY", 1555),
        ("cannot store", 3091),
        ("datatype mismatch", Code::MISMATCH.0),
    ];
    let message = message.strip_suffix(" (19)").unwrap_or(&message);
    let code = CODES.iter().find(|(words, _)| message.contains(words)).map_or(Code::ERROR, |(_, code)| Code(*code));
    Error::new(code, message)
}
