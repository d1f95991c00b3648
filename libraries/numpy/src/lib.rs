//! The native half of our `numpy`, over `heimdall-arrays`. The other half is in the folder `python`.
//!
//! The public classes are written in Python, as subclasses of the types here. Numbers are handled natively, and
//! whatever else there is (objects, text, times and records) goes back to `numpy._hooks`.

mod array;
pub mod bridge;
mod convert;
mod dispatch;
mod functions;
mod host;
mod indexing;
mod operators;
mod registry;
mod stream;
mod values;

use heimdall_python::{Extension, PythonHalf};
use rustpython_vm::py_freeze;

/// The library, for the catalogue.
pub static EXTENSION: Extension = Extension {
    name: "numpy",
    version: "2.4.0",
    native_modules: &[functions::module_def],
    python: PythonHalf::new(py_freeze!(dir = "../python"), heimdall_python::folder!()),
    hides_frames: true,
};
