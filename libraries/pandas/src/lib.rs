//! The native half of our `pandas`, over `heimdall-frames`. The other half is in the folder `python`.
//!
//! It is only functions of columns, which are `ndarray`s or a `Text`. Labels, types and every public class are Python's.

mod columns;
mod dates;
mod files;
mod objects;
mod text;
mod verbs;

use heimdall_python::{Extension, PythonHalf};
use rustpython_vm::py_freeze;

/// The library, for the catalogue.
pub static EXTENSION: Extension = Extension {
    name: "pandas",
    version: "3.1.0",
    native_modules: &[verbs::module_def, objects::module_def, dates::module_def, files::module_def],
    python: PythonHalf::new(py_freeze!(dir = "../python"), heimdall_python::folder!()),
    hides_frames: false,
};
