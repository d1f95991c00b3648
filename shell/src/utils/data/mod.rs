//! Utilities for structured data, numbers, dates and checksums.

use super::Utility;

#[rustfmt::skip]
pub(super) const UTILITIES: &[Utility] = &[
];
