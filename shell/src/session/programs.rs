//! Starting a program apart from any shell's state.

use std::io;
use std::sync::Arc;

use heimdall_command::stack::StackMark;
use heimdall_command::{Environment, Executor, Io, Launch, Launcher};
use heimdall_vfs::{ErrorKind, Vfs};

use crate::exec::{Parent, Run, Runtime};

impl Executor for Runtime {
    fn run(self: Arc<Self>, argv: Vec<Vec<u8>>, fs: &Vfs, environment: &Environment, io: Io) -> io::Result<u8> {
        let _mark = StackMark::here();
        let run = Run::new(self, &io.cancel, io.clean_up.clone());
        let _abandons = run.abandon_at_stop(&io);
        let fs = io.scope.clone().map_or_else(|| fs.clone(), |scope| fs.with_scope(scope));
        let launch =
            Launch { argv, fs, descriptors: io.descriptors.clone(), environment: None, cancel: run.cancel.clone() };
        let status = match Parent::new(&run, environment).run(launch) {
            Err(error) if !run.cancel.is_cancelled() => return Err(error),
            outcome => outcome.ok(),
        };
        Ok(run.conclude(&io, status, true).ok_or(ErrorKind::Cancelled)?)
    }
}
