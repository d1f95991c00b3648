//! Pipelines. Every stage but the last runs on a thread of the pool.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use heimdall_base::{CancelToken, Monitor};
use heimdall_command::{Device, Stream, kind_of};
use heimdall_shell_syntax::ast::{Command, CommandKind};
use heimdall_vfs::ErrorKind;

use super::{Exec, Flow, Interp, Opt, settled};

/// A real program is slow to start, so a short output is in the pipe before `head` can close it. Here the reader
/// may be gone at once. This writer drops such early output instead of failing, or `pipefail` would strike at random.
struct HeadStart {
    pipe: Stream,
    started: Instant,
    written: AtomicUsize,
}

impl HeadStart {
    const TIME: Duration = Duration::from_millis(50);
    /// What a pipe holds on Linux.
    const BYTES: usize = 64 << 10;

    fn new(pipe: Stream) -> Self {
        Self { pipe, started: Instant::now(), written: AtomicUsize::new(0) }
    }
}

impl Device for HeadStart {
    fn write(&self, bytes: &[u8], cancel: &CancelToken) -> io::Result<()> {
        let fits = self.written.fetch_add(bytes.len(), Ordering::Relaxed).saturating_add(bytes.len()) <= Self::BYTES;
        match self.pipe.write(bytes, cancel) {
            Err(error) if kind_of(&error) == ErrorKind::BrokenPipe && fits && self.started.elapsed() < Self::TIME => {
                Ok(())
            }
            written => written,
        }
    }

    fn is_writable(&self) -> bool {
        self.pipe.is_writable()
    }
}

impl Interp {
    pub(super) fn run_stages(&mut self, commands: &[Arc<Command>]) -> Exec {
        let Some((last, earlier)) = commands.split_last() else { return Ok(0) };
        for command in commands.iter().filter(|command| matches!(command.kind, CommandKind::Simple(_))) {
            self.announce(command)?;
        }
        let statuses = Monitor::new(vec![None; earlier.len()]);
        let mut input = self.descriptors.get(0).ok().cloned();
        for (index, command) in earlier.iter().enumerate() {
            let (reader, writer) = Stream::pipe();
            let mut stage = self.stage(command, input.replace(reader))?;
            stage.descriptors.set(1, Some(Stream::new(HeadStart::new(writer))));
            stage.position.has_own_input = index > 0 || self.position.has_own_input;
            let (command, statuses) = (command.clone(), statuses.clone());
            self.run.spawn(move || {
                let status = stage.run_to_end(|stage| stage.final_command(&command));
                statuses.update(|statuses| statuses[index] = Some(status.unwrap_or(1)));
            })?;
        }
        let status = if self.options.has(Opt::LastPipe) && !self.options.has(Opt::Monitor) {
            let stdin = self.descriptors.set(0, input);
            let outcome = settled(self.command(last));
            self.descriptors.set(0, stdin);
            outcome?
        } else {
            self.stage(last, input)?.run_to_end(|stage| stage.final_command(last))?
        };
        let all_ended = |statuses: &mut Vec<Option<u8>>| statuses.iter().copied().collect::<Option<Vec<u8>>>();
        self.pipe_status = statuses.wait(&self.cancel, None, all_ended).ok().flatten().ok_or(Flow::Cancelled)?;
        self.pipe_status.push(status);
        let failure = self.pipe_status.iter().rfind(|&&status| status != 0).filter(|_| self.options.has(Opt::PipeFail));
        Ok(failure.copied().unwrap_or(status))
    }

    fn stage(&mut self, command: &Command, input: Option<Stream>) -> Exec<Self> {
        let mut stage = self.fork()?;
        stage.descriptors.set(0, input);
        stage.position.has_own_input = true;
        if matches!(command.kind, CommandKind::Simple(_)) {
            (stage.position.level, stage.position.is_uncounted) = (self.position.level, true);
        } else {
            stage.position.loops = 0;
        }
        Ok(stage)
    }
}
