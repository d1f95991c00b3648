//! Systems other than Linux, which have neither Landlock nor seccomp.

use crate::{Failure, Grant};

/// Never, here.
pub fn forbids_renames() -> bool {
    false
}

/// Fails, here.
pub fn restrict_files(_grants: &[Grant]) -> Result<(), Failure> {
    Err("only Linux has Landlock".into())
}

/// Does nothing, here.
pub fn restrict_program(_grants: &[Grant]) -> Result<(), Failure> {
    Ok(())
}

/// Fails, here.
pub fn restrict_calls() -> Result<(), Failure> {
    Err("only Linux has seccomp".into())
}
