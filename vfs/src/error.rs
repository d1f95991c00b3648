//! Errors with POSIX's numbers and words, the same on every host.

use std::io;
use std::sync::Arc;

use heimdall_base::Cancelled;
use rustix::io::Errno;

/// The result of a filesystem call.
pub type Result<T> = std::result::Result<T, Error>;

macro_rules! error_kinds {
    ($($kind:ident = $number:literal, $host:ident, $io:ident, $text:literal;)*) => {
        /// The cause of an [`Error`].
        #[derive(Clone, Copy, Debug, Eq, PartialEq)]
        #[non_exhaustive]
        pub enum ErrorKind {
            $(#[doc = $text] $kind,)*
        }

        impl ErrorKind {
            /// Linux's `errno` for this cause.
            pub fn errno(self) -> i32 {
                match self { $(Self::$kind => $number,)* }
            }

            /// The cause with Linux's `errno`, if the filesystem knows it.
            pub fn from_errno(errno: i32) -> Option<Self> {
                match errno { $($number => Some(Self::$kind),)* _ => None }
            }

            /// What `strerror` says.
            pub fn message(self) -> &'static str {
                match self { $(Self::$kind => $text,)* }
            }

            fn io_kind(self) -> io::ErrorKind {
                match self { $(Self::$kind => io::ErrorKind::$io,)* }
            }

            fn from_host(errno: Errno) -> Option<Self> {
                match errno { $(Errno::$host => Some(Self::$kind),)* _ => None }
            }
        }
    };
}

error_kinds! {
    NotPermitted = 1, PERM, PermissionDenied, "Operation not permitted";
    NotFound = 2, NOENT, NotFound, "No such file or directory";
    Io = 5, IO, Other, "Input/output error";
    NoDevice = 6, NXIO, Other, "No such device or address";
    BadDescriptor = 9, BADF, Other, "Bad file descriptor";
    WouldBlock = 11, AGAIN, WouldBlock, "Resource temporarily unavailable";
    OutOfMemory = 12, NOMEM, OutOfMemory, "Cannot allocate memory";
    PermissionDenied = 13, ACCESS, PermissionDenied, "Permission denied";
    Busy = 16, BUSY, ResourceBusy, "Device or resource busy";
    AlreadyExists = 17, EXIST, AlreadyExists, "File exists";
    CrossDevice = 18, XDEV, CrossesDevices, "Invalid cross-device link";
    NotADirectory = 20, NOTDIR, NotADirectory, "Not a directory";
    IsADirectory = 21, ISDIR, IsADirectory, "Is a directory";
    InvalidInput = 22, INVAL, InvalidInput, "Invalid argument";
    TooManyOpenFiles = 24, MFILE, Other, "Too many open files";
    FileTooLarge = 27, FBIG, FileTooLarge, "File too large";
    NoSpace = 28, NOSPC, StorageFull, "No space left on device";
    NotSeekable = 29, SPIPE, NotSeekable, "Illegal seek";
    ReadOnly = 30, ROFS, ReadOnlyFilesystem, "Read-only file system";
    BrokenPipe = 32, PIPE, BrokenPipe, "Broken pipe";
    NameTooLong = 36, NAMETOOLONG, InvalidFilename, "File name too long";
    NotEmpty = 39, NOTEMPTY, DirectoryNotEmpty, "Directory not empty";
    SymlinkLoop = 40, LOOP, Other, "Too many levels of symbolic links";
    Unsupported = 95, OPNOTSUPP, Unsupported, "Operation not supported";
    Cancelled = 125, CANCELED, Other, "Operation canceled";
}

/// A failed filesystem call. It survives a trip through [`io::Error`], in both directions.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", detail.as_deref().unwrap_or(kind.message()))]
pub struct Error {
    kind: ErrorKind,
    detail: Option<Arc<str>>,
}

impl Error {
    /// An error that says more than `strerror` would.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, detail: Some(message.into().into()) }
    }

    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Self {
        Self { kind, detail: None }
    }
}

impl From<Errno> for Error {
    fn from(errno: Errno) -> Self {
        io::Error::from(errno).into()
    }
}

impl From<&io::Error> for Error {
    fn from(error: &io::Error) -> Self {
        if let Some(ours) = error.get_ref().and_then(|inner| inner.downcast_ref::<Self>()) {
            return ours.clone();
        }
        if Cancelled::is(error) {
            return ErrorKind::Cancelled.into();
        }
        match (Errno::from_io_error(error).and_then(ErrorKind::from_host), error.kind()) {
            (Some(kind), _) => kind.into(),
            (None, io::ErrorKind::BrokenPipe) => ErrorKind::BrokenPipe.into(),
            (None, io::ErrorKind::NotFound) => ErrorKind::NotFound.into(),
            (None, io::ErrorKind::PermissionDenied) => ErrorKind::PermissionDenied.into(),
            (None, io::ErrorKind::OutOfMemory) => ErrorKind::OutOfMemory.into(),
            (None, _) => Self::new(ErrorKind::Io, error.to_string()),
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::from(&error)
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        if error.kind == ErrorKind::Cancelled { Cancelled.into() } else { Self::new(error.kind.io_kind(), error) }
    }
}

impl From<ErrorKind> for io::Error {
    fn from(kind: ErrorKind) -> Self {
        Error::from(kind).into()
    }
}
