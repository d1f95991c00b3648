//! Command and process substitution.

use std::io;
use std::sync::Arc;

use bstr::ByteSlice;
use heimdall_base::{CancelToken, Monitor};
use heimdall_command::{Device, Stream};
use heimdall_shell_syntax::ast::{Command, CommandKind, Descriptor, List, Redirect, RedirectKind, Word};
use heimdall_vfs::{ErrorKind, OpenOptions};

use super::{Exec, Flow, Interp, Opt, Run};

#[derive(Default)]
struct Captured {
    bytes: Vec<u8>,
    /// The last writer is gone. A background job may outlive the subshell.
    closed: bool,
}

/// The standard output of a `$(…)`: a pipe that needs no reader running beside it.
struct Capture {
    captured: Monitor<Captured>,
    run: Arc<Run>,
}

impl Device for Capture {
    fn write(&self, bytes: &[u8], _cancel: &CancelToken) -> io::Result<()> {
        let most = self.run.runtime.limits.value_bytes;
        let fits = self.captured.update(|captured| {
            (captured.bytes.len() + bytes.len() <= most).then(|| captured.bytes.extend_from_slice(bytes))
        });
        fits.ok_or_else(|| {
            self.run.exceed(format_args!(
                "the output of $(…) is longer than the limit of {most} bytes: use a file or a pipe"
            ));
            ErrorKind::Cancelled.into()
        })
    }
}

impl Drop for Capture {
    fn drop(&mut self) {
        self.captured.update(|captured| captured.closed = true);
    }
}

/// The command, if it is all that the list holds.
fn only_command(list: &List) -> Option<&Command> {
    match &list.items[..] {
        [item] if !item.background => item.only_command().map(|command| &**command),
        _ => None,
    }
}

/// The file of `$(<file)`.
fn file_to_read(list: &List) -> Option<&Word> {
    let command = only_command(list)?;
    match (&command.kind, &command.redirects[..]) {
        (CommandKind::Simple(simple), [Redirect { kind: RedirectKind::Read, descriptor, target, .. }]) => {
            let is_bare = simple.arguments.is_empty() && simple.assignments.is_empty();
            (is_bare && matches!(descriptor, Descriptor::Default | Descriptor::Number(0))).then_some(target)
        }
        _ => None,
    }
}

impl Interp {
    pub fn substitute_commands(&mut self, list: &List) -> Exec<Vec<u8>> {
        self.capture(|child| match file_to_read(list) {
            Some(word) => {
                let path = child.redirect_target(word)?;
                let content = child.read_file(&path).map_err(|error| child.io_failure(path.as_bstr(), &error))?;
                child.print(content).map(|()| 0)
            }
            None => child.list(list),
        })
    }

    /// A whole file or descriptor, within the limit on values.
    pub fn read_file(&self, path: &[u8]) -> io::Result<Vec<u8>> {
        let stream = self.descriptors.open_waiting(&self.fs, path, OpenOptions::READ, &self.cancel)?;
        let mut content = Vec::new();
        while self.read_more(&stream, &mut content)? {}
        Ok(content)
    }

    /// Appends what the stream has at hand. Returns `false` at its end.
    pub fn read_more(&self, stream: &Stream, buffer: &mut Vec<u8>) -> io::Result<bool> {
        let known = buffer.len();
        self.check_value_size(known).map_err(|_| ErrorKind::Cancelled)?;
        buffer.resize(known + known.clamp(1 << 8, 1 << 17), 0);
        let count = stream.read(&mut buffer[known..], &self.cancel);
        buffer.truncate(known + *count.as_ref().unwrap_or(&0));
        Ok(count? > 0)
    }

    /// Runs `body` in a subshell on this thread, and returns its output without the final line ends.
    pub fn capture(&mut self, body: impl FnOnce(&mut Self) -> Exec) -> Exec<Vec<u8>> {
        let captured = Monitor::new(Captured::default());
        let mut child = self.fork()?;
        child.descriptors.set(1, Some(Stream::new(Capture { captured: captured.clone(), run: self.run.clone() })));
        child.position.trace_depth += 1;
        if !self.options.has(Opt::InheritErrExit) {
            child.options.set(Opt::ErrExit, false);
        }
        self.status = child.run_to_end(body)?;
        self.scratch.substitution_status = Some(self.status);
        let all = |captured: &mut Captured| captured.closed.then(|| std::mem::take(&mut captured.bytes));
        let mut output = captured.wait(&self.cancel, None, all).ok().flatten().ok_or(Flow::Cancelled)?;
        if output.contains(&0) {
            self.error("warning: command substitution: ignored null byte in input");
            output.retain(|&byte| byte != 0);
        }
        output.truncate(output.rfind_not_byteset("\n").map_or(0, |last| last + 1));
        Ok(output)
    }

    /// Starts `list` with a pipe on its descriptor `theirs`, and returns the path of the other end.
    pub fn substitute_process(&mut self, list: &Arc<List>, theirs: u32) -> Exec<Vec<u8>> {
        let (reader, writer) = Stream::pipe();
        let (their_end, our_end) = if theirs == 0 { (reader, writer) } else { (writer, reader) };
        let mut child = self.fork()?;
        for &number in &self.scratch.substituted {
            child.descriptors.set(number, None);
        }
        child.descriptors.set(theirs, Some(their_end));
        child.position.trace_depth += 1;
        let list = list.clone();
        let job = self.start_process(child, move |child| child.list(&list))?;
        self.jobs.substitution = Some(job);
        let number = self.open_high_descriptor(our_end).map_err(Flow::aborting)?;
        self.scratch.substituted.push(number);
        Ok(format!("/dev/fd/{number}").into())
    }
}
