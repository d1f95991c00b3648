//! Buffered reading from a stream, by lines or in chunks.

use std::io::{self, BufRead, Read};
use std::time::Instant;

use heimdall_vfs::{Error, ErrorKind};

use super::output::CHUNK;
use crate::{Context, Stream};

const FIRST_CHUNK: usize = 2048;
/// The most that is held of one line, or of an input that is read whole.
const MAX_HELD: usize = 1 << 30;

/// A buffered reader. Before it waits on a pipe it flushes the command's output, so filters stream.
/// Dropping it gives unused bytes back to the stream, so `{ head -n 1; sort; } < file` works.
pub struct Input<'a> {
    context: &'a Context<'a>,
    stream: Stream,
    buffer: Vec<u8>,
    /// The unused bytes are `buffer[start..end]`.
    start: usize,
    end: usize,
}

impl<'a> Input<'a> {
    pub fn new(context: &'a Context<'a>, stream: Stream) -> Self {
        Self { context, stream, buffer: Vec::new(), start: 0, end: 0 }
    }

    pub fn stream(&self) -> &Stream {
        &self.stream
    }

    /// The next line with its `terminator`, which only the last line may lack.
    #[inline]
    pub fn line(&mut self, terminator: u8) -> io::Result<Option<&[u8]>> {
        self.take_through(|bytes| memchr::memchr(terminator, bytes))
    }

    /// As many whole lines as are at hand, for a search across all of them at once.
    pub fn lines_at_hand(&mut self, terminator: u8) -> io::Result<Option<&[u8]>> {
        self.take_through(|bytes| memchr::memrchr(terminator, bytes))
    }

    /// Whatever is at hand.
    pub fn chunk(&mut self) -> io::Result<Option<&[u8]>> {
        self.take_through(|bytes| bytes.len().checked_sub(1))
    }

    /// All that is left.
    pub fn rest(&mut self) -> io::Result<Vec<u8>> {
        while self.refill()? > 0 {}
        let mut rest = std::mem::take(&mut self.buffer);
        rest.truncate(self.end);
        (self.start, self.end) = (0, 0);
        Ok(rest)
    }

    #[inline]
    fn take_through(&mut self, find_last_byte: impl Fn(&[u8]) -> Option<usize>) -> io::Result<Option<&[u8]>> {
        let mut searched = 0;
        let length = loop {
            if let Some(at) = find_last_byte(&self.buffer[self.start + searched..self.end]) {
                break searched + at + 1;
            }
            searched = self.end - self.start;
            if self.refill()? == 0 {
                break searched;
            }
        };
        self.start += length;
        Ok((length > 0).then(|| &self.buffer[self.start - length..self.start]))
    }

    /// Moves the unused bytes to the front and reads more behind them.
    fn refill(&mut self) -> io::Result<usize> {
        let was_filled = self.end == self.buffer.len();
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        if self.end >= MAX_HELD {
            let message = "a line, or an input that must be read whole, is longer than the limit of 1 GiB";
            return Err(Error::new(ErrorKind::OutOfMemory, message).into());
        }
        if was_filled {
            let wanted = (self.buffer.len() * 4).clamp(FIRST_CHUNK, CHUNK).max(self.end + self.end.min(CHUNK));
            self.buffer.resize(wanted.max(self.buffer.len()), 0);
        }
        let cancel = self.context.cancel();
        if self.stream.as_file().is_none() && !self.stream.wait_readable(Instant::now(), cancel)? {
            self.context.flush()?;
        }
        let count = self.stream.read(&mut self.buffer[self.end..], cancel)?;
        self.end += count;
        Ok(count)
    }
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

impl BufRead for Input<'_> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.start == self.end {
            self.refill()?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    #[inline]
    fn consume(&mut self, count: usize) {
        self.start = (self.start + count).min(self.end);
    }
}

impl Drop for Input<'_> {
    fn drop(&mut self) {
        if self.start < self.end {
            // It fails only if the position was moved under us, and then it is not ours to restore.
            let _ = self.stream.unread(&self.buffer[self.start..self.end]);
        }
    }
}
