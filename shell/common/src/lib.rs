//! What the shell and several of its commands need alike: formats, times, modes, and the one user.
//!
//! ```
//! assert_eq!(heimdall_shell_common::arguments::parse::<u32>(b"42"), Some(42));
//! ```

#![allow(missing_docs, reason = "it is public only for Heimdall's other crates")]

pub mod arguments;
pub mod characters;
pub mod chars;
pub mod format;
pub mod in_place;
pub mod mode;
pub mod strftime;
pub mod subshell;
pub mod time;
pub mod user;
pub mod version;
