//! The buffered files that guest code has open for writing. An interpreter can end without closing them, so their
//! buffers are flushed at the end of each cell, and from another thread if a stop finds the code stuck.

use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::thread;

use heimdall_command::STACK_SIZE;
use parking_lot::Mutex;
use rustpython_vm::builtins::PyWeak;
use rustpython_vm::vm::thread::{ThreadedVirtualMachine, cleanup_current_thread_frames};
use rustpython_vm::{AsObject, PyObject, PyRef, PyResult, VirtualMachine};

#[derive(Default)]
pub(super) struct Writers {
    files: Mutex<Vec<PyRef<PyWeak>>>,
    /// Wakes the rescuing thread. Dropping it ends that.
    rescuer: Mutex<Option<SyncSender<()>>>,
    /// Kept here between rescues, so that the interpreter's own thread is the one to drop it.
    rescuer_vm: Mutex<Option<ThreadedVirtualMachine>>,
}

impl Writers {
    pub fn add(self: &Arc<Self>, file: &PyObject, vm: &VirtualMachine) -> PyResult<()> {
        let file = file.downgrade(None, vm)?;
        let mut files = self.files.lock();
        if files.len() == files.capacity() {
            files.retain(|file| file.upgrade().is_some());
        }
        files.push(file);
        drop(files);
        self.rescuer.lock().get_or_insert_with(|| self.start_rescuer(vm));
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

    /// Has them flushed by another thread, and returns at once.
    pub fn rescue(&self) {
        if let Some(rescuer) = &*self.rescuer.lock() {
            // It fails only if a rescue is due already.
            let _ = rescuer.try_send(());
        }
    }

    pub fn end(&self) {
        self.rescuer.lock().take();
        self.rescuer_vm.lock().take();
    }

    /// It starts ahead of need, since only a thread that descends from the interpreter's shares its confinement.
    fn start_rescuer(self: &Arc<Self>, vm: &VirtualMachine) -> SyncSender<()> {
        *self.rescuer_vm.lock() = Some(vm.new_thread());
        let ((sender, requests), writers) = (mpsc::sync_channel(1), Arc::downgrade(self));
        let serve = move || {
            for () in requests {
                let Some(writers) = writers.upgrade() else { return };
                let Some(vm) = writers.rescuer_vm.lock().take() else { return };
                vm.run(|vm| {
                    // The stop is what the caller hears of.
                    let _ = writers.flush(vm);
                    cleanup_current_thread_frames(vm);
                });
                *writers.rescuer_vm.lock() = Some(vm);
            }
        };
        // Without the thread, the files are still flushed at the end of each cell.
        let _ = thread::Builder::new().name("flusher".into()).stack_size(STACK_SIZE).spawn(serve);
        sender
    }
}
