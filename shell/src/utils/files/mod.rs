//! Utilities that work on files and folders.

mod cat;

use super::Utility;

#[rustfmt::skip]
pub(super) const UTILITIES: &[Utility] = &[
    Utility::new("cat", cat::run),
];
