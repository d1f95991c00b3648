//! Utilities that filter and compare text.

use super::Utility;

#[rustfmt::skip]
pub(super) const UTILITIES: &[Utility] = &[
];
