//! The frames of Python code that stands in for CPython's C code, such as `open`. Tracebacks and tracers skip them.

use crate::builtins::PyTraceback;
use crate::frame::FrameObject;
use crate::{Py, PyRef};

pub(crate) fn is_built_in(frame: &Py<FrameObject>) -> bool {
    match frame.iframe().code().source_path().as_bytes() {
        b"<frozen _heimdall.file_io>" | b"<frozen _heimdall.posix_extras>" | b"<frozen _heimdall.posix_programs>" => {
            true
        }
        // CPython has this one in Python too.
        b"<frozen standins.cProfile>" => false,
        file => file.starts_with(b"<frozen standins."),
    }
}

/// An entry is dropped as its caller's is put in front of it.
pub(crate) fn skip(entry: Option<PyRef<PyTraceback>>) -> Option<PyRef<PyTraceback>> {
    match entry {
        Some(entry) if is_built_in(&entry.frame) => entry.next.lock().clone(),
        entry => entry,
    }
}

/// Whether it belongs to the code that starts a script or a cell, which a walk up the stack must not reach.
pub(crate) fn is_driver(frame: &Py<FrameObject>) -> bool {
    matches!(frame.iframe().code().source_path().as_bytes(), b"<frozen _heimdall.script>" | b"<frozen _heimdall.cell>")
}
