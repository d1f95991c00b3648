//! Traps: which are set, who inherits them, and running them.

use std::collections::BTreeMap;
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use heimdall_command::signal::{self, DEBUG, ERR, EXIT, RETURN, TERM};

use super::{Exec, Flow, Interp, Opt, Options, Process};

#[derive(Clone, Default)]
pub(crate) struct Traps {
    /// An empty action ignores the signal.
    actions: Arc<BTreeMap<u8, Vec<u8>>>,
    /// The traps that are in force here, one bit each. A subshell lists its parent's, but does not run them.
    armed: u128,
    /// The traps that are only listed.
    stale: u128,
    /// The signals that were ignored when the shell started. No trap can change that.
    fixed: u128,
}

/// The traps that a function or a subshell does not inherit under these options.
fn uninherited(options: Options) -> u128 {
    let errors = if options.has(Opt::ErrTrace) { 0 } else { 1 << ERR };
    errors | if options.has(Opt::FuncTrace) { 0 } else { 1 << DEBUG | 1 << RETURN }
}

impl Traps {
    /// Those of a new shell, whose parent ignores these signals.
    pub fn ignoring(signals: u128) -> Self {
        let numbers = (1..=signal::LAST).filter(|number| signals & 1 << number != 0);
        let actions = Arc::new(numbers.map(|number| (number, Vec::new())).collect());
        Self { actions, armed: signals, stale: 0, fixed: signals }
    }

    pub fn for_subshell(&self, options: Options) -> Self {
        let armed = self.armed & (1 << DEBUG | 1 << ERR | 1 << RETURN) & !uninherited(options);
        Self { actions: self.actions.clone(), armed, stale: self.stale | (self.armed & !armed), ..*self }
    }

    #[inline]
    pub fn is_armed(&self, number: u8) -> bool {
        self.armed & 1 << number != 0
    }

    pub fn listed(&self) -> impl Iterator<Item = (u8, &[u8])> {
        let shown = self.actions.iter().filter(|(number, _)| (self.armed | self.stale) & 1 << **number != 0);
        shown.map(|(number, action)| (*number, &action[..]))
    }

    /// Disarms what a function does not inherit. Pass the result to [`Self::leave_function`].
    pub fn enter_function(&mut self, options: Options) -> Option<Self> {
        let hidden = self.armed & uninherited(options);
        self.armed &= !hidden;
        (hidden != 0).then(|| Self { actions: self.actions.clone(), armed: hidden, stale: 0, fixed: 0 })
    }

    /// Brings back the caller's traps, except where the function has set its own.
    pub fn leave_function(&mut self, hidden: Option<Self>) {
        for (number, action) in hidden.iter().flat_map(Self::listed) {
            if !self.is_armed(number) && self.actions.get(&number).is_none_or(|current| current != action) {
                Arc::make_mut(&mut self.actions).insert(number, action.to_vec());
            }
            self.armed |= 1 << number;
        }
    }
}

impl Interp {
    /// Sets a trap or, without an action, removes it.
    pub fn set_trap(&mut self, number: u8, action: Option<&[u8]>) {
        let (traps, bit) = (&mut self.traps, 1 << number);
        if traps.fixed & bit != 0 {
            return;
        }
        let actions = Arc::make_mut(&mut traps.actions);
        for (number, _) in actions.iter().filter(|(_, action)| !action.is_empty()) {
            traps.stale &= !(1 << number);
        }
        (traps.armed, traps.stale) = (traps.armed & !bit, traps.stale & !bit);
        if let Some(action) = action {
            actions.insert(number, action.to_vec());
            traps.armed |= bit;
        }
        if (1..=signal::LAST).contains(&number) {
            self.process.signals.update(|signals| {
                (signals.caught, signals.ignored) = (signals.caught & !bit, signals.ignored & !bit);
                match action {
                    Some([]) => signals.ignored |= bit,
                    Some(_) => signals.caught |= bit,
                    None => {}
                }
            });
        }
    }

    /// Runs a trap, if it is set, and returns its status. `$?` stays as it was.
    pub fn run_trap(&mut self, number: u8) -> Exec {
        let Some(action) = self.traps.actions.get(&number).filter(|_| self.traps.is_armed(number)).cloned() else {
            return Ok(0);
        };
        let bit = 1 << number;
        if self.position.running_traps & bit != 0 {
            return Ok(0);
        }
        let (status, line, pipe_status) = (self.status, self.line, self.pipe_status.clone());
        let (scratch, last_argument) = (mem::take(&mut self.scratch), mem::take(&mut self.last_argument));
        self.scratch.status_before_trap = Some(status);
        self.position.running_traps |= bit;
        self.position.trace_depth += usize::from(number != EXIT);
        self.line = if number >= DEBUG { line } else { 1 };
        let outcome = self.run_text(&action, if number == EXIT { "exit trap" } else { "trap" });
        self.position.trace_depth -= usize::from(number != EXIT);
        self.position.running_traps &= !bit;
        (self.status, self.line, self.pipe_status) = (status, line, pipe_status);
        (self.scratch, self.last_argument) = (scratch, last_argument);
        outcome.or_else(|flow| if flow == Flow::Abort { Ok(1) } else { Err(flow) })
    }

    /// Runs the traps of the signals that have come.
    #[inline]
    pub fn run_pending_traps(&mut self) -> Exec<()> {
        while let Some(number) = self.process.take_pending() {
            self.run_trap(number)?;
        }
        Ok(())
    }

    /// Runs the `TERM` and `EXIT` traps when the whole run is stopped, as a real shell would on that signal.
    pub(super) fn clean_up_after_stop(&mut self) {
        if !self.traps.is_armed(TERM) && !self.traps.is_armed(EXIT) {
            return;
        }
        let Some(run) = self.run.for_clean_up() else { return };
        let process = Process::start(&run.runtime, Some(&self.process), &run.cancel);
        let stopped = (
            mem::replace(&mut self.cancel, process.cancel.clone()),
            mem::replace(&mut self.process, process),
            mem::replace(&mut self.run, run),
        );
        (self.fs, self.status) = (self.fs.for_clean_up(), 128 + TERM);
        // The stop decides the status, whatever the traps do.
        let _ = catch_unwind(AssertUnwindSafe(|| {
            let _ = self.run_trap(TERM);
            self.run_exit_trap(128 + TERM)
        }));
        (self.cancel, self.process, self.run) = stopped;
    }

    /// Runs and clears the `EXIT` trap, and returns the final status.
    pub(super) fn run_exit_trap(&mut self, status: u8) -> Exec {
        if !self.traps.is_armed(EXIT) || self.options.has(Opt::KeepExitTrap) {
            return Ok(status);
        }
        (self.status, self.position.tested) = (status, false);
        let outcome = self.run_trap(EXIT);
        self.set_trap(EXIT, None);
        match outcome {
            Err(Flow::Exit(status)) => Ok(status),
            Err(Flow::Cancelled) => self.process.parent_cancel.check().map_or(Err(Flow::Cancelled), |()| Ok(status)),
            _ => Ok(status),
        }
    }
}
