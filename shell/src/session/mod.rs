//! The public face: a [`Shell`] whose state lasts from one run to the next.

mod builder;
mod ending;
mod programs;
mod snapshot;

use std::sync::Arc;
use std::{io, mem};

use bstr::ByteSlice;
use heimdall_base::{CancelToken, Registration};
use heimdall_command::stack::StackMark;
use heimdall_command::{Descriptors, Environment, Io, Programs, Stream};
use heimdall_vfs::Vfs;

use crate::exec::{Arguments, Exec, Flow, Interp, Opt, Position, Process, Run, Scratch, Traps};

pub use self::builder::ShellBuilder;
pub use self::snapshot::Snapshot;

/// Agents open nearly every script with these, and do not expect them to govern the next one.
const OPTIONS_OF_ONE_RUN: [Opt; 7] =
    [Opt::ErrExit, Opt::ErrTrace, Opt::NoUnset, Opt::PipeFail, Opt::XTrace, Opt::Verbose, Opt::NoExec];

/// Text to run, and what holds for this run only.
#[derive(Clone, Debug, Default)]
pub struct Script {
    source: Vec<u8>,
    arguments: Option<(Vec<u8>, Vec<Vec<u8>>)>,
    directory: Option<Vec<u8>>,
    interactive: bool,
}

impl Script {
    /// A script, as `bash -c` takes one.
    pub fn new(source: impl Into<Vec<u8>>) -> Self {
        Self { source: source.into(), ..Self::default() }
    }

    /// Sets `$0`, and `$1` onwards.
    #[must_use]
    pub fn arguments(self, name: impl Into<Vec<u8>>, arguments: impl IntoIterator<Item = impl Into<Vec<u8>>>) -> Self {
        Self { arguments: Some((name.into(), arguments.into_iter().map(Into::into).collect())), ..self }
    }

    /// Runs in this directory, and comes back afterwards.
    #[must_use]
    pub fn directory(self, directory: impl Into<Vec<u8>>) -> Self {
        Self { directory: Some(directory.into()), ..self }
    }

    /// Treats it as a line typed at a prompt: aliases expand, and options, traps and jobs go on after it.
    #[must_use]
    pub fn interactive(self) -> Self {
        Self { interactive: true, ..self }
    }
}

/// How a run ended.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Finished {
    /// The exit status.
    pub status: u8,
    /// It ended as a real shell's process would have: by `exit`, `exec` or `set -e`.
    pub exited: bool,
}

/// The run's token was cancelled. Its variables and finished writes are kept.
#[derive(Clone, Copy, Debug, Eq, PartialEq, thiserror::Error)]
#[error("the run was cancelled")]
pub struct Cancelled;

/// A bash whose variables, functions, aliases, options, directory and open files last between runs.
pub struct Shell {
    interp: Interp,
    /// The descriptors that were copies of 0, 1 or 2 when the last run ended, as after `exec 3>&1`.
    copies: Vec<(u32, u32)>,
}

impl Shell {
    /// Starts with the standard utilities, environment and limits.
    pub fn builder() -> ShellBuilder {
        ShellBuilder::default()
    }

    /// Runs a script on this thread, which needs a stack of [`STACK_SIZE`](heimdall_command::STACK_SIZE).
    /// It returns when the script and its background jobs have ended, or when the token is cancelled.
    pub fn run(&mut self, script: Script, io: Io) -> Result<Finished, Cancelled> {
        let _mark = StackMark::here();
        let _abandons = self.connect(&script, &io);
        let shell = &mut self.interp;
        let (options, outer_directory) = (shell.options, (shell.fs.clone(), shell.pwd.clone()));
        let outer_arguments = script.arguments.map(|(name, arguments)| {
            (
                mem::replace(&mut shell.script_name, name.into()),
                mem::replace(&mut shell.arguments, Arguments::new(arguments)),
            )
        });
        let mut exited = false;
        let status = shell.live(|shell| {
            let outcome = enter(shell, script.directory.as_deref())
                .and_then(|()| shell.run_script(&script.source, if script.interactive { "" } else { "-c" }));
            exited = matches!(outcome, Err(Flow::Exit(_)));
            shell.options.set(Opt::KeepExitTrap, script.interactive && !exited);
            outcome
        });
        if let Some(outer) = outer_arguments {
            (shell.script_name, shell.arguments) = outer;
        }
        if script.directory.is_some() {
            shell.return_to(outer_directory.0, outer_directory.1);
        }
        if !script.interactive {
            OPTIONS_OF_ONE_RUN.into_iter().for_each(|option| shell.options.set(option, options.has(option)));
            (shell.traps, shell.hashed) = (Traps::default(), Arc::default());
            // Nothing could raise a hard limit again.
            shell.descriptors.inherit_limits(&Descriptors::default());
        }
        let closed = self.disconnect(&io, script.interactive);
        let status = status.ok().map(|status| if closed { status } else { status.max(1) });
        let status = self.interp.run.conclude(&io, status, !script.interactive);
        self.interp.status = status.unwrap_or(130);
        status.map(|status| Finished { status, exited }).ok_or(Cancelled)
    }

    /// Gives the shell this run's token, streams and scope.
    fn connect(&mut self, script: &Script, io: &Io) -> Option<Registration> {
        let shell = &mut self.interp;
        shell.run = Run::new(shell.run.runtime.clone(), &io.cancel, io.clean_up.clone());
        let abandons = shell.run.abandon_at_stop(io);
        shell.process = Process::start(&shell.run.runtime, Some(&shell.process), &shell.run.cancel);
        shell.process.reset(script.interactive);
        shell.cancel = shell.process.cancel.clone();
        shell.fs = shell.fs.with_scope(io.scope.clone().unwrap_or_default());
        shell.fs.find_cwd();
        (shell.position, shell.scratch, shell.arithmetic_depth) = (Position::default(), Scratch::default(), 0);
        let copies = self.copies.drain(..).filter_map(|(number, of)| Some((number, io.descriptors.get(of).ok()?)));
        for (number, stream) in io.descriptors.iter().chain(copies) {
            shell.descriptors.set(number, Some(stream.clone()));
        }
        shell.options.set(Opt::FromString, !script.interactive);
        if script.interactive && !shell.options.has(Opt::Interactive) {
            shell.options.set(Opt::ExpandAliases, true);
        }
        shell.options.set(Opt::Interactive, script.interactive);
        abandons
    }

    /// Lets go of the run's streams, and of pipes, whose other ends must finish with the run.
    fn disconnect(&mut self, io: &Io, keeps_pipes: bool) -> bool {
        let shell = &mut self.interp;
        for (number, stream) in shell.descriptors.iter().filter(|(number, _)| *number > 2) {
            let original = io.descriptors.iter().find(|(_, original)| original.is_same(stream));
            self.copies.extend(original.map(|(of, _)| (number, of)));
        }
        shell.fs.hold_cwd();
        let is_copy = |number| self.copies.iter().any(|(copy, _)| *copy == number);
        let closed = shell.close_descriptors(|number, stream| {
            number <= 2 || is_copy(number) || (stream.as_file().is_none() && !keeps_pipes)
        });
        closed && (io.scope.is_some() || shell.fs.scope().is_none_or(|scope| scope.finish().is_ok()))
    }

    /// Starts programs without this shell's state, from any thread.
    pub fn programs(&self) -> Programs {
        Programs::new(self.interp.run.runtime.clone())
    }

    /// The files, seen from the working directory.
    pub fn fs(&self) -> &Vfs {
        &self.interp.fs
    }

    /// The exported variables.
    pub fn environment(&self) -> Environment {
        self.interp.environment()
    }

    /// Whether `source` can run as it is, or needs more lines.
    pub fn is_complete(&self, source: &[u8]) -> bool {
        !self.interp.is_incomplete(source)
    }

    /// `PS1` expanded, or `PS2` for a line that continues a command. A `$(…)` in it heeds `cancel`.
    pub fn prompt(&mut self, continued: bool, cancel: &CancelToken) -> String {
        let _mark = StackMark::here();
        let io = Io::new(Stream::null(), Stream::null(), Stream::null()).cancel(cancel.clone());
        self.connect(&Script::default().interactive(), &io);
        let (name, default) = if continued { ("PS2", "> ") } else { ("PS1", "\\u@\\h:\\w\\$ ") };
        let template = self.interp.variable(name).unwrap_or(default.as_bytes()).to_vec();
        let prompt = self.interp.expand_prompt(&template).unwrap_or(template);
        self.disconnect(&io, true);
        prompt.to_str_lossy().into_owned()
    }
}

fn enter(shell: &mut Interp, directory: Option<&[u8]>) -> Exec<()> {
    let Some(directory) = directory else { return Ok(()) };
    shell.change_directory(directory, false).map_err(|error| {
        shell.write_stderr(format!("bash: cd: {}: {}\n", directory.as_bstr(), io::Error::from(error)));
        Flow::Fail(1)
    })
}

impl Interp {
    fn return_to(&mut self, fs: Vfs, pwd: Arc<[u8]>) {
        self.define("PWD", crate::vars::Value::scalar(&*pwd));
        (self.fs, self.pwd) = (fs.with_umask(self.fs.umask()), pwd);
    }
}
