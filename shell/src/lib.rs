//! A bash and its utilities that run in this process, on a [`heimdall_vfs::Vfs`].
//!
//! A [`Shell`] runs each [`Script`] with the [`Stream`]s and the [`CancelToken`] of an [`Io`], and keeps its
//! variables from one run to the next. A [`Command`] adds a program of your own. Without the `exec` feature
//! the crate is only the parser in [`syntax`].
//!
//! ```
//! use heimdall_shell::{Io, Script, Shell, Stream};
//! use heimdall_vfs::{Mount, Vfs};
//!
//! let fs = Vfs::builder().mount("/workspace", Mount::memory()).build()?.enter("/workspace")?;
//! let mut shell = Shell::builder().build(fs.clone());
//! let io = Io::new(Stream::null(), Stream::null(), Stream::null());
//! shell.run(Script::new("words='pear fig'"), io.clone())?;
//! shell.run(Script::new(r"printf '%s\n' $words | sort >fruit"), io)?;
//! assert_eq!(fs.read("fruit")?, b"fig\npear\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arith;
mod builtins;
mod cancel;
mod command;
mod exec;
mod expand;
mod format;
mod pattern;
mod regex;
mod session;
mod stream;
pub mod syntax;
mod utils;
mod vars;

pub use cancel::{CancelToken, Monitor, Registration};
pub use command::{Command, Context, Environment};
pub use exec::{Limits, STACK_SIZE, Spawner};
pub use session::{Cancelled, Finished, Io, Programs, Script, Shell, ShellBuilder, Snapshot};
pub use stream::{Descriptors, Device, Stream};
