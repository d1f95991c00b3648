//! The session's bash.

use std::sync::Arc;

use heimdall_shell::{Descriptors, Io, Script, Shell, Snapshot};
use heimdall_vfs::ErrorKind;
use parking_lot::Mutex;

use crate::lane::Language;
use crate::run::Job;
use crate::{CancelToken, Outcome};

pub(crate) struct Bash {
    pub shell: Shell,
    /// The state after the last run that ended, which can be read while a later one is stuck.
    pub saved: Arc<Mutex<Option<Snapshot>>>,
}

impl Bash {
    pub fn run_script(&mut self, script: Script, streams: Descriptors, job: &Job) -> Outcome {
        let finished = self.shell.run(script, connect(streams, job));
        let (status, exited) = finished.map_or((1, false), |finished| (finished.status, finished.exited));
        Outcome { status, exited, ..Outcome::default() }
    }

    pub fn run_program(
        &self,
        argv: Vec<Vec<u8>>,
        directory: Option<Vec<u8>>,
        streams: Descriptors,
        job: &Job,
    ) -> Outcome {
        let name = String::from_utf8_lossy(argv.first().map_or(&[], Vec::as_slice)).into_owned();
        let directory = directory.as_deref().unwrap_or(b".");
        let fs = match self.shell.fs().enter(directory) {
            Ok(fs) => fs,
            Err(error) => return Outcome::failed(format!("{}: {error}", String::from_utf8_lossy(directory))),
        };
        match self.shell.programs().run(argv, &fs, &self.shell.environment(), connect(streams, job)) {
            Ok(status) => Outcome { status, ..Outcome::default() },
            Err(error) => match heimdall_vfs::Error::from(error) {
                error if error.kind() == ErrorKind::Cancelled => Outcome::default(),
                error if error.kind() == ErrorKind::NotFound => {
                    Outcome { status: 127, ..Outcome::failed(format!("{name}: command not found")) }
                }
                error => Outcome { status: 126, ..Outcome::failed(format!("{name}: {error}")) },
            },
        }
    }

    pub fn prompt(&mut self, typed: &[u8], cancel: &CancelToken) -> Option<String> {
        (typed.is_empty() || !self.shell.is_complete(typed)).then(|| self.shell.prompt(!typed.is_empty(), cancel))
    }
}

fn connect(streams: Descriptors, job: &Job) -> Io {
    Io::from(streams).cancel(job.cancel.clone()).clean_up(job.clean_up.clone()).scope(job.scope.clone())
}

impl Language for Bash {
    type Setup = Self;

    fn new(setup: Self) -> Self {
        setup
    }

    fn conclude(&mut self, _panicked: bool, _outcome: Option<&mut Outcome>) {
        let snapshot = self.shell.snapshot();
        *self.saved.lock() = Some(snapshot);
    }
}
