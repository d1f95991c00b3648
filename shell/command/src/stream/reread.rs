//! What `/dev/fd/N` gives when N has been read from: as on Linux, its file from the start.

use std::io::{self, SeekFrom};

use heimdall_base::CancelToken;
use heimdall_vfs::FileKind;
use parking_lot::Mutex;

use crate::{Device, Stream};

/// Has a position of its own, and leaves that of the stream where it was.
struct Reread {
    stream: Stream,
    position: Mutex<u64>,
}

/// A stream that is at its start already stays as it is, so that it can still seek.
pub(super) fn from_the_start(stream: Stream) -> Stream {
    let is_underway = stream.as_file().is_some_and(|file| file.is_readable())
        && stream.seek(SeekFrom::Current(0)).is_ok_and(|position| position > 0);
    if is_underway { Stream::new(Reread { stream, position: Mutex::new(0) }) } else { stream }
}

impl Device for Reread {
    fn read(&self, buffer: &mut [u8], cancel: &CancelToken) -> io::Result<usize> {
        let (mut position, theirs) = (self.position.lock(), self.stream.seek(SeekFrom::Current(0))?);
        self.stream.seek(SeekFrom::Start(*position))?;
        let count = self.stream.read(buffer, cancel);
        self.stream.seek(SeekFrom::Start(theirs))?;
        count.inspect(|&count| *position += count as u64)
    }

    fn kind(&self) -> FileKind {
        FileKind::Fifo
    }
}
