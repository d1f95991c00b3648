//! Running one command from inside another, as `xargs`, `env` and `find -exec` do.

use std::io;
use std::sync::Arc;

use heimdall_base::{CancelToken, Monitor};
use heimdall_vfs::Vfs;

use crate::{Descriptors, Programs};

/// Exported variables, as names and values.
pub type Environment = Vec<(Vec<u8>, Vec<u8>)>;

/// What a child gets. [`Context::child`](crate::Context) starts one with the caller's own.
pub struct Launch {
    /// The program, which is looked up as `execvp` would, and its arguments.
    pub argv: Vec<Vec<u8>>,
    pub fs: Vfs,
    pub descriptors: Descriptors,
    /// `None` passes on the caller's.
    pub environment: Option<Environment>,
    pub cancel: CancelToken,
}

/// The shell, as a command sees it.
pub trait Launcher {
    /// One exported variable.
    fn variable(&self, name: &[u8]) -> Option<Vec<u8>>;

    fn environment(&self) -> Environment;

    /// Whether the command started with this signal ignored.
    fn ignores(&self, signal: u8) -> bool;

    /// Makes the command itself ignore a signal from now on.
    fn ignore(&self, signal: u8);

    /// A process id that no other running command has.
    fn pid(&self) -> u32;

    fn programs(&self) -> Programs;

    /// Runs a program on this thread. It prints nothing if the program cannot be started, but fails with
    /// `NotFound` or `PermissionDenied`. It fails with `Cancelled` if the child's token is.
    fn run(&self, launch: Launch) -> io::Result<u8>;

    /// As [`run`](Self::run), on a thread of the pool.
    fn spawn(&self, launch: Launch) -> io::Result<Child>;
}

/// A running program, as its parent can signal it.
pub trait Signals: Send + Sync {
    /// Signals it alone.
    fn send(&self, number: u8);

    /// Signals it, and all that it has started.
    fn send_to_group(&self, number: u8);
}

/// A program on another thread. The thread drops the child's descriptors and then stores the outcome.
pub struct Child {
    pub outcome: Monitor<Option<io::Result<u8>>>,
    pub process: Arc<dyn Signals>,
}

impl Child {
    /// Signals the program and all that it has started. If that ends it, its status is 128 and the number.
    pub fn signal(&self, number: u8) {
        self.process.send_to_group(number);
    }

    /// Signals the program alone.
    pub fn signal_alone(&self, number: u8) {
        self.process.send(number);
    }

    /// The outcome, or `None` if the deadline comes first.
    pub fn wait(
        &self,
        cancel: &CancelToken,
        deadline: Option<std::time::Instant>,
    ) -> io::Result<Option<io::Result<u8>>> {
        self.outcome.wait(cancel, deadline, Option::take)
    }
}
