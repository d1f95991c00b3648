//! The programs that a real system keeps in `/bin`, one a file, grouped by kind.
//!
//! Each is a [`Utility`]: a `flags!` struct, whose doc comments are its `--help`, and a function from a
//! [`Context`](heimdall_command::Context) to an exit status. `system/which.rs` is a short model. None knows the shell.
//!
//! ```
//! assert!(heimdall_utils::all().any(|utility| utility.name == "sort"));
//! ```

mod archive;
mod data;
mod dump;
mod files;
mod shared;
mod system;
mod text;

use heimdall_command::Utility;

pub use self::files::file::file_type;

/// Every utility of this crate.
pub fn all() -> impl Iterator<Item = &'static Utility> {
    [archive::UTILITIES, data::UTILITIES, dump::UTILITIES, files::UTILITIES, system::UTILITIES, text::UTILITIES]
        .into_iter()
        .flatten()
}
