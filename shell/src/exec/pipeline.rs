//! Pipelines. Every stage but the last runs on a thread of the pool.

use std::sync::Arc;

use super::{Exec, Flow, Interp, Opt, settled};
use crate::syntax::ast::{Command, CommandKind};
use crate::{Monitor, Stream};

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
            stage.descriptors.set(1, Some(writer));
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
        if !matches!(command.kind, CommandKind::Simple(_)) {
            stage.position.loops = 0;
        }
        Ok(stage)
    }
}
