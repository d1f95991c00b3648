//! Buffered writing to a stream.

use std::io::{self, Write};

use heimdall_base::CancelToken;
use heimdall_vfs::{ErrorKind, File};

use crate::Stream;

pub(super) const CHUNK: usize = 64 * 1024;

/// A buffered writer whose buffer grows on demand, so that a short command stays cheap.
/// Dropping it flushes; [`close`](Self::close) also says whether that worked.
pub struct Output {
    /// `None` stands for a closed descriptor.
    stream: Option<Stream>,
    cancel: CancelToken,
    buffer: Vec<u8>,
}

impl Output {
    pub fn new(stream: Option<Stream>, cancel: CancelToken) -> Self {
        Self { stream, cancel, buffer: Vec::new() }
    }

    /// The file that it writes, if it writes one.
    pub fn file(&self) -> Option<&File> {
        self.stream.as_ref()?.as_file()
    }

    /// Flushes, and publishes a file that is being replaced.
    pub fn close(mut self) -> io::Result<()> {
        self.flush()?;
        self.stream.take().map_or(Ok(()), Stream::close)
    }

    /// Flushes, as far as the disk.
    pub fn sync(&mut self) -> io::Result<()> {
        self.flush()?;
        self.stream.as_ref().ok_or(ErrorKind::BadDescriptor)?.sync()
    }

    /// Gives up. A file that was being replaced keeps its old content, and a new one is removed.
    pub fn discard(mut self) {
        self.buffer.clear();
        if let Some(stream) = self.stream.take() {
            stream.discard();
        }
    }

    fn send(&self, bytes: &[u8]) -> io::Result<()> {
        self.stream.as_ref().ok_or(ErrorKind::BadDescriptor)?.write(bytes, &self.cancel)
    }

    #[cold]
    fn write_past_the_buffer(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.flush()?;
        if bytes.len() >= CHUNK / 2 {
            return self.send(bytes);
        }
        self.buffer.extend_from_slice(bytes);
        Ok(())
    }
}

impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.buffer.len() + bytes.len() >= CHUNK {
            return self.write_past_the_buffer(bytes);
        }
        self.buffer.extend_from_slice(bytes);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.buffer.is_empty() {
            return Ok(());
        }
        let sent = match self.file() {
            // A log keeps what was printed before a stop, and a file cannot keep its writer waiting.
            Some(mut file) if self.cancel.is_cancelled() => file.write_all(&self.buffer).and(self.cancel.check()),
            _ => self.send(&self.buffer),
        };
        self.buffer.clear();
        sent
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        // Whoever cares about the outcome calls `close`.
        let _ = self.flush();
    }
}
