//! The session's bash.

use std::sync::Arc;

use heimdall_runtime::{Call, Code, Job, Language};
use heimdall_shell::{Io, Script, Shell, Snapshot};
use heimdall_vfs::ErrorKind;
use parking_lot::Mutex;

use crate::Outcome;

/// The name of its lane.
pub(crate) const NAME: &str = "bash";

pub(crate) struct Bash {
    pub shell: Shell,
    /// The state after the last run that ended, which can be read while a later one is stuck.
    pub saved: Arc<Mutex<Option<Snapshot>>>,
}

impl Language for Bash {
    fn run(&mut self, call: Call, job: &Arc<Job>) -> Outcome {
        let io =
            Io::from(call.streams).cancel(job.cancel.clone()).clean_up(job.clean_up.clone()).scope(job.scope.clone());
        match call.code {
            Code::Source(source) => {
                let script = call.directory.into_iter().fold(Script::new(source), Script::directory);
                self.run_script(if call.interactive { script.interactive() } else { script }, io)
            }
            Code::Program(argv) => self.run_program(argv, call.directory.as_deref().unwrap_or(b"."), io),
            Code::Prompt(typed) if !typed.is_empty() && self.shell.is_complete(typed.as_bytes()) => Outcome::default(),
            Code::Prompt(typed) => Outcome::with_value(Some(self.shell.prompt(!typed.is_empty(), &job.cancel))),
            Code::Reset | Code::Complete(_) => Outcome::failed("bash has no reset and no completion".into()),
        }
    }

    fn conclude(&mut self, _panicked: bool, _outcome: Option<&mut Outcome>) {
        let snapshot = self.shell.snapshot();
        *self.saved.lock() = Some(snapshot);
    }
}

impl Bash {
    fn run_script(&mut self, script: Script, io: Io) -> Outcome {
        let Ok(finished) = self.shell.run(script, io) else { return Outcome::with_status(1) };
        let mut outcome = Outcome::with_status(finished.status);
        outcome.exited = finished.exited;
        outcome
    }

    fn run_program(&self, argv: Vec<Vec<u8>>, directory: &[u8], io: Io) -> Outcome {
        let name = String::from_utf8_lossy(argv.first().map_or(&[], Vec::as_slice)).into_owned();
        let fs = match self.shell.fs().enter(directory) {
            Ok(fs) => fs,
            Err(error) => return Outcome::failed(format!("{}: {error}", String::from_utf8_lossy(directory))),
        };
        let error = match self.shell.programs().run(argv, &fs, &self.shell.environment(), io) {
            Ok(status) => return Outcome::with_status(status),
            Err(error) => heimdall_vfs::Error::from(error),
        };
        let (status, cause) = match error.kind() {
            ErrorKind::Cancelled => return Outcome::default(),
            ErrorKind::NotFound => (127, "command not found".into()),
            _ => (126, error.to_string()),
        };
        let mut outcome = Outcome::failed(format!("{name}: {cause}"));
        outcome.status = status;
        outcome
    }
}
