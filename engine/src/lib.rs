//! A Python and a bash for AI agents, in this process, on one confined filesystem.
//!
//! A [`Session`] holds the files and the lasting state of both languages. [`Session::bash`] and
//! [`Session::python`] run code and wait for its [`Output`]. [`Session::start`] takes a [`Request`] and gives a
//! [`Run`], to stream from, feed, cancel or `.await`. No async runtime is needed.
//!
//! ```
//! use std::io::Write;
//! use heimdall_engine::{Context, Session};
//!
//! let prices = |context: &Context| context.stdout().write_all(b"tea,3\ncake,4\n").map(|()| 0);
//! let session = Session::builder().command("prices", prices).build()?;
//!
//! session.bash("prices | cut -d, -f2 > numbers.txt");
//! session.python("total = sum(map(int, open('numbers.txt')))");
//! session.python("print(total, file=open('total.txt', 'w'))");
//! assert_eq!(session.python("total * 2").outcome.value.as_deref(), Some("14"));
//! assert_eq!(session.fs().read("total.txt")?, b"7\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # What a library cannot promise
//!
//! **One process is one trust domain:** its Python interpreters share their built-in types, so give each
//! distrusted user a process. Some inputs crash RustPython, as they do CPython, and the process with it. A run that
//! will not stop, such as one in an embedder's function, is given up while its thread goes on, and
//! [`Session::is_damaged`] says so. The `heimdall` binary recovers from both.

mod bash;
mod builder;
mod function;
#[cfg(feature = "python")]
mod python;
mod request;
#[cfg(feature = "scanner")]
mod scan;
mod session;

pub use builder::{Builder, Error};
#[cfg(feature = "packages")]
#[doc(inline)]
pub use heimdall_pip::Packages;
/// ```
/// #[global_allocator]
/// static ALLOCATOR: heimdall_engine::Allocator = heimdall_engine::Allocator;
/// ```
///
#[doc(inline)]
pub use heimdall_runtime::Allocator;
#[doc(inline)]
pub use heimdall_runtime::{Event, Image, Limits, Outcome, Output, Run, Stop};
#[cfg(feature = "scanner")]
pub use heimdall_scanner as scanner;
#[doc(hidden)]
pub use heimdall_shell::file_type;
pub use heimdall_shell::{CancelToken, Command, Context, Device, Limits as ShellLimits, Stream};
pub use heimdall_vfs as vfs;
#[cfg(feature = "python")]
pub use python::{Library, libraries};
pub use request::Request;
pub use session::{Session, Snapshot};

/// Where both languages see the workspace, and where they start.
pub const WORKSPACE: &str = "/workspace";
