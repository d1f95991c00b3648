//! A bounded pipe in memory.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::time::Instant;

use heimdall_vfs::ErrorKind;

use crate::{CancelToken, Device, Monitor};

/// Room for two of a filter's chunks, so that writer and reader can work at the same time.
const CAPACITY: usize = 128 * 1024;
/// A write up to this size is never split, as with `PIPE_BUF`, so parallel jobs' lines stay whole.
const ATOMIC_WRITE: usize = 4096;

#[derive(Default)]
struct Pipe {
    bytes: VecDeque<u8>,
    reader_gone: bool,
    writer_gone: bool,
}

impl Pipe {
    fn is_readable(&self) -> bool {
        !self.bytes.is_empty() || self.writer_gone
    }
}

pub(super) struct Reader(Monitor<Pipe>);
pub(super) struct Writer(Monitor<Pipe>);

pub(super) fn new() -> (Reader, Writer) {
    let pipe = Monitor::new(Pipe::default());
    (Reader(pipe.clone()), Writer(pipe))
}

impl Device for Reader {
    fn read(&self, buffer: &mut [u8], cancel: &CancelToken) -> io::Result<usize> {
        self.0.wait(cancel, None, |pipe| pipe.is_readable().then(|| pipe.bytes.read(buffer)))?.unwrap_or(Ok(0))
    }

    fn wait_readable(&self, deadline: Instant, cancel: &CancelToken) -> io::Result<bool> {
        Ok(self.0.wait(cancel, Some(deadline), |pipe| pipe.is_readable().then_some(()))?.is_some())
    }
}

impl Device for Writer {
    fn write(&self, mut bytes: &[u8], cancel: &CancelToken) -> io::Result<()> {
        while !bytes.is_empty() {
            let accepted = self.0.wait(cancel, None, |pipe| {
                let room = CAPACITY - pipe.bytes.len();
                if pipe.reader_gone {
                    return Some(Err(ErrorKind::BrokenPipe));
                }
                (room >= bytes.len().min(ATOMIC_WRITE)).then(|| {
                    let count = room.min(bytes.len());
                    pipe.bytes.extend(&bytes[..count]);
                    Ok(count)
                })
            })?;
            bytes = &bytes[accepted.unwrap_or(Ok(0))?..];
        }
        Ok(())
    }

    fn is_writable(&self) -> bool {
        self.0.peek(|pipe| pipe.reader_gone || CAPACITY - pipe.bytes.len() >= ATOMIC_WRITE)
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.0.update(|pipe| pipe.reader_gone = true);
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.0.update(|pipe| pipe.writer_gone = true);
    }
}
