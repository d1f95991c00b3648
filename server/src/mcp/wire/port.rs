//! Standard input and output for the async runtime.
//!
//! They stay in blocking mode, which other processes share, and no thread sits in a read that a renewal would lose.

use std::fs::File;
use std::io::{self, Write};
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;

/// What a pipe that is ready takes without blocking.
const PIPE_BUF: usize = 4096;
const READ_SIZE: usize = 64 << 10;

pub enum Port {
    Polled(AsyncFd<File>),
    /// A regular file, which is always ready.
    Plain(File),
}

impl Port {
    #[allow(unsafe_code)]
    pub fn new(descriptor: OwnedFd, interest: Interest) -> Self {
        // SAFETY: a `File` keeps its one descriptor open for as long as it lives.
        let polled = unsafe { AsyncFd::register_with_interest(descriptor.into(), interest) };
        polled.map_or_else(|error| Self::Plain(error.into_parts().0), Self::Polled)
    }

    async fn ready(&self, interest: Interest, flags: PollFlags) -> io::Result<&File> {
        let polled = match self {
            Self::Polled(polled) => polled,
            Self::Plain(file) => return Ok(file),
        };
        let now = Timespec::default();
        while rustix::io::retry_on_intr(|| poll(&mut [PollFd::new(polled.get_ref(), flags)], Some(&now)))? == 0 {
            polled.ready(interest).await?.clear_ready();
        }
        Ok(polled.get_ref())
    }

    /// Waits for input, and gives it to `take`. Nothing is lost if this is dropped while it waits.
    pub async fn read<T>(&self, take: impl FnOnce(&[u8]) -> T) -> io::Result<T> {
        let file = self.ready(Interest::READABLE, PollFlags::IN).await?;
        // Most messages are short, so the buffer is not cleared for each.
        let mut buffer = [MaybeUninit::uninit(); READ_SIZE];
        let (bytes, _) = rustix::io::read(file, &mut buffer)?;
        Ok(take(bytes))
    }

    /// Waits until nobody reads what is written here.
    pub async fn hung_up(&self) {
        let Self::Polled(polled) = self else { return std::future::pending().await };
        // Asked for no event, `poll` still reports an error or a hang-up.
        while poll(&mut [PollFd::new(polled.get_ref(), PollFlags::empty())], Some(&Timespec::default())) == Ok(0) {
            tokio::time::sleep(std::time::Duration::from_millis(50)).await;
        }
    }

    pub async fn write(&self, bytes: &[u8]) -> io::Result<()> {
        for piece in bytes.chunks(PIPE_BUF) {
            self.ready(Interest::WRITABLE, PollFlags::OUT).await?.write_all(piece)?;
        }
        Ok(())
    }
}
