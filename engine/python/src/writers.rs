//! The buffered files that guest code has open for writing. An interpreter can end without closing them, so their
//! buffers are flushed at the end of each cell.

use parking_lot::Mutex;
use rustpython_vm::builtins::PyWeak;
use rustpython_vm::{AsObject, PyObject, PyRef, PyResult, VirtualMachine};

#[derive(Default)]
pub(super) struct Writers {
    files: Mutex<Vec<PyRef<PyWeak>>>,
}

impl Writers {
    pub fn add(&self, file: &PyObject, vm: &VirtualMachine) -> PyResult<()> {
        let file = file.downgrade(None, vm)?;
        let mut files = self.files.lock();
        if files.len() == files.capacity() {
            files.retain(|file| file.upgrade().is_some());
        }
        files.push(file);
        Ok(())
    }

    /// Flushes them all, and gives the first failure. A file that fails is forgotten, so it fails only one cell.
    pub fn flush(&self, vm: &VirtualMachine) -> PyResult<()> {
        let (files, mut outcome) = (self.files.lock().clone(), Ok(()));
        for weak in files {
            let flushed = weak.upgrade().map(|file| vm.call_method(&file, "flush", ()));
            match flushed {
                Some(Ok(_)) => continue,
                Some(Err(stop)) if !stop.fast_isinstance(vm.ctx.exceptions.exception_type) => return Err(stop),
                Some(Err(error)) if error.fast_isinstance(vm.ctx.exceptions.os_error) => {
                    outcome = outcome.and(Err(error))
                }
                // It is closed, or gone.
                _ => {}
            }
            self.files.lock().retain(|other| !other.is(&weak));
        }
        outcome
    }
}
