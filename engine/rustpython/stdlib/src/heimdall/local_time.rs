//! The local zone, which is each interpreter's own and not the C library's.

use std::sync::OnceLock;

use rustpython_vm::{PyResult, VirtualMachine};

/// Gives the seconds that the zone is ahead of UTC at a moment. Without it, the zone is UTC.
pub static OFFSET: OnceLock<fn(i64, &VirtualMachine) -> PyResult<i64>> = OnceLock::new();

/// The moment at which a clock in UTC shows what the local one shows at `seconds`.
pub(crate) fn shifted(seconds: i64, vm: &VirtualMachine) -> PyResult<i64> {
    Ok(seconds.saturating_add(OFFSET.get().map_or(Ok(0), |offset| offset(seconds, vm))?))
}
