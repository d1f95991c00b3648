//! Background jobs and coprocesses.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use heimdall_command::{Stream, signal};
use heimdall_shell_syntax::ast::{AndOr, Command, Name};
use heimdall_shell_syntax::print;

use super::{Exec, Flow, Interp, Opt, Process};
use crate::vars::{Value, decimal};

/// How many finished jobs stay listed, and how many more `wait` can still ask about.
const LISTED_JOBS: usize = 1024;
const REMEMBERED_STATUSES: usize = 32_768;

#[derive(Clone)]
pub(crate) struct Job {
    /// As in `%1`.
    pub number: usize,
    pub process: Arc<Process>,
    pub text: Arc<[u8]>,
    status: Arc<OnceLock<u8>>,
    /// A subshell lists its parent's jobs, but cannot wait for them.
    pub inherited: bool,
}

impl Job {
    /// `None` while it runs.
    pub fn status(&self) -> Option<u8> {
        self.status.get().copied()
    }
}

#[derive(Default)]
pub(crate) struct Jobs {
    pub table: Vec<Job>,
    /// The ids and statuses of jobs that have left the table.
    pub reaped: VecDeque<(u32, u8)>,
    /// The latest `<(…)` or `>(…)`.
    pub substitution: Option<Job>,
    /// `$!`
    pub last_pid: Option<u32>,
}

impl Jobs {
    pub fn for_subshell(&self) -> Self {
        let table = self.table.iter().map(|job| Job { inherited: true, ..job.clone() }).collect();
        Self { table, last_pid: self.last_pid, ..Self::default() }
    }

    pub fn running(&self) -> usize {
        self.table.iter().filter(|job| job.status().is_none()).count()
    }

    /// Takes the finished jobs that `chosen` picks out of the table.
    pub fn reap(&mut self, chosen: impl Fn(&Job) -> bool) {
        for job in self.table.extract_if(.., |job| job.status().is_some() && chosen(job)) {
            self.reaped.extend(job.status().map(|status| (job.process.pid, status)));
        }
        self.reaped.drain(..self.reaped.len().saturating_sub(REMEMBERED_STATUSES));
    }

    fn add(&mut self, job: Job, text: Vec<u8>) {
        self.table.retain(|job| !job.inherited);
        if self.table.len() >= LISTED_JOBS {
            self.reap(|_| true);
        }
        let number = self.table.last().map_or(1, |last| last.number + 1);
        self.table.push(Job { number, text: text.into(), ..job });
    }
}

impl Interp {
    /// Runs `body` in `child` on another thread, and sets `$!`.
    pub(super) fn start_process(
        &mut self,
        mut child: Self,
        body: impl FnOnce(&mut Self) -> Exec + Send + 'static,
    ) -> Exec<Job> {
        let job = Job {
            number: 0,
            process: child.process.clone(),
            text: Arc::default(),
            status: Arc::default(),
            inherited: false,
        };
        let (status, waiter) = (job.status.clone(), self.process.signals.clone());
        child.position.loops = 0;
        child.jobs.table.clear();
        self.run.spawn(move || {
            let outcome = child.run_to_end(body);
            waiter.update(|_| *status.get_or_init(|| outcome.unwrap_or(128 + signal::KILL)));
        })?;
        self.jobs.last_pid = Some(job.process.pid);
        Ok(job)
    }

    #[inline(never)]
    pub(super) fn start_job(&mut self, item: &Arc<AndOr>) -> Exec {
        self.check_cancel()?;
        if self.options.has(Opt::NoExec) {
            return Ok(0);
        }
        // A script that starts a job for each of a thousand files is slowed down, not refused.
        if self.position.ancestors <= 1 && self.jobs.table.len() > 1 {
            let most = (self.limits().threads / 2).max(1);
            self.run.wait_for_fewer_threads(most, &self.cancel).map_err(|_| Flow::Cancelled)?;
        }
        let mut child = self.fork()?;
        if !self.position.has_own_input {
            child.descriptors.set(0, Some(Stream::null()));
        }
        if !self.options.has(Opt::Monitor) {
            child.process.signals.update(|signals| signals.ignored |= 1 << signal::INT | 1 << signal::QUIT);
        }
        let owned = item.clone();
        let job = self.start_process(child, move |child| match owned.only_command() {
            Some(command) => child.final_command(command),
            None => child.and_or(&owned),
        })?;
        self.jobs.add(job, print::job(item));
        Ok(0)
    }

    #[inline(never)]
    pub(super) fn start_coprocess(&mut self, name: &Name, command: &Arc<Command>) -> Exec {
        let ((their_input, to_them), (from_them, their_output)) = (Stream::pipe(), Stream::pipe());
        let mut child = self.fork()?;
        child.descriptors.set(0, Some(their_input));
        child.descriptors.set(1, Some(their_output));
        let owned = command.clone();
        let job = self.start_process(child, move |child| child.final_command(&owned))?;
        let ends = [self.open_high_descriptor(from_them)?, self.open_high_descriptor(to_them)?];
        self.define(name, Value::list(ends.map(decimal)));
        self.define(&format!("{name}_PID"), Value::scalar(decimal(job.process.pid)));
        self.jobs.add(job, [format!("coproc {name} ").into(), print::command(command)].concat());
        Ok(0)
    }
}
