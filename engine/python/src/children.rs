//! What `subprocess` starts: threads that run the shell's programs, under made-up process ids.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::{io, thread};

use heimdall_base::{CancelToken, Monitor};
use heimdall_command::stream::{Limit, Resource, UNLIMITED};
use heimdall_command::{Descriptors, Environment, Io, Programs, STACK_SIZE};
use heimdall_runtime::Limits;
use heimdall_vfs::{Error, ErrorKind, Vfs};
use parking_lot::Mutex;

use super::signals::{Ending, Signals};
use super::threads::GuestThread;

const SIGKILL: u8 = 9;

static NEXT_PID: AtomicU32 = AtomicU32::new(100);
/// The signals of each `python3` that is a child and has not yet begun, by its id.
static STARTING: Mutex<BTreeMap<u32, Arc<Signals>>> = Mutex::new(BTreeMap::new());

/// Those that its parent has made for the script with these descriptors.
pub(super) fn signals_of(descriptors: &Descriptors) -> Option<Arc<Signals>> {
    let pid = descriptors.limits().soft(Resource::ProcessId)?;
    STARTING.lock().remove(&pid.try_into().ok()?)
}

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
}

struct Child {
    cancel: CancelToken,
    /// What it was killed by, if it is cancelled.
    signal: u8,
    /// Only a Python has handlers.
    signals: Option<Arc<Signals>>,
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
        parent: u32,
        argv: Vec<Vec<u8>>,
        fs: Vfs,
        environment: Environment,
        mut descriptors: Descriptors,
        clean_up: Option<CancelToken>,
    ) -> io::Result<u32> {
        let pid = NEXT_PID.fetch_add(1, Ordering::Relaxed);
        let program = argv.first().and_then(|path| path.rsplit(|&byte| byte == b'/').next());
        let signals = matches!(program, Some(b"python" | b"python3")).then(|| Arc::new(Signals::new(pid, parent)));
        let (programs, cancel) = self.table.update(|table| -> Result<_, Error> {
            if table.running().count() >= self.limits.python_threads {
                let (most, hint) = (self.limits.python_threads, self.limits.shell.raised_by("Limits::python_threads"));
                return Err(Error::new(ErrorKind::WouldBlock, format!("{most} children are running {hint}")));
            }
            let (programs, cancel) = table.run.clone().ok_or(ErrorKind::Cancelled)?;
            let outliving = GuestThread::current().filter(|thread| thread.has_outlived_its_run());
            let cancel = outliving.map_or(cancel, |thread| thread.interrupt.token());
            let cancel = clean_up.as_ref().unwrap_or(&cancel).child();
            table.clean_ups.extend(clean_up.map(|_| cancel.clone()));
            table
                .children
                .insert(pid, Child { cancel: cancel.clone(), signal: SIGKILL, signals: signals.clone(), status: None });
            Ok((programs, cancel))
        })?;
        let table = self.table.clone();
        let work = move || {
            let id = if signals.is_some() { pid.into() } else { UNLIMITED };
            descriptors.set_limit(Resource::ProcessId, Limit { soft: id, hard: id });
            STARTING.lock().extend(signals.clone().map(|signals| (pid, signals)));
            let ran = programs.run(argv, &fs, &environment, Io::from(descriptors).cancel(cancel.clone()));
            STARTING.lock().remove(&pid);
            table.update(|table| {
                let Some(child) = table.children.get_mut(&pid) else { return };
                child.status = Some(match ran {
                    _ if let Some(Ending::Signal(number)) = signals.and_then(|it| it.ending()) => number.into(),
                    Ok(status) => i32::from(status) << 8,
                    Err(_) if cancel.is_cancelled() => child.signal.into(),
                    Err(_) => 127 << 8,
                });
            });
        };
        let started = thread::Builder::new().name("child".into()).stack_size(STACK_SIZE).spawn(work);
        started.map(|_| pid).inspect_err(|_| drop(self.table.update(|table| table.children.remove(&pid))))
    }

    /// As `waitpid`, for one child or for any: gives its id and status, or two zeros if it is still running. `None`
    /// means that there is no such child.
    pub fn wait(&self, pid: Option<u32>, block: bool, cancel: &CancelToken) -> io::Result<Option<(u32, i32)>> {
        let found = self.table.wait(cancel, None, |table| {
            let mut children = table.children.range(pid.unwrap_or(0)..=pid.unwrap_or(u32::MAX));
            if children.clone().next().is_none() {
                return Some(None);
            }
            let ended = children.find_map(|(pid, child)| Some((*pid, child.status?)));
            ended.inspect(|(pid, _)| drop(table.children.remove(pid))).or((!block).then_some((0, 0))).map(Some)
        });
        found.map(Option::flatten)
    }

    /// Whether there is such a child.
    pub fn kill(&self, pid: u32, signal: u8) -> bool {
        let target = self.table.update(|table| {
            let child = table.children.get_mut(&pid)?;
            let is_fatal = match child.signals.as_ref().filter(|_| child.status.is_none()) {
                Some(signals) => {
                    signals.post(signal);
                    signals.ending().is_some()
                }
                None => Signals::is_fatal(signal),
            };
            Some((is_fatal && !child.cancel.is_cancelled()).then(|| {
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
        self.kill_where(|_| true);
    }

    /// Those of `multiprocessing`, which would wait for ever for a parent that has died.
    pub fn kill_workers(&self) {
        self.kill_where(|signals| signals.is_some_and(|signals| signals.worker.lock().is_some()));
    }

    /// To be called every few milliseconds.
    pub fn kill_all_but_idle_workers(&self) {
        self.kill_where(|signals| signals.is_none_or(|signals| !signals.is_idle_worker()));
    }

    fn kill_where(&self, is_chosen: impl Fn(Option<&Signals>) -> bool) {
        let running: Vec<_> = self.table.peek(|table| {
            let running = table.children.values().filter(|child| child.status.is_none());
            running.map(|child| (child.signals.clone(), child.cancel.clone())).collect()
        });
        running.iter().filter(|(signals, _)| is_chosen(signals.as_deref())).for_each(|(_, token)| token.cancel());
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
