//! What a descriptor refers to: a file, a pipe, or a device of the embedder's.

mod descriptors;
mod limits;
mod memory;
mod named;
mod pipe;
mod reread;

use std::collections::VecDeque;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Weak};
use std::time::Instant;

use heimdall_base::CancelToken;
use heimdall_vfs::{ErrorKind, File, FileKind, Metadata};
use parking_lot::Mutex;

pub use self::descriptors::Descriptors;
pub use self::limits::{Limit, Resource, UNLIMITED};

/// A source or sink of bytes that is not a file. Whatever blocks must wake when the token is cancelled.
pub trait Device: Send + Sync {
    /// Waits for some bytes. Zero means the end.
    fn read(&self, _buffer: &mut [u8], _cancel: &CancelToken) -> io::Result<usize> {
        Err(ErrorKind::BadDescriptor.into())
    }

    /// Writes all of `bytes`.
    fn write(&self, _bytes: &[u8], _cancel: &CancelToken) -> io::Result<()> {
        Err(ErrorKind::BadDescriptor.into())
    }

    /// Waits until a read would not block. False means that the deadline came first.
    fn wait_readable(&self, _deadline: Instant, _cancel: &CancelToken) -> io::Result<bool> {
        Ok(true)
    }

    /// Whether a short write would not block.
    fn is_writable(&self) -> bool {
        true
    }

    /// Whether it was opened for reading, and for writing.
    #[doc(hidden)]
    fn directions(&self) -> (bool, bool) {
        (true, true)
    }

    /// Flushes what was written to the disk. Pipes and terminals have none, and refuse.
    fn sync(&self) -> io::Result<()> {
        Err(ErrorKind::InvalidInput.into())
    }

    /// Whether a person is at the other end.
    fn is_terminal(&self) -> bool {
        false
    }

    /// How it looks to `stat`.
    fn kind(&self) -> FileKind {
        if self.is_terminal() { FileKind::Device } else { FileKind::Fifo }
    }
}

/// An open file description. A clone is a `dup`: it shares the position, and the last one closes it.
#[derive(Clone)]
pub struct Stream {
    source: Arc<Source>,
    /// How large a file may get through this clone: the `ulimit -f` of the process that holds it.
    max_size: u64,
}

/// Knows a stream without keeping it open.
pub struct WeakStream(Weak<Source>);

impl WeakStream {
    pub fn is_open(&self) -> bool {
        self.0.strong_count() > 0
    }
}

enum Source {
    File(File),
    Device { device: Box<dyn Device>, unread: Mutex<VecDeque<u8>> },
}

impl Stream {
    /// A stream over a device.
    pub fn new(device: impl Device + 'static) -> Self {
        let source = Arc::new(Source::Device { device: Box::new(device), unread: Mutex::default() });
        Self { source, max_size: UNLIMITED }
    }

    /// Empty to read, and bottomless to write.
    pub fn null() -> Self {
        Self::new(memory::Null)
    }

    /// Gives `bytes` and then ends.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Self {
        Self::new(memory::Fixed::new(bytes.into()))
    }

    /// The reading and the writing end of a bounded pipe.
    pub fn pipe() -> (Self, Self) {
        let (reader, writer) = pipe::new();
        (Self::new(reader), Self::new(writer))
    }

    /// The file behind this stream, if there is one.
    pub fn as_file(&self) -> Option<&File> {
        match &*self.source {
            Source::File(file) => Some(file),
            Source::Device { .. } => None,
        }
    }

    /// Waits for some bytes. Zero means the end.
    pub fn read(&self, buffer: &mut [u8], cancel: &CancelToken) -> io::Result<usize> {
        cancel.check()?;
        match &*self.source {
            Source::File(file) => { file }.read(buffer),
            Source::Device { device, unread } => {
                let count = unread.lock().read(buffer)?;
                if count > 0 || buffer.is_empty() { Ok(count) } else { device.read(buffer, cancel) }
            }
        }
    }

    /// Gives back the last bytes that were read, for the next reader of this stream.
    pub fn unread(&self, bytes: &[u8]) -> io::Result<()> {
        match &*self.source {
            Source::File(file) => { file }.seek(SeekFrom::Current(-(bytes.len() as i64))).map(drop),
            Source::Device { unread, .. } => {
                let mut unread = unread.lock();
                unread.extend(bytes);
                unread.rotate_right(bytes.len());
                Ok(())
            }
        }
    }

    /// Writes all of `bytes`.
    pub fn write(&self, bytes: &[u8], cancel: &CancelToken) -> io::Result<()> {
        cancel.check()?;
        match &*self.source {
            Source::File(file) => {
                file.resume()?;
                if self.max_size == UNLIMITED {
                    { file }.write_all(bytes)
                } else {
                    write_within(file, bytes, self.max_size)
                }
            }
            Source::Device { device, .. } => device.write(bytes, cancel),
        }
    }

    /// Waits until a read would not block. False means that the deadline came first.
    pub fn wait_readable(&self, deadline: Instant, cancel: &CancelToken) -> io::Result<bool> {
        match &*self.source {
            Source::Device { device, unread } if unread.lock().is_empty() => device.wait_readable(deadline, cancel),
            _ => Ok(true),
        }
    }

    /// Whether a write of up to 4096 bytes would not block.
    pub fn is_writable(&self) -> bool {
        !matches!(&*self.source, Source::Device { device, .. } if !device.is_writable())
    }

    /// Whether it was opened for reading, and for writing.
    #[doc(hidden)]
    pub fn directions(&self) -> (bool, bool) {
        match &*self.source {
            Source::File(file) => (file.is_readable(), file.is_writable()),
            Source::Device { device, .. } => device.directions(),
        }
    }

    /// As `lseek`.
    pub fn seek(&self, to: SeekFrom) -> io::Result<u64> {
        self.as_file().ok_or(ErrorKind::NotSeekable)?.seek(to)
    }

    /// As `fstat`.
    pub fn metadata(&self) -> io::Result<Metadata> {
        match &*self.source {
            Source::File(file) => Ok(file.metadata()?),
            Source::Device { device, .. } => {
                let mut metadata = Metadata::new(device.kind(), 0o600);
                metadata.inode = Arc::as_ptr(&self.source).addr() as u64;
                Ok(metadata)
            }
        }
    }

    /// Whether one is a `dup` of the other.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source)
    }

    /// As `fsync`.
    pub fn sync(&self) -> io::Result<()> {
        match &*self.source {
            Source::File(file) => Ok(file.sync()?),
            Source::Device { device, .. } => device.sync(),
        }
    }

    #[doc(hidden)]
    pub fn downgrade(&self) -> WeakStream {
        WeakStream(Arc::downgrade(&self.source))
    }

    /// As `isatty`.
    pub fn is_terminal(&self) -> bool {
        matches!(&*self.source, Source::Device { device, .. } if device.is_terminal())
    }

    /// Drops this clone. If it is the last one of a file, says whether the file could be published.
    pub fn close(self) -> io::Result<()> {
        match Arc::into_inner(self.source) {
            Some(Source::File(file)) => Ok(file.close()?),
            _ => Ok(()),
        }
    }

    /// Drops this clone. If it is the last one of a file, an old file keeps its content and a new one is removed.
    #[doc(hidden)]
    pub fn discard(self) {
        if let Some(Source::File(file)) = Arc::into_inner(self.source) {
            file.discard();
        }
    }
}

impl From<File> for Stream {
    fn from(file: File) -> Self {
        Self { source: Arc::new(Source::File(file)), max_size: UNLIMITED }
    }
}

/// Writes as much as keeps a regular file within `max_size`, and fails if that is not all.
#[cold]
fn write_within(mut file: &File, bytes: &[u8], max_size: u64) -> io::Result<()> {
    let found = file.metadata()?;
    let start = if file.appends() { found.len } else { file.stream_position()? };
    let room = if found.is_file() { max_size.saturating_sub(start) } else { UNLIMITED };
    let fitting = &bytes[..room.min(bytes.len() as u64) as usize];
    file.write_all(fitting)?;
    if fitting.len() < bytes.len() { Err(ErrorKind::FileTooLarge.into()) } else { Ok(()) }
}
