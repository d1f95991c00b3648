//! What the shell itself writes: messages, traces and the output of builtins.

use std::fmt::Display;
use std::io;
use std::mem;

use bstr::ByteSlice;
use heimdall_command::{signal, signal_for};
use heimdall_patterns::pattern::characters;

use super::{Exec, Flow, Interp, Opt};
use crate::vars::quote;

impl Interp {
    pub fn write_to(&self, descriptor: u32, bytes: &[u8]) -> io::Result<()> {
        self.descriptors.get(descriptor)?.write(bytes, &self.cancel)
    }

    /// Writes to standard error. If that fails there is nobody left to tell.
    pub fn write_stderr(&self, bytes: impl AsRef<[u8]>) {
        let _ = self.write_to(2, bytes.as_ref());
    }

    /// Writes a builtin's output. A closed pipe sends `SIGPIPE`.
    pub fn print(&self, bytes: impl AsRef<[u8]>) -> Exec<()> {
        let bytes = bytes.as_ref();
        if bytes.is_empty() {
            return Ok(());
        }
        self.write_to(1, bytes).map_err(|error| {
            if let Some(signal) = signal_for(&error) {
                self.process.send(signal);
            }
            self.io_failure("write error", &error)
        })
    }

    pub fn print_line(&self, line: impl AsRef<[u8]>) -> Exec<()> {
        self.print([line.as_ref(), b"\n"].concat())
    }

    /// The script that messages name.
    pub(super) fn source_name(&self) -> &[u8] {
        self.position.call.as_ref().map_or(&self.script_name, |call| &call.source)
    }

    /// Prints `bash: line N: message`.
    pub fn error(&self, message: impl Display) {
        let source = self.source_name().as_bstr();
        // No line has been read if a builtin runs as a program, as under `xargs`.
        self.write_stderr(if self.line == 0 {
            format!("{message}\n")
        } else if self.options.has(Opt::Interactive) {
            format!("{source}: {message}\n")
        } else {
            format!("{source}: line {}: {message}\n", self.line)
        });
    }

    /// As [`Self::error`], after the name of the running builtin.
    pub fn complain(&self, message: impl Display) {
        match self.scratch.builtin {
            "" => self.error(message),
            name => self.error(format_args!("{name}: {message}")),
        }
    }

    /// Complains, and fails the command with status 1.
    #[cold]
    pub fn fail(&self, message: impl Display) -> Flow {
        self.complain(message);
        Flow::Fail(1)
    }

    /// Complains, and fails the command with status 2.
    #[cold]
    pub fn misuse(&self, message: impl Display) -> Flow {
        self.complain(message);
        Flow::Fail(2)
    }

    /// Fails with `subject: error`, unless the cause is that the shell was stopped.
    #[cold]
    pub fn io_failure(&self, subject: impl Display, error: &io::Error) -> Flow {
        if self.cancel.is_cancelled() { Flow::Cancelled } else { self.fail(format_args!("{subject}: {error}")) }
    }

    /// An error that drops the rest of the complete command.
    #[cold]
    pub fn abort(&self, message: impl Display) -> Flow {
        self.error(message);
        if self.options.has(Opt::ErrExit) { Flow::Exit(1) } else { Flow::Abort }
    }

    /// Drops all the input that bash would have read by now, which with `-c` is the whole script.
    pub fn discard(&self) -> Flow {
        if self.options.has(Opt::FromString) { Flow::Exit(1) } else { Flow::Abort }
    }

    /// An error that ends a script.
    #[cold]
    pub fn fatal(&self, message: impl Display) -> Flow {
        self.error(message);
        let outermost = self.position.subshells == 0;
        let is_exiting = self.position.running_traps & 1 << signal::EXIT != 0 && !self.options.has(Opt::ErrExit);
        if outermost && (is_exiting || self.options.has(Opt::Interactive)) {
            return Flow::Abort;
        }
        Flow::Exit(if outermost && self.options.has(Opt::FromString) && !self.options.has(Opt::ErrExit) {
            127
        } else {
            1
        })
    }

    #[cold]
    pub fn unbound(&self, name: &str) -> Flow {
        self.fatal(format_args!("{name}: unbound variable"))
    }

    #[inline]
    pub fn is_tracing(&self) -> bool {
        self.options.has(Opt::XTrace)
    }

    /// Prints one line for `set -x`.
    pub fn trace(&mut self, line: &[u8]) {
        let template = self.variable("PS4").unwrap_or_default().to_vec();
        let (options, scratch) = (self.options, mem::take(&mut self.scratch));
        self.options.set(Opt::XTrace, false);
        let prompt = self.expand_prompt(&template).unwrap_or(template);
        (self.options, self.scratch) = (options, scratch);
        let depth = characters(&prompt).next().unwrap_or_default().repeat(self.position.trace_depth);
        let chosen = self.variable("BASH_XTRACEFD").and_then(|number| number.to_str().ok()?.parse().ok());
        let descriptor = chosen.filter(|&number| self.descriptors.get(number).is_ok()).unwrap_or(2);
        // A trace that cannot be written must not change what the script does.
        let _ = self.write_to(descriptor, &[&depth, &prompt, line, b"\n"].concat());
    }

    pub fn trace_words(&mut self, words: &[Vec<u8>]) {
        self.trace(&bstr::join(" ", words.iter().map(|word| quote::traced(word))));
    }
}
