//! Lists, `&&` and `||`, and the rules of `set -e`.

use std::mem;
use std::sync::Arc;

use heimdall_command::signal;
use heimdall_shell_syntax::ast::{AndOr, Command, CommandKind, Connector, List, Pipeline};

use super::{Current, Exec, Flow, Interp, Opt, settled};

impl Interp {
    pub fn list(&mut self, list: &List) -> Exec {
        let mut status = 0;
        for item in &list.items {
            status = if item.background { self.start_job(item)? } else { self.and_or(item)? };
            self.status = status;
        }
        Ok(status)
    }

    /// Runs `body` where a failure is an answer, not an error.
    #[inline]
    pub(super) fn testing(&mut self, body: impl FnOnce(&mut Self) -> Exec) -> Exec {
        let outer = mem::replace(&mut self.position.tested, true);
        let outcome = body(self);
        self.position.tested = outer;
        outcome
    }

    pub(super) fn and_or(&mut self, item: &AndOr) -> Exec {
        let Some(((last_connector, last), middle)) = item.rest.split_last() else { return self.pipeline(&item.first) };
        let proceeds = |connector: Connector, status: u8| (connector == Connector::And) == (status == 0);
        let mut status = self.testing(|shell| shell.pipeline(&item.first))?;
        for (connector, pipeline) in middle {
            if proceeds(*connector, status) {
                status = self.testing(|shell| shell.pipeline(pipeline))?;
            }
        }
        if proceeds(*last_connector, status) { self.pipeline(last) } else { Ok(status) }
    }

    fn pipeline(&mut self, pipeline: &Pipeline) -> Exec {
        self.check_cancel()?;
        if self.options.has(Opt::NoExec) && !self.options.has(Opt::Interactive) {
            return Ok(0);
        }
        let run = |shell: &mut Self| match pipeline.negated {
            true => shell.negated(&pipeline.commands),
            false => shell.commands(&pipeline.commands, false),
        };
        self.status = match pipeline.timed {
            Some(timing) => self.timed(timing, run)?,
            None => run(self)?,
        };
        self.run_pending_traps()?;
        Ok(self.status)
    }

    /// The failure of what follows `!` is no error. Only under `set -e` does that hold for the commands inside it too.
    fn negated(&mut self, commands: &[Arc<Command>]) -> Exec {
        let outcome = match self.options.has(Opt::ErrExit) {
            true => self.testing(|shell| shell.commands(commands, true)),
            false => self.commands(commands, true),
        };
        if let Err(Flow::Break(_) | Flow::Continue(_)) = outcome {
            self.status = (self.status == 0).into();
        }
        outcome.map(|status| (status == 0).into())
    }

    fn commands(&mut self, commands: &[Arc<Command>], negated: bool) -> Exec {
        let status = match commands {
            [] => return Ok(0),
            [command] => {
                // Other commands fail only because one inside them did, and that one has been judged.
                let judged = matches!(
                    command.kind,
                    CommandKind::Simple(_)
                        | CommandKind::Subshell(_)
                        | CommandKind::Arithmetic(_)
                        | CommandKind::Conditional(_)
                );
                if judged && !self.announce(command)? {
                    return Ok(0);
                }
                let (armed, outcome) = (self.traps.is_armed(signal::ERR), self.command(command));
                if !judged && !matches!(outcome, Err(Flow::Fail(_))) {
                    return outcome;
                }
                let status = settled(outcome)?;
                self.pipe_status.clear();
                self.pipe_status.push(status);
                self.line = command.line;
                return if negated { Ok(status) } else { self.judge(status, armed) };
            }
            _ => self.run_stages(commands)?,
        };
        if negated {
            return Ok(status);
        }
        // Bash judges a pipeline once more for a subshell at its end.
        if commands.last().is_some_and(|last| matches!(last.kind, CommandKind::Subshell(_))) {
            self.judge(status, true)?;
        }
        self.judge(status, true)
    }

    /// Notes the command that is about to run, and runs the `DEBUG` trap. Returns whether to run the command.
    #[inline]
    pub(super) fn announce(&mut self, command: &Arc<Command>) -> Exec<bool> {
        self.line = command.line;
        if self.position.running_traps == 0 {
            self.position.command = Some(Current::Command(command.clone()));
        }
        if self.traps.is_armed(signal::DEBUG) && !matches!(command.kind, CommandKind::Subshell(_)) {
            return self.run_debug_trap();
        }
        Ok(true)
    }

    /// As [`Self::announce`], for the head of a loop or of a `case`.
    #[inline]
    pub(super) fn debug_head(&mut self, head: impl FnOnce() -> Vec<u8>) -> Exec<bool> {
        if !self.traps.is_armed(signal::DEBUG) {
            return Ok(true);
        }
        if self.position.running_traps == 0 {
            self.position.command = Some(Current::Head(Arc::new(head())));
        }
        self.run_debug_trap()
    }

    /// Under `extdebug`, a trap that fails skips the command, and one that gives 2 also leaves the function.
    fn run_debug_trap(&mut self) -> Exec<bool> {
        match self.run_trap(signal::DEBUG)? {
            _ if !self.options.has(Opt::ExtDebug) => Ok(true),
            2 if self.position.call.as_ref().is_some_and(|call| call.depth > 0) => Err(Flow::Return(2)),
            status => Ok(status == 0),
        }
    }

    /// Applies the `ERR` trap and `set -e`.
    #[inline]
    fn judge(&mut self, status: u8, trapped: bool) -> Exec {
        if status == 0 || self.position.tested {
            return Ok(status);
        }
        self.check_cancel()?;
        self.status = status;
        if trapped {
            self.run_trap(signal::ERR)?;
        }
        if self.options.has(Opt::ErrExit) { Err(Flow::Exit(status)) } else { Ok(status) }
    }

    pub(super) fn command(&mut self, command: &Command) -> Exec {
        let substituted = self.scratch.substituted.len();
        self.line = command.line;
        let outcome = match &command.kind {
            CommandKind::Simple(simple) => self.simple(simple, &command.redirects, false),
            kind if command.redirects.is_empty() => self.compound(kind),
            kind => self.redirected_compound(command, false, |shell| shell.compound(kind)),
        };
        if self.scratch.substituted.len() > substituted {
            for number in self.scratch.substituted.split_off(substituted) {
                self.descriptors.set(number, None);
            }
        }
        outcome
    }

    /// Runs the only command of a subshell. What it redirects away is closed at once, as it would be in a process.
    pub(super) fn final_command(&mut self, command: &Command) -> Exec {
        self.line = command.line;
        match &command.kind {
            CommandKind::Simple(simple) => self.simple(simple, &command.redirects, true),
            CommandKind::Subshell(list) => self.redirected_compound(command, true, |shell| shell.list(list)),
            kind => self.redirected_compound(command, true, |shell| shell.compound(kind)),
        }
    }

    fn redirected_compound(&mut self, command: &Command, lasting: bool, body: impl FnOnce(&mut Self) -> Exec) -> Exec {
        let outer = self.position.has_own_input;
        self.position.has_own_input |= command.redirects.iter().any(|redirect| redirect.number() == Some(0));
        self.line = command.redirects.first().map_or(command.line, |redirect| redirect.line);
        let forks = matches!(command.kind, CommandKind::Subshell(_));
        let outcome = self.redirected(&command.redirects, lasting, forks, |shell| {
            shell.line = command.line;
            body(shell)
        });
        self.position.has_own_input = outer;
        outcome
    }
}
