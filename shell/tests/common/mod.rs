//! A shell on files in memory, whose output is kept.

use std::sync::mpsc;
use std::time::Duration;
use std::{io, thread};

use heimdall_shell::{CancelToken, Device, Io, Monitor, STACK_SIZE, Script, Shell, ShellBuilder, Stream};
use heimdall_vfs::{Mount, Vfs};

/// After this long a run counts as hung.
const PATIENCE: Duration = Duration::from_secs(60);

struct Recorder(Monitor<Vec<u8>>);

impl Device for Recorder {
    fn write(&self, bytes: &[u8], _cancel: &CancelToken) -> io::Result<()> {
        self.0.update(|all| all.extend_from_slice(bytes));
        Ok(())
    }
}

pub struct Ran {
    pub stdout: String,
    pub stderr: String,
    /// `None` if the run was cancelled.
    pub status: Option<u8>,
}

pub struct Session(pub Shell);

impl Session {
    pub fn new(builder: ShellBuilder) -> Self {
        let fs = Vfs::builder().mount("/workspace", Mount::memory()).mount("/tmp", Mount::memory());
        let fs = fs.commands(builder.command_names()).build().unwrap();
        Self(builder.build(fs.enter("/workspace").unwrap()))
    }

    pub fn run(&mut self, source: &str) -> Ran {
        self.run_with(Script::new(source), &CancelToken::new())
    }

    pub fn run_with(&mut self, script: Script, cancel: &CancelToken) -> Ran {
        let outputs = [(); 2].map(|()| Monitor::new(Vec::new()));
        let [stdout, stderr] = outputs.clone().map(|output| Stream::new(Recorder(output)));
        let io = Io::new(Stream::null(), stdout, stderr).cancel(cancel.clone());
        let (sender, receiver) = mpsc::channel();
        let outcome = thread::scope(|scope| {
            let run = move || sender.send(self.0.run(script, io));
            thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, run).unwrap();
            receiver.recv_timeout(PATIENCE).inspect_err(|_| cancel.cancel()).ok()
        });
        let [stdout, stderr] = outputs.map(|output| output.peek(|bytes| String::from_utf8_lossy(bytes).into_owned()));
        let stderr = if outcome.is_none() { stderr + "the run hung" } else { stderr };
        Ran { stdout, stderr, status: outcome.and_then(Result::ok).map(|finished| finished.status) }
    }
}
