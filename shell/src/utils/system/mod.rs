//! Utilities that describe the system or run other commands.

use super::Utility;

#[rustfmt::skip]
pub(super) const UTILITIES: &[Utility] = &[
];
