//! Starting a program apart from any shell's state.

use std::io;
use std::sync::Arc;

use heimdall_vfs::{ErrorKind, Vfs};

use crate::command::{Launch, Launcher};
use crate::exec::{Parent, Run, Runtime, StackMark};
use crate::{Environment, Io};

/// A shell's commands and threads. Clones are cheap, and any number of threads may use them at once.
#[derive(Clone)]
pub struct Programs(pub(crate) Arc<Runtime>);

impl Programs {
    /// Runs `argv` as `execvp` would, on this thread, which needs a stack of [`STACK_SIZE`](crate::STACK_SIZE).
    /// `["bash", "-c", …]` starts a fresh shell, whose background jobs are waited for.
    ///
    /// It fails, printing nothing, with `NotFound` or `PermissionDenied` if the program cannot be started,
    /// and with `Cancelled` if the token is.
    pub fn run(&self, argv: Vec<Vec<u8>>, fs: &Vfs, environment: &Environment, io: Io) -> io::Result<u8> {
        let _mark = StackMark::new();
        let run = Run::new(self.0.clone(), &io.cancel, io.clean_up.clone());
        let _abandons = io.abandon_at_stop(&run);
        let fs = io.scope.clone().map_or_else(|| fs.clone(), |scope| fs.with_scope(scope));
        let launch =
            Launch { argv, fs, descriptors: io.descriptors.clone(), environment: None, cancel: run.cancel.clone() };
        let status = match Parent::new(&run, environment).run(launch) {
            Err(error) if !run.cancel.is_cancelled() => return Err(error),
            outcome => outcome.ok(),
        };
        Ok(io.conclude(&run, status, true).ok_or(ErrorKind::Cancelled)?)
    }
}
