//! The analysis's errors, and how those of the filesystem become them.

pub use heimdall_analysis::error::{Error, ErrorKind, Result};

pub fn read_error(path: &str, error: impl Into<heimdall_vfs::Error>) -> Error {
    let error = error.into();
    let kind = match error.kind() {
        heimdall_vfs::ErrorKind::NotFound => ErrorKind::NotFound,
        heimdall_vfs::ErrorKind::Cancelled => ErrorKind::Cancelled,
        _ => ErrorKind::Unreadable,
    };
    Error::new(kind, path, error)
}
