//! Starting a program apart from any shell's state, and what a run is connected to.

use std::io;
use std::sync::Arc;

use heimdall_base::CancelToken;
use heimdall_vfs::{Vfs, WriteScope};

use crate::{Descriptors, Environment, Stream};

/// What can start a program: the shell.
pub trait Executor: Send + Sync {
    /// See [`Programs::run`].
    fn run(self: Arc<Self>, argv: Vec<Vec<u8>>, fs: &Vfs, environment: &Environment, io: Io) -> io::Result<u8>;
}

/// A shell's commands and threads. Clones are cheap, and any number of threads may use them at once.
#[derive(Clone)]
pub struct Programs(Arc<dyn Executor>);

impl Programs {
    #[doc(hidden)]
    pub fn new(executor: Arc<impl Executor + 'static>) -> Self {
        Self(executor)
    }

    /// Runs `argv` as `execvp` would, on this thread, which needs a stack of [`STACK_SIZE`](heimdall_command::STACK_SIZE).
    /// `["bash", "-c", …]` starts a fresh shell, whose background jobs are waited for.
    ///
    /// It fails, printing nothing, with `NotFound` or `PermissionDenied` if the program cannot be started,
    /// and with `Cancelled` if the token is.
    pub fn run(&self, argv: Vec<Vec<u8>>, fs: &Vfs, environment: &Environment, io: Io) -> io::Result<u8> {
        self.0.clone().run(argv, fs, environment, io)
    }
}

/// What a run is connected to.
#[derive(Clone)]
pub struct Io {
    #[doc(hidden)]
    pub descriptors: Descriptors,
    #[doc(hidden)]
    pub cancel: CancelToken,
    #[doc(hidden)]
    pub clean_up: Option<CancelToken>,
    #[doc(hidden)]
    pub scope: Option<WriteScope>,
}

impl Io {
    /// Descriptors 0, 1 and 2.
    pub fn new(stdin: Stream, stdout: Stream, stderr: Stream) -> Self {
        Descriptors::standard(stdin, stdout, stderr).into()
    }

    /// The token that stops the run and all that it has started.
    #[must_use]
    pub fn cancel(self, cancel: CancelToken) -> Self {
        Self { cancel, ..self }
    }

    /// Lets the `TERM` and `EXIT` traps run after a stop, until this second token is cancelled.
    /// The caller cancels it a moment after the first.
    #[must_use]
    pub fn clean_up(self, time: CancelToken) -> Self {
        Self { clean_up: Some(time), ..self }
    }

    /// The scope that the files which the run replaces belong to. A stop abandons it, and the caller finishes it.
    #[must_use]
    pub fn scope(self, scope: WriteScope) -> Self {
        Self { scope: Some(scope), ..self }
    }
}

impl From<Descriptors> for Io {
    fn from(descriptors: Descriptors) -> Self {
        Self { descriptors, cancel: CancelToken::new(), clean_up: None, scope: None }
    }
}
