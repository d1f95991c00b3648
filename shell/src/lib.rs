//! A bash and its utilities that run in this process, on a [`heimdall_vfs::Vfs`].

mod cancel;
mod command;
mod format;
mod regex;
mod stream;
pub mod syntax;
mod utils;

pub use cancel::{CancelToken, Monitor, Registration};
pub use command::{Command, Context, Environment};
pub use stream::{Descriptors, Device, Stream};
