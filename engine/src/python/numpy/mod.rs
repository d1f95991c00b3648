//! The native half of our `numpy`, over `heimdall-arrays`. The other half is in `engine/packages/arrays`.
//!
//! The public classes are written in Python, as subclasses of the types here. Numbers are handled natively, and
//! whatever else there is (objects, text, times and records) goes back to `numpy._hooks`.

mod array;
mod convert;
mod functions;
mod host;
mod indexing;
mod operators;
mod registry;
mod stream;
mod values;

use rustpython_vm::frozen::FrozenLib;
use rustpython_vm::{InterpreterBuilder, py_freeze};

const MODULES: &FrozenLib = py_freeze!(dir = "../../../packages/arrays");

/// Makes `numpy` importable. Nothing is loaded until it is imported.
pub(super) fn add_to(builder: InterpreterBuilder) -> InterpreterBuilder {
    let native = functions::module_def(&builder.ctx);
    builder.add_native_modules(&[native]).add_frozen_modules(MODULES.decode())
}
