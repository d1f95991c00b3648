//! How much compression has saved.

/// In percent.
pub(super) fn saving(packed: u64, original: u64) -> f64 {
    if original == 0 { 0.0 } else { 100.0 * (original as f64 - packed as f64) / original as f64 }
}
