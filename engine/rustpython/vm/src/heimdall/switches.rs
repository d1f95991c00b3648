//! What the options of `python3` set. An interpreter runs many scripts, so these cannot be among its fixed settings.

use crate::types::PyComparisonOp;
use crate::{AsObject, PyObject, PyResult, VirtualMachine};

/// Aligned so that one atomic load reads them all.
#[derive(Clone, Copy, Default)]
#[repr(align(4))]
pub struct Switches {
    /// `-O` and `-OO`.
    pub optimize: u8,
    /// `-b`.
    pub warns_of_bytes: bool,
    /// `-X warn_default_encoding`.
    pub warns_of_default_encoding: bool,
    /// `-X no_debug_ranges`.
    pub omits_columns: bool,
}

/// Under `-b`, warns that bytes are being compared with what can never equal them.
#[inline]
pub(crate) fn check_comparison(kind: &str, other: &PyObject, op: PyComparisonOp, vm: &VirtualMachine) -> PyResult<()> {
    if !vm.state.switches.load().warns_of_bytes || !matches!(op, PyComparisonOp::Eq | PyComparisonOp::Ne) {
        return Ok(());
    }
    let other_kind = if other.fast_isinstance(vm.ctx.types.str_type) {
        "string"
    } else if kind == "bytes" && other.fast_isinstance(vm.ctx.types.int_type) {
        "int"
    } else {
        return Ok(());
    };
    let message = format!("Comparison between {kind} and {other_kind}");
    crate::stdlib::_warnings::warn(vm.ctx.exceptions.bytes_warning, message, 1, vm)
}
