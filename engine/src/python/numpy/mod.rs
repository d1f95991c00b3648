//! The native half of our `numpy`, over `heimdall-arrays`. The other half is in `engine/packages/numpy`.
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

pub(super) use functions::module_def;
use rustpython_vm::frozen::FrozenLib;
use rustpython_vm::py_freeze;

pub(super) const MODULES: &FrozenLib = py_freeze!(dir = "../../../packages/numpy", module_name = "numpy");
