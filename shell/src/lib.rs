//! A bash and its utilities that run in this process, on a [`heimdall_vfs::Vfs`].
//!
//! A [`Shell`] runs each [`Script`] with the [`Stream`]s and the [`CancelToken`] of an [`Io`], and keeps its
//! variables from one run to the next. A [`Command`] adds a program of your own.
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
mod exec;
mod expand;
mod session;
mod vars;

pub use exec::Spawner;
#[doc(inline)]
pub use heimdall_base::{CancelToken, Monitor, Registration};
#[doc(inline)]
pub use heimdall_command::{
    Command, Context, Descriptors, Device, Environment, Io, Limits, Programs, STACK_SIZE, Stream,
};
#[doc(inline)]
pub use heimdall_shell_syntax as syntax;
#[doc(hidden)]
pub use heimdall_utils::file_type;
pub use session::{Cancelled, Finished, Script, Shell, ShellBuilder, Snapshot};
