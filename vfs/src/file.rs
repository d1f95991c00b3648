//! Open files.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;

use crate::backend::{Access, Handle, Times};
use crate::quota::Growth;
use crate::staging::Replacement;
use crate::volume::Volume;
use crate::{Error, ErrorKind, Metadata, Result};

/// An open file with a position. As with `std::fs::File`, a shared reference can read, write and seek.
///
/// Dropping it closes it. Call [`close`](Self::close) to learn whether that worked.
pub struct File {
    handle: Box<dyn Handle>,
    access: Access,
    position: Mutex<u64>,
    /// Present on a regular file that is open for writing.
    writer: Option<Writer>,
}

pub(crate) struct Writer {
    pub volume: Arc<Volume>,
    pub identity: (u64, u64),
    pub replacement: Option<Arc<Replacement>>,
}

impl File {
    pub(crate) fn new(handle: Box<dyn Handle>, access: Access, writer: Option<Writer>) -> Self {
        Self { handle, access, position: Mutex::new(0), writer }
    }

    /// The number behind `/dev/stdin`, `/dev/fd/N` and their kin. Descriptors belong to a run, so such
    /// a file does no I/O: the caller uses its own descriptor of that number instead.
    pub fn descriptor(&self) -> Option<u32> {
        self.handle.descriptor()
    }

    /// Whether it was opened for reading.
    pub fn is_readable(&self) -> bool {
        self.access.read
    }

    /// Whether it was opened for writing.
    pub fn is_writable(&self) -> bool {
        self.access.write
    }

    /// As `fstat`.
    pub fn metadata(&self) -> Result<Metadata> {
        self.handle.metadata()
    }

    /// As `ftruncate`.
    pub fn set_len(&self, len: u64) -> Result<()> {
        match &self.writer {
            Some(writer) => self.resize(writer, |_| len, |_| self.handle.set_len(len)),
            None => Err(ErrorKind::InvalidInput.into()),
        }
    }

    /// As `fchmod`, on a file that is open for writing.
    pub fn set_mode(&self, mode: u32) -> Result<()> {
        self.check_writable()?;
        self.handle.set_mode(mode & 0o7777)
    }

    /// As `futimens`, on a file that is open for writing. `None` keeps a time.
    pub fn set_times(&self, accessed: Option<SystemTime>, modified: Option<SystemTime>) -> Result<()> {
        self.check_writable()?;
        self.handle.set_times(Times { accessed, modified })
    }

    /// Closes the file. The last handle on a replacement publishes it.
    pub fn close(mut self) -> Result<()> {
        self.release()
    }

    /// Closes the file and, if it was replacing another, keeps the old content.
    pub fn discard(self) {
        if let Some(Writer { volume, replacement: Some(replacement), .. }) = &self.writer {
            volume.discard(replacement, ErrorKind::Cancelled.into());
        }
    }

    fn check_writable(&self) -> Result<()> {
        if self.access.write { Ok(()) } else { Err(ErrorKind::BadDescriptor.into()) }
    }

    /// Makes a change within the quota. One that fails brings back the file that this one was replacing.
    fn resize(
        &self,
        writer: &Writer,
        new_len: impl FnOnce(u64) -> u64,
        change: impl FnOnce(&Growth) -> Result<()>,
    ) -> Result<()> {
        let credit = match writer.replacement.as_ref().map(|it| (it.outcome.get(), it.credit)) {
            Some((Some(Err(reason)), _)) => return Err(reason.clone()),
            Some((None, credit)) => credit,
            _ => 0,
        };
        let measure = || self.metadata().map(|file| Growth { from: file.len, to: new_len(file.len), credit });
        let volume = &writer.volume;
        volume.ledger.admit(&*volume.backend, measure, change).inspect_err(|error| {
            if let Some(replacement) = &writer.replacement {
                volume.discard(replacement, error.clone());
            }
        })
    }

    fn write_all_bytes(&self, bytes: &[u8]) -> Result<()> {
        self.check_writable()?;
        let Some(writer) = &self.writer else { return self.handle.write_at(bytes, 0) };
        if bytes.is_empty() {
            return Ok(());
        }
        let mut position = self.position.lock();
        let (count, offset) = (bytes.len() as u64, *position);
        let start = |len| if self.access.append { len } else { offset };
        self.resize(
            writer,
            |len| start(len).saturating_add(count).max(len),
            |growth| {
                self.handle.write_at(bytes, start(growth.from))?;
                *position = start(growth.from) + count;
                Ok(())
            },
        )
    }

    fn release(&mut self) -> Result<()> {
        let Some(writer) = self.writer.take() else { return Ok(()) };
        let flushed = self.handle.flush();
        if let (Err(error), Some(replacement)) = (&flushed, &writer.replacement) {
            writer.volume.discard(replacement, error.clone());
        }
        flushed.and(writer.volume.close(&writer))
    }
}

impl Drop for File {
    fn drop(&mut self) {
        // Whoever cares about the outcome calls `close`.
        let _ = self.release();
    }
}

impl std::fmt::Debug for File {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("File").finish_non_exhaustive()
    }
}

impl Read for &File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.access.read {
            return Err(ErrorKind::BadDescriptor.into());
        }
        let mut position = self.position.lock();
        let count = self.handle.read_at(buffer, *position)?;
        *position += count as u64;
        Ok(count)
    }
}

impl Write for &File {
    /// Writes all of `bytes`, or none.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all_bytes(bytes)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(self.handle.flush()?)
    }
}

impl Seek for &File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let mut position = self.position.lock();
        let target = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(distance) => position.checked_add_signed(distance),
            SeekFrom::End(distance) => self.metadata()?.len.checked_add_signed(distance),
        };
        *position = target.filter(|&at| i64::try_from(at).is_ok()).ok_or(Error::from(ErrorKind::InvalidInput))?;
        Ok(*position)
    }
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&*self).read(buffer)
    }
}

impl Write for File {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (&*self).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        (&*self).flush()
    }
}

impl Seek for File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        (&*self).seek(to)
    }
}
