//! Made-up processes: what gives a subshell an id, signals and an end.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use heimdall_base::{CancelToken, Monitor};
use heimdall_command::{ABORTED, signal};

use super::{Exec, Flow, Interp, Runtime};

pub(crate) struct Process {
    pub pid: u32,
    /// Cancelled by a fatal signal, and with the parent's token.
    pub cancel: CancelToken,
    pub parent_cancel: CancelToken,
    runtime: Arc<Runtime>,
    /// Also wakes `wait` when a job ends.
    pub signals: Monitor<Signals>,
    /// Spares each command the lock.
    has_pending: AtomicBool,
}

/// Sets of signals, one bit each.
#[derive(Default)]
pub(crate) struct Signals {
    pub caught: u128,
    pub ignored: u128,
    pub pending: u128,
    /// The trap of `SIGCHLD` runs once for each child.
    ended_children: u32,
    killed_by: Option<u8>,
}

impl Process {
    /// A new process, or one that carries on from the `previous` run of a shell.
    pub fn start(runtime: &Arc<Runtime>, previous: Option<&Self>, parent_cancel: &CancelToken) -> Arc<Self> {
        let signals = previous.map_or_else(|| Monitor::new(Signals::default()), |previous| previous.signals.clone());
        let process = Arc::new(Self {
            pid: previous.map_or_else(|| runtime.new_pid(), |previous| previous.pid),
            cancel: parent_cancel.child(),
            parent_cancel: parent_cancel.clone(),
            runtime: runtime.clone(),
            signals,
            has_pending: AtomicBool::new(false),
        });
        runtime.processes.lock().insert(process.pid, Arc::downgrade(&process));
        process
    }

    /// Forgets the signals that came, and unless `keeps_traps`, how to take them.
    pub fn reset(&self, keeps_traps: bool) {
        self.signals.update(|signals| {
            let (caught, ignored) = if keeps_traps { (signals.caught, signals.ignored) } else { (0, 0) };
            *signals = Signals { caught, ignored, ..Signals::default() };
        });
    }

    pub fn ignored(&self) -> u128 {
        self.signals.peek(|signals| signals.ignored)
    }

    /// Ignores these signals too.
    pub fn ignore(&self, ignored: u128) {
        if ignored != 0 {
            self.signals.update(|signals| signals.ignored |= ignored);
        }
    }

    pub fn catches_any(&self) -> bool {
        self.signals.peek(|signals| signals.caught != 0)
    }

    /// Gives a program that a signal stopped the status that says so.
    pub fn status_after(&self, ran: io::Result<u8>) -> io::Result<u8> {
        match self.signals.peek(|signals| signals.killed_by) {
            Some(number) if !self.parent_cancel.is_cancelled() => Ok(128 + number),
            _ => ran,
        }
    }

    /// Signals this process, and then those that it has started.
    pub fn send_to_group(&self, number: u8) {
        // Dropping a process takes this lock, so none may be upgraded under it.
        let all: Vec<_> = self.runtime.processes.lock().values().cloned().collect();
        self.send(number);
        let group = all.iter().filter_map(Weak::upgrade).filter(|other| other.cancel.descends_from(&self.cancel));
        group.for_each(|member| member.send(number));
    }

    pub fn send(&self, number: u8) {
        let fatal = self.signals.update(|signals| {
            let bit = if number == signal::KILL { 0 } else { 1 << number };
            if signals.caught & bit != 0 {
                signals.pending |= bit;
                signals.ended_children += u32::from(number == signal::CHLD);
                self.has_pending.store(true, Ordering::Release);
            } else if signals.ignored & bit == 0 && signal::is_fatal(number) {
                signals.killed_by.get_or_insert(number);
            }
            signals.killed_by.is_some()
        });
        if fatal {
            self.cancel.cancel();
        }
    }

    /// The next signal whose trap is due.
    #[inline]
    pub fn take_pending(&self) -> Option<u8> {
        if !self.has_pending.load(Ordering::Acquire) {
            return None;
        }
        self.signals.update(|signals| {
            let number = (signals.pending != 0).then(|| signals.pending.trailing_zeros() as u8);
            signals.ended_children -= u32::from(number == Some(signal::CHLD));
            if number != Some(signal::CHLD) || signals.ended_children == 0 {
                signals.pending &= signals.pending.wrapping_sub(1);
            }
            self.has_pending.store(signals.pending != 0, Ordering::Release);
            number
        })
    }

    /// Takes its id out of use.
    pub fn retire(&self) {
        let mut processes = self.runtime.processes.lock();
        if processes.get(&self.pid).is_some_and(|known| std::ptr::eq(known.as_ptr(), self)) {
            processes.remove(&self.pid);
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.retire();
    }
}

impl Interp {
    /// Runs `body` as all that this process does, then its `EXIT` trap. It fails only if the parent is cancelled.
    pub fn live(&mut self, body: impl FnOnce(&mut Self) -> Exec) -> Exec {
        let outcome = catch_unwind(AssertUnwindSafe(|| body(self))).unwrap_or_else(|_| {
            self.error("internal error: the shell crashed while running this command");
            Err(Flow::Exit(ABORTED))
        });
        let killed_by = self.cancel.is_cancelled().then(|| self.process.signals.peek(|signals| signals.killed_by));
        let status = match (killed_by, outcome) {
            _ if self.process.parent_cancel.is_cancelled() => {
                self.clean_up_after_stop();
                return Err(Flow::Cancelled);
            }
            (Some(Some(signal::KILL)), _) => return Ok(128 + signal::KILL),
            (Some(Some(number)), _) => {
                self.cancel = self.process.parent_cancel.clone();
                return self.run_exit_trap(128 + number).map(|_| 128 + number);
            }
            (_, Ok(status) | Err(Flow::Exit(status) | Flow::Return(status) | Flow::Fail(status))) => status,
            (_, Err(Flow::Break(_) | Flow::Continue(_))) => 0,
            (_, Err(Flow::Abort | Flow::Cancelled)) => 1,
        };
        self.run_exit_trap(status)
    }

    /// As [`Self::live`], and then closes the descriptors.
    pub fn run_to_end(mut self, body: impl FnOnce(&mut Self) -> Exec) -> Exec {
        let status = self.live(body)?;
        if let Some(parent) = &self.parent {
            parent.send(signal::CHLD);
        }
        self.process.retire();
        Ok(if self.close_descriptors(|_, _| true) { status } else { status.max(1) })
    }
}

impl heimdall_command::Signals for Process {
    fn send(&self, number: u8) {
        Self::send(self, number);
    }

    fn send_to_group(&self, number: u8) {
        Self::send_to_group(self, number);
    }
}
