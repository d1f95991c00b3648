//! All that a command can reach.

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::io::{self, BufRead, Write};

use heimdall_base::CancelToken;
use heimdall_vfs::{ErrorKind, OpenOptions, Vfs};

use super::failure::{is_silent, signal_for};
use super::{Child, Environment, Failure, Input, Launch, Launcher, Outcome, Output};
use crate::quote::bare;
use crate::stream::{Resource, WeakStream};
use crate::{Descriptors, Programs, Stream};

/// What the executor lends to a command.
#[derive(Clone, Copy)]
pub struct Invocation<'a> {
    /// The command's own name, without a folder.
    pub name: &'a str,
    pub args: &'a [Vec<u8>],
    pub fs: &'a Vfs,
    pub descriptors: &'a Descriptors,
    pub cancel: &'a CancelToken,
    pub launcher: &'a dyn Launcher,
}

/// A command's arguments, streams, files, environment and cancel token.
pub struct Context<'a> {
    invocation: Invocation<'a>,
    stdout: RefCell<Output>,
    reported: Cell<bool>,
    /// What the command has opened, if `ulimit -n` makes that worth knowing.
    opened: RefCell<Vec<WeakStream>>,
}

impl<'a> Context<'a> {
    pub(super) fn new(invocation: Invocation<'a>) -> Self {
        let stdout = Output::new(invocation.descriptors.get(1).ok().cloned(), invocation.cancel.clone());
        Self { invocation, stdout: RefCell::new(stdout), reported: Cell::new(false), opened: RefCell::default() }
    }

    /// The command's name.
    pub fn name(&self) -> &'a str {
        self.invocation.name
    }

    /// The arguments after the name.
    pub fn args(&self) -> &'a [Vec<u8>] {
        self.invocation.args
    }

    /// The files, seen from the working directory.
    pub fn fs(&self) -> &'a Vfs {
        self.invocation.fs
    }

    /// Reading and writing check this. So must any loop that does neither.
    pub fn cancel(&self) -> &'a CancelToken {
        self.invocation.cancel
    }

    /// The open descriptors, unbuffered.
    pub fn descriptors(&self) -> &'a Descriptors {
        self.invocation.descriptors
    }

    /// One exported variable.
    pub fn variable(&self, name: impl AsRef<[u8]>) -> Option<Vec<u8>> {
        self.invocation.launcher.variable(name.as_ref())
    }

    /// All exported variables.
    pub fn environment(&self) -> Environment {
        self.invocation.launcher.environment()
    }

    /// A handle for starting programs, which may outlive this command.
    pub fn programs(&self) -> Programs {
        self.invocation.launcher.programs()
    }

    /// Standard input, buffered.
    pub fn stdin(&self) -> io::Result<impl BufRead + '_> {
        self.input(b"-")
    }

    /// Standard output. Every such writer shares one buffer, which is flushed when the command ends.
    pub fn stdout(&self) -> impl Write + '_ {
        Stdout(&self.stdout)
    }

    /// Prints `name: message` on standard error.
    pub fn warn(&self, message: impl Display) {
        self.write_stderr(format!("{}: {message}\n", self.name()).as_bytes());
    }

    /// Writes to standard error, after the output so far. If that fails there is nobody left to tell.
    #[doc(hidden)]
    pub fn write_stderr(&self, bytes: &[u8]) {
        let _ = self.flush();
        let _ = self.descriptors().get(2).and_then(|stderr| stderr.write(bytes, self.cancel()));
    }

    #[doc(hidden)]
    pub fn flush(&self) -> io::Result<()> {
        self.stdout.borrow_mut().flush()
    }

    /// Warns of trouble with one operand, and makes a utility that would end with 0 end with its failure status.
    #[doc(hidden)]
    pub fn complain(&self, message: impl Display) {
        self.warn(message);
        self.reported.set(true);
    }

    /// Complains `subject: error` so that the utility can go on, unless the error must end it.
    #[doc(hidden)]
    pub fn report(&self, subject: impl Display, error: impl Into<io::Error>) -> Outcome<()> {
        let error = error.into();
        if is_silent(&error) {
            return Err(Failure::Io(error));
        }
        self.complain(format_args!("{subject}: {error}"));
        Ok(())
    }

    /// Turns the failure of one step into a complaint so that the utility can go on, unless it must end it.
    #[doc(hidden)]
    pub fn attempt<T>(&self, step: Outcome<T>) -> Outcome<Option<T>> {
        match step {
            Ok(value) => return Ok(Some(value)),
            Err(Failure::Message(message)) => self.complain(message),
            Err(Failure::Io(error)) if !is_silent(&error) => self.complain(error),
            Err(failure) => return Err(failure),
        }
        Ok(None)
    }

    /// The status of a command that this error ends by a signal, unless the command ignores that.
    #[doc(hidden)]
    pub fn killed_by(&self, error: &io::Error) -> Option<u8> {
        let signal = signal_for(error).filter(|&signal| !self.invocation.launcher.ignores(signal))?;
        Some(128 + signal)
    }

    #[doc(hidden)]
    pub fn ignore_signal(&self, signal: u8) {
        self.invocation.launcher.ignore(signal);
    }

    #[doc(hidden)]
    pub fn pid(&self) -> u32 {
        self.invocation.launcher.pid()
    }

    #[doc(hidden)]
    pub fn has_complained(&self) -> bool {
        self.reported.get()
    }

    /// Opens a path, with `/dev/stdin`, `/dev/fd/N` and their kin standing for this command's descriptors.
    #[doc(hidden)]
    pub fn open(&self, path: &[u8], options: OpenOptions) -> io::Result<Stream> {
        let open = || self.descriptors().open_waiting(self.fs(), path, options, self.cancel());
        let Some(limit) = self.descriptors().limits().soft(Resource::OpenFiles) else { return open() };
        let mut opened = self.opened.borrow_mut();
        opened.retain(WeakStream::is_open);
        let inherited = self.descriptors().iter().filter(|(number, _)| u64::from(*number) < limit).count();
        if (inherited + opened.len()) as u64 >= limit {
            return Err(ErrorKind::TooManyOpenFiles.into());
        }
        open().inspect(|stream| opened.push(stream.downgrade()))
    }

    /// Opens an operand for reading. `-` is standard input.
    #[doc(hidden)]
    pub fn input(&self, operand: &[u8]) -> io::Result<Input<'_>> {
        let stream = match operand {
            b"-" => self.descriptors().get(0)?.clone(),
            path => self.open(path, OpenOptions::READ)?,
        };
        Ok(Input::new(self, stream))
    }

    /// Opens a path for buffered writing.
    #[doc(hidden)]
    pub fn output(&self, path: &[u8], options: OpenOptions) -> io::Result<Output> {
        Ok(Output::new(Some(self.open(path, options)?), self.cancel().clone()))
    }

    /// Replaces a file's content, if `ulimit -f` allows it.
    #[doc(hidden)]
    pub fn write_file(&self, fs: &Vfs, path: &[u8], content: &[u8]) -> heimdall_vfs::Result<()> {
        self.descriptors().check_file_size(content.len() as u64)?;
        fs.write(path, content)
    }

    /// Calls `each` on every operand, or on standard input if there is none. One that cannot be opened is
    /// reported as `operand: error`, and the rest go on.
    #[doc(hidden)]
    pub fn for_each_input(
        &self,
        operands: &[Vec<u8>],
        mut each: impl FnMut(&[u8], &mut Input) -> Outcome<()>,
    ) -> Outcome<()> {
        let stdin = operands.is_empty().then_some(&b"-"[..]);
        for operand in operands.iter().map(Vec::as_slice).chain(stdin) {
            match self.input(operand) {
                Ok(mut input) => each(operand, &mut input)?,
                Err(error) => self.report(bare(operand), error)?,
            }
        }
        Ok(())
    }

    /// A child with this command's descriptors, directory, environment and token, to change and then start.
    #[doc(hidden)]
    pub fn child(&self, argv: Vec<Vec<u8>>) -> Launch {
        let (fs, descriptors, cancel) = (self.fs().clone(), self.descriptors().clone(), self.cancel().clone());
        Launch { argv, fs, descriptors, environment: None, cancel }
    }

    /// Runs a child to its end. See [`Launcher::run`].
    #[doc(hidden)]
    pub fn run(&self, child: Launch) -> io::Result<u8> {
        self.flush()?;
        self.invocation.launcher.run(child)
    }

    /// Starts a child on another thread.
    #[doc(hidden)]
    pub fn spawn(&self, child: Launch) -> io::Result<Child> {
        self.flush()?;
        self.invocation.launcher.spawn(child)
    }
}

struct Stdout<'a>(&'a RefCell<Output>);

impl Write for Stdout<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.borrow_mut().write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.borrow_mut().flush()
    }
}
