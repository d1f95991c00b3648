//! What `subprocess` starts: threads that run the shell's programs, under made-up process ids.

use std::collections::BTreeMap;
use std::{io, thread};

use heimdall_base::{CancelToken, Monitor};
use heimdall_command::{Descriptors, Environment, Io, Programs, STACK_SIZE};
use heimdall_runtime::Limits;
use heimdall_vfs::{Error, ErrorKind, Vfs};

use super::threads::GuestThread;

const FIRST_PID: u32 = 100;
const SIGKILL: i32 = 9;
/// `SIGCHLD`, `SIGCONT`, `SIGURG` and `SIGWINCH` end no process, and 0 only asks whether it is there.
const HARMLESS_SIGNALS: [i32; 5] = [0, 17, 18, 23, 28];

pub(super) struct Children {
    limits: Limits,
    table: Monitor<Table>,
}

#[derive(Default)]
struct Table {
    /// The present run's programs and token.
    run: Option<(Programs, CancelToken)>,
    children: BTreeMap<u32, Child>,
    /// The tokens of those that were started after their run was stopped.
    clean_ups: Vec<CancelToken>,
    started: u32,
}

struct Child {
    cancel: CancelToken,
    signal: i32,
    /// As `waitpid` gives it.
    status: Option<i32>,
}

impl Table {
    fn running(&mut self) -> impl Iterator<Item = &mut Child> {
        self.children.values_mut().filter(|child| child.status.is_none())
    }
}

impl Children {
    pub fn new(limits: Limits) -> Self {
        Self { limits, table: Monitor::new(Table::default()) }
    }

    pub fn begin(&self, programs: Programs, cancel: CancelToken) {
        self.table.update(|table| table.run = Some((programs, cancel)));
    }

    /// The child ends with its run, or with `clean_up` if it is started after that was stopped. That of a thread from
    /// an earlier run ends with the thread.
    pub fn spawn(
        &self,
        argv: Vec<Vec<u8>>,
        fs: Vfs,
        environment: Environment,
        descriptors: Descriptors,
        clean_up: Option<CancelToken>,
    ) -> io::Result<u32> {
        let (pid, programs, cancel) = self.table.update(|table| -> Result<_, Error> {
            if table.running().count() >= self.limits.python_threads {
                let (most, hint) = (self.limits.python_threads, self.limits.shell.raised_by("Limits::python_threads"));
                return Err(Error::new(ErrorKind::WouldBlock, format!("{most} children are running {hint}")));
            }
            let (programs, cancel) = table.run.clone().ok_or(ErrorKind::Cancelled)?;
            let outliving = GuestThread::current().filter(|thread| thread.has_outlived_its_run());
            let cancel = outliving.map_or(cancel, |thread| thread.interrupt.token());
            let (pid, cancel) = (FIRST_PID + table.started, clean_up.as_ref().unwrap_or(&cancel).child());
            table.clean_ups.extend(clean_up.map(|_| cancel.clone()));
            table.started += 1;
            table.children.insert(pid, Child { cancel: cancel.clone(), signal: SIGKILL, status: None });
            Ok((pid, programs, cancel))
        })?;
        let table = self.table.clone();
        let work = move || {
            let ran = programs.run(argv, &fs, &environment, Io::from(descriptors).cancel(cancel.clone()));
            table.update(|table| {
                let Some(child) = table.children.get_mut(&pid) else { return };
                child.status = Some(match ran {
                    Ok(status) => i32::from(status) << 8,
                    Err(_) if cancel.is_cancelled() => child.signal,
                    Err(_) => 127 << 8,
                });
            });
        };
        let started = thread::Builder::new().name("child".into()).stack_size(STACK_SIZE).spawn(work);
        started.map(|_| pid).inspect_err(|_| drop(self.table.update(|table| table.children.remove(&pid))))
    }

    /// The outer `None` means that there is no such child, the inner that it is still running.
    pub fn wait(&self, pid: u32, block: bool, cancel: &CancelToken) -> io::Result<Option<Option<i32>>> {
        let found = self.table.wait(cancel, None, |table| match table.children.get(&pid).map(|child| child.status) {
            Some(None) if block => None,
            Some(Some(_)) => Some(table.children.remove(&pid).map(|child| child.status)),
            other => Some(other),
        });
        found.map(Option::flatten)
    }

    /// Whether there is such a child.
    pub fn kill(&self, pid: u32, signal: i32) -> bool {
        let target = self.table.update(|table| {
            let child = table.children.get_mut(&pid)?;
            Some((!HARMLESS_SIGNALS.contains(&signal) && !child.cancel.is_cancelled()).then(|| {
                child.signal = signal;
                child.cancel.clone()
            }))
        });
        target.map(|token| token.inspect(CancelToken::cancel)).is_some()
    }

    pub fn exist(&self) -> bool {
        self.table.update(|table| table.running().next().is_some())
    }

    pub fn kill_all(&self) {
        let tokens: Vec<_> = self.table.update(|table| table.running().map(|child| child.cancel.clone()).collect());
        tokens.iter().for_each(CancelToken::cancel);
    }

    /// The stop of their run has ended its other children.
    pub fn kill_started_in_clean_up(&self) {
        self.table.update(|table| std::mem::take(&mut table.clean_ups)).iter().for_each(CancelToken::cancel);
    }

    /// Waits for them, as the shell does for its jobs, unless the run is cancelled. No more can be started.
    pub fn finish(&self) {
        let Some((_, cancel)) = self.table.update(|table| table.run.take()) else { return };
        if self.table.wait(&cancel, None, |table| table.running().next().is_none().then_some(())).is_err() {
            self.kill_started_in_clean_up();
        }
        self.table.update(|table| table.children.clear());
    }
}
