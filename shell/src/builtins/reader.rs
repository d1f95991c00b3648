//! Reading no further than needed, for `read` and `mapfile`.

use std::time::Instant;

use heimdall_command::Stream;

use super::Flags;
use crate::exec::{Exec, Interp};

/// About two lines. What is read past the need must be given back each time.
const CHUNK: usize = 256;

/// Dropping it gives the unused bytes back to the stream.
pub(super) struct Reader {
    pub stream: Stream,
    descriptor: u32,
    buffer: [u8; CHUNK],
    unused: std::ops::Range<usize>,
    pub deadline: Option<Instant>,
    pub timed_out: bool,
}

impl Reader {
    /// On the descriptor of `-u`, or on standard input.
    pub fn open(shell: &Interp, flags: &Flags) -> Exec<Self> {
        let chosen = flags.number(shell, b'u', "invalid file descriptor specification")?;
        let descriptor = chosen.unwrap_or(0);
        let stream = shell.descriptors.get(descriptor).map_err(|error| match chosen {
            Some(_) => shell.fail(format_args!("{descriptor}: invalid file descriptor: {error}")),
            None => shell.fail(format_args!("read error: 0: {error}")),
        })?;
        Ok(Self {
            stream: stream.clone(),
            descriptor,
            buffer: [0; CHUNK],
            unused: 0..0,
            deadline: None,
            timed_out: false,
        })
    }

    /// The bytes at hand. None are left at the end of the input or of the time.
    fn fill(&mut self, shell: &Interp) -> Exec<&[u8]> {
        if self.unused.is_empty() {
            let failure = |error| shell.io_failure(format_args!("read error: {}", self.descriptor), &error);
            if let Some(deadline) = self.deadline {
                self.timed_out = !self.stream.wait_readable(deadline, &shell.cancel).map_err(failure)?;
            }
            if !self.timed_out {
                self.unused = 0..self.stream.read(&mut self.buffer, &shell.cancel).map_err(failure)?;
            }
        }
        Ok(&self.buffer[self.unused.clone()])
    }

    pub fn peek(&mut self, shell: &Interp) -> Exec<Option<u8>> {
        Ok(self.fill(shell)?.first().copied())
    }

    pub fn byte(&mut self, shell: &Interp) -> Exec<Option<u8>> {
        Ok(self.peek(shell)?.inspect(|_| self.unused.start += 1))
    }

    /// Appends the bytes before the next of `stops`, and takes and returns that one.
    pub fn until(&mut self, shell: &Interp, stops: [u8; 2], out: &mut Vec<u8>) -> Exec<Option<u8>> {
        loop {
            let bytes = self.fill(shell)?;
            let len = memchr::memchr2(stops[0], stops[1], bytes).unwrap_or(bytes.len());
            let is_done = len < bytes.len() || bytes.is_empty();
            out.extend_from_slice(&bytes[..len]);
            self.unused.start += len;
            shell.check_value_size(out.len())?;
            if is_done {
                return if self.unused.is_empty() { Ok(None) } else { self.byte(shell) };
            }
        }
    }

    /// Lets another command read on from here.
    pub fn give_back(&mut self) {
        if !self.unused.is_empty() {
            // It fails only if the position was moved under us, and then it is not ours to restore.
            let _ = self.stream.unread(&self.buffer[std::mem::take(&mut self.unused)]);
        }
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.give_back();
    }
}

/// The byte that `-d` names. The empty string is NUL.
pub(super) fn delimiter(flags: &Flags) -> u8 {
    flags.value(b'd').map_or(b'\n', |text| text.first().copied().unwrap_or(0))
}
