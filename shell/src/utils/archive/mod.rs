//! Utilities that pack and unpack.

use super::Utility;

#[rustfmt::skip]
pub(super) const UTILITIES: &[Utility] = &[
];
