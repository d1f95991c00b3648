//! A bounded pipe in memory.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::time::Instant;

use heimdall_base::{CancelToken, Monitor};
use heimdall_vfs::ErrorKind;

use crate::Device;

/// Room for two of a filter's chunks, so that writer and reader can work at the same time.
const CAPACITY: usize = 128 * 1024;
/// A write up to this size is never split, as with `PIPE_BUF`, so parallel jobs' lines stay whole.
const ATOMIC_WRITE: usize = 4096;

#[derive(Default)]
pub(super) struct Pipe {
    bytes: VecDeque<u8>,
    readers: usize,
    writers: usize,
    /// How often an end was opened while there was a reader and a writer.
    meetings: u64,
}

impl Pipe {
    fn is_readable(&self) -> bool {
        !self.bytes.is_empty() || self.writers == 0
    }
}

pub(super) struct End {
    pipe: Monitor<Pipe>,
    reads: bool,
    writes: bool,
    earlier_meetings: u64,
}

/// The reading and the writing end.
pub(super) fn new() -> (End, End) {
    let pipe = Monitor::new(Pipe::default());
    (End::open(&pipe, true, false), End::open(&pipe, false, true))
}

impl End {
    pub fn open(pipe: &Monitor<Pipe>, reads: bool, writes: bool) -> Self {
        pipe.update(|state| {
            let end = Self { pipe: pipe.clone(), reads, writes, earlier_meetings: state.meetings };
            state.readers += usize::from(reads);
            state.writers += usize::from(writes);
            state.meetings += u64::from(state.readers > 0 && state.writers > 0);
            end
        })
    }

    pub fn wait_for_partner(&self, cancel: &CancelToken) -> io::Result<()> {
        self.pipe.wait(cancel, None, |pipe| (pipe.meetings > self.earlier_meetings).then_some(())).map(drop)
    }
}

impl Device for End {
    fn read(&self, buffer: &mut [u8], cancel: &CancelToken) -> io::Result<usize> {
        if !self.reads {
            return Err(ErrorKind::BadDescriptor.into());
        }
        self.pipe.wait(cancel, None, |pipe| pipe.is_readable().then(|| pipe.bytes.read(buffer)))?.unwrap_or(Ok(0))
    }

    fn wait_readable(&self, deadline: Instant, cancel: &CancelToken) -> io::Result<bool> {
        // As with `select`, a writing end counts as readable once nobody reads.
        let is_ready = |pipe: &mut Pipe| if self.reads { pipe.is_readable() } else { pipe.readers == 0 }.then_some(());
        Ok(self.pipe.wait(cancel, Some(deadline), is_ready)?.is_some())
    }

    fn write(&self, mut bytes: &[u8], cancel: &CancelToken) -> io::Result<()> {
        if !self.writes {
            return Err(ErrorKind::BadDescriptor.into());
        }
        while !bytes.is_empty() {
            let accepted = self.pipe.wait(cancel, None, |pipe| {
                let room = CAPACITY - pipe.bytes.len();
                if pipe.readers == 0 {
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

    fn directions(&self) -> (bool, bool) {
        (self.reads, self.writes)
    }

    fn is_writable(&self) -> bool {
        self.pipe.peek(|pipe| pipe.readers == 0 || CAPACITY - pipe.bytes.len() >= ATOMIC_WRITE)
    }
}

impl Drop for End {
    fn drop(&mut self) {
        self.pipe.update(|pipe| {
            pipe.readers -= usize::from(self.reads);
            pipe.writers -= usize::from(self.writes);
        });
    }
}
