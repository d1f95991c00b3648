//! A bash and its utilities that run in this process, on a [`heimdall_vfs::Vfs`].
//!
//! A [`Shell`] runs each [`Script`] with the [`Stream`]s and the [`CancelToken`] of an [`Io`], and keeps its
//! variables from one run to the next. A [`Command`] adds a program of your own. Without the `exec` feature
//! the crate is only the parser in [`syntax`], to which the `archive` feature adds the unpacker.
//!
//! ```
//! # #[cfg(feature = "exec")] {
//! use heimdall_shell::{Io, Script, Shell, Stream};
//! use heimdall_vfs::{Mount, Vfs};
//!
//! let fs = Vfs::builder().mount("/workspace", Mount::memory()).build()?.enter("/workspace")?;
//! let mut shell = Shell::builder().build(fs.clone());
//! let io = Io::new(Stream::null(), Stream::null(), Stream::null());
//! shell.run(Script::new("words='pear fig'"), io.clone())?;
//! shell.run(Script::new(r"printf '%s\n' $words | sort >fruit"), io)?;
//! assert_eq!(fs.read("fruit")?, b"fig\npear\n");
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "archive")]
#[cfg_attr(not(feature = "exec"), allow(dead_code, reason = "parts serve only the executor"))]
#[doc(hidden)]
pub mod archive;
#[cfg(feature = "exec")]
mod arith;
#[cfg(feature = "exec")]
mod builtins;
#[cfg(feature = "archive")]
#[cfg_attr(not(feature = "exec"), allow(dead_code, reason = "parts serve only the executor"))]
mod cancel;
#[cfg(feature = "exec")]
mod command;
#[cfg(feature = "exec")]
mod exec;
#[cfg(feature = "exec")]
mod expand;
#[cfg(feature = "exec")]
mod format;
#[cfg(feature = "exec")]
mod pattern;
#[cfg(feature = "exec")]
mod regex;
#[cfg(feature = "exec")]
mod session;
#[cfg(feature = "exec")]
mod stream;
#[cfg_attr(not(feature = "exec"), allow(dead_code, unused_imports, reason = "parts serve only the executor"))]
pub mod syntax;
#[cfg(feature = "exec")]
mod utils;
#[cfg(feature = "exec")]
mod vars;

#[cfg(feature = "archive")]
pub use cancel::{CancelToken, Monitor, Registration};
#[cfg(feature = "exec")]
pub use command::{Command, Context, Environment};
#[cfg(feature = "exec")]
pub use exec::{Limits, STACK_SIZE, Spawner};
#[cfg(feature = "exec")]
pub use session::{Cancelled, Finished, Io, Programs, Script, Shell, ShellBuilder, Snapshot};
#[cfg(feature = "exec")]
pub use stream::{Descriptors, Device, Stream};
#[cfg(feature = "exec")]
pub use utils::files::file::file_type;
