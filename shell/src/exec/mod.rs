//! The executor. An [`Interp`] is what one bash process would be, and a subshell is a cheap copy of it.

mod assign;
mod compound;
mod conditional;
mod directory;
mod function;
mod hash;
mod invoke;
mod jobs;
mod list;
mod options;
mod pipeline;
mod pool;
mod process;
mod program;
mod redirect;
mod report;
mod runtime;
mod simple;
mod source;
mod special;
mod substitute;
mod time;
mod trap;
mod unavailable;
mod utilities;
mod variables;
mod venv;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;

use heimdall_base::CancelToken;
use heimdall_command::{Descriptors, Environment, signal};
use heimdall_shell_syntax::Aliases;
use heimdall_shell_syntax::ast::Command;
use heimdall_vfs::Vfs;

use crate::vars::{Text, Vars};

pub(crate) use self::assign::ArrayElement;
pub(crate) use self::directory::stack_index;
pub(crate) use self::function::{Arguments, Call, Definition};
pub(crate) use self::hash::Hashed;
pub(crate) use self::jobs::{Job, Jobs};
pub(crate) use self::options::{Opt, Options};
pub use self::pool::Spawner;
pub(crate) use self::process::Process;
pub(crate) use self::program::{Parent, program_names};
pub(crate) use self::runtime::{Run, Runtime};
pub(crate) use self::time::{cpu_time, minutes_and_seconds};
pub(crate) use self::trap::Traps;
pub(crate) use self::unavailable::advice;
pub(crate) use self::variables::{Place, Subscript};
pub(crate) use heimdall_shell_common::user::{HOST, USER};

pub(crate) const HOME: &str = "/workspace";

pub(crate) const DEFAULT_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// An exit status, or why the commands that follow must not run.
pub(crate) type Exec<T = u8> = Result<T, Flow>;

/// A jump out of the running command. Any message has been printed by now.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Flow {
    /// The command fails with this status, and the script goes on.
    Fail(u8),
    /// An expansion or assignment failed: the rest of the complete command is dropped.
    Abort,
    Break(u32),
    Continue(u32),
    Return(u8),
    Exit(u8),
    /// The token was cancelled: by the caller, by a signal or by a limit.
    Cancelled,
}

impl Flow {
    /// What would only fail a builtin drops the whole command when it happens in an expansion.
    pub fn aborting(self) -> Self {
        if matches!(self, Self::Fail(_)) { Self::Abort } else { self }
    }
}

/// Turns a [`Flow::Fail`] into its status.
pub(crate) fn settled(outcome: Exec) -> Exec {
    match outcome {
        Err(Flow::Fail(status)) => Ok(status),
        other => other,
    }
}

/// What a subshell inherits by sharing it, and that changes rarely.
#[derive(Clone, Default)]
pub(crate) struct Tables {
    pub functions: BTreeMap<Vec<u8>, Definition>,
    pub aliases: Arc<Aliases>,
    /// What `pushd` has saved, the latest first.
    pub directories: Vec<Vec<u8>>,
    /// The inherited variables whose names are no identifiers. They are only passed on.
    pub foreign_variables: Environment,
    /// The builtins that `enable -n` turned off.
    pub disabled: Vec<&'static str>,
}

/// What `BASH_COMMAND` shows.
#[derive(Clone)]
pub(crate) enum Current {
    Command(Arc<Command>),
    /// The head of a loop or of a `case`.
    Head(Text),
}

/// Where in the script the shell is. A subshell starts with a copy.
#[derive(Clone, Default)]
pub(crate) struct Position {
    /// The innermost function or sourced file.
    pub call: Option<Arc<Call>>,
    pub command: Option<Current>,
    pub loops: u32,
    /// The options to go back to when the function ends, after `local -`.
    pub local_options: Option<Options>,
    /// A failure here is being tested, so neither `set -e` nor the `ERR` trap acts on it.
    pub tested: bool,
    /// Standard input comes from a pipe or a redirection, so background jobs read it too.
    pub has_own_input: bool,
    /// The traps that are running, one bit each.
    pub running_traps: u128,
    /// How many subshells lie between this one and its script's own shell.
    pub subshells: u32,
    /// `BASH_SUBSHELL`, which counts a stage of a pipeline only once the words of its command are expanded.
    pub level: u32,
    /// This is such a stage, and is not counted yet.
    pub is_uncounted: bool,
    /// How many subshells and programs lie between this shell and the run.
    pub ancestors: u32,
    /// How many substitutions and `eval`s are open, which `set -x` shows.
    pub trace_depth: usize,
}

pub(crate) struct Interp {
    pub run: Arc<Run>,
    pub process: Arc<Process>,
    /// The process to tell when this one ends, if it has a trap for that.
    pub parent: Option<Arc<Process>>,
    /// The process's token.
    pub cancel: CancelToken,
    pub fs: Vfs,
    /// The working directory as it was named, links included.
    pub pwd: Arc<[u8]>,
    pub descriptors: Descriptors,
    pub vars: Vars,
    pub tables: Arc<Tables>,
    pub hashed: Arc<Hashed>,
    pub options: Options,
    pub traps: Traps,
    pub jobs: Jobs,
    /// `$0`
    pub script_name: Arc<[u8]>,
    pub arguments: Arguments,
    /// `$$`
    pub shell_pid: u32,
    /// `$?`
    pub status: u8,
    pub pipe_status: Vec<u8>,
    /// `$_`
    pub last_argument: Vec<u8>,
    pub line: u32,
    pub position: Position,
    pub random: Cell<special::Random>,
    /// The millisecond since the epoch at which `SECONDS` was 0.
    pub started: i64,
    /// How far `getopts` has read into a cluster such as `-abc`.
    pub getopts_offset: usize,
    pub arithmetic_depth: u32,
    pub scratch: Scratch,
}

/// What the parts of one command tell each other.
#[derive(Default)]
pub(crate) struct Scratch {
    /// The name that messages start with: the running builtin's.
    pub builtin: &'static str,
    /// The array literals among the arguments of `declare`, by their index from the end.
    pub arrays: Vec<(usize, Vec<ArrayElement>)>,
    /// The status of the command's latest `$(…)`.
    pub substitution_status: Option<u8>,
    /// The descriptors of the open `<(…)` and `>(…)`.
    pub substituted: Vec<u32>,
    /// `exec` wants the command's redirections to stay.
    pub keep_redirects: bool,
    /// `$?` as it was when the running trap began.
    pub status_before_trap: Option<u8>,
}

impl Interp {
    /// A subshell.
    pub fn fork(&mut self) -> Exec<Self> {
        self.check_ancestors()?;
        let process = Process::start(&self.run.runtime, None, &self.cancel);
        process.ignore(self.process.ignored());
        let mut position = self.position.clone();
        position.subshells += 1;
        position.ancestors += 1;
        (position.level, position.is_uncounted) = (position.level + 1, false);
        Ok(Self {
            run: self.run.clone(),
            cancel: process.cancel.clone(),
            process,
            fs: self.fs.clone(),
            pwd: self.pwd.clone(),
            descriptors: self.descriptors.clone(),
            vars: self.vars.fork(),
            tables: self.tables.clone(),
            options: self.options,
            traps: self.traps.for_subshell(self.options),
            jobs: self.jobs.for_subshell(),
            script_name: self.script_name.clone(),
            arguments: self.arguments.clone(),
            pipe_status: self.pipe_status.clone(),
            last_argument: self.last_argument.clone(),
            position,
            hashed: self.hashed.clone(),
            parent: self.traps.is_armed(signal::CHLD).then(|| self.process.clone()),
            random: Cell::default(),
            scratch: Scratch::default(),
            ..*self
        })
    }

    pub fn tables_mut(&mut self) -> &mut Tables {
        Arc::make_mut(&mut self.tables)
    }
}
