//! Sandbox modes: which folders of the host guest code may read and change.

pub mod codex;
mod flags;
mod mounts;
mod policy;

pub use flags::{Mode, Sandbox, SandboxFlags};
pub use mounts::unprotect;
pub use policy::real;
pub use policy::{Access, Policy};
